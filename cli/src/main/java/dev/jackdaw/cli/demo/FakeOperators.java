package dev.jackdaw.cli.demo;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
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
  private static final ApiKind JOB = ApiKind.of("batch/v1", "Job");
  private static final ApiKind QUOTA = ApiKind.of("v1", "ResourceQuota");
  private static final ResourceType PODS = new ResourceType(ApiKind.of("v1", "Pod"), "pods", true);

  private final ApiServer admin;
  private final List<Api> nested;
  private final Map<Node, JsonNode> statuses = new LinkedHashMap<>();

  FakeOperators(ApiServer admin, List<Api> nested) {
    this.admin = admin;
    this.nested = nested;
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
    if (kind.group().equals("apps")
        || kind.equals(QUOTA)
        || nested.stream().anyMatch(api -> api.type().kind().equals(kind))) {
      return Optional.empty();
    }
    statuses.merge(node, state.path("status"), Trees::overlay);
    if (kind.equals(JOB)) {
      return Optional.of(
          "The demo lets the pod of the Job `%s` succeed, as a kubelet would".formatted(node.id()));
    }
    return Optional.of(
        "The demo reports a status for the %s `%s`, as its operator would"
            .formatted(kind.kind(), node.id()));
  }

  /** Gives each object that exists by now its status. */
  void reconcile() {
    statuses.forEach(
        (node, status) -> {
          for (ObjectNode object : objectsOf(node)) {
            if (node.type().kind().equals(JOB)) {
              finishPodsOf(object);
            } else {
              report(node.type(), object, status);
            }
          }
        });
  }

  /** The real Job controller runs, and writes the Job's status once its pods have ended. */
  private void finishPodsOf(ObjectNode job) {
    String selector = "batch.kubernetes.io/job-name=" + Metadata.of(job).name();
    for (ObjectNode pod : admin.list(ListOptions.all(PODS).labelled(selector)).items()) {
      report(PODS, pod, Json.object().put("phase", "Succeeded"));
    }
  }

  List<ObjectNode> objectsOf(Node node) {
    try {
      return admin
          .list(
              ListOptions.all(node.type())
                  .labelled("kro.run/node-id=" + KroNames.labelValue(node.id())))
          .items();
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return List.of(); // With deferSchemaResolution, the kind need not be installed.
      }
      throw e;
    }
  }

  private void report(ResourceType type, ObjectNode object, JsonNode status) {
    if (Json.same(Trees.project(object.path("status"), status), status)) {
      return;
    }
    try {
      admin.updateStatus(ObjectRef.of(type, object), object.set("status", status));
    } catch (ApiException e) {
      if (!e.isConflict() && !e.isNotFound()) {
        throw e;
      }
    }
  }
}
