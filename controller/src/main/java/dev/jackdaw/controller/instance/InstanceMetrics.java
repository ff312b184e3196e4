package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.queue.ReconcileOutcome;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import tools.jackson.databind.JsonNode;

/** Counts what happens to instances. The {@code gvr} label has each of kro's three spellings. */
final class InstanceMetrics extends Meters {
  private static final double[] SIZES = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};

  private final Counter reconciles =
      counter("dynamic_controller_reconcile_total", "Reconciles.", "gvr");
  private final Histogram duration =
      seconds(
          "dynamic_controller_reconcile_duration_seconds", "Time that a reconcile takes.", "gvr");
  private final Counter requeues =
      counter(
          "dynamic_controller_requeue_total", "Reconciles that asked for another.", "gvr", "type");
  private final Counter errors =
      counter(
          "dynamic_controller_handler_errors_total",
          "Reconciles cut short by a failed request or a bug.",
          "gvr");
  private final Counter bugs =
      counter("dynamic_controller_reconcile_panics_total", "Reconciles ended by a bug.", "gvr");
  private final Counter instanceReconciles =
      counter("instance_reconcile_total", "Reconciles.", "gvr");
  private final Histogram instanceDuration =
      seconds("instance_reconcile_duration_seconds", "Time that a reconcile takes.", "gvr");
  private final Counter instanceErrors =
      counter(
          "instance_reconcile_errors_total",
          "Reconciles cut short by a failed request or a bug.",
          "gvr");
  private final Counter attached =
      counter("dynamic_controller_handler_attach_total", "Instance watches started.", "type");
  private final Counter detached =
      counter("dynamic_controller_handler_detach_total", "Instance watches stopped.", "type");
  private final Counter events =
      counter(
          "dynamic_controller_informer_events_total",
          "Changes to instances, other than our own.",
          "gvr",
          "event_type");
  private final Histogram syncTime =
      seconds(
          "dynamic_controller_informer_sync_duration_seconds",
          "Time until a kind's instances were first listed.",
          "gvr");
  private final Counter transitions =
      counter(
          "instance_state_transitions_total",
          "Changes of status.state.",
          "gvr",
          "from_state",
          "to_state");
  private final Counter resolved =
      counter("instance_graph_resolution_success_total", "Reconciles that had a revision.", "gvr");
  private final Counter unresolved =
      counter(
          "instance_graph_resolution_failures_total",
          "Reconciles that had no revision.",
          "gvr",
          "reason");
  private final Counter plans = counter("runtime_creation_total", "Plans made.");
  private final Counter evaluated = counter("runtime_node_eval_total", "Resources evaluated.");
  private final Counter failed =
      counter("runtime_node_eval_errors_total", "Resources that failed.");
  private final Counter excluded = counter("runtime_node_ignored_total", "Resources excluded.");
  private final Counter readyChecks =
      counter("runtime_node_ready_check_total", "Resources whose readiness was judged.");
  private final Counter unready =
      counter("runtime_node_not_ready_total", "Resources judged not ready.");
  private final Histogram collectionSizes =
      histogram("runtime_collection_size", "Items in a forEach.", SIZES);

  InstanceMetrics(Meters meters) {
    super(meters);
  }

  void reconcileEnded(ResourceType type, ReconcileOutcome ending, double seconds) {
    String path = path(type);
    String gvr = Meters.gvr(type);
    reconciles.labelValues(path).inc();
    duration.labelValues(path).observe(seconds);
    instanceReconciles.labelValues(gvr).inc();
    instanceDuration.labelValues(gvr).observe(seconds);
    switch (ending) {
      case DONE -> {}
      case AGAIN_NOW -> requeues.labelValues(path, "requeue").inc();
      case AGAIN_LATER -> requeues.labelValues(path, "requeue_after").inc();
      case BACKED_OFF -> requeues.labelValues(path, "rate_limited").inc();
      case FAILED, BUG -> {
        requeues.labelValues(path, "rate_limited").inc();
        errors.labelValues(path).inc();
        instanceErrors.labelValues(gvr).inc();
      }
    }
    if (ending == ReconcileOutcome.BUG) {
      bugs.labelValues(path).inc();
    }
  }

  private static String path(ResourceType type) {
    return type.kind().apiVersion() + "/" + type.plural();
  }

  void watchStarted(ResourceType type) {
    attached.labelValues("parent").inc();
    // A rate does not count the step by which a series first appears.
    errors.initLabelValues(path(type));
    instanceErrors.initLabelValues(Meters.gvr(type));
    bugs.initLabelValues(path(type));
  }

  void watchStopped() {
    detached.labelValues("parent").inc();
  }

  void synced(ResourceType type, long startedAt) {
    syncTime.labelValues(Meters.gvr(type)).observe(Meters.secondsSince(startedAt));
  }

  void event(ResourceType type, String eventType) {
    events.labelValues(Meters.gvr(type), eventType).inc();
  }

  void stateChanged(ResourceType type, String from, String to) {
    ApiKind kind = type.kind();
    transitions.labelValues(kind.apiVersion() + ", Kind=" + kind.kind(), from, to).inc();
  }

  void hadNoRevision(ResourceType type) {
    unresolved.labelValues(Meters.gvr(type), "not_available").inc();
  }

  void planned(Plan plan) {
    resolved.labelValues(Meters.gvr(plan.graph().instanceType())).inc();
    plans.inc();
    for (Node node : plan.graph().nodes()) {
      Outcome outcome = plan.outcome(node.id());
      switch (outcome) {
        case Outcome.Excluded _ -> excluded.inc();
        case Outcome.Failed _ -> failed.inc();
        case Outcome.Ready _ -> readyChecks.inc();
        case Outcome.Unready _ -> {
          readyChecks.inc();
          unready.inc();
        }
        case Outcome.Blocked _, Outcome.Waiting _, Outcome.Absent _, Outcome.Deferred _ -> {}
      }
      if (!(outcome instanceof Outcome.Excluded || outcome instanceof Outcome.Blocked)) {
        evaluated.inc();
      }
      JsonNode observed = plan.observed().get(node.id());
      if (observed != null && node.form() == Node.Form.COLLECTION) {
        collectionSizes.observe(observed.size());
      }
    }
  }
}
