package dev.jackdaw.core.admission;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Walks a value beside its schema, checking everything but unknown fields. */
final class ValueCheck {
  private final ErrorCollector report;
  private final ValidationRules rules;
  private final Bounds bounds;

  ValueCheck(ErrorCollector report, ValidationRules rules) {
    this.report = report;
    this.rules = rules;
    this.bounds = new Bounds(report);
  }

  /** Whether the value has the shape that rules above it count on. */
  boolean check(JsonNode value, Schema schema, FieldPath path) {
    if (value.isNull() && (schema.isNullable() || schema.type().isEmpty())) {
      return true;
    }
    if (!hasType(value, schema)) {
      reportType(value, schema, path);
      return false;
    }
    bounds.check(value, schema, path);
    checkBranches(value, schema, path);
    boolean wellShaped =
        value.isObject()
            ? checkFields(value, schema, path)
            : !value.isArray() || checkItems(value, schema, path);
    if (wellShaped) {
      rules.check(value, schema, path, report);
    }
    return wellShaped;
  }

  private static boolean hasType(JsonNode value, Schema schema) {
    if (schema.isIntOrString()) {
      return value.isString() || value.isIntegralNumber();
    }
    return schema.type().isEmpty()
        || schema.type().equals(Schemas.typeOf(value))
        || (schema.type().equals("number") && value.isNumber());
  }

  private void reportType(JsonNode value, Schema schema, FieldPath path) {
    String expected = schema.isIntOrString() ? "an integer or a string" : inWords(schema.type());
    Optional<String> hint = Optional.empty();
    if ((schema.type().equals("string") || schema.isIntOrString())
        && (value.isNumber() || value.isBoolean())) {
      hint = Optional.of("put it in quotes");
    } else if (value.isString()
        && value.stringValue().matches("true|false|-?[0-9.]+")
        && List.of("integer", "number", "boolean").contains(schema.type())) {
      hint = Optional.of("remove the quotes");
    }
    String predicate = "must be %s, not %s".formatted(expected, inWords(Schemas.typeOf(value)));
    report.value(Code.TYPE_MISMATCH, path, predicate, hint);
  }

  private static String inWords(String type) {
    return switch (type) {
      case "object" -> "a map";
      case "array" -> "a list";
      case "integer" -> "an integer";
      case "null" -> "null";
      default -> "a " + type;
    };
  }

  private boolean checkFields(JsonNode object, Schema schema, FieldPath path) {
    boolean wellShaped = true;
    for (String name : Json.texts(schema.json().path("required"))) {
      if (!object.has(name)) {
        String predicate = "lacks the required field `%s`".formatted(name);
        report.key(Code.MISSING_FIELD, path, name, predicate, Optional.empty());
        wellShaped = false;
      }
    }
    for (String name : object.propertyNames()) {
      Optional<Schema> field = schema.field(name);
      wellShaped &= field.isEmpty() || check(object.path(name), field.get(), path.key(name));
    }
    return wellShaped;
  }

  private boolean checkItems(JsonNode list, Schema schema, FieldPath path) {
    boolean wellShaped = true;
    Optional<Schema> items = schema.items();
    for (int i = 0; items.isPresent() && i < list.size(); i++) {
      wellShaped &= check(list.path(i), items.get(), path.index(i));
    }
    return wellShaped;
  }

  private void checkBranches(JsonNode value, Schema schema, FieldPath path) {
    JsonNode keywords = schema.json();
    keywords.path("allOf").forEach(branch -> check(value, schema.nested(branch), path));

    if (keywords.has("anyOf") && fitting(value, schema, keywords.path("anyOf")) == 0) {
      report.invalid(path, "must fit at least one of the alternatives in its schema");
    }
    if (keywords.has("oneOf") && fitting(value, schema, keywords.path("oneOf")) != 1) {
      report.invalid(path, "must fit exactly one of the alternatives in its schema");
    }
    if (keywords.has("not") && fits(value, schema.nested(keywords.path("not")))) {
      report.invalid(path, "has a value that its schema rules out");
    }
  }

  private long fitting(JsonNode value, Schema schema, JsonNode branches) {
    return branches.valueStream().filter(branch -> fits(value, schema.nested(branch))).count();
  }

  private boolean fits(JsonNode value, Schema branch) {
    var trial = new ErrorCollector(new Findings(), report.base(), report.whole());
    new ValueCheck(trial, rules).check(value, branch, FieldPath.ROOT);
    return !trial.findings().hasErrors();
  }
}
