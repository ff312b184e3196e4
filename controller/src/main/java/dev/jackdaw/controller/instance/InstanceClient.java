package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.watch.OrphaningRequests;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.child.UnlabelledChildren;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.FailureOnset;
import dev.jackdaw.core.revision.RevisionSelection;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** An instance as it is stored, kept current through one reconcile's writes to it. */
final class InstanceClient {
  private static final Logger LOG = LoggerFactory.getLogger(InstanceClient.class);

  private final ServedKinds.Serving served;
  private final RevisionSelection selection;
  private final CachingClient instances;
  private final ObjectRef ref;
  private final OrphaningRequests orphaning;
  private final boolean isSharded;
  private ObjectNode object;
  private Optional<PruneBasis> firstBasis = Optional.empty();
  private boolean finalizerRemoved;
  private boolean mutatedAfterStatus;

  InstanceClient(
      ServedKinds.Serving served,
      OrphaningRequests orphaning,
      boolean isSharded,
      ObjectNode object) {
    this.served = served;
    this.orphaning = orphaning;
    this.isSharded = isSharded;
    this.object = object;
    selection = served.select(object);
    instances = served.watch().instances;
    ref = ObjectRef.of(served.kind().type(), object);
  }

  RevisionSelection selection() {
    return selection;
  }

  /** A write's response may show a pin that the cache did not have. */
  boolean isSelectionUnchanged() {
    return selection.equals(served.select(object));
  }

  /** The revision to which a rollback may still return the instance. */
  Optional<ActiveRevision> retention(Plan plan) {
    if (!(selection instanceof RevisionSelection.On selected)) {
      return Optional.empty();
    }
    boolean isReady = plan.outcomes().values().stream().allMatch(Outcome::isDone);
    return selected
        .retention()
        .filter(kept -> !(kept.untilReady() && isReady))
        .map(RevisionSelection.Retention::revision);
  }

  /** Whether an object that this plan omits is unwanted for good, even after a rollback. */
  boolean isFinal(Plan plan, ActiveRevision revision) {
    return plan.isDecided()
        && revision.fallbackFor(metadata()).isEmpty()
        && !(selection instanceof RevisionSelection.On on && on.isOnTrial())
        && retention(plan).isEmpty();
  }

  ServedKind kind() {
    return served.kind();
  }

  /** An instance with no selected revision gets the newest, so that it can still be deleted. */
  Optional<ActiveRevision> revision() {
    return selection instanceof RevisionSelection.On on
        ? on.revision()
        : served.revisions().newest();
  }

  /** The resources of its revision. */
  List<Node> nodes() {
    return revision().map(own -> own.graph().nodes()).orElse(List.of());
  }

  ObjectRef ref() {
    return ref;
  }

  ObjectNode object() {
    return object;
  }

  Metadata metadata() {
    return Metadata.of(object);
  }

  String version() {
    return KroNames.versionOf(object, kind().version());
  }

  boolean isSuspended() {
    return ReconcileReport.isSuspended(metadata());
  }

  boolean hasFinalizer() {
    return Finalizer.isOn(object);
  }

  boolean isClaimed() {
    return currentClaim().isMade();
  }

  boolean hasInventory() {
    return !Inventory.isAbsentFrom(metadata());
  }

  Inventory inventory() {
    return Inventory.listedOn(metadata());
  }

  Optional<String> inventoryFlaw() {
    return Inventory.flaw(ref, metadata());
  }

  /** Adds the finalizer, the labels and any first inventory in one write. */
  void claim(Optional<Inventory> first) {
    Optional<ObjectNode> shared = currentClaim().sharedFinalizer();
    if (shared.isPresent()) {
      object = instances.applyMetadata(object, shared.get(), InstanceClaim.FINALIZER_MANAGER);
    }
    object = instances.patch(object, currentClaim().patch(first.map(this::recordOf)));
  }

  private InstanceClaim currentClaim() {
    return new InstanceClaim(kind(), ref, object, isSharded);
  }

  /** The label only saves reading, so a policy that refuses it does not stop the reconcile. */
  void labelBucket() {
    ObjectNode change = currentClaim().bucketChange();
    if (change.isEmpty()) {
      return;
    }
    ObjectNode patch = metadata().newPatch();
    patch.withObject("/metadata/labels").setAll(change);
    try {
      object = instances.patch(object, patch);
    } catch (ApiException e) {
      if (e.isConflict() || e.isNotFound() || e.isOutage()) {
        throw e;
      }
      LOG.atWarn()
          .addKeyValue("object", ref)
          .addKeyValue("error", e.getMessage())
          .log("Could not update the label that names the bucket");
    }
  }

  boolean records(Inventory needed) {
    return Inventory.isSoundOn(ref, metadata()) && inventory().covers(needed);
  }

  void widenInventory(Inventory needed) {
    writeInventory(inventory().with(needed));
  }

  /** Conflicts if the instance has changed, so that a late write cannot drop a newer entry. */
  void writeInventory(Inventory inventory) {
    ObjectNode record = recordOf(inventory).put("resourceVersion", metadata().resourceVersion());
    object = instances.applyMetadata(object, record, Inventory.MANAGER);
  }

  private ObjectNode recordOf(Inventory inventory) {
    ObjectNode record = inventory.toMetadata(ref, metadata());
    // An apply removes what it leaves out, so a stored basis is repeated.
    Optional<PruneBasis> basis = PruneBasis.on(metadata()).or(() -> firstBasis);
    if (basis.isPresent()) {
      record
          .withObjectProperty("annotations")
          .put(RecordAnnotations.PRUNE_BASIS, basis.get().toAnnotation());
    }
    return record;
  }

  /** The next write of the inventory also stores this basis, if the instance has none yet. */
  void offerBasis(Optional<PruneBasis> basis) {
    firstBasis = basis;
  }

  List<ObjectRef.Identity> unlabelled() {
    return UnlabelledChildren.on(metadata());
  }

  void recordUnlabelled(Stream<ObjectRef.Identity> children) {
    annotate(Map.of(RecordAnnotations.UNLABELLED, UnlabelledChildren.toAnnotation(children)));
  }

  /**
   * Whether the instance was deleted with {@code --cascade=orphan}, which must outlast a restart.
   */
  boolean recordOrphaning() {
    boolean orphans = orphaning.includes(metadata());
    if (orphans) {
      annotate(Map.of(OrphaningRequests.ANNOTATION, Optional.of(metadata().uid())));
    }
    return orphans;
  }

  CreatedOnce createdOnce() {
    return CreatedOnce.on(metadata());
  }

  /**
   * Losing this write would run a Job twice, so it is retried after a conflict. The retry stops if
   * the record itself has changed, so that a late write cannot replace a newer one.
   */
  void writeCreatedOnce(CreatedOnce record) {
    CreatedOnce before = createdOnce();
    while (true) {
      try {
        annotate(Map.of(CreatedOnce.KEY, record.toAnnotation(metadata())));
        return;
      } catch (ApiException e) {
        if (!e.isConflict()) {
          throw e;
        }
        object =
            instances
                .api()
                .get(ref)
                .filter(now -> Metadata.of(now).uid().equals(metadata().uid()))
                .filter(now -> CreatedOnce.on(Metadata.of(now)).equals(before))
                .map(ManagedFields::without)
                .orElseThrow(() -> e);
      }
    }
  }

  /** Records the revision before any of it is applied, or removes a record that is not needed. */
  void markRunning(ActiveRevision revision, boolean isRecorded) {
    annotate(
        RevisionAnnotations.changesToRun(
            metadata(), revision.number(), revision.hash(), isRecorded));
  }

  /**
   * Under the strategy Manual, the first record comes before the finalizer and before a suspension
   * takes effect. An instance that has been claimed and has no record is then never a new one.
   */
  void markFirstRevision() {
    if (served.revisions().isManual()
        && !metadata().isTerminating()
        && !metadata().annotations().has(RevisionAnnotations.RUNNING)
        && selection instanceof RevisionSelection.On on) {
      on.revision().ifPresent(revision -> markRunning(revision, true));
    }
  }

  /** Tells a rollout whether a child has failed, and since when. */
  void markChildFailure(boolean hasFailed, Instant now) {
    annotateAfterStatus(
        RevisionAnnotations.FAILED_SINCE, FailureOnset.annotationFor(metadata(), hasFailed, now));
  }

  /** Notes that the status is now that of the running revision. */
  void markReported() {
    String running = metadata().annotation(RevisionAnnotations.RUNNING);
    if (!running.isEmpty()) {
      annotateAfterStatus(RevisionAnnotations.REPORTED, Optional.of(running));
    }
  }

  /** Whether a webhook changed the instance in a write that came too late for the plan. */
  boolean wasMutatedAfterStatus() {
    return mutatedAfterStatus;
  }

  private void annotateAfterStatus(String key, Optional<String> value) {
    Metadata before = metadata();
    annotate(Map.of(key, value));
    Metadata after = metadata();
    mutatedAfterStatus |=
        after.generation() != before.generation()
            || !after.labels().equals(before.labels())
            || !annotationsBut(key, after).equals(annotationsBut(key, before));
  }

  private static ObjectNode annotationsBut(String key, Metadata metadata) {
    return Json.fieldsOf(metadata.annotations()).without(key);
  }

  /** Those of these annotations that it has, in the form that {@link #annotate} takes. */
  Map<String, Optional<String>> annotations(List<String> keys) {
    return keys.stream()
        .filter(metadata().annotations()::has)
        .collect(Collectors.toMap(key -> key, key -> Optional.of(metadata().annotation(key))));
  }

  /** Sets or removes annotations, with no request if they are so already. */
  void annotate(Map<String, Optional<String>> wanted) {
    object = instances.annotate(object, wanted);
  }

  private void annotate(ObjectNode annotations) {
    if (annotations.isEmpty()) {
      return;
    }
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("resourceVersion", metadata().resourceVersion())
        .set("annotations", annotations);
    object = instances.patch(object, patch);
  }

  void writeStatus(ObjectNode status) {
    object = instances.writeStatus(object, status);
  }

  void removeFinalizer() {
    instances.removeFinalizer(object);
    finalizerRemoved = true;
  }

  boolean isFinalizerRemoved() {
    return finalizerRemoved;
  }
}
