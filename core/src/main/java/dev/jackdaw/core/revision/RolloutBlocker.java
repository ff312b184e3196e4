package dev.jackdaw.core.revision;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Hold;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Why a rollout waits, though nobody has paused it. It goes on by itself when that has passed. */
public record RolloutBlocker(String reason, String message) {
  private static final String RESTORING = "Restoring";

  /** Whether the stored status says that the rollout is blocked. */
  static boolean isReportedOn(JsonNode definition) {
    return Condition.on(definition)
        .filter(condition -> condition.type().equals(RolloutCondition.TYPE))
        .map(Condition::reason)
        .anyMatch(List.of(RESTORING, HeldDeletionsCondition.TYPE)::contains);
  }

  /** Instances may still be on their way, or the revision that a rollback would return them to. */
  static Optional<RolloutBlocker> ofRestore(
      Rollout rollout, RevisionHistory history, InstanceList instanceList) {
    if (rollout.awaited() == 0) {
      return Optional.empty();
    }
    String resume = "`jackdaw rollout resume %s`".formatted(nameOf(history));
    if (history.revision(rollout.stable()).isEmpty()) {
      return restoring(
          "the definition was restored without its stable revision. Restore the GraphRevisions, or go on with no way back by "
              + resume);
    }
    long back =
        instanceList.instances().stream().filter(one -> one.hasStatus() || one.isIdle()).count();
    if (back >= rollout.awaited()) {
      return Optional.empty();
    }
    return restoring(
        "the definition was restored, and %s of the %s instances that it had are back. To go on without the rest, run %s"
            .formatted(back, rollout.awaited(), resume));
  }

  /**
   * An undo is not held up, since what it leaves behind was made by the revision that it undoes.
   */
  static Optional<RolloutBlocker> ofHolds(
      Rollout rollout, RevisionHistory history, InstanceList instanceList) {
    if (rollout.target() != rollout.observed().latest()) {
      return Optional.empty();
    }
    var verdicts = new HashMap<String, Boolean>();
    Predicate<Hold> counts =
        hold ->
            hold.edit().isPresent()
                && verdicts.computeIfAbsent(
                    hold.approval(), _ -> wouldHoldOthers(hold, rollout, history));
    List<Hold> holds =
        instanceList.movable().stream()
            .filter(one -> one.hasTried(rollout.target()))
            .flatMap(one -> one.holds().pending().stream())
            .filter(counts)
            .toList();
    return holds.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new RolloutBlocker(
                HeldDeletionsCondition.TYPE,
                "revision %s would delete %s. If that is a mistake, edit the definition or run `jackdaw rollout undo %s`. Otherwise: %s"
                    .formatted(
                        rollout.target(),
                        HeldDeletionsCondition.names(holds, 0),
                        nameOf(history),
                        HeldDeletionsCondition.advice(nameOf(history), holds))));
  }

  /**
   * Whether instances that have yet to move would meet the same hold. They would not if it is older
   * than the rollout, or if its object was made by a bad revision that the target fixes.
   */
  private static boolean wouldHoldOthers(Hold hold, Rollout rollout, RevisionHistory history) {
    Optional<String> stable = history.hashOf(rollout.stable());
    Optional<JsonNode> stableSpec = history.revision(rollout.stable()).map(Revision::spec);
    List<String> origins =
        stableSpec.isEmpty()
            ? stable.stream().toList()
            : history.revisions().stream()
                .filter(one -> !one.resourcesChangedIn(stableSpec.get()).contains(hold.resource()))
                .map(Revision::hash)
                .toList();
    return history.hashes().entrySet().stream()
        .filter(to -> to.getKey() > rollout.stable() && !stable.equals(Optional.of(to.getValue())))
        .anyMatch(to -> origins.stream().anyMatch(from -> hold.isOfEdit(from, to.getValue())));
  }

  private static Optional<RolloutBlocker> restoring(String message) {
    return Optional.of(new RolloutBlocker(RESTORING, message));
  }

  private static String nameOf(RevisionHistory history) {
    return Metadata.of(history.definition()).name();
  }
}
