package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.StatusPacing;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.status.InstanceStatus;
import dev.jackdaw.core.status.InstanceWarning;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.core.status.UnservedStatus;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a report into an instance's status, and writes it if it differs. */
record StatusWriter(
    InstanceClient instance,
    StatusMemory memory,
    StatusPacing pacing,
    StatusRecorder recorder,
    Limits limits) {
  private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

  ReconcileResult write(ReconcileReport report) {
    try {
      return send(statusOf(report));
    } catch (ApiException refusal) {
      ApiException e =
          instance.nodes().stream().anyMatch(Node::holdsSecret) ? refusal.redacted() : refusal;
      boolean blameFields = e.isInvalid() || e.code() == 413;
      if (!blameFields || report.observation().isEmpty()) {
        throw e;
      }
      // Keep the fields that are stored, so that at least the conditions can say what is wrong.
      String why = "the API server refused the status: " + e.getMessage();
      return send(statusOf(ReconcileReport.failed(why))).or(ReconcileResult.BACK_OFF);
    }
  }

  ReconcileResult writeRefused() {
    String definition = instance.kind().definitionName();
    var warning = InstanceWarning.failure(UnservedStatus.refusal(definition));
    recorder.warnings().note(instance.ref(), instance.metadata(), Optional.of(warning));
    return send(UnservedStatus.refused(instance.object(), definition, recorder.clock().instant()));
  }

  ReconcileResult writeAbandoned() {
    String definition = instance.kind().definitionName();
    return send(
        UnservedStatus.abandoned(instance.object(), definition, recorder.clock().instant()));
  }

  private ReconcileResult send(InstanceStatus status) {
    ReconcileResult next = send(status.json());
    recorder.warnings().note(instance.ref(), instance.metadata(), InstanceWarning.of(status));
    return next;
  }

  private ReconcileResult send(ObjectNode status) {
    JsonNode before = instance.object();
    if (memory.isFutile(status, before.path("status"))
        || pacing.mustWait(before.path("status"), status)) {
      return ReconcileResult.ON_EVENT;
    }
    instance.writeStatus(status);
    pacing.wrote(before.path("status"), instance.object().path("status"));
    recorder.announce(instance.ref(), before, instance.object());
    return memory.needsRetry(status, instance.object().path("status"))
        ? ReconcileResult.BACK_OFF
        : ReconcileResult.ON_EVENT;
  }

  private InstanceStatus statusOf(ReconcileReport report) {
    Instant now = recorder.clock().instant();
    Optional<ActiveRevision> revision = instance.revision();
    ObjectNode live = instance.object();
    ObjectNode seen = revision.map(own -> own.view(live)).orElse(live);
    var status = InstanceStatus.of(seen, report, revision.map(ActiveRevision::graph), limits, now);
    List<String> faults = status.faults();
    // An author's conditions may leave the cause out of the status, so the log always has it.
    if (memory.haveFaultsChanged(faults)) {
      LOG.atWarn()
          .addKeyValue("instance", instance.ref())
          .addKeyValue("cause", String.join("; ", faults))
          .log("Instance is failing");
    }
    return revision
        .map(
            own ->
                new InstanceStatus(own.storedStatus(status.json(), live), faults, status.builtIn()))
        .orElse(status);
  }
}
