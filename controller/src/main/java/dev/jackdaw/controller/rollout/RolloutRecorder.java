package dev.jackdaw.controller.rollout;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.core.revision.Rollout.Phase;
import dev.jackdaw.core.schema.ObjectRef;
import io.prometheus.metrics.core.metrics.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Records the steps that rollouts have taken: as Events, in the log and in metrics. */
public final class RolloutRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutRecorder.class);
  private static final String FAILED = "RolloutFailed";
  private static final int NAMES_SHOWN = 10;

  private final Events events;
  private final Counter steps;

  private record Step(String reason, String message) {}

  /** {@code led} gives the definitions that this replica leads. */
  public RolloutRecorder(Events events, Meters meters, Supplier<List<ObjectNode>> led) {
    this.events = events;
    steps =
        meters.counter(
            "jackdaw_rollout_steps_total", "Steps that rollouts have taken.", "definition", "step");
    meters.sampled(
        "jackdaw_rollout_phase",
        "1 for the phase that a definition's rollout is in.",
        gauge -> {
          for (ObjectNode definition : led.get()) {
            Rollout.of(definition)
                .ifPresent(
                    rollout -> gauge.call(1, Metadata.of(definition).name(), rollout.phase().id()));
          }
        },
        "definition",
        "phase");
    meters.sampled(
        "jackdaw_revision_instances",
        "Instances on each revision of a definition that has a rollout or a pin.",
        gauge -> {
          for (ObjectNode definition : led.get()) {
            for (RevisionCount count : RevisionCount.of(definition)) {
              gauge.call(
                  (double) count.instances(),
                  Metadata.of(definition).name(),
                  String.valueOf(count.revision()));
            }
          }
        },
        "definition",
        "revision");
  }

  /** Takes the definition as it was stored before a write of its status, and after. */
  public void record(ObjectRef ref, JsonNode before, JsonNode after) {
    Optional<Rollout> now = Rollout.of(after);
    if (now.isEmpty()) {
      return;
    }
    Rollout was = Rollout.of(before).orElse(Rollout.restingOn(now.get().stable()));
    for (Step step : stepsBetween(was, now.get())) {
      boolean failed = step.reason().equals(FAILED);
      steps.labelValues(ref.name(), step.reason()).inc();
      (failed ? LOG.atWarn() : LOG.atInfo())
          .addKeyValue("definition", ref.name())
          .addKeyValue("step", step.reason())
          .addKeyValue("detail", step.message())
          .log("A rollout took a step");
      events.send(
          ref,
          Metadata.of(after),
          "jackdaw/rollout",
          new Events.Event(failed, step.reason(), step.message()));
    }
  }

  private static List<Step> stepsBetween(Rollout was, Rollout now) {
    var steps = new ArrayList<Step>();
    String route = "revision %s to %s".formatted(now.stable(), now.target());
    if (now.phase() == Phase.PROGRESSING
        && (was.phase() != now.phase() || was.target() != now.target())) {
      boolean resumed = was.phase() == Phase.PAUSED && was.target() == now.target();
      steps.add(
          new Step(
              resumed ? "RolloutResumed" : "RolloutStarted", "Moving instances from " + route));
    }
    if (now.phase() == Phase.PROGRESSING && !was.batch().members().equals(now.batch().members())) {
      List<String> names = now.batch().members().stream().map(Rollout.BatchMember::name).toList();
      steps.add(new Step("BatchStarted", "Moving %s from %s".formatted(some(names), route)));
    }
    if (was.failures().isEmpty() && !now.failures().isEmpty()) {
      List<String> names = now.failures().stream().map(Rollout.Failure::name).toList();
      steps.add(
          new Step(
              FAILED,
              "%s on revision %s: %s"
                  .formatted(
                      now.failedEarly() ? "Failed" : "Not Ready in time",
                      now.target(),
                      some(names))));
    }
    if (was.phase() != now.phase() || was.stable() != now.stable()) {
      switch (now.phase()) {
        case PROGRESSING -> {}
        case PAUSED -> steps.add(new Step("RolloutPaused", "Paused on the way from " + route));
        case ROLLING_BACK ->
            steps.add(new Step("RollingBack", "Returning instances to revision " + now.stable()));
        case ROLLED_BACK ->
            steps.add(new Step("RolledBack", "Instances are back on revision " + now.stable()));
        case COMPLETE ->
            steps.add(new Step("RolloutComplete", "Instances are on revision " + now.stable()));
      }
    }
    return steps;
  }

  private static String some(List<String> names) {
    String shown = names.stream().limit(NAMES_SHOWN).collect(joining(", "));
    return names.size() > NAMES_SHOWN ? shown + " and others" : shown;
  }
}
