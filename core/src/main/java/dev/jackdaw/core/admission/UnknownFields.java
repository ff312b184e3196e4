package dev.jackdaw.core.admission;

import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds the fields that the API server would drop, and that kubectl therefore has it refuse. */
final class UnknownFields {
  private static final int MOST_FIELDS_TO_LIST = 8;

  private UnknownFields() {}

  static void check(JsonNode value, Schema schema, FieldPath path, ErrorCollector report) {
    if (value.isArray() && schema.items().isPresent()) {
      for (int i = 0; i < value.size(); i++) {
        check(value.path(i), schema.items().get(), path.index(i), report);
      }
    } else if (value.isObject() && schema.type().equals("object")) {
      for (String name : value.propertyNames()) {
        Optional<Schema> field = schema.field(name);
        if (field.isPresent()) {
          check(value.path(name), field.get(), path.key(name), report);
        } else if (!isOpen(schema, path)) {
          String predicate = "has no field `%s`".formatted(name);
          report.key(Code.UNKNOWN_FIELD, path, name, predicate, hint(name, schema, path));
        }
      }
    }
  }

  private static boolean isOpen(Schema schema, FieldPath path) {
    return schema.preservesUnknownFields()
        || schema.allowsAnyKey()
        // What kubectl get prints: its schema says nothing, yet the server keeps it.
        || (!path.isRoot() && path.steps().getLast().equals(new FieldPath.Key("fieldsV1")));
  }

  private static Optional<String> hint(String written, Schema schema, FieldPath path) {
    List<String> known =
        schema.propertyNames().stream()
            .filter(name -> !path.isRoot() || !CrdVersions.OWN_FIELDS.contains(name))
            .toList();
    Optional<String> meant = Spelling.hint(written, known);
    return meant.isPresent() || known.isEmpty() || known.size() > MOST_FIELDS_TO_LIST
        ? meant
        : Optional.of("its fields are: " + String.join(", ", known));
  }
}
