package dev.jackdaw.inspect.live;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the Events of one object, as {@code kubectl describe} finds them. */
public final class LiveEvents {
  public static final ResourceType TYPE =
      new ResourceType(ApiKind.of("v1", "Event"), "events", true);

  /** {@code last} is a time in RFC 3339. The message is not redacted. */
  public record Event(String type, String reason, String message, long count, String last) {}

  private LiveEvents() {}

  /** Newest first. */
  public static List<Event> of(ApiServer server, ObjectRef object, String uid) {
    ListOptions about =
        ListOptions.all(TYPE)
            .inNamespace(namespaceFor(object))
            .withField("involvedObject.uid=" + uid);
    return server.list(about).items().stream()
        .map(LiveEvents::read)
        .sorted(Comparator.comparing(Event::last).reversed())
        .toList();
  }

  /** The Events of a cluster-scoped object are in {@code default}. */
  public static String namespaceFor(ObjectRef object) {
    return object.namespace().isEmpty() ? "default" : object.namespace();
  }

  public static ObjectRef.Identity subjectOf(JsonNode event) {
    JsonNode subject = event.path("involvedObject");
    return new ObjectRef.Identity(
        ApiKind.of(subject).groupKind(),
        Json.text(subject.path("namespace")),
        Json.text(subject.path("name")));
  }

  /** The two Event APIs keep the count and the time in different fields. */
  private static Event read(JsonNode event) {
    String last =
        Stream.of(
                "/series/lastObservedTime",
                "/lastTimestamp",
                "/eventTime",
                "/metadata/creationTimestamp")
            .flatMap(place -> event.at(place).stringValueOpt().stream())
            .findFirst()
            .orElse("");
    return new Event(
        Json.text(event.path("type")),
        Json.text(event.path("reason")),
        Json.text(event.path("message")),
        Math.max(1, Math.max(event.at("/series/count").asLong(0), event.path("count").asLong(0))),
        last);
  }
}
