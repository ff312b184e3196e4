package dev.jackdaw.core.revision;

import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Readiness;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.ReconcileReport;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a rollout needs to know of one instance.
 *
 * @param pin empty if there is none, or it is no number
 * @param followsLatest whether it has opted out of the strategy {@code Manual}
 * @param running the revision that it has recorded
 * @param isReported whether its status speaks of that revision
 * @param hasStatus whether it has been reconciled since it was created or restored
 * @param isWiped whether it has lost its records, which its next reconcile may put back
 * @param isIdle whether it is suspended or being deleted
 * @param wasLastReady whether it was Ready at its last reconcile, though it may have been edited
 *     since
 * @param whyNotReady empty if it is Ready
 * @param childFailure empty unless a child has failed, and the status for its latest spec says so
 */
public record InstanceSummary(
    String name,
    boolean isPinned,
    Optional<Long> pin,
    boolean followsLatest,
    Optional<Long> running,
    boolean isReported,
    boolean hasStatus,
    boolean isWiped,
    boolean isIdle,
    boolean wasLastReady,
    Optional<String> whyNotReady,
    Optional<FailureOnset> childFailure,
    Holds holds) {
  private static final int LONGEST_REASON = 400;

  /** {@code hashes} are those of the revisions that exist, by number. */
  public static InstanceSummary of(ResourceType type, JsonNode instance, Map<Long, String> hashes) {
    Metadata metadata = Metadata.of(instance);
    boolean hasStatus = !Json.text(instance.at("/status/state")).isEmpty();
    return new InstanceSummary(
        ObjectRef.of(type, instance).qualifiedName(),
        RevisionAnnotations.isPinned(metadata),
        RevisionAnnotations.resolve(metadata, RevisionAnnotations.pinKey(metadata), hashes),
        RevisionAnnotations.followsLatest(metadata),
        RevisionAnnotations.resolve(metadata, RevisionAnnotations.RUNNING, hashes),
        hasStatus
            && RevisionAnnotations.read(metadata, RevisionAnnotations.RUNNING)
                .equals(RevisionAnnotations.read(metadata, RevisionAnnotations.REPORTED)),
        hasStatus,
        hasStatus && !metadata.labels().has(Inventory.ID) && !staysWithoutRecords(instance),
        metadata.isTerminating() || ReconcileReport.isSuspended(metadata),
        Readiness.lastReported(instance) instanceof Readiness.Ready,
        Readiness.of(instance).whyNot().map(why -> Messages.shortened(why, LONGEST_REASON)),
        FailureOnset.on(metadata).filter(_ -> Readiness.of(instance) instanceof Readiness.Failed),
        Holds.on(metadata));
  }

  /** Drops all that {@link #of} does not read. */
  public static ObjectNode reduce(ObjectNode instance) {
    instance.retain("metadata", "status");
    instance.withObjectProperty("status").retain("state", "conditions");
    instance.withObject("/metadata/labels").retain(Inventory.ID);
    instance
        .withObjectProperty("metadata")
        .retain(
            "name",
            "namespace",
            "uid",
            "resourceVersion",
            "generation",
            "deletionTimestamp",
            "finalizers",
            "labels",
            "annotations")
        .withObjectProperty("annotations")
        .retain(
            RevisionAnnotations.PIN,
            RevisionAnnotations.KRO_PIN,
            RevisionAnnotations.RUNNING,
            RevisionAnnotations.REPORTED,
            RevisionAnnotations.HASHES,
            RevisionAnnotations.FAILED_SINCE,
            Holds.ANNOTATION,
            ReconcileReport.RECONCILE);
    return instance;
  }

  InstanceSummary pinnedTo(Optional<Long> revision) {
    return new InstanceSummary(
        name,
        true,
        revision,
        followsLatest,
        running,
        isReported,
        hasStatus,
        isWiped,
        isIdle,
        wasLastReady,
        whyNotReady,
        childFailure,
        holds);
  }

  boolean isMovable() {
    return !isPinned && !isIdle;
  }

  boolean isReady() {
    return whyNotReady.isEmpty();
  }

  /**
   * Whether it has had a whole reconcile on the revision, so that its readiness is that revision's.
   */
  boolean hasTried(long revision) {
    return isReported && running.equals(Optional.of(revision));
  }

  /**
   * A reconcile restores the records that it remembers before it restores the finalizer. So a
   * suspended or failing instance that has the finalizer will get no more records back.
   */
  private static boolean staysWithoutRecords(JsonNode instance) {
    Metadata metadata = Metadata.of(instance);
    boolean isStopped =
        ReconcileReport.isSuspended(metadata)
            || Json.text(instance.at("/status/state")).equals(ReconcileReport.State.ERROR.name());
    return metadata.isTerminating() || (isStopped && Finalizer.isOn(instance));
  }
}
