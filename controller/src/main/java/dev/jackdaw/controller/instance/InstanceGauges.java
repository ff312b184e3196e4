package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.ReconcileReport;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** The metrics of instances that are read from the controller's state when they are scraped. */
record InstanceGauges(
    ServedKinds served,
    Supplier<Set<ResourceType>> otherWatchedKinds,
    Supplier<Set<ObjectRef>> subscribers,
    IntSupplier queueLength) {
  private static final JsonPointer STATE = JsonPointer.compile("/status/state");

  /** Also stands for a state that is not ours, so that a status cannot add a series. */
  private static final String NO_STATE = "NONE";

  void register(Meters meters) {
    meters.sampled(
        "dynamic_controller_queue_length",
        "Instances that are due.",
        gauge -> gauge.call(queueLength.getAsInt()));
    meters.sampled(
        "dynamic_controller_gvr_count",
        "Kinds served.",
        gauge -> gauge.call(served.caches().size()));
    meters.sampled(
        "dynamic_controller_handler_count_total",
        "Instance watches.",
        gauge -> gauge.call(served.caches().size(), "parent"),
        "type");
    meters.sampled(
        "dynamic_controller_watch_count", "Kinds watched for instances.", this::watchedKinds);
    meters.sampled(
        "dynamic_controller_instance_watch_count",
        "Instances that are followed.",
        this::subscribersByKind,
        "parent_gvr");
    meters.sampled(
        "jackdaw_instances",
        "Instances of each definition, by status.state.",
        this::instancesByState,
        "definition",
        "state");
  }

  /** Optional, since it makes a series for each condition of each instance. */
  void registerConditions(Meters meters, Clock clock) {
    meters.sampled(
        "instance_condition_current_status_seconds",
        "Time since a condition last changed status.",
        gauge -> {
          for (var kind : served.caches().entrySet()) {
            for (JsonNode instance : kind.getValue().all()) {
              conditions(kind.getKey(), instance, clock.instant(), gauge);
            }
          }
        },
        "gvr",
        "namespace",
        "name",
        "condition_type",
        "condition_status",
        "reason");
  }

  private void watchedKinds(GaugeWithCallback.Callback gauge) {
    var kinds = new HashSet<>(otherWatchedKinds.get());
    kinds.addAll(served.caches().keySet());
    gauge.call(kinds.size());
  }

  private void subscribersByKind(GaugeWithCallback.Callback gauge) {
    subscribers.get().stream()
        .collect(Collectors.groupingBy(ref -> Meters.gvr(ref.type()), Collectors.counting()))
        .forEach((gvr, count) -> gauge.call(count.doubleValue(), gvr));
  }

  private void instancesByState(GaugeWithCallback.Callback gauge) {
    for (var definition : served.byDefinition().entrySet()) {
      var counts = new HashMap<>(Map.of(NO_STATE, 0));
      for (ReconcileReport.State state : ReconcileReport.State.values()) {
        counts.put(state.name(), 0);
      }
      for (String state : definition.getValue().cache().texts(STATE).toList()) {
        counts.merge(counts.containsKey(state) ? state : NO_STATE, 1, Integer::sum);
      }
      counts.forEach((state, count) -> gauge.call(count, definition.getKey(), state));
    }
  }

  private static void conditions(
      ResourceType type, JsonNode instance, Instant now, GaugeWithCallback.Callback gauge) {
    ObjectRef ref = ObjectRef.of(type, instance);
    // Anyone who may write the status can store a duplicate or a bad time. Neither fails a scrape.
    var seen = new HashSet<String>();
    for (JsonNode json : instance.path("status").path("conditions")) {
      Condition condition = Condition.from(json);
      try {
        Instant since = Instant.parse(Json.text(json.path("lastTransitionTime")));
        if (seen.add(condition.type())) {
          gauge.call(
              (double) Duration.between(since, now).toSeconds(),
              Meters.gvr(type),
              ref.namespace(),
              ref.name(),
              condition.type(),
              condition.status(),
              condition.reason());
        }
      } catch (DateTimeParseException _) {
        // It has no age to report.
      }
    }
  }
}
