package dev.jackdaw.core.definition;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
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
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks the leaves of an author's status, and infers its schema from their types. */
record StatusFieldsCheck(
    ReferencesCheck references, Scope scope, CompileBudget compileBudget, Findings findings) {
  static final FieldPath PATH = DefinitionSpec.SCHEMA.key("status");

  private static final String NOT_DECLARED =
      "write an expression, such as `${db.status.host}`; the field takes its type from that";

  /** A part of the status, without the empty maps and lists in it, and its schema. */
  record Part(Template template, JsonNode schema) {}

  /** The template has neither {@code state} nor {@code conditions}; the schema has both. */
  Part infer(JsonNode status) {
    ObjectNode declared = Json.fieldsOf(status).without("conditions");
    SequencedMap<String, Part> fields = entries(declared, PATH, FieldPath.ROOT);
    JsonNode schema = StatusSchema.of(Maps.transformValues(fields, Part::schema));
    fields.remove("state");
    return new Part(
        fields.isEmpty() ? new Template.Literal(Json.object()) : mapping(fields), schema);
  }

  /**
   * Nothing, if there is no leaf in the value.
   *
   * @param written where the value is in the definition
   * @param inStatus where it is in an instance's status, once empty list items are dropped
   */
  private Optional<Part> part(JsonNode value, FieldPath written, FieldPath inStatus) {
    if (value.isObject()) {
      SequencedMap<String, Part> fields = entries(value, written, inStatus);
      JsonNode schema = StatusSchema.object(Maps.transformValues(fields, Part::schema));
      return fields.isEmpty() ? Optional.empty() : Optional.of(new Part(mapping(fields), schema));
    }
    if (value.isArray()) {
      var items = new ArrayList<Part>();
      for (int i = 0; i < value.size(); i++) {
        part(value.path(i), written.index(i), inStatus.index(items.size())).ifPresent(items::add);
      }
      var list = new Template.Sequence(items.stream().map(Part::template).toList());
      return items.isEmpty()
          ? Optional.empty()
          : Optional.of(new Part(list, StatusSchema.list(Lists.transform(items, Part::schema))));
    }
    Optional<Expression> leaf = leaf(value, written);
    Template template =
        leaf.isPresent()
            ? new Template.Computed(inStatus, leaf.get())
            : new Template.Literal(value);
    JsonNode schema = leaf.map(Expression::type).orElseGet(StaticType::dyn).statusSchema();
    return compileBudget.admitsStatus(schema, written)
        ? Optional.of(new Part(template, schema))
        : Optional.empty();
  }

  private SequencedMap<String, Part> entries(JsonNode map, FieldPath written, FieldPath inStatus) {
    var fields = new LinkedHashMap<String, Part>();
    for (String key : map.propertyNames()) {
      part(map.path(key), written.key(key), inStatus.key(key)).ifPresent(p -> fields.put(key, p));
    }
    return fields;
  }

  private static Template mapping(Map<String, Part> fields) {
    var templates = new LinkedHashMap<>(Maps.transformValues(fields, Part::template));
    return new Template.Mapping(Collections.unmodifiableSequencedMap(templates));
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
