package dev.jackdaw.core.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.cel.library.Hashes;
import dev.jackdaw.core.cel.library.JsonText;
import dev.jackdaw.core.document.Doubles;
import dev.jackdaw.core.document.Json;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The hash by which kro tells whether an edit of a definition is a new revision: FNV-1a over the
 * JSON that Go writes for the spec, with the lists whose order it ignores sorted.
 */
public final class SpecHash {
  private static final Comparator<String> BYTEWISE =
      (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));

  /**
   * The keys of each fixed part, kro's in its order and then ours, under the key that holds the
   * part.
   */
  private static final Map<String, String> KEYS =
      Map.of(
          // Without `rollout`, which says how instances reach a revision and is no part of one.
          "",
          "schema resources serviceAccountName serviceAccountNamespace",
          "schema",
          "kind plural apiVersion group spec types status scope additionalPrinterColumns shortNames"
              + " categories metadata validations previousVersions",
          "validations",
          "rule message",
          "additionalPrinterColumns",
          "name type format description priority jsonPath",
          "resources",
          "id template externalRef readyWhen includeWhen forEach adoptionPolicy updatePolicy"
              + " deletionPolicy ignoreFields def dependsOn prunePolicy"
              + " readiness failWhen generate deferSchemaResolution",
          "externalRef",
          "apiVersion kind metadata optional",
          "metadata",
          "labels annotations validation name namespace selector",
          "selector",
          "matchLabels matchExpressions",
          "matchExpressions",
          "key operator values");

  /** Written even when absent, as null. */
  private static final Set<String> FREE_FORM = Set.of("spec", "types", "status", "template");

  private SpecHash() {}

  /** Sixteen hex digits. */
  public static String of(JsonNode spec) {
    return HexFormat.of().formatHex(Hashes.fnv64a(canonical(spec).getBytes(UTF_8)));
  }

  /** The same for a Graph's spec. It has no revisions, so the hash only tells specs apart. */
  public static String ofGraph(JsonNode spec) {
    return HexFormat.of().formatHex(Hashes.fnv64a(freeForm(spec).getBytes(UTF_8)));
  }

  static String canonical(JsonNode spec) {
    JsonNode defaulted = spec.deepCopy();
    if (defaulted.path("schema") instanceof ObjectNode schema) {
      schema.put("group", schema.path("group").stringValue(DefinitionSpec.DEFAULT_GROUP));
      schema.put("scope", schema.path("scope").stringValue("Namespaced"));
    }
    return part("", defaulted);
  }

  private static String part(String key, JsonNode value) {
    // The CRD stores any selector, and a misspelt one must not pass for the same spec without it.
    if (key.equals("selector") && !Selectors.isWellShaped(value)) {
      return freeForm(value);
    }
    if (value.isArray()) {
      return list(inHashOrder(key, value.valueStream()).map(item -> part(key, item)));
    }
    String keys = KEYS.get(key);
    if (keys == null || !value.isObject()) {
      return freeForm(value);
    }
    return object(
        Stream.of(keys.split(" ")).filter(field -> isWritten(field, value.path(field))),
        field -> part(field, value.path(field)));
  }

  private static Stream<JsonNode> inHashOrder(String key, Stream<JsonNode> items) {
    return switch (key) {
      case "resources" ->
          items.sorted(Comparator.comparing(r -> Json.text(r.path("id")), BYTEWISE));
      case "readyWhen", "includeWhen", "dependsOn" ->
          items.sorted(Comparator.comparing(Json::text, BYTEWISE));
      default -> items;
    };
  }

  private static boolean isWritten(String key, JsonNode value) {
    return FREE_FORM.contains(key)
        || (key.equals("selector") && !value.isMissingNode() && !value.isNull())
        // An empty list turns the built-in failures off.
        || (key.equals(HealthFields.FAIL_WHEN) && value.isArray())
        || (value.isObject() && KEYS.containsKey(key))
        || !Json.isZero(value);
  }

  private static String freeForm(JsonNode value) {
    return switch (value.getNodeType()) {
      // Loops, since a stream at each of 500 levels would overflow a library user's stack.
      case OBJECT -> {
        var entries = new StringJoiner(",", "{", "}");
        for (String key : value.propertyNames().stream().sorted(BYTEWISE).toList()) {
          entries.add(quote(key) + ":" + freeForm(value.path(key)));
        }
        yield entries.toString();
      }
      case ARRAY -> {
        var items = new StringJoiner(",", "[", "]");
        for (JsonNode item : value) {
          items.add(freeForm(item));
        }
        yield items.toString();
      }
      case STRING -> quote(value.stringValue());
      case NUMBER -> Doubles.json(value.numberValue().doubleValue());
      case BOOLEAN -> value.toString();
      case NULL, MISSING, BINARY, POJO -> "null";
    };
  }

  private static String object(Stream<String> keys, Function<String, String> valueOf) {
    return keys.map(k -> quote(k) + ":" + valueOf.apply(k))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(",", "[", "]"));
  }

  private static String quote(String text) {
    var quoted = new StringBuilder();
    JsonText.quote(text, quoted::append);
    return quoted.toString();
  }
}
