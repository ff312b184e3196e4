package dev.jackdaw.inspect.rollout;

import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.revision.Rollout;
import dev.jackdaw.core.revision.Rollout.Phase;
import dev.jackdaw.core.revision.RolloutCondition;
import dev.jackdaw.core.revision.RolloutRequest;
import dev.jackdaw.core.status.StoredConditions;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What one reading of a definition says of its rollout. */
public record RolloutView(Verdict verdict, String message, JsonNode definition) {
  private static final int BAR = 24;

  /** Whether to go on following. */
  public enum Verdict {
    PENDING,
    DONE,
    FAILED
  }

  /**
   * Judges the definition.
   *
   * @param wasUnderWay whether an earlier reading saw it go forward, so that an undo is a failure
   * @param awaited the one revision whose rollout counts
   */
  public static RolloutView of(JsonNode definition, boolean wasUnderWay, Optional<Long> awaited) {
    RolloutView any = of(definition, wasUnderWay);
    long aim = aimOf(definition);

    if (awaited.isEmpty()
        || awaited.get() == aim
        || !isObserved(definition)
        || any.verdict == Verdict.FAILED) {
      return any;
    }
    String why = "instances are headed for revision %s, not %s".formatted(aim, awaited.get());
    return new RolloutView(Verdict.FAILED, why, definition);
  }

  private static RolloutView of(JsonNode definition, boolean wasUnderWay) {
    if (Metadata.of(definition).isTerminating()) {
      return new RolloutView(Verdict.FAILED, "the definition is being deleted", definition);
    }
    Optional<Rollout> rollout = Rollout.of(definition);
    Optional<Condition> ready = condition(definition, StoredConditions.READY);
    Phase phase = rollout.map(Rollout::phase).orElse(Phase.COMPLETE);
    boolean isMoving = phase == Phase.PROGRESSING || phase == Phase.ROLLING_BACK;
    if (isObserved(definition) && !isMoving && ready.filter(Condition::isUnmet).isPresent()) {
      return new RolloutView(
          Verdict.FAILED, "the definition is not ready: " + ready.get().message(), definition);
    }
    if (!isObserved(definition) || (!isMoving && ready.filter(Condition::isMet).isEmpty())) {
      return new RolloutView(
          Verdict.PENDING, "waiting for the controller to take up the definition", definition);
    }
    if (rollout.isEmpty()) {
      return new RolloutView(Verdict.DONE, withoutBatches(definition), definition);
    }
    Optional<Condition> rolledOut = condition(definition, RolloutCondition.TYPE);
    if (rolledOut.map(Condition::reason).orElse("").equals(RolloutCondition.REVISION_MISSING)) {
      return new RolloutView(Verdict.FAILED, rolledOut.get().message(), definition);
    }
    boolean failed = !rollout.get().failures().isEmpty();
    Verdict verdict =
        switch (phase) {
          case PROGRESSING, ROLLING_BACK -> Verdict.PENDING;
          case PAUSED -> failed ? Verdict.FAILED : Verdict.PENDING;
          case ROLLED_BACK -> failed || wasUnderWay ? Verdict.FAILED : Verdict.DONE;
          case COMPLETE -> Verdict.DONE;
        };
    return new RolloutView(verdict, rolledOut.map(Condition::message).orElse(""), definition);
  }

  private static String withoutBatches(JsonNode definition) {
    JsonNode spec = definition.path("spec");
    long newest = aimOf(definition);
    if (!RolloutPolicy.isManual(spec)) {
      return "%s, so instances move to revision %s at once"
          .formatted(
              spec.has(RolloutPolicy.FIELD)
                  ? "spec.rollout has no batches"
                  : "there is no spec.rollout",
              newest);
    }
    long behind =
        RevisionCount.of(definition).stream()
            .filter(count -> count.revision() != newest)
            .mapToLong(RevisionCount::instances)
            .sum();
    return "the strategy is Manual, so instances move to revision %s only on request. On older revisions: %s"
        .formatted(newest, behind);
  }

  /** The revision that instances without a pin are on, or on their way to. */
  public static long aimOf(JsonNode definition) {
    return Rollout.of(definition)
        .map(rollout -> rollout.phase().isUnderWay() ? rollout.target() : rollout.stable())
        .orElse(definition.at("/status/lastIssuedRevision").asLong(0));
  }

  public boolean isUnderWay() {
    return Rollout.of(definition).filter(rollout -> rollout.phase().isUnderWay()).isPresent();
  }

  public boolean isPaused() {
    return verdict == Verdict.PENDING
        && isObserved(definition)
        && Rollout.of(definition).filter(rollout -> rollout.phase() == Phase.PAUSED).isPresent();
  }

  /** How many of the instances without a pin are on the revision that they are headed for. */
  public record Progress(long revision, long there, long total) {}

  /** Empty if no instances are counted. */
  public Optional<Progress> progress() {
    List<RevisionCount> counts = RevisionCount.of(definition);
    long total = RevisionCount.unpinned(counts);
    if (total == 0 || Rollout.of(definition).isEmpty() || !isObserved(definition)) {
      return Optional.empty();
    }
    long aim = aimOf(definition);
    return Optional.of(new Progress(aim, RevisionCount.unpinnedOn(aim, counts), total));
  }

  /** For example {@code [######------] 20/40 }, or nothing if no instances are counted. */
  public String bar() {
    if (!(progress().orElse(null) instanceof Progress(_, long there, long total))) {
      return "";
    }
    int filled = (int) (BAR * there / total);
    return "[%s%s] %s/%s ".formatted("#".repeat(filled), "-".repeat(BAR - filled), there, total);
  }

  /** The message, for display above the {@link #failures()}, which it then need not name. */
  public String headline() {
    return RolloutCondition.withoutFailures(message, failures());
  }

  public List<Rollout.Failure> failures() {
    return Rollout.of(definition).map(Rollout::failures).orElse(List.of());
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("definition", Metadata.of(definition).name())
            .put("outcome", verdict.name().toLowerCase(Locale.ROOT))
            .put("message", message)
            .set("rollout", definition.path("status").get("rollout"));
    json.putArray("revisions")
        .addAll(RevisionCount.of(definition).stream().map(RevisionCount::toJson).toList());
    return json;
  }

  private static boolean isObserved(JsonNode definition) {
    long generation = Metadata.of(definition).generation();
    return RolloutRequest.pendingOn(definition).isEmpty()
        && definition
            .at("/status/conditions")
            .valueStream()
            .anyMatch(one -> one.path("observedGeneration").asLong(0) == generation);
  }

  private static Optional<Condition> condition(JsonNode definition, String type) {
    return new StoredConditions(definition, Instant.EPOCH).get(type);
  }
}
