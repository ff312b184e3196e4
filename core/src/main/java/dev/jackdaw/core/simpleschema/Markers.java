package dev.jackdaw.core.simpleschema;

import static dev.jackdaw.core.schema.Schemas.LIST_MAP_KEYS;
import static dev.jackdaw.core.schema.Schemas.LIST_TYPE;

import com.google.re2j.PatternSyntaxException;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies one declaration's markers to a copy of its type. */
final class Markers {
  static final Set<String> FLAGS = Set.of("required", "immutable", "uniqueItems");

  private static final List<String> ANY = List.of();
  private static final List<String> STRING = List.of("string");
  private static final List<String> ARRAY = List.of("array");

  /** The OpenAPI types that a marker is for, and what it does. */
  private record Known(List<String> types, String effect) {}

  private static final Map<String, Known> KNOWN =
      Map.ofEntries(
          known("required", ANY, "Whether an instance must set the field."),
          known("default", ANY, "The value of the field when an instance leaves it out."),
          known("description", ANY, "Documents the field in the CRD."),
          known("minimum", ANY, "The lowest value that is allowed."),
          known("maximum", ANY, "The highest value that is allowed."),
          known("immutable", ANY, "Whether the API server refuses a change to the value."),
          known(
              "validation",
              ANY,
              "A CEL rule that the API server enforces, in which `self` is the value."),
          known("message", ANY, "What a user sees when the `validation` before it fails."),
          known("enum", List.of("string", "integer"), "The allowed values, separated by commas."),
          known("pattern", STRING, "An RE2 regular expression that the value must match."),
          known("minLength", STRING, "The fewest characters that are allowed."),
          known("maxLength", STRING, "The most characters that are allowed."),
          known("minItems", ARRAY, "The fewest items that are allowed."),
          known("maxItems", ARRAY, "The most items that are allowed."),
          known("uniqueItems", ARRAY, "Whether duplicate items are refused."),
          known("listType", ARRAY, "How Kubernetes merges the list: `atomic`, `set` or `map`."),
          known("listMapKey", ARRAY, "A field that identifies an item, with `listType=map`."));

  private final ObjectNode schema = Json.object();
  private final String type;
  private final MarkerValues values;
  private final Patterns patterns;
  private final Findings findings;
  private boolean required;
  private boolean defaulted;

  /** The rule that the last marker added, which a {@code message} may follow. */
  private @Nullable ObjectNode lastRule;

  private Markers(FieldType base, String field, Patterns patterns, Findings findings) {
    this.patterns = patterns;
    this.schema.setAll(base.schema());
    this.type = typeOf(schema);
    this.required = base.required();
    this.defaulted = base.defaulted();
    this.values = new MarkerValues(field, findings);
    this.findings = findings;
  }

  static FieldType apply(
      FieldType base, Declaration declaration, Patterns patterns, Findings findings) {
    List<Marker> markers = MarkerParser.parse(declaration, findings);
    return apply(base, declaration.fieldName(), markers, patterns, findings);
  }

  static FieldType apply(
      FieldType base, String field, List<Marker> markers, Patterns patterns, Findings findings) {
    var applied = new Markers(base, field, patterns, findings);
    markers.stream().filter(applied::isAllowed).forEach(applied::apply);
    applied.checkMapKeys(markers);
    return new FieldType(
        applied.schema,
        applied.required,
        applied.defaulted,
        base.bytes() + markers.stream().mapToLong(marker -> marker.value().length()).sum(),
        base.depth());
  }

  private static Map.Entry<String, Known> known(String key, List<String> types, String effect) {
    return Map.entry(key, new Known(types, effect));
  }

  /** An integer or a string has no type in OpenAPI, and its title says which of the two it is. */
  private static String typeOf(JsonNode schema) {
    return Json.text(schema.path(schema.has(Schemas.INT_OR_STRING) ? "title" : "type"));
  }

  /** The markers that a field with this schema can have, and what each does. */
  static SortedMap<String, String> effectsFor(JsonNode schema) {
    var effects = new TreeMap<String, String>();
    KNOWN.forEach(
        (key, known) -> {
          if (known.types().isEmpty() || known.types().contains(typeOf(schema))) {
            effects.put(key, known.effect());
          }
        });
    return effects;
  }

  private String markersForType() {
    return effectsFor(schema).keySet().stream()
        .collect(Collectors.joining("`, `", "this field can have `", "`"));
  }

  private boolean isAllowed(Marker marker) {
    Known known = KNOWN.get(marker.key());
    if (known == null) {
      findings.error(
          Code.INVALID_MARKER,
          marker.keyAt(),
          "unknown marker `%s`".formatted(marker.key()),
          Spelling.hint(marker.key(), KNOWN.keySet()).orElseGet(this::markersForType));
      return false;
    }
    if (type.equals(KubernetesTypes.QUANTITY)
        && Set.of("minimum", "maximum").contains(marker.key())) {
      findings.error(
          Code.INVALID_MARKER,
          marker.keyAt(),
          "`%s` would not bound a quantity that has a unit".formatted(marker.key()),
          "compare it in a `validation`, with `quantity(...).isLessThan(...)`");
      return false;
    }
    List<String> types = known.types();
    if (types.isEmpty() || types.contains(type)) {
      return true;
    }
    if (!type.isEmpty()) { // Otherwise the type itself has been reported.
      String message =
          "`%s` is only for %s fields, not %s"
              .formatted(marker.key(), String.join(" and ", types), type);
      Optional<String> hint =
          types.contains(Json.text(schema.path("items").path("type")))
              ? Optional.of("to constrain the items, declare an alias under `types`")
              : Optional.empty();
      findings.error(Code.INVALID_MARKER, marker.keyAt(), message, hint);
    }
    return false;
  }

  private void apply(Marker marker) {
    String key = marker.key();
    ObjectNode preceding = lastRule;
    lastRule = null;
    switch (key) {
      case "required" -> required |= values.flag(marker); // Nothing undoes it, in kro.
      case "default" -> values.defaultFor(type, marker).ifPresent(this::setDefault);
      case "description" -> describe(marker.value());
      case "minimum", "maximum" -> values.decimal(marker).ifPresent(n -> schema.set(key, n));
      case "minLength", "maxLength", "minItems", "maxItems" ->
          values.integer(marker, marker.value()).ifPresent(n -> schema.set(key, n));
      case "enum" -> values.choices(type, marker).ifPresent(items -> schema.set(key, items));
      case "pattern" -> setPattern(marker);
      case "listType" -> setListType(marker, marker.value());
      case "listMapKey" -> addMapKey(marker);
      case "uniqueItems" -> {
        if (values.flag(marker)) {
          setListType(marker, "set");
        }
      }
      case "immutable" -> {
        if (values.flag(marker)) {
          addRule("self == oldSelf", "field is immutable");
        }
      }
      case "validation" -> {
        if (marker.value().isBlank()) {
          values.refuse(marker, "a CEL rule");
        }
        lastRule =
            marker.value().isBlank() ? Json.object() : addRule(marker.value(), "validation failed");
      }
      case "message" -> setMessage(marker, preceding);
      default -> throw new IllegalStateException("no case for marker " + key);
    }
  }

  private void setMessage(Marker marker, @Nullable ObjectNode rule) {
    findings.kroRefuses(KroDifference.ADDITION, marker.keyAt(), "kro has no marker `message`");
    if (rule == null) {
      findings.error(
          Code.INVALID_MARKER,
          marker.keyAt(),
          "`message` must come straight after the `validation` that it explains",
          "to document the field, use `description`");
    } else if (marker.value().strip().lines().count() != 1) {
      values.refuse(marker, "one line of text");
    } else {
      rule.put("message", marker.value().strip());
    }
  }

  private void setDefault(JsonNode value) {
    defaulted = true;
    if (value.isNull()) {
      schema.remove("default");
    } else {
      schema.set("default", value);
    }
  }

  private void describe(String description) {
    if (description.isEmpty()) {
      schema.remove("description");
    } else {
      schema.put("description", description);
    }
  }

  private void setPattern(Marker marker) {
    if (marker.value().isEmpty()) {
      values.refuse(marker, "a regular expression");
      return;
    }
    try {
      if (patterns.compiles(marker.value())) {
        schema.put("pattern", marker.value());
      }
    } catch (Budget.LimitExceeded limit) {
      findings.error(Code.LIMIT_EXCEEDED, marker.at(), String.valueOf(limit.getMessage()));
    } catch (PatternSyntaxException e) {
      values.refuse(marker, "an RE2 regular expression: " + e.getDescription());
    }
  }

  private void setListType(Marker marker, String listType) {
    String earlier = Json.text(schema.path(LIST_TYPE));
    if (!List.of("atomic", "set", "map").contains(listType)) {
      values.refuse(marker, "atomic, set or map");
    } else if (!earlier.isEmpty() && !earlier.equals(listType)) {
      findings.error(
          Code.INVALID_MARKER,
          marker.at(),
          "the list type is already `%s`, and cannot also be `%s`".formatted(earlier, listType));
    } else {
      schema.put(LIST_TYPE, listType);
    }
  }

  private void addMapKey(Marker marker) {
    if (marker.value().isEmpty()
        || Json.texts(schema.path(LIST_MAP_KEYS)).contains(marker.value())) {
      values.refuse(marker, "the name of a field that is not yet a key");
    } else {
      ownList(LIST_MAP_KEYS).add(marker.value());
    }
  }

  private void checkMapKeys(List<Marker> markers) {
    boolean meantAsMap =
        Json.text(schema.path(LIST_TYPE)).equals("map")
            || markers.stream().anyMatch(m -> m.key().equals("listType") && !isInEffect(m));
    if (schema.has(LIST_MAP_KEYS) && !meantAsMap) {
      String message = "`listMapKey` needs `listType=map`";
      markers.stream()
          .filter(marker -> marker.key().equals("listMapKey"))
          .findFirst()
          .ifPresent(key -> findings.error(Code.INVALID_MARKER, key.at(), message));
    }
  }

  /** False for a list type that was refused, whose keys are then not a second mistake. */
  private boolean isInEffect(Marker listType) {
    return Json.text(schema.path(LIST_TYPE)).equals(listType.value());
  }

  private ObjectNode addRule(String rule, String message) {
    return ownList("x-kubernetes-validations")
        .addObject()
        .put("rule", rule)
        .put("message", message);
  }

  /** A list to append to. The one that came with a custom type is shared with its other uses. */
  private ArrayNode ownList(String keyword) {
    JsonNode inherited = schema.path(keyword);
    return schema.putArray(keyword).addAll(inherited.values());
  }
}
