package dev.jackdaw.core.revision;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The part of a definition's status that cannot be worked out again, copied to an annotation since
 * a restore drops the status. The newest revision has it too, for a definition that comes back from
 * Git. It counts only until the definition has a status of its own.
 */
public final class SavedRolloutState {
  public static final String ANNOTATION = "jackdaw.dev/rollout-state";

  private static final String ISSUED = "lastIssuedRevision";
  private static final String IN_USE = "inUse";

  /** An object's annotations may come to 256 KiB in all. */
  private static final int MOST_MEMBERS = 100;

  private static final int MOST_FAILURES = 10;

  private SavedRolloutState() {}

  /** The merge patch that has the object record this status, unless it does so already. */
  public static Optional<ObjectNode> patchFor(
      Metadata object, JsonNode status, RevisionHistory history) {
    Optional<String> wanted = of(status, history.awaitedRevisions()).map(JsonNode::toString);
    if (wanted.equals(object.annotations().path(ANNOTATION).stringValueOpt())) {
      return Optional.empty();
    }
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("resourceVersion", object.resourceVersion())
        .putObject("annotations")
        .put(ANNOTATION, wanted.orElse(null));
    return Optional.of(patch);
  }

  /** The definition's own status, or if it has yet to get one, what was saved of its original's. */
  static JsonNode statusOf(JsonNode definition, List<Revision> newestFirst) {
    JsonNode own = definition.path("status");
    if (own.has(ISSUED) || own.has("rollout")) {
      return own;
    }
    JsonNode saved = on(definition, newestFirst);
    if (saved.path("rollout") instanceof ObjectNode rollout) {
      rollout.remove("batchStartedAt"); // Time before the restore counts against no batch.
    }
    return saved.has(ISSUED) ? saved : own;
  }

  /** The older revisions that instances ran, besides those that the rollout names. */
  static Set<Long> revisionsInUse(JsonNode definition, List<Revision> newestFirst) {
    return on(definition, newestFirst)
        .path(IN_USE)
        .valueStream()
        .map(number -> number.asLong(0))
        .collect(toUnmodifiableSet());
  }

  private static JsonNode on(JsonNode definition, List<Revision> newestFirst) {
    JsonNode saved = Metadata.of(definition).jsonAnnotation(ANNOTATION);
    return saved.has(ISSUED) || newestFirst.isEmpty()
        ? saved
        : newestFirst.getFirst().metadata().jsonAnnotation(ANNOTATION);
  }

  /** Empty with neither a rollout nor a pin, when nothing depends on a revision's number. */
  private static Optional<ObjectNode> of(JsonNode status, Set<Long> awaited) {
    if (!status.has(ISSUED)
        || !(status.has("rollout") || status.has("revisions") || !awaited.isEmpty())) {
      return Optional.empty();
    }
    long latest = status.path(ISSUED).asLong(0);
    ObjectNode saved = Json.object().put(ISSUED, latest);
    List<Long> named =
        Rollout.in(status).stream().flatMap(one -> Stream.of(one.stable(), one.target())).toList();
    Stream.concat(awaited.stream(), RevisionCount.in(status).stream().map(RevisionCount::revision))
        .filter(number -> number != latest && !named.contains(number))
        .distinct()
        .sorted()
        .forEach(number -> saved.withArrayProperty(IN_USE).add(number));
    for (String field : List.of(RolloutRequest.ANSWER, RolloutRequest.EARLIER)) {
      status.optional(field).ifPresent(answered -> saved.set(field, answered));
    }
    if (status.has(ManualStrategy.FIELD)) {
      saved.put(ManualStrategy.FIELD, 0); // A bare number may be another spec's after a restore.
    }
    Rollout.in(status).ifPresent(rollout -> saved.set("rollout", asRestored(rollout, status)));
    return Optional.of(saved);
  }

  private static ObjectNode asRestored(Rollout rollout, JsonNode status) {
    long instances = RevisionCount.in(status).stream().mapToLong(RevisionCount::instances).sum();
    ObjectNode json =
        rollout
            .awaiting(rollout.phase().isUnderWay() ? Math.max(instances, rollout.awaited()) : 0)
            .with(new Rollout.ObservedSpec(1, rollout.observed().latest())) // A copy starts at 1.
            .toJson()
            .without("batchStartedAt");
    if (json.path("batch") instanceof ArrayNode members && members.size() > MOST_MEMBERS) {
      // Those that were Ready are the ones that can fail the batch.
      json.putArray("batch")
          .addAll(
              members
                  .valueStream()
                  .sorted(Comparator.comparing(member -> !member.path("wasReady").booleanValue()))
                  .limit(MOST_MEMBERS)
                  .sorted(Comparator.comparing(member -> Json.text(member.path("name"))))
                  .toList());
    }
    if (json.path("failures") instanceof ArrayNode failures) {
      json.putArray("failures").addAll(failures.valueStream().limit(MOST_FAILURES).toList());
    }
    status.path("rollout").optional(Rollout.HASHES).ifPresent(by -> json.set(Rollout.HASHES, by));
    return json;
  }

  /** The rollout's fields as they are stored, for a reconcile that does not step it. */
  public static ObjectNode fieldsOf(JsonNode definition) {
    ObjectNode fields = Json.fieldsOf(definition.path("status"));
    return fields.retain(
        "rollout",
        "revisions",
        ManualStrategy.FIELD,
        RolloutRequest.ANSWER,
        RolloutRequest.REFUSAL,
        RolloutRequest.EARLIER);
  }
}
