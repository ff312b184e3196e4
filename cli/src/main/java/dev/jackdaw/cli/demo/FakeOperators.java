package dev.jackdaw.cli.demo;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for the operators that a sandbox lacks, by writing what a test observes. */
final class FakeOperators {
  private static final String MANAGER = "demo-operator";

  private final ApiServer admin;
  private final Map<Node, JsonNode> statuses = new LinkedHashMap<>();

  FakeOperators(ApiServer admin) {
    this.admin = admin;
  }

  /**
   * Returns a line that says what it will do, or nothing if the sandbox runs the real controller.
   */
  Optional<String> observe(Node node, JsonNode state) {
    ApiKind kind = node.type().kind();
    if (node.form().isExternal()) {
      var ref = new ObjectRef(node.type(), "default", Metadata.of(state).name());
      boolean isNew = admin.get(ref).isEmpty();
      admin.apply(ref, SimulatedObject.of(SimulatedObject.named(ref), state), MANAGER);
      return isNew ? Optional.of("Someone creates the " + ref) : Optional.empty();
    }
    if (kind.group().equals("apps")) {
      return Optional.empty();
    }
    statuses.merge(node, state.path("status"), Trees::overlay);
    return Optional.of(
        "The demo reports a status for the %s `%s`, as its operator would"
            .formatted(kind.kind(), node.id()));
  }

  /** Gives each object that exists by now its status. */
  void reconcile() {
    statuses.forEach(
        (node, status) -> objectsOf(node).forEach(object -> report(node, object, status)));
  }

  List<ObjectNode> objectsOf(Node node) {
    return admin
        .list(ListOptions.all(node.type()).labelled("kro.run/node-id=" + node.id()))
        .items();
  }

  private void report(Node node, ObjectNode object, JsonNode status) {
    if (Json.same(Trees.project(object.path("status"), status), status)) {
      return;
    }
    try {
      admin.updateStatus(ObjectRef.of(node.type(), object), object.set("status", status));
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound()) {
        throw e;
      }
    }
  }
}
