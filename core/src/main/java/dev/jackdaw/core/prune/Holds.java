package dev.jackdaw.core.prune;

import com.google.common.primitives.Longs;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The holds of one instance or XR, as recorded in its annotation. The record is for people and
 * tools: every reconcile decides afresh what to hold, so losing the record deletes nothing.
 *
 * @param unlisted how many more holds there are than fit in the annotation
 */
public record Holds(List<Hold> listed, int unlisted) {
  public static final Holds NONE = new Holds(List.of(), 0);
  public static final String ANNOTATION = RecordAnnotations.HELD;

  /** An object's annotations may come to 256 KiB in all. */
  private static final int MOST_CHARACTERS = 64 * 1024;

  /** Lists pending holds before approved ones, in case they do not all fit. */
  public static Holds of(List<Hold> holds) {
    List<Hold> sorted =
        holds.stream()
            .sorted(Comparator.comparing(Hold::isApproved).thenComparing(Hold::toString))
            .toList();
    int fitting = 0;
    for (int size = 0; fitting < sorted.size(); fitting++) {
      size += toJson(sorted.get(fitting)).toString().length();
      if (size > MOST_CHARACTERS) {
        break;
      }
    }
    long unlisted = sorted.stream().skip(fitting).filter(hold -> !hold.isApproved()).count();
    return new Holds(sorted.subList(0, fitting), (int) unlisted);
  }

  /** None if the annotation is absent or cannot be read. */
  public static Holds on(Metadata owner) {
    JsonNode record = owner.jsonAnnotation(ANNOTATION);
    return new Holds(
        record.path("objects").valueStream().flatMap(entry -> fromJson(entry).stream()).toList(),
        Math.max(0, record.path("unlisted").asInt(0)));
  }

  /**
   * How many times a hold of this owner has ended. It goes into each new token, so that a late
   * approval of one hold does not approve the next hold of the same object.
   */
  public static long roundOf(Metadata owner) {
    return Objects.requireNonNullElse(
        Longs.tryParse(owner.annotation(RecordAnnotations.HOLD_ROUND)), 0L);
  }

  /** The value of {@link RecordAnnotations#HOLD_ROUND} once these holds replace the owner's. */
  public Optional<String> nextRound(Metadata owner) {
    boolean hasEnded =
        on(owner).listed.stream().anyMatch(old -> find(old.uid(), old.reason()).isEmpty());
    long round = roundOf(owner) + (hasEnded ? 1 : 0);
    return round == 0 ? Optional.empty() : Optional.of(String.valueOf(round));
  }

  /** Those that still wait for approval. */
  public List<Hold> pending() {
    return listed.stream().filter(hold -> !hold.isApproved()).toList();
  }

  /** The annotation's value, or empty if there should be no annotation. */
  public Optional<String> toAnnotation() {
    if (listed.isEmpty()) {
      return Optional.empty();
    }
    ObjectNode record = Json.object();
    ArrayNode objects = record.putArray("objects");
    listed.forEach(hold -> objects.add(toJson(hold)));
    return Optional.of((unlisted == 0 ? record : record.put("unlisted", unlisted)).toString());
  }

  public Optional<Hold> find(String uid, Hold.Reason reason) {
    return listed.stream()
        .filter(hold -> hold.uid().equals(uid) && hold.reason() == reason)
        .findFirst();
  }

  private static ObjectNode toJson(Hold hold) {
    ResourceType type = hold.object().type();
    ObjectNode json =
        Json.object()
            .put("kind", type.kind().kind())
            .put("namespace", hold.object().namespace())
            .put("name", hold.object().name())
            .put("reason", hold.reason().id())
            .put("cause", hold.cause())
            .put("resource", hold.resource())
            .put("apiVersion", type.kind().apiVersion())
            .put("plural", type.plural())
            .put("uid", hold.uid())
            .put("token", hold.token());
    hold.edit().ifPresent(edit -> json.put("edit", edit));
    return hold.isApproved() ? json.put("approved", true) : json;
  }

  private static Optional<Hold> fromJson(JsonNode json) {
    String namespace = Json.text(json.path("namespace"));
    var type =
        new ResourceType(ApiKind.of(json), Json.text(json.path("plural")), !namespace.isEmpty());
    return Arrays.stream(Hold.Reason.values())
        .filter(reason -> reason.id().equals(Json.text(json.path("reason"))))
        .findFirst()
        .map(
            reason ->
                new Hold(
                    new ObjectRef(type, namespace, Json.text(json.path("name"))),
                    Json.text(json.path("uid")),
                    Json.text(json.path("resource")),
                    reason,
                    Json.text(json.path("cause")),
                    Json.text(json.path("token")),
                    json.path("edit").stringValueOpt(),
                    json.path("approved").booleanValue(false)));
  }
}
