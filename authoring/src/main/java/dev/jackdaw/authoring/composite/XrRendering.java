package dev.jackdaw.authoring.composite;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What one reconcile of an XR comes to. */
public record XrRendering(Xr xr, PipelineResult run) {
  /** Crossplane's own, so that outputs can be compared. */
  private static final Instant TIME = Instant.parse("2024-01-01T00:00:00Z");

  private static final String OUTPUT = "render.crossplane.io/v1beta1";

  public Optional<PipelineResult.Failed> failure() {
    return run.verdict() instanceof PipelineResult.Failed failed
        ? Optional.of(failed)
        : Optional.empty();
  }

  /** The failure, placed in the XR's document. */
  public Optional<Problem> problemAt(Document document) {
    var name = new Place.Value(FieldPath.of("metadata", "name"));
    return failure()
        .map(
            failed -> Problem.in(document, new Diagnostic(Code.RENDER_FAILED, name, failed.why())));
  }

  /** In the order of their keys. */
  public List<Composed> resources() {
    return run.desired()
        .map(desired -> List.copyOf(desired.resources().values()))
        .orElse(List.of());
  }

  public List<String> unready() {
    return run.desired().map(PipelineResult.Desired::unready).orElse(List.of());
  }

  public ObjectNode status() {
    ObjectNode status =
        Json.fieldsOf(
            run.desired()
                .<JsonNode>map(PipelineResult.Desired::status)
                .orElse(xr.object().path("status")));
    ArrayNode conditions =
        XrConditions.merged(xr.object(), XrConditions.of(run, new TreeMap<>(), xr.object()), TIME)
            .deepCopy();
    conditions.forEach(condition -> ((ObjectNode) condition).remove("observedGeneration"));
    return status.set("conditions", conditions);
  }

  /** The whole XR as the engine would leave it. */
  public Xr reported() {
    return new Xr(withResults(xr.object().deepCopy()));
  }

  /** The XR with only what the engine writes. */
  public ObjectNode summary() {
    return withResults(xr.blank());
  }

  public List<ObjectNode> results() {
    return run.events().stream()
        .map(
            event ->
                Json.object()
                    .put("apiVersion", OUTPUT)
                    .put("kind", "Result")
                    .put("severity", event.isWarning() ? "Warning" : "Normal")
                    .put("reason", event.reason())
                    .put("message", event.message()))
        .toList();
  }

  public ObjectNode context() {
    return Json.object()
        .put("apiVersion", OUTPUT)
        .put("kind", "Context")
        .set("fields", run.desired().map(PipelineResult.Desired::context).orElse(Json.object()));
  }

  private ObjectNode withResults(ObjectNode object) {
    run.desired()
        .ifPresent(
            desired ->
                object
                    .withObject("/spec/crossplane", JsonNode.OverwriteMode.ALL, false)
                    .set("resourceRefs", xr.refsTo(desired.refs())));
    return object.set("status", status());
  }
}
