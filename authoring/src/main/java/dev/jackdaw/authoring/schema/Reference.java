package dev.jackdaw.authoring.schema;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.Markdown;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A Markdown page on one API, for those who create its instances. */
public final class Reference {
  private Reference() {}

  public static String of(Api api) {
    ApiKind kind = api.type().kind();
    var page = new StringBuilder("# %s\n\n".formatted(kind.kind()));
    page.append(
        "%s, %s.\n"
            .formatted(
                Markdown.code("apiVersion: " + kind.apiVersion()),
                api.type().namespaced() ? "namespaced" : "cluster-scoped"));

    List<String> ofName = FieldDocs.ofName(api).constraints();
    if (!ofName.isEmpty()) {
      page.append(
          "\nConstraints on the name: %s.\n"
              .formatted(String.join(", ", ofName.stream().map(Markdown::code).toList())));
    }

    page.append("\n## Spec\n\n");
    List<String> spec = rows(FieldDocs.sectionOf(api, "spec"), "").map(Reference::input).toList();
    page.append(
        spec.isEmpty()
            ? "It has no fields.\n"
            : "| Field | Type | Default | Constraints | Description |\n|---|---|---|---|---|\n"
                + String.join("", spec));

    JsonNode rules = api.definition().at("/spec/schema/validations");
    if (!rules.isEmpty()) {
      page.append("\n| Rule | Otherwise |\n|---|---|\n");
      rules.forEach(rule -> page.append(rule(rule)));
    }
    page.append("\n## Status\n\n| Field | Type |\n|---|---|\n");
    rows(FieldDocs.sectionOf(api, "status"), "")
        .filter(row -> !row.path().startsWith("conditions[]."))
        .map(row -> line(Markdown.code(row.path()), Markdown.code(row.facts().type())))
        .forEach(page::append);
    List<Node> resources = api.graph().nodes().stream().filter(node -> !node.isDef()).toList();
    if (!resources.isEmpty()) {
      page.append("\n## Resources\n\n| Id | Kind | Is | When |\n|---|---|---|---|\n");
      resources.forEach(node -> page.append(resource(node)));
    }

    return page.toString();
  }

  private static String line(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private record Row(String path, FieldDocs facts) {}

  private static Stream<Row> rows(Schema schema, String prefix) {
    return FieldDocs.fieldsOf(schema).stream()
        .flatMap(
            name -> {
              FieldDocs field = FieldDocs.of(schema, name);
              return Stream.concat(
                  Stream.of(new Row(prefix + name, field)), within(field.schema(), prefix + name));
            });
  }

  private static Stream<Row> within(Schema schema, String path) {
    return schema
        .items()
        .map(items -> within(items, path + "[]"))
        .or(() -> schema.additionalProperties().map(values -> within(values, path + ".*")))
        .orElseGet(() -> rows(schema, path + "."));
  }

  private static String input(Row row) {
    FieldDocs field = row.facts();
    String byDefault =
        field
            .schema()
            .json()
            .optional("default")
            .filter(value -> !value.isObject() || !value.isEmpty())
            .map(value -> Markdown.code(value.toString()))
            .orElse("");
    return line(
        Markdown.code(row.path()),
        Markdown.code(field.type()),
        field.isRequired() ? "Required" : byDefault,
        field.constraints().stream().map(Markdown::code).collect(joining(", ")),
        Markdown.prose(field.description()));
  }

  private static String rule(JsonNode validation) {
    return line(
        Markdown.code(Json.text(validation.path("rule")).strip().replaceAll("\\s+", " ")),
        Markdown.prose(Json.text(validation.path("message"))));
  }

  private static String resource(Node node) {
    String role =
        node.form().isExternal()
            ? (node.optional() ? "Read, if it exists" : "Read")
            : node.policies().deletion() == Policies.Deletion.ORPHAN
                ? "Created, and never deleted"
                : "Created";
    String when =
        node.includeWhen().stream()
            .map(condition -> Markdown.code(condition.source().strip().replaceAll("\\s+", " ")))
            .collect(joining(" and "));
    return line(
        Markdown.code(node.id()),
        Markdown.code(node.type().kind().kind()) + (node.form().isList() ? " (several)" : ""),
        role,
        when.isEmpty() ? "Always" : when);
  }
}
