package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.core.child.HashedLabel;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.HeldCondition;
import dev.jackdaw.core.status.StoredConditions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Announces the changes in an instance's status: in the log, in metrics and, if asked, as Events.
 */
record StatusRecorder(
    Events events,
    WarningRecorder warnings,
    Clock clock,
    InstanceMetrics metrics,
    boolean sendEvents) {
  private static final Logger LOG = LoggerFactory.getLogger(StatusRecorder.class);

  void announce(ObjectRef ref, JsonNode before, JsonNode after) {
    String from = Json.text(before.at("/status/state"));
    String to = Json.text(after.at("/status/state"));
    if (!from.equals(to)) {
      metrics.stateChanged(ref.type(), from, to);
      LOG.atInfo()
          .addKeyValue("instance", ref)
          .addKeyValue("state", to)
          .log("Instance changed state");
    }
    if (!sendEvents) {
      return;
    }
    var stored = new StoredConditions(before, clock.instant());
    for (JsonNode json : after.at("/status/conditions")) {
      Condition condition = Condition.from(json);
      String was = stored.get(condition.type()).map(Condition::status).orElse("none");
      if (!was.equals(condition.status())) {
        String message = "%s -> %s: %s".formatted(was, condition.status(), condition.reason());
        events.send(
            ref,
            Metadata.of(after),
            sourceOf(ref),
            new Events.Event(!condition.isMet(), condition.type(), message));
      }
    }
  }

  /** A hold is always announced, since someone has to act on it. */
  void announceHolds(ObjectRef ref, Metadata before, Metadata after) {
    Set<String> known =
        Holds.on(before).listed().stream()
            .map(hold -> hold.uid() + hold.reason())
            .collect(Collectors.toSet());
    List<Hold> news =
        Holds.on(after).pending().stream()
            .filter(hold -> !known.contains(hold.uid() + hold.reason()))
            .toList();
    if (news.isEmpty()) {
      return;
    }
    for (Hold hold : news) {
      LOG.atInfo()
          .addKeyValue("instance", ref)
          .addKeyValue("object", hold.object())
          .addKeyValue("cause", hold.cause())
          .log("Held");
    }
    boolean needsApproval = news.stream().anyMatch(hold -> hold.reason() != Hold.Reason.SUPERSEDED);
    events.send(
        ref,
        after,
        sourceOf(ref),
        new Events.Event(needsApproval, HeldCondition.TYPE, HeldCondition.describe(news)));
  }

  /** A conflict over a child's field is always announced, since no status shows it. */
  void announceConflict(ObjectRef ref, Metadata instance, String message) {
    LOG.atWarn()
        .addKeyValue("instance", ref)
        .addKeyValue("cause", message)
        .log("A child keeps being changed");
    events.send(ref, instance, sourceOf(ref), new Events.Event(true, "FieldConflict", message));
  }

  /** Call it when an instance is claimed, so that no later reconcile costs a request for it. */
  void announceHashedLabels(ObjectRef ref, Metadata instance) {
    Stream.of(
            HashedLabel.INSTANCE_NAME.warningFor(ref.name()),
            HashedLabel.INSTANCE_GROUP.warningFor(ref.type().kind().group()))
        .flatMap(Optional::stream)
        .map(message -> new Events.Event(true, "InstanceLabelEncoded", message))
        .forEach(event -> events.send(ref, instance, sourceOf(ref), event));
  }

  static String sourceOf(ObjectRef ref) {
    return "kro/%s-controller".formatted(ref.type().resource());
  }
}
