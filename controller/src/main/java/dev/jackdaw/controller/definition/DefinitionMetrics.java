package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.queue.ReconcileOutcome;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Counts what happens to definitions and their revisions. */
final class DefinitionMetrics extends Meters {
  static final String CONTROLLER = "ResourceGraphDefinition";

  private final Counter reconciles =
      counter(
          "controller_runtime_reconcile_total",
          "Reconciles of definitions.",
          "controller",
          "result");
  private final Histogram duration =
      seconds(
          "controller_runtime_reconcile_time_seconds",
          "Time that a reconcile takes.",
          "controller");
  private final Counter errors =
      counter(
          "controller_runtime_reconcile_errors_total",
          "Reconciles cut short by a failed request or a bug.",
          "controller");
  private final Counter bugs =
      counter(
          "controller_runtime_reconcile_panics_total", "Reconciles ended by a bug.", "controller");
  private final Counter builds =
      counter("rgd_graph_build_total", "Compilations of a definition or a revision of it.", "name");
  private final Counter failedBuilds =
      counter("rgd_graph_build_errors_total", "Compilations that found a mistake.", "name");
  private final Histogram buildTime =
      seconds("rgd_graph_build_duration_seconds", "Time that a compilation takes.", "name");
  private final Counter transitions =
      counter("rgd_state_transitions_total", "Changes of status.state.", "name", "from", "to");
  private final Counter deletions =
      counter("rgd_deletions_total", "Deleted definitions that were let go.", "name");
  private final Counter issued =
      counter("rgd_graph_revision_issue_total", "Revisions issued.", "reason");
  private final Counter trimmed =
      counter("rgd_graph_revision_gc_deleted_total", "Old revisions deleted.");
  private final Counter resolutions =
      counter(
          "rgd_graph_revision_resolution_total",
          "What reconciles did with the latest revision.",
          "result");

  DefinitionMetrics(Meters meters, int workers, IntSupplier activeWorkers) {
    super(meters);
    sampled(
        "controller_runtime_max_concurrent_reconciles",
        "Reconciles allowed at once.",
        gauge -> gauge.call(workers, CONTROLLER),
        "controller");
    sampled(
        "controller_runtime_active_workers",
        "Reconciles in flight.",
        gauge -> gauge.call(activeWorkers.getAsInt(), CONTROLLER),
        "controller");
    errors.initLabelValues(CONTROLLER);
    bugs.initLabelValues(CONTROLLER);
  }

  /** {@code led} gives the definitions that this replica leads. */
  void sampleConditions(Supplier<List<ObjectNode>> led) {
    sampled(
        "jackdaw_definition_condition",
        "1 for each condition in a definition's status.",
        gauge -> {
          for (ObjectNode definition : led.get()) {
            String name = Metadata.of(definition).name();
            // Anyone who may write the status can store a duplicate, which would fail the scrape.
            var seen = new HashSet<String>();
            for (Condition condition : Condition.on(definition).toList()) {
              if (seen.add(condition.type())) {
                gauge.call(1, name, condition.type(), condition.status(), condition.reason());
              }
            }
          }
        },
        "definition",
        "type",
        "status",
        "reason");
  }

  void reconcileEnded(ReconcileOutcome ending, double seconds) {
    String result =
        switch (ending) {
          case DONE -> "success";
          case AGAIN_NOW, BACKED_OFF -> "requeue";
          case AGAIN_LATER -> "requeue_after";
          case FAILED, BUG -> "error";
        };
    reconciles.labelValues(CONTROLLER, result).inc();
    duration.labelValues(CONTROLLER).observe(seconds);
    errors.labelValues(CONTROLLER).inc(ending.isError() ? 1 : 0);
    bugs.labelValues(CONTROLLER).inc(ending == ReconcileOutcome.BUG ? 1 : 0);
  }

  void compiled(String definition, Compilation compilation, long startedAt) {
    builds.labelValues(definition).inc();
    buildTime.labelValues(definition).observe(Meters.secondsSince(startedAt));
    if (compilation instanceof Compilation.Rejected) {
      failedBuilds.labelValues(definition).inc();
    }
  }

  void stateWritten(String definition, String from, String to) {
    if (!from.isEmpty() && !from.equals(to)) {
      transitions.labelValues(definition, from, to).inc();
    }
  }

  void deleted(String definition) {
    deletions.labelValues(definition).inc();
  }

  void issuedRevision(boolean isFirst) {
    issued.labelValues(isFirst ? "no_revision" : "spec_changed").inc();
    resolutions.labelValues("issue").inc();
  }

  void triedLatestRevision(boolean compiled) {
    resolutions.labelValues(compiled ? "serve" : "failed").inc();
  }

  void trimmedRevisions(int count) {
    trimmed.inc(count);
  }
}
