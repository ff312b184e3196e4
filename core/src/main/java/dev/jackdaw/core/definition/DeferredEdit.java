package dev.jackdaw.core.definition;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.ApiKind;
import tools.jackson.databind.JsonNode;

/**
 * An edit of a definition's spec, judged against the installed schemas of its deferred kinds. Like
 * any other mistake, a type error that the edit brings must not reach running instances.
 *
 * @param running the graph of {@code before}, compiled with the same schemas
 */
public record DeferredEdit(JsonNode before, Graph running, JsonNode after) {
  /** The compilation of {@code after}, or a rejection if the edit is what makes it mismatch. */
  public Compilation judge(Compilation compiled) {
    return compiled.refusingMismatches(node -> !mismatchedBefore(node) && !mayUpgradeKindOf(node));
  }

  private boolean mismatchedBefore(Node node) {
    return running.node(node.id()).flatMap(Node::unresolved).orElse(null)
        instanceof Unresolved.Mismatch;
  }

  /** Refusing such an edit would keep the schema that it fits from being installed. */
  private boolean mayUpgradeKindOf(Node node) {
    return hasCrdOf(node.type().kind())
        || Json.texts(resource(after, node.id()).path(DefinitionSpec.DEPENDS_ON)).stream()
            .anyMatch(id -> !template(before, id).equals(template(after, id)));
  }

  private boolean hasCrdOf(ApiKind kind) {
    return Compiler.kindsInstalledBy(after).stream()
        .anyMatch(installed -> installed.type().kind().equals(kind));
  }

  private static JsonNode template(JsonNode spec, String id) {
    return resource(spec, id).path("template");
  }

  private static JsonNode resource(JsonNode spec, String id) {
    return spec.path("resources")
        .valueStream()
        .filter(resource -> Json.text(resource.path("id")).equals(id))
        .findFirst()
        .orElseGet(Json::object);
  }
}
