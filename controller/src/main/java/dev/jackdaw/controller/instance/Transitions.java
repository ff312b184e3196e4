package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.StoredConditions;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Announces the changes in an instance's status: in the log, in metrics and, if asked, as Events.
 */
record Transitions(Events events, Clock clock, InstanceMetrics metrics, boolean sendEvents) {
  private static final Logger LOG = LoggerFactory.getLogger(Transitions.class);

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
            "kro/%s-controller".formatted(ref.type().resource()),
            new Events.Event(!condition.isMet(), condition.type(), message));
      }
    }
  }
}
