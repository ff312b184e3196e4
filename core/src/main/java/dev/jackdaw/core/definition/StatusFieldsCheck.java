package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.crd.StatusSchema;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks the leaves of an author's status, and infers its schema from their types. */
final class StatusFieldsCheck {
  static final FieldPath PATH = DefinitionSpec.SCHEMA.key("status");

  private static final String NOT_DECLARED =
      "write an expression, such as `${db.status.host}`; the field takes its type from that";

  /** The template has neither {@code state} nor {@code conditions}; the schema has both. */
  record Inferred(Template template, ObjectNode schema) {}

  /** A part of the status, without the empty maps and lists in it, and its schema. */
  private record Part(JsonNode value, JsonNode schema) {}

  private final ReferencesCheck references;
  private final Scope scope;
  private final CompileBudget compileBudget;
  private final Findings findings;
  private final Map<FieldPath, Expression> expressions = new HashMap<>();

  StatusFieldsCheck(
      ReferencesCheck references, Scope scope, CompileBudget compileBudget, Findings findings) {
    this.compileBudget = compileBudget;
    this.references = references;
    this.scope = scope;
    this.findings = findings;
  }

  Inferred infer(JsonNode status) {
    ObjectNode fields = Json.fieldsOf(status);
    fields.remove("conditions");
    ObjectNode kept = Json.object();
    Map<String, JsonNode> schemas = entries(fields, PATH, PATH, kept);
    kept.remove("state");
    return new Inferred(Templates.of(kept, PATH, expressions), StatusSchema.of(schemas));
  }

  /**
   * Nothing, if there is no leaf in the value.
   *
   * @param written where the value is in the definition
   * @param moved where it is once empty list items are dropped
   */
  private Optional<Part> part(JsonNode value, FieldPath written, FieldPath moved) {
    if (value.isObject()) {
      ObjectNode kept = Json.object();
      Map<String, JsonNode> schemas = entries(value, written, moved, kept);
      return kept.isEmpty()
          ? Optional.empty()
          : Optional.of(new Part(kept, StatusSchema.object(schemas)));
    }
    if (value.isArray()) {
      ArrayNode kept = Json.array();
      List<JsonNode> schemas = new ArrayList<>();
      for (int i = 0; i < value.size(); i++) {
        Optional<Part> item = part(value.path(i), written.index(i), moved.index(kept.size()));
        item.map(Part::value).ifPresent(kept::add);
        item.map(Part::schema).ifPresent(schemas::add);
      }
      return kept.isEmpty()
          ? Optional.empty()
          : Optional.of(new Part(kept, StatusSchema.list(schemas)));
    }
    Optional<Expression> leaf = leaf(value, written);
    leaf.ifPresent(expression -> expressions.put(moved, expression));
    JsonNode schema = leaf.map(Expression::type).orElseGet(StaticType::dyn).statusSchema();
    return compileBudget.admitsStatus(schema, written)
        ? Optional.of(new Part(value, schema))
        : Optional.empty();
  }

  private Map<String, JsonNode> entries(
      JsonNode map, FieldPath written, FieldPath moved, ObjectNode kept) {
    var schemas = new LinkedHashMap<String, JsonNode>();
    for (String key : map.propertyNames()) {
      part(map.path(key), written.key(key), moved.key(key))
          .ifPresent(
              part -> {
                kept.set(key, part.value());
                schemas.put(key, part.schema());
              });
    }
    return schemas;
  }

  private Optional<Expression> leaf(JsonNode value, FieldPath path) {
    String text = Json.text(value);
    if (!CelSource.hasExpression(text)) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          new Place.Value(path),
          "a status field needs an expression, and cannot be a constant",
          StandaloneExpressions.hintFor(text).orElse(NOT_DECLARED));
      return Optional.empty();
    }
    return CelSource.parse(text, path, findings)
        .filter(references::allowsInStatus)
        .flatMap(source -> source.check(scope, findings));
  }
}
