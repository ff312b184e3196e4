package dev.jackdaw.core.revision;

import dev.jackdaw.core.child.PastRuns;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The strategy {@code Manual}, under which an instance's record of its revision acts as its pin.
 *
 * @param unrecorded the revision that instances ran when the strategy began, for those that have
 *     yet to record it. It is 0 once they all have, since a missing record has then been lost
 */
public record ManualStrategy(long unrecorded) {
  /** In a definition's status for as long as the strategy is in force, whatever the spec says. */
  public static final String FIELD = "unrecordedRevision";

  static Optional<ManualStrategy> in(JsonNode status) {
    return status.optional(FIELD).map(number -> new ManualStrategy(number.asLong(0)));
  }

  /** Whether the strategy decides this instance's revision. A new instance records one first. */
  public static boolean holds(JsonNode instance) {
    Metadata metadata = Metadata.of(instance);
    return !RevisionAnnotations.isPinned(metadata)
        && !RevisionAnnotations.followsLatest(metadata)
        && (metadata.annotations().has(RevisionAnnotations.RUNNING)
            || !PastRuns.looksNew(instance));
  }

  public Optional<Long> unrecordedRevision() {
    return Optional.of(unrecorded).filter(number -> number > 0);
  }

  /** The strategy as it is to be stored, now that these instances have been seen. */
  public ManualStrategy after(InstanceList seen) {
    boolean isAwaited =
        seen.instances().stream()
            .anyMatch(one -> !one.isPinned() && !one.followsLatest() && one.running().isEmpty());
    return isAwaited ? this : new ManualStrategy(0);
  }

  /** The instances as a rollout counts them, with those that the strategy holds as pinned. */
  public InstanceList pinning(InstanceList seen) {
    return new InstanceList(
        seen.instances().stream()
            .map(
                one ->
                    one.isPinned() || one.followsLatest()
                        ? one
                        : one.pinnedTo(one.running().or(this::unrecordedRevision)))
            .toList(),
        seen.watchedSince());
  }
}
