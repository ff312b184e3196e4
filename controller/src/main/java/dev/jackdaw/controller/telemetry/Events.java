package dev.jackdaw.controller.telemetry;

import dev.jackdaw.core.child.Digest;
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

/** Records Kubernetes Events. Nothing depends on them, so one that is lost fails no reconcile. */
public record Events(ApiServer api, Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final ResourceType TYPE =
      new ResourceType(ApiKind.of("v1", "Event"), "events", true);

  /** Leaves room for a suffix within the 253 characters of a name. */
  private static final int MAX_NAME_PREFIX = 236;

  public record Event(boolean isWarning, String reason, String message) {}

  public void send(ObjectRef about, Metadata object, String source, Event event) {
    try {
      ObjectRef at = refOf(about, ThreadLocalRandom.current().nextLong());
      ObjectNode json = toJson(at, about, object.uid(), source, event);
      json.withObjectProperty("involvedObject").put("resourceVersion", object.resourceVersion());
      api.create(TYPE, json);
    } catch (ApiException e) {
      LOG.atWarn()
          .addKeyValue("object", about)
          .addKeyValue("error", e.getMessage())
          .log("An Event was not recorded");
    }
  }

  /**
   * Records an Event that may have been recorded before, and returns its count. The name follows
   * from the content, so even a new process finds the earlier Event. A write renews its lifetime.
   *
   * @param count the count that the Event had last, or 0 if that is not known
   * @throws ApiException if it was not recorded
   */
  public int sendOrRefresh(ObjectRef about, String uid, String source, Event event, int count) {
    Digest content = Digest.of(Json.array().add(uid).add(event.reason()).add(event.message()));
    ObjectRef at = refOf(about, content.high());
    ObjectNode seenAgain = Json.object().put("lastTimestamp", now());
    if (count > 0) {
      ObjectNode patch = seenAgain.deepCopy().put("count", count + 1);
      if (ApiException.unless(ApiException::isNotFound, () -> api.mergePatch(at, patch))
          .isPresent()) {
        return count + 1;
      }
    }
    ObjectNode json = toJson(at, about, uid, source, event);
    if (ApiException.unless(ApiException::isConflict, () -> api.create(TYPE, json)).isPresent()) {
      return 1;
    }
    // The controller may not read Events, so only a patch's response gives the stored count.
    int stored = api.mergePatch(at, seenAgain).path("count").asInt(1);
    // kubectl shows when an Event was last seen only if its count is above 1.
    return stored > 1
        ? stored
        : api.mergePatch(at, seenAgain.put("count", 2)).path("count").asInt(2);
  }

  /** Asks by a dry run of an Event, since the controller needs no right to read namespaces. */
  public boolean isNamespaceTerminating(ObjectRef about) {
    ObjectNode probe = toJson(refOf(about, 0), about, "", "kro", new Event(false, "Probe", ""));
    return ApiException.unlessForbidden(
        () -> {
          api.dryRunCreate(TYPE, probe);
          return false;
        },
        refusal -> refusal.getMessage().endsWith("because it is being terminated"));
  }

  private String now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static ObjectRef refOf(ObjectRef about, long suffix) {
    String prefix =
        about
            .name()
            .substring(0, Math.min(about.name().length(), MAX_NAME_PREFIX))
            .replaceAll("[.-]+$", "");
    String namespace = about.namespace().isEmpty() ? "default" : about.namespace();
    return new ObjectRef(TYPE, namespace, "%s.%016x".formatted(prefix, suffix));
  }

  private ObjectNode toJson(ObjectRef at, ObjectRef ref, String uid, String source, Event event) {
    String now = now();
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
    json.putObject("metadata").put("name", at.name()).put("namespace", at.namespace());
    json.putObject("involvedObject")
        .put("apiVersion", ref.type().kind().apiVersion())
        .put("kind", ref.type().kind().kind())
        .put("namespace", ref.namespace())
        .put("name", ref.name())
        .put("uid", uid);
    return json;
  }
}
