package dev.jackdaw.core.conversion;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the spec and status of one version into those of another. What no assignment sets is
 * copied, if the target has room for it.
 *
 * @param from the schema of a whole instance of the source version
 */
record Mapping(Schema from, Schema to, List<Assignment> assignments) {
  static final List<String> SECTIONS = List.of("spec", "status");

  /** What one application may spend. A field that is only moved costs nothing. */
  static final long BUDGET = 2_000_000;

  /** A new tree with only the sections, which fits the target's types whatever the source holds. */
  ObjectNode apply(JsonNode source) {
    ObjectNode result = Json.object();
    for (String section : SECTIONS) {
      Paths.set(result, List.of(section), source.path(section).deepCopy());
    }
    var budget = new Budget(BUDGET);
    for (Assignment assignment : assignments) {
      if (source.has("status") || !assignment.target().getFirst().equals("status")) {
        Paths.set(result, assignment.target(), assignment.evaluate(source, budget).deepCopy());
      }
    }
    return fitted(result);
  }

  /** Without what the API server would prune, or could not read by the target's schema. */
  ObjectNode fitted(JsonNode sections) {
    return Json.fieldsOf(fit(sections, to));
  }

  /** The values of the source from which exactly this field is computed. */
  List<JsonNode> inputsOf(List<String> field, JsonNode source) {
    return assignments.stream()
        .filter(assignment -> assignment.target().equals(field) && assignment.moves().isEmpty())
        .flatMap(assignment -> assignment.reads().stream())
        .filter(read -> !read.isEmpty() && SECTIONS.contains(read.getFirst()))
        .map(read -> Paths.get(source, read))
        .toList();
  }

  /** Whether the source has no object at this path, whose removal could have been meant. */
  boolean assembles(List<String> path) {
    Optional<Schema> counterpart = Optional.of(from);
    for (String key : path) {
      counterpart = counterpart.flatMap(schema -> schema.field(key));
    }
    return path.size() <= 1
        || (counterpart.filter(schema -> schema.type().equals("object")).isEmpty()
            && assignments.stream()
                .map(Assignment::target)
                .anyMatch(target -> target.size() > path.size() && Paths.startsWith(target, path)));
  }

  private static JsonNode fit(JsonNode value, Schema schema) {
    if (!hasType(value, schema)) {
      return Json.NODES.missingNode();
    }
    if (value.isArray() && schema.items().isPresent()) {
      ArrayNode list = Json.array();
      value.forEach(item -> list.add(fit(item, schema.items().get())));
      return list.removeIf(JsonNode::isMissingNode);
    }
    if (!value.isObject() || schema.type().isEmpty()) {
      return value;
    }
    boolean isOpen = schema.preservesUnknownFields() || schema.allowsAnyKey();
    ObjectNode object = Json.object();
    value.forEachEntry(
        (key, entry) ->
            schema
                .field(key)
                .map(field -> fit(entry, field))
                .or(() -> Optional.of(entry).filter(_ -> isOpen))
                .ifPresent(kept -> object.set(key, kept)));
    return object.removeIf(JsonNode::isMissingNode);
  }

  static boolean hasType(JsonNode value, Schema schema) {
    if (schema.isIntOrString()) {
      return value.isString() || value.isIntegralNumber();
    }
    return switch (schema.type()) {
      case "" -> true;
      case "number" -> value.isNumber();
      default ->
          schema.type().equals(Schemas.typeOf(value)) || (value.isNull() && schema.isNullable());
    };
  }
}
