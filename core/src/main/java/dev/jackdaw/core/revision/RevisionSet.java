package dev.jackdaw.core.revision;

import com.google.common.collect.Maps;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What it takes to run a kind's instances from several revisions.
 *
 * @param assignment empty if only pins hold any instance back
 * @param manual present under the strategy {@code Manual}
 * @param stored the hashes of the revisions that exist, whether or not they compile
 * @param unserved those that compile, but cannot run the kind as it is served
 * @param isBehind whether the latest revision exists, but is not yet among them
 */
public record RevisionSet(
    String definition,
    Optional<RevisionAssignment> assignment,
    Optional<ManualStrategy> manual,
    Map<Long, ActiveRevision> compiled,
    Map<Long, String> stored,
    Set<Long> unserved,
    boolean isBehind) {
  /**
   * Compiles every revision. One that {@link ActiveRevision#canRun cannot run} the kind is left
   * out.
   */
  public static RevisionSet of(
      RevisionHistory history,
      ResourceType served,
      Function<Revision, Optional<ActiveRevision>> compile,
      boolean isBehind) {
    var compiled = new HashMap<Long, ActiveRevision>();
    for (Revision revision : history.revisions()) {
      compile.apply(revision).ifPresent(active -> compiled.put(active.number(), active));
    }
    var unserved =
        Set.copyOf(Maps.filterValues(compiled, active -> !active.canRun(served)).keySet());
    compiled.keySet().removeAll(unserved);
    return new RevisionSet(
        Metadata.of(history.definition()).name(),
        history.assignment(revision -> compile.apply(revision).isPresent()),
        history.manual(revision -> compile.apply(revision).isPresent()),
        Map.copyOf(compiled),
        history.hashes(),
        unserved,
        isBehind);
  }

  RevisionSelection pinned(Metadata instance) {
    String key = RevisionAnnotations.pinKey(instance);
    Optional<Long> pin = RevisionAnnotations.resolve(instance, key, stored);
    if (pin.isEmpty()) {
      return new RevisionSelection.Refused(
          "the annotation %s must be a revision's number, such as \"3\"%s"
              .formatted(key, key.equals(RevisionAnnotations.PIN) ? "" : ", or \"latest\""));
    }
    long number = pin.get();
    if (compiled.containsKey(number)) {
      return new RevisionSelection.On(
          revision(number), assignment.isPresent() || manual.isPresent(), false, Optional.empty());
    }
    return unavailable(
        number,
        "it is pinned to",
        number > 0
            ? ""
            : ". Restore the GraphRevisions, change the pin, or remove the annotation %s to run that spec"
                .formatted(RevisionAnnotations.HASHES));
  }

  /** For an instance that the strategy {@link ManualStrategy#holds}. */
  RevisionSelection held(Metadata instance) {
    Optional<Long> ran =
        RevisionAnnotations.resolve(instance, RevisionAnnotations.RUNNING, stored)
            .or(() -> manual.flatMap(ManualStrategy::unrecordedRevision))
            .or(() -> stored.keySet().stream().findFirst().filter(_ -> stored.size() == 1));
    if (ran.isEmpty()) {
      return new RevisionSelection.Refused(
          "the strategy is Manual, and it has no record of the revision that it last ran, so nothing is changed. Choose one with `jackdaw rollout pin`");
    }
    return compiled.containsKey(ran.get())
        ? new RevisionSelection.On(revision(ran.get()), true, false, Optional.empty())
        : unavailable(
            ran.get(),
            "the strategy Manual keeps it on",
            stored.containsKey(ran.get())
                ? ""
                : ". Restore the GraphRevisions, or choose another with `jackdaw rollout pin`");
  }

  /** Empty if no rollout decides. */
  Optional<RevisionSelection> assigned(ObjectRef ref, Metadata instance) {
    return assignment.map(wanted -> assigned(wanted, ref, instance));
  }

  private RevisionSelection assigned(RevisionAssignment wanted, ObjectRef ref, Metadata instance) {
    long number = wanted.revisionOf(ref, instance, compiled::containsKey);
    if (!compiled.containsKey(number)) {
      return unavailable(
          number,
          "it belongs on",
          stored.containsKey(number)
              ? ""
              : ". " + RolloutCondition.adviceOnMissingRevision(definition));
    }
    boolean hasMoved = number != wanted.stable();
    Optional<RevisionSelection.Retention> retention =
        (hasMoved ? revision(wanted.stable()) : wanted.previous().flatMap(this::revision))
            .map(kept -> new RevisionSelection.Retention(kept, !hasMoved));
    // If the stable revision does not compile, a rollback could need any child.
    boolean keepsAll = wanted.isOnTrial(ref) || (hasMoved && retention.isEmpty());
    return new RevisionSelection.On(revision(number), true, keepsAll, retention);
  }

  private Optional<ActiveRevision> revision(long number) {
    return Optional.ofNullable(compiled.get(number));
  }

  private RevisionSelection unavailable(long number, String why, String advice) {
    // A definition's status can reach us before the revision that it names.
    if (isBehind && stored.keySet().stream().allMatch(known -> known < number)) {
      return new RevisionSelection.Unknown();
    }
    String fault = stored.containsKey(number) ? "does not compile" : "does not exist";
    if (unserved.contains(number)) {
      fault = "was written for a version or scope that the kind does not have";
    }
    return new RevisionSelection.Refused(
        "%s revision %s, which %s, so nothing is changed%s"
            .formatted(why, Math.abs(number), number < 0 ? "is now another spec" : fault, advice));
  }
}
