package dev.jackdaw.core.revision;

import com.google.common.primitives.Longs;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * On which revision, and when, a child of an instance began to fail. A rollout needs this record
 * because the state {@code ERROR} may have a passing cause, or one that is older than the batch,
 * and an author's conditions do not say which.
 */
public record FailureOnset(long revision, Instant time) {
  /** Empty if there is no record, or it cannot be read. */
  static Optional<FailureOnset> on(Metadata instance) {
    String[] parts = instance.annotation(RevisionAnnotations.FAILED_SINCE).split("@", -1);
    try {
      return Optional.ofNullable(parts.length == 2 ? Longs.tryParse(parts[0]) : null)
          .map(revision -> new FailureOnset(revision, OffsetDateTime.parse(parts[1]).toInstant()));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /** The annotation after a reconcile. An instance that takes part in no rollout has none. */
  public static Optional<String> annotationFor(
      Metadata instance, boolean hasFailedChild, Instant now) {
    return RevisionAnnotations.read(instance, RevisionAnnotations.RUNNING)
        .filter(_ -> hasFailedChild)
        .map(
            running ->
                on(instance).orElse(new FailureOnset(running, now.truncatedTo(ChronoUnit.MILLIS))))
        .map(onset -> onset.revision + "@" + onset.time);
  }
}
