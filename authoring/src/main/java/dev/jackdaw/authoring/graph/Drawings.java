package dev.jackdaw.authoring.graph;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Graphs as text for people and for other tools. Ids and kinds are letters and digits only. */
public record Drawings(List<Levels> graphs) {

  public String text() {
    return graphs.stream().map(Drawings::text).collect(joining("\n"));
  }

  private static String text(Levels graph) {
    var text =
        new StringBuilder(
            Printable.of("%s (%s)".formatted(graph.api().name(), graph.api().type().kind().kind()))
                + "\n");
    for (int level = 0; level < graph.levels().size(); level++) {
      text.append("  level ").append(level + 1).append('\n');
      for (Node node : graph.levels().get(level)) {
        String reads =
            graph.edges().stream()
                .filter(edge -> edge.to().equals(node.id()))
                .map(
                    edge ->
                        edge.from()
                            + (edge.survivesExclusion() ? " (%s)".formatted(edge.remark()) : ""))
                .collect(joining(", ", node.dependencies().isEmpty() ? "" : " <- ", ""));
        text.append(
                Printable.of("    %s (%s)%s".formatted(node.id(), Levels.describe(node), reads)))
            .append('\n');
      }
    }
    return text.toString();
  }

  public String mermaid() {
    var text = new StringBuilder("flowchart TD\n");
    for (int i = 0; i < graphs.size(); i++) {
      Levels graph = graphs.get(i);
      // The prefix keeps two definitions apart, and an id such as `end` from being a keyword.
      String prefix = "g" + i + "_";
      text.append("  subgraph g%s [\"%s\"]\n".formatted(i, label(graph.api().name())));
      for (Node node : graph.api().graph().nodes()) {
        String shape =
            switch (node.form()) {
              case SINGLE, PATCH -> "[\"%s\"]";
              case COLLECTION, PATCH_COLLECTION -> "[[\"%s\"]]";
              case EXTERNAL, EXTERNAL_COLLECTION -> "([\"%s\"])";
              case DEF, DEF_COLLECTION, NESTED -> "{{\"%s\"}}";
            };

        text.append("    ")
            .append(nameOf(prefix, node.id()))
            .append(shape.replace("%s", node.id() + "<br>" + label(Levels.describe(node))))
            .append('\n');
      }
      for (Levels.Edge edge : graph.edges()) {
        String arrow = edge.survivesExclusion() ? "-. %s .->".formatted(edge.remark()) : "-->";
        text.append(
            "    %s %s %s\n"
                .formatted(nameOf(prefix, edge.from()), arrow, nameOf(prefix, edge.to())));
      }
      text.append("  end\n");
    }
    return text.toString();
  }

  public String dot() {
    var text = new StringBuilder("digraph {\n  node [shape=box];\n");
    for (int i = 0; i < graphs.size(); i++) {
      Levels graph = graphs.get(i);
      String prefix = "g" + i + "_";
      text.append(
          "  subgraph cluster_%s {\n    label=\"%s\";\n".formatted(i, label(graph.api().name())));
      for (Node node : graph.api().graph().nodes()) {
        String style =
            node.form().isExternal()
                ? ", style=rounded"
                : node.includeWhen().isEmpty() ? "" : ", style=dashed";
        text.append(
            "    %s [label=\"%s\\n%s\"%s];\n"
                .formatted(
                    nameOf(prefix, node.id()),
                    node.id(),
                    label(Levels.describe(node)),
                    style + (node.isDef() ? ", shape=note" : "")));
      }
      for (Levels.Edge edge : graph.edges()) {
        String style =
            edge.survivesExclusion()
                ? " [style=dashed, label=\"%s\"]".formatted(edge.remark())
                : "";
        text.append(
            "    %s -> %s%s;\n"
                .formatted(nameOf(prefix, edge.from()), nameOf(prefix, edge.to()), style));
      }
      text.append("  }\n");
    }
    return text.append("}\n").toString();
  }

  public ObjectNode json() {
    ObjectNode json = Json.object();
    ArrayNode definitions = json.putArray("definitions");
    for (Levels graph : graphs) {
      ObjectNode definition =
          definitions
              .addObject()
              .put("name", graph.api().name())
              .put("kind", graph.api().type().kind().kind());
      ArrayNode resources = definition.putArray("resources");
      for (int level = 0; level < graph.levels().size(); level++) {
        for (Node node : graph.levels().get(level)) {
          ObjectNode resource =
              resources
                  .addObject()
                  .put("id", node.id())
                  .put("level", level + 1)
                  .put("apiVersion", node.type().kind().apiVersion())
                  .put("kind", node.type().kind().kind())
                  .put("collection", node.form().isList())
                  .put("reference", node.form().isExternal())
                  .put("def", node.isDef())
                  .put("optional", node.optional())
                  .put("conditional", !node.includeWhen().isEmpty());
          if (node.form().isPatch()) {
            resource.put("patch", true);
          }
        }
      }
      ArrayNode edges = definition.putArray("edges");
      for (Levels.Edge edge : graph.edges()) {
        ArrayNode uses =
            edges
                .addObject()
                .put("from", edge.from())
                .put("to", edge.to())
                .put("survivesExclusion", edge.survivesExclusion())
                .putArray("expressions");
        for (Levels.Use use : edge.uses()) {
          uses.addObject().put("field", use.field()).put("source", use.expression().source());
        }
      }
    }
    return json;
  }

  /** The id of a nested graph's member has dots, which neither format allows in a name. */
  private static String nameOf(String prefix, String id) {
    return prefix + id.replace('.', '_');
  }

  /** A kind from a CRD in a file has been checked by no API server. */
  private static String label(String text) {
    return text.replaceAll("[^-\\w.,/ ]", "?");
  }
}
