package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The form that a part of a definition must have. */
sealed interface Shape {
  /** What the fields of kro's early releases are called now. */
  Map<String, String> RENAMED = Map.of("name", "id", "definition", "template");

  enum Plain implements Shape {
    STRING,
    INTEGER,
    INTEGER_OR_STRING,
    BOOLEAN,
    FREE_FORM
  }

  record ListOf(Shape items) implements Shape {}

  record MapOf(Shape values) implements Shape {}

  /** A value that is either written out, or given as one expression. */
  record Computable(Shape literal) implements Shape {}

  /**
   * A map with known keys.
   *
   * @param choices keys of which exactly one must be given, or none
   */
  record Fields(Map<String, Shape> fields, List<String> required, List<String> choices)
      implements Shape {
    Fields() {
      this(new HashMap<>(), new ArrayList<>(), new ArrayList<>());
    }

    Fields optional(Shape shape, String... keys) {
      List.of(keys).forEach(key -> fields.put(key, shape));
      return this;
    }

    Fields required(Shape shape, String... keys) {
      required.addAll(List.of(keys));
      return optional(shape, keys);
    }

    Fields choice(Shape shape, String key) {
      choices.add(key);
      return optional(shape, key);
    }
  }

  /**
   * The value as an API server would store it, so without null fields. What does not fit is
   * reported and left out; in a list it becomes a null, so that positions still hold.
   */
  default JsonNode admit(JsonNode value, FieldPath path, Findings findings) {
    if (this instanceof Computable(var literal) && !CelSource.hasExpression(Json.text(value))) {
      return literal.admit(value, path, findings);
    }
    String expected =
        switch (this) {
          case Plain.STRING -> "string";
          case Plain.INTEGER -> "integer";
          case Plain.INTEGER_OR_STRING -> value.isString() ? "string" : "integer";
          case Plain.BOOLEAN -> "boolean";
          case Computable _ -> "string";
          case ListOf _ -> "array";
          case Plain.FREE_FORM -> "object";
          case MapOf _, Fields _ -> "object";
        };
    if (!typeOf(value).equals(expected)) {
      String message = "expected %s, got %s".formatted(expected, typeOf(value));
      findings.error(Code.TYPE_MISMATCH, new Place.Value(path), message, hint(value));
      return Json.NODES.nullNode();
    }
    return switch (this) {
      case Plain _ -> value;
      case Computable _ ->
          StandaloneExpressions.parse(new DefinitionSpec.Entry(value.stringValue(), path), findings)
                  .isPresent()
              ? value
              : Json.NODES.nullNode();
      case ListOf(var items) -> {
        ArrayNode list = Json.array();
        value.forEach(item -> list.add(items.admit(item, path.index(list.size()), findings)));
        yield list;
      }
      case MapOf(var values) -> {
        ObjectNode map = Json.object();
        value.forEachEntry((key, entry) -> values.admitInto(map, key, entry, path, findings));
        yield map;
      }
      case Fields fields -> admitFields(fields, value, path, findings);
    };
  }

  private Optional<String> hint(JsonNode misfit) {
    if (this instanceof ListOf(var items)) {
      return Optional.of(
          "write a list, with each item on a line that starts with `- %s`"
              .formatted(items instanceof MapOf ? "name: " : ""));
    }
    return this == Plain.STRING && (misfit.isBoolean() || misfit.isNumber())
        ? Optional.of("put the value in quotes")
        : Optional.empty();
  }

  /** The name that OpenAPI has for a value's type. A whole number is an integer, as in JSON. */
  static String typeOf(JsonNode value) {
    return value.canConvertToExactIntegral() ? "integer" : Schemas.typeOf(value);
  }

  private void admitInto(
      ObjectNode parent, String key, JsonNode value, FieldPath parentPath, Findings findings) {
    JsonNode admitted = value.isNull() ? value : admit(value, parentPath.key(key), findings);
    if (!admitted.isNull()) {
      parent.set(key, admitted);
    }
  }

  private static JsonNode admitFields(
      Fields shape, JsonNode value, FieldPath path, Findings findings) {
    ObjectNode admitted = Json.object();
    Set<String> known = shape.fields().keySet();
    Set<String> misspelt = new HashSet<>();
    for (var entry : value.properties()) {
      String key = entry.getKey();
      Shape field = shape.fields().get(key);
      if (field != null) {
        field.admitInto(admitted, key, entry.getValue(), path, findings);
      } else {
        Optional<String> meant =
            Spelling.closest(key, known)
                .or(() -> Optional.ofNullable(RENAMED.get(key)).filter(known::contains));
        meant.ifPresent(misspelt::add);
        String hint =
            meant.isPresent()
                ? "did you mean `%s`?".formatted(meant.get())
                : "the fields here are `%s`".formatted(String.join("`, `", new TreeSet<>(known)));
        findings.error(
            Code.UNKNOWN_FIELD,
            new Place.Key(path.key(key)),
            "unknown field `%s`".formatted(key),
            hint);
      }
    }
    for (String key : shape.required()) {
      if (!value.hasNonNull(key) && !misspelt.contains(key)) {
        findings.error(Code.MISSING_FIELD, new Place.Key(path), "`%s` is required".formatted(key));
      }
    }
    if (!shape.choices().isEmpty() && shape.choices().stream().noneMatch(misspelt::contains)) {
      checkChoice(shape.choices(), value, path, findings);
    }
    return admitted;
  }

  private static void checkChoice(
      List<String> choices, JsonNode value, FieldPath path, Findings findings) {
    List<String> given = choices.stream().filter(value::hasNonNull).toList();
    // A def is seldom what was meant, so the message names it only if it was given.
    List<String> named = given.contains(DefCheck.FIELD) ? choices : choices.subList(0, 2);
    String rule =
        choices.contains("selector")
            ? "exactly one of name or selector must be provided" // Clients match on these words.
            : "set either %s".formatted(String.join(" or ", named));
    if (given.isEmpty()) {
      findings.error(Code.MISSING_FIELD, new Place.Key(path), rule);
    } else if (given.size() > 1) {
      findings.error(
          Code.INVALID_RESOURCE,
          new Place.Key(path.key(given.getLast())),
          "%s cannot be combined with %s; %s".formatted(given.getLast(), given.getFirst(), rule));
    }
  }
}
