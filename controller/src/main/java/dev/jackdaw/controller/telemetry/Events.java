package dev.jackdaw.controller.telemetry;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Records Kubernetes Events. They only repeat a status, so one that is lost is no failure. */
public record Events(ApiServer api, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final ResourceType TYPE =
      new ResourceType(ApiKind.of("v1", "Event"), "events", true);

  /** Leaves room for a suffix within the 253 characters of a name. */
  private static final int MAX_NAME_PREFIX = 236;

  public record Event(boolean isWarning, String reason, String message) {}

  public void send(ObjectRef about, Metadata object, String source, Event event) {
    try {
      api.create(TYPE, toJson(about, object, source, event));
    } catch (ApiException e) {
      LOG.atWarn()
          .addKeyValue("object", about)
          .addKeyValue("error", e.getMessage())
          .log("An Event was not recorded");
    }
  }

  private ObjectNode toJson(ObjectRef ref, Metadata object, String source, Event event) {
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    String prefix =
        ref.name()
            .substring(0, Math.min(ref.name().length(), MAX_NAME_PREFIX))
            .replaceAll("[.-]+$", "");
    ObjectNode json =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "Event")
            .put("type", event.isWarning() ? "Warning" : "Normal")
            .put("reason", event.reason())
            .put("message", event.message())
            .put("reportingComponent", source)
            .put("firstTimestamp", now)
            .put("lastTimestamp", now)
            .put("count", 1);
    json.putObject("source").put("component", source);
    json.putObject("metadata")
        .put("name", "%s.%016x".formatted(prefix, ThreadLocalRandom.current().nextLong()))
        .put("namespace", ref.namespace().isEmpty() ? "default" : ref.namespace());
    json.putObject("involvedObject")
        .put("apiVersion", ref.type().kind().apiVersion())
        .put("kind", ref.type().kind().kind())
        .put("namespace", ref.namespace())
        .put("name", ref.name())
        .put("uid", object.uid())
        .put("resourceVersion", object.resourceVersion());
    return json;
  }
}
