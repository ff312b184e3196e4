package dev.jackdaw.controller.instance;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Announces the changes in an instance's status: in the log, in metrics and, if asked, as Events.
 */
record Transitions(ApiServer api, Clock clock, InstanceMetrics metrics, boolean sendEvents) {
  private static final Logger LOG = LoggerFactory.getLogger(Transitions.class);
  private static final ResourceType EVENT =
      new ResourceType(ApiKind.of("v1", "Event"), "events", true);

  /** Leaves room for a suffix within the 253 characters of a name. */
  private static final int MAX_NAME_PREFIX = 236;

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
        send(ref, event(ref, Metadata.of(after), was, condition));
      }
    }
  }

  private void send(ObjectRef ref, ObjectNode event) {
    try {
      api.create(EVENT, event);
    } catch (ApiException e) {
      // The status is already written, and an Event only repeats it.
      LOG.atWarn()
          .addKeyValue("instance", ref)
          .addKeyValue("error", e.getMessage())
          .log("An Event was not recorded");
    }
  }

  private ObjectNode event(ObjectRef ref, Metadata instance, String was, Condition condition) {
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    String source = "kro/%s-controller".formatted(ref.type().resource());
    String prefix =
        ref.name()
            .substring(0, Math.min(ref.name().length(), MAX_NAME_PREFIX))
            .replaceAll("[.-]+$", "");
    ObjectNode event =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "Event")
            .put("type", condition.isMet() ? "Normal" : "Warning")
            .put("reason", condition.type())
            .put("message", "%s -> %s: %s".formatted(was, condition.status(), condition.reason()))
            .put("reportingComponent", source)
            .put("firstTimestamp", now)
            .put("lastTimestamp", now)
            .put("count", 1);
    event.putObject("source").put("component", source);
    event
        .putObject("metadata")
        .put("name", "%s.%016x".formatted(prefix, ThreadLocalRandom.current().nextLong()))
        .put("namespace", ref.namespace().isEmpty() ? "default" : ref.namespace());
    event
        .putObject("involvedObject")
        .put("apiVersion", ref.type().kind().apiVersion())
        .put("kind", ref.type().kind().kind())
        .put("namespace", ref.namespace())
        .put("name", ref.name())
        .put("uid", instance.uid())
        .put("resourceVersion", instance.resourceVersion());
    return event;
  }
}
