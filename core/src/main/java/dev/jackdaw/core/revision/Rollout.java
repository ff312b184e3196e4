package dev.jackdaw.core.revision;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.jackdaw.core.document.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where a definition's rollout stands: its {@code status.rollout}. Each step replaces it in one
 * guarded write, and instances move only as the stored one says. So no crash, and no second leader,
 * can start two batches.
 *
 * @param paused whether someone asked for a pause, which outlasts the rollout that it stopped
 * @param failures those that failed, or were not Ready in time
 * @param awaited how many instances it had when it was backed up, until they are all back
 */
public record Rollout(
    Phase phase,
    RevisionNumbers numbers,
    ObservedSpec observed,
    boolean paused,
    Batch batch,
    List<Failure> failures,
    long awaited) {
  /** The field that gives the hash of each revision that it names, by number. */
  public static final String HASHES = "hashes";

  /** How far it has come. */
  public enum Phase {
    PROGRESSING("Progressing"),
    PAUSED("Paused"),
    ROLLING_BACK("RollingBack"),
    ROLLED_BACK("RolledBack"),
    COMPLETE("Complete");

    private final String id;

    Phase(String id) {
      this.id = id;
    }

    public String id() {
      return id;
    }

    /** Whether instances may be on the target. Otherwise they all belong on the stable revision. */
    public boolean isUnderWay() {
      return this == PROGRESSING || this == PAUSED;
    }
  }

  /** Revisions: {@code previous} was stable before {@code stable}, and is 0 if none was. */
  public record RevisionNumbers(long previous, long stable, long target) {}

  /** The spec that last chose the target, and the newest revision at that time. */
  public record ObservedSpec(long generation, long latest) {}

  /**
   * The instances that are being moved, in the order of their names.
   *
   * @param hasWrapped whether the rollout has reached the last name once, and gone back for those
   *     behind it
   */
  public record Batch(List<BatchMember> members, Instant startedAt, boolean hasWrapped) {
    static final Batch NONE = new Batch(List.of(), Instant.EPOCH, false);

    Batch restarted(Instant now) {
      return new Batch(members, now, hasWrapped);
    }

    Set<String> names() {
      return members.stream().map(BatchMember::name).collect(toUnmodifiableSet());
    }
  }

  public record BatchMember(String name, boolean wasReady) {}

  /** {@code childFailed} if the batch was given up for that, before its deadline. */
  public record Failure(String name, String reason, boolean childFailed) {
    private ObjectNode toJson() {
      ObjectNode json = Json.object().put("name", name).put("reason", reason);
      return childFailed ? json.put("childFailed", true) : json;
    }
  }

  /** With every instance on one revision, and no spec followed yet. */
  public static Rollout restingOn(long revision) {
    return new Rollout(
        Phase.COMPLETE,
        new RevisionNumbers(0, revision, revision),
        new ObservedSpec(0, 0),
        false,
        Batch.NONE,
        List.of(),
        0);
  }

  public static Optional<Rollout> of(JsonNode definition) {
    return in(definition.path("status"));
  }

  static Optional<Rollout> in(JsonNode status) {
    JsonNode json = status.path("rollout");
    return Stream.of(Phase.values())
        .filter(phase -> phase.id.equals(Json.text(json.path("phase"))))
        .findFirst()
        .map(phase -> read(phase, json));
  }

  public long stable() {
    return numbers.stable();
  }

  public long target() {
    return numbers.target();
  }

  /** Whether it is paused only for as long as an {@link RolloutBlocker} lasts. */
  boolean isWaiting() {
    return phase == Phase.PAUSED && !paused && failures.isEmpty();
  }

  /** Whether its batch was given up before the deadline, because a child had failed. */
  public boolean failedEarly() {
    return failures.stream().anyMatch(Failure::childFailed);
  }

  /** The revisions that it names. */
  public Stream<Long> revisions() {
    return Stream.of(numbers.previous(), stable(), target(), observed.latest())
        .filter(number -> number != 0)
        .distinct();
  }

  Rollout with(Phase next, Batch moving, List<Failure> failed) {
    return new Rollout(next, numbers, observed, paused, moving, failed, awaited);
  }

  Rollout with(RevisionNumbers next) {
    return new Rollout(phase, next, observed, paused, batch, failures, awaited);
  }

  public Rollout with(ObservedSpec spec) {
    return new Rollout(phase, numbers, spec, paused, batch, failures, awaited);
  }

  Rollout withPaused(boolean asked) {
    return new Rollout(phase, numbers, observed, asked, batch, failures, awaited);
  }

  Rollout awaiting(long instances) {
    return new Rollout(phase, numbers, observed, paused, batch, failures, instances);
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("phase", phase.id)
            .put("stable", stable())
            .put("target", target())
            .put("latest", observed.latest())
            .put("generation", observed.generation());
    if (numbers.previous() != 0) {
      json.put("previous", numbers.previous());
    }
    if (paused) {
      json.put("paused", true);
    }
    if (!batch.equals(Batch.NONE)) {
      json.put("batchStartedAt", batch.startedAt().toString());
    }
    if (awaited > 0) {
      json.put("awaitedInstances", awaited);
    }
    if (batch.hasWrapped()) {
      json.put("wrapped", true);
    }
    if (!batch.members().isEmpty()) {
      json.set("batch", Json.mapper().valueToTree(batch.members()));
    }
    if (!failures.isEmpty()) {
      json.putArray("failures").addAll(failures.stream().map(Failure::toJson).toList());
    }
    return json;
  }

  private static Rollout read(Phase phase, JsonNode json) {
    List<BatchMember> members =
        json.path("batch")
            .valueStream()
            .map(
                item ->
                    new BatchMember(
                        Json.text(item.path("name")), item.path("wasReady").booleanValue(false)))
            .toList();
    return new Rollout(
        phase,
        new RevisionNumbers(
            json.path("previous").asLong(0),
            json.path("stable").asLong(0),
            json.path("target").asLong(0)),
        new ObservedSpec(json.path("generation").asLong(0), json.path("latest").asLong(0)),
        json.path("paused").booleanValue(false),
        new Batch(
            members,
            json.path("batchStartedAt").stringValueOpt().map(Instant::parse).orElse(Instant.EPOCH),
            json.path("wrapped").booleanValue(false)),
        json.path("failures")
            .valueStream()
            .map(
                item ->
                    new Failure(
                        Json.text(item.path("name")),
                        Json.text(item.path("reason")),
                        item.path("childFailed").booleanValue(false)))
            .toList(),
        json.path("awaitedInstances").asLong(0));
  }
}
