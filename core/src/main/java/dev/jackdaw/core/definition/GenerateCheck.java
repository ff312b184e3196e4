package dev.jackdaw.core.definition;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.GeneratedKey;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads a Secret's {@code generate}. */
record GenerateCheck(DefinitionSpec.Resource resource, Findings findings) {
  static final String FIELD = "generate";
  private static final String LENGTH = "length";
  private static final String CHARACTERS = "characters";
  static final Shape SHAPE =
      new Shape.MapOf(
          new Shape.Fields()
              .optional(Shape.Plain.INTEGER, LENGTH)
              .optional(Shape.Plain.STRING, CHARACTERS));

  private static final Pattern SECRET_KEY =
      Pattern.compile("(?!\\.\\z|\\.\\.)[-._a-zA-Z0-9]{1,253}");
  private static final int DEFAULT_LENGTH = 32;
  private static final int SHORTEST = 8;
  private static final int LONGEST = 4096;
  private static final String DEFAULT_CHARACTERS = "a-zA-Z0-9";
  private static final int FEWEST_CHARACTERS = 10;

  /** Reads the resource as written, since admission drops a null, and the key with it. */
  static void checkWritten(JsonNode resource, FieldPath path, Findings findings) {
    JsonNode keys = resource.path(FIELD);
    if (keys.isObject() && keys.isEmpty()) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(path.key(FIELD)),
          "`generate` names no key",
          "name one, as in `password: {}`");
    }
    for (var entry : keys.properties()) {
      if (entry.getValue().isNull()) {
        findings.error(
            Code.INVALID_VALUE,
            new Place.Key(path.key(FIELD).key(entry.getKey())),
            "the API server drops a key that has no value",
            "write `%s: {}` for the defaults".formatted(entry.getKey()));
      }
    }
  }

  Map<String, GeneratedKey> check(
      Optional<KindSchema> kind, Policies.Update update, List<FieldPattern> ignored) {
    JsonNode declared = resource.json().path(FIELD);
    FieldPath path = resource.path().key(FIELD);
    if (declared.isEmpty()) {
      return Map.of();
    }
    // A deferred kind has no schema yet, but its name tells as much.
    boolean isKnown = kind.isPresent() || resource.defersSchema();
    if (isKnown && !ApiKind.of(resource.manifest()).isSecret()) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Key(path),
          "only a Secret can have `generate`",
          "generate the value in a Secret, and read it from there");
      return Map.of();
    }
    if (update != Policies.Update.APPLY) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Key(resource.path().key(ResourcePolicies.UPDATE)),
          update == Policies.Update.RECREATE
              ? "Recreate would delete the only copy of the generated values"
              : "CreateOnly would keep the generated values from being rotated",
          "remove `updatePolicy`, since `generate` keeps the values by itself");
    }
    var keys = new LinkedHashMap<String, GeneratedKey>();
    declared.forEachEntry(
        (key, options) -> {
          checkKey(key, path.key(key), ignored);
          keys.put(
              key,
              new GeneratedKey(length(options, path.key(key)), alphabet(options, path.key(key))));
        });
    return Collections.unmodifiableMap(keys);
  }

  private void checkKey(String key, FieldPath path, List<FieldPattern> ignored) {
    var at = new Place.Key(path);
    if (!SECRET_KEY.matcher(key).matches()) {
      findings.error(
          Code.INVALID_NAME,
          at,
          "`%s` cannot be a key of a Secret".formatted(key),
          "use letters, digits, `-`, `_` and `.`");
    }
    if (resource.manifest().path("data").has(key)
        || resource.manifest().path("stringData").has(key)) {
      findings.error(
          Code.INVALID_RESOURCE, at, "`%s` is both generated and in the template".formatted(key));
    }
    if (ignored.stream()
        .anyMatch(field -> Collections.indexOfSubList(List.of("data", key), field.keys()) == 0)) {
      findings.error(
          Code.INVALID_RESOURCE,
          at,
          "`ignoreFields` would keep `%s` from being rotated".formatted(key),
          "a generated key keeps its live value without being ignored");
    }
  }

  private int length(JsonNode options, FieldPath path) {
    double length = options.path(LENGTH).asDouble(DEFAULT_LENGTH);
    if (length < SHORTEST || length > LONGEST) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(path.key(LENGTH)),
          "`length` must be from %s to %s".formatted(SHORTEST, LONGEST));
    }
    return (int) length;
  }

  /** The limits catch a word such as {@code hex}, which would otherwise make a weak value. */
  private String alphabet(JsonNode options, FieldPath path) {
    String written = options.path(CHARACTERS).stringValue(DEFAULT_CHARACTERS);
    String alphabet = expand(written);
    String problem = "";
    if (written.contains("${")) {
      problem = "cannot hold an expression";
    } else if (!written.chars().allMatch(c -> c > ' ' && c <= '~')) {
      problem = "must be printable ASCII, with no space";
    } else if (alphabet.chars().distinct().count() < alphabet.length()) {
      problem = "names a character twice";
    } else if (alphabet.length() < FEWEST_CHARACTERS) {
      problem = "must name at least %s characters".formatted(FEWEST_CHARACTERS);
    }
    if (!problem.isEmpty()) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(path.key(CHARACTERS)),
          "`characters` " + problem,
          "list characters and ranges, such as `a-f0-9`");
    }
    return alphabet;
  }

  /** A hyphen makes a range only between two digits, or two letters of one case, in order. */
  private static String expand(String characters) {
    var alphabet = new StringBuilder();
    for (int i = 0; i < characters.length(); i++) {
      char first = characters.charAt(i);
      char last = first;
      if (i + 2 < characters.length()
          && characters.charAt(i + 1) == '-'
          && isRange(first, characters.charAt(i + 2))) {
        i += 2;
        last = characters.charAt(i);
      }
      for (int c = first; c <= last; c++) {
        alphabet.append((char) c);
      }
    }
    return alphabet.toString();
  }

  private static boolean isRange(char first, char last) {
    return first < last
        && Character.isLetterOrDigit(first)
        && Character.getType(first) == Character.getType(last);
  }
}
