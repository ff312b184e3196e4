package dev.jackdaw.core.revision;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import java.util.List;
import java.util.Optional;

/**
 * The condition that describes a rollout. Ready ignores it, and says only that the kind is served.
 */
public final class RolloutCondition {
  public static final String TYPE = "RolledOut";

  /** The reason while instances belong on a revision that does not exist. */
  public static final String REVISION_MISSING = "RevisionMissing";

  private static final int FAILURES_SHOWN = 3;

  private RolloutCondition() {}

  public static Condition of(
      Rollout rollout,
      RevisionHistory history,
      List<RevisionCount> counts,
      Optional<RolloutBlocker> blocker) {
    if (blocker.isPresent()) {
      return Condition.unmet(
          TYPE, blocker.get().reason(), "paused, since " + blocker.get().message());
    }
    Metadata definition = Metadata.of(history.definition());
    Condition plain = of(rollout, counts, definition.generation());
    if (rollout.phase().isUnderWay() || history.revision(rollout.stable()).isPresent()) {
      return plain;
    }
    return Condition.unmet(
        TYPE,
        REVISION_MISSING,
        "%s. But that revision does not exist, so instances are left as they are. %s"
            .formatted(plain.message(), adviceOnMissingRevision(definition.name())));
  }

  public static String adviceOnMissingRevision(String definition) {
    return "Restore the GraphRevisions, edit the definition, or run `jackdaw rollout resume %s` to go to its present spec"
        .formatted(definition);
  }

  private static Condition of(Rollout rollout, List<RevisionCount> counts, long generation) {
    long target = rollout.target();
    long stable = rollout.stable();
    String moved =
        "%s of %s instances have moved to revision %s"
            .formatted(
                RevisionCount.unpinnedOn(target, counts), RevisionCount.unpinned(counts), target);
    String cause =
        rollout.failures().isEmpty()
            ? "revision %s was undone".formatted(target)
            : (rollout.failedEarly()
                    ? "revision %s failed on %s"
                    : "revision %s was not Ready in time on %s")
                .formatted(target, named(rollout.failures()));
    return switch (rollout.phase()) {
      case PROGRESSING -> Condition.unknown(TYPE, "Progressing", moved);
      case PAUSED ->
          rollout.failures().isEmpty()
              ? Condition.unmet(TYPE, "Paused", "paused: " + moved)
              : Condition.unmet(
                  TYPE,
                  rollout.failedEarly() ? "BatchFailed" : "ProgressDeadlineExceeded",
                  "paused, since " + cause);

      case ROLLING_BACK ->
          Condition.unmet(
              TYPE, "RollingBack", "returning to revision %s, since %s".formatted(stable, cause));
      case ROLLED_BACK ->
          Condition.unmet(
              TYPE, "RolledBack", "back on revision %s, since %s".formatted(stable, cause));
      case COMPLETE -> atRest(stable, rollout.observed(), generation);
    };
  }

  private static Condition atRest(long stable, Rollout.ObservedSpec followed, long generation) {
    if (followed.generation() != generation) {
      return Condition.unmet(
          TYPE, "NotAccepted", "the spec is not accepted, so instances stay on revision " + stable);
    }
    return stable == followed.latest()
        ? Condition.met(TYPE, "Complete", "revision %s is rolled out".formatted(stable))
        : Condition.unmet(
            TYPE,
            "Undone",
            "back on revision %s, since revision %s was undone"
                .formatted(stable, followed.latest()));
  }

  /** The condition's message, without the names and reasons of the instances that failed. */
  public static String withoutFailures(String message, List<Rollout.Failure> failures) {
    return failures.isEmpty()
        ? message
        : message.replace(
            named(failures), failures.size() == 1 ? "one instance" : "some instances");
  }

  private static String named(List<Rollout.Failure> failures) {
    String shown =
        failures.stream()
            .limit(FAILURES_SHOWN)
            .map(failure -> "%s (%s)".formatted(failure.name(), failure.reason()))
            .collect(joining(", "));
    return failures.size() > FAILURES_SHOWN
        ? shown + " and others, which status.rollout.failures lists"
        : shown;
  }
}
