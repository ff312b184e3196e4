package dev.jackdaw.authoring.schema;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An instance to begin from. What is required is filled in, and the rest is commented out. */
public final class Starter {
  private final StringBuilder text = new StringBuilder();

  private Starter() {}

  public static String of(Api api) {
    ObjectNode head =
        Json.object()
            .put("apiVersion", api.type().kind().apiVersion())
            .put("kind", api.type().kind().kind());
    head.putObject("metadata").set("name", example(FieldDocs.ofName(api).schema()));
    var starter = new Starter();
    starter.text.append(Yaml.write(head));
    Schema spec = FieldDocs.sectionOf(api, "spec");
    if (spec.propertyNames().isEmpty()) {
      return starter.text + "spec: {}\n";
    }
    starter.text.append("spec:\n");
    starter.fields(spec, "  ", true);
    return starter.text.toString();
  }

  /**
   * A map with nothing but comments would be null, so a default is spelt out where there is one.
   */
  private void fields(Schema parent, String indent, boolean active) {
    for (String name : parent.propertyNames()) {
      FieldDocs field = FieldDocs.of(parent, name);
      boolean set = active && isSet(field);
      var facts =
          new ArrayList<>(List.of(field.type(), field.isRequired() ? "required" : "optional"));
      facts.addAll(field.constraints());
      boolean hasFields = !FieldDocs.fieldsOf(field.schema()).isEmpty();
      field.description().lines().forEach(line -> comment(indent, line));
      if (!hasFields) {
        comment(indent, String.join(", ", facts));
      }
      boolean opens = hasFields && (!set || setsAField(field.schema()));
      String entry =
          Yaml.write(Json.object().set(name, hasFields ? Json.object() : example(field.schema())));
      (opens ? entry.replaceFirst(" \\{}\\s*$", "") : entry)
          .lines()
          .forEach(
              line ->
                  text.append(indent).append(set ? line : "# " + Printable.of(line)).append('\n'));
      if (hasFields) {
        fields(field.schema(), indent + "  ", set && opens);
      }
    }
  }

  private static boolean isSet(FieldDocs field) {
    Schema schema = field.schema();
    boolean hasUsefulDefault =
        schema.json().has("default")
            && (FieldDocs.fieldsOf(schema).isEmpty() || setsAField(schema));
    return field.isRequired() || hasUsefulDefault;
  }

  private static boolean setsAField(Schema schema) {
    return schema.propertyNames().stream().anyMatch(name -> isSet(FieldDocs.of(schema, name)));
  }

  private void comment(String indent, String line) {
    text.append(indent).append("## ").append(Printable.of(line)).append('\n');
  }

  /** A value within the field's bounds. One for a pattern or a rule is left to the user. */
  private static JsonNode example(Schema schema) {
    JsonNode json = schema.json();
    if (json.has("default") || json.has("enum")) {
      return json.has("default") ? json.path("default") : json.path("enum").path(0);
    }
    if (schema.isIntOrString()) {
      return json.optional("minimum").orElse(Json.NODES.numberNode(1));
    }
    if (schema.format().equals("date-time")) {
      return Json.NODES.stringNode("2000-01-01T00:00:00Z");
    }
    return switch (schema.type()) {
      case "string" -> {
        int least = Math.min(json.path("minLength").asInt(0), 1000);
        int most = Math.max(json.path("maxLength").asInt(1000), least);
        int length = Math.clamp("example".length(), least, most);
        yield Json.NODES.stringNode("example".repeat(length / 7 + 1).substring(0, length));
      }
      case "integer", "number" ->
          json.optional("minimum")
              .filter(_ -> !KubernetesTypes.hasOnlyItsFormatsRange(schema))
              .or(() -> json.optional("maximum").filter(most -> most.asDouble() < 1))
              .orElse(Json.NODES.numberNode(1));
      case "boolean" -> Json.NODES.booleanNode(false);
      case "array" -> {
        int count = Math.clamp(json.path("minItems").asInt(1), 1, 10);
        ArrayNode array = Json.array();
        schema.items().ifPresent(items -> array.addAll(Collections.nCopies(count, example(items))));
        yield array;
      }
      default -> {
        ObjectNode object = Json.object();
        List<String> fields = FieldDocs.fieldsOf(schema);
        for (String name : fields.isEmpty() ? Json.texts(json.path("required")) : fields) {
          object.set(name, example(FieldDocs.of(schema, name).schema()));
        }
        schema.additionalProperties().ifPresent(values -> object.set("key", example(values)));
        yield object;
      }
    };
  }
}
