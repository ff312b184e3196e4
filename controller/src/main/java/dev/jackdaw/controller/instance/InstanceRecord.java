package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.CreatedOnce;
import dev.jackdaw.controller.apply.Inventory;
import dev.jackdaw.controller.apply.KroNames;
import dev.jackdaw.controller.status.Finalizer;
import dev.jackdaw.controller.watch.CachedKind;
import dev.jackdaw.controller.watch.ManagedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionMarks;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.Report;
import dev.jackdaw.kube.rest.ApiException;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** An instance as it is stored, kept current through one pass's writes to it. */
final class InstanceRecord {

  private static final String LABELLER = "kro.run/labeller";

  private final ServedKind served;
  private final Placement placement;
  private final ServedKind kind;
  private final CachedKind instances;
  private final ObjectRef ref;
  private ObjectNode object;
  private boolean letGo;

  InstanceRecord(ServedKind kind, CachedKind instances, ObjectNode object) {
    this.served = kind;
    this.placement = kind.place(object);
    this.kind = kind.seenFrom(placement);
    this.instances = instances;
    this.ref = ObjectRef.of(kind.type(), object);
    this.object = object;
  }

  Placement placement() {
    return placement;
  }

  /** A write's response may show a pin that the cache did not have. */
  boolean isPlacedAsBefore() {
    return placement.equals(served.place(object));
  }

  /** Not while what a revision dropped may be wanted again, or may be a newer revision's. */
  boolean mayPrune(ActiveRevision revision) {
    return revision.fallbackFor(metadata()).isEmpty()
        && !(placement instanceof Placement.On on && on.isOnTrial());
  }

  /** With the instance's own revision. */
  ServedKind kind() {
    return kind;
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
    return KroNames.versionOf(object, kind.version());
  }

  boolean isSuspended() {
    return Report.isSuspended(metadata());
  }

  boolean hasFinalizer() {
    return Finalizer.isOn(object);
  }

  boolean isClaimed() {
    return hasFinalizer()
        && labels()
            .propertyStream()
            .allMatch(label -> label.getValue().equals(metadata().labels().path(label.getKey())));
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

  /** Adds the finalizer and labels. */
  void claim() {
    ObjectNode marks = Json.object().set("labels", labels());
    marks.putArray("finalizers").add(KroNames.FINALIZER);
    object = instances.applyMetadata(object, marks, LABELLER);
  }

  boolean records(Inventory needed) {
    return Inventory.isSoundOn(ref, metadata()) && inventory().covers(needed);
  }

  void widenInventory(Inventory needed) {
    writeInventory(inventory().with(needed));
  }

  /** Conflicts if the instance has changed, so that a late write cannot drop a newer entry. */
  void writeInventory(Inventory inventory) {
    ObjectNode record =
        inventory.toMetadata(ref, metadata()).put("resourceVersion", metadata().resourceVersion());
    object = instances.applyMetadata(object, record, Inventory.MANAGER);
  }

  CreatedOnce createdOnce() {
    return CreatedOnce.on(metadata());
  }

  /**
   * To lose this write is to run a Job twice, so it is repeated whatever else has changed on the
   * instance. But one that lands late must not replace a newer record.
   */
  void writeCreatedOnce(CreatedOnce record) {
    CreatedOnce before = createdOnce();
    while (!record.equals(createdOnce())) {
      try {
        ObjectNode marks =
            record.toMetadata(metadata()).put("resourceVersion", metadata().resourceVersion());
        object = instances.applyMetadata(object, marks, CreatedOnce.KEY);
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

  /** Notes the revision before any of it is applied, or with none, takes an old note away. */
  void markRunning(Optional<Long> revision) {
    if (!revision.equals(RevisionMarks.read(metadata(), RevisionMarks.RUNNING))) {
      // The other mark goes with it, lest it vouch for a status of this revision from an earlier
      // try.
      annotate(
          Json.object()
              .put(RevisionMarks.RUNNING, revision.map(String::valueOf).orElse(null))
              .putNull(RevisionMarks.REPORTED));
    }
  }

  /** Notes that the status is now that of the running revision. */
  void markReported() {
    String running = metadata().annotation(RevisionMarks.RUNNING);
    if (!running.isEmpty() && !running.equals(metadata().annotation(RevisionMarks.REPORTED))) {
      annotate(Json.object().put(RevisionMarks.REPORTED, running));
    }
  }

  private void annotate(ObjectNode annotations) {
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

  void letGo() {
    instances.removeFinalizer(object);
    letGo = true;
  }

  boolean isLetGo() {
    return letGo;
  }

  private ObjectNode labels() {
    return Json.object()
        .put(KroNames.OWNED, "true")
        .put(KroNames.VERSION, version())
        .put(KroNames.DEFINITION_NAME, kind.definitionName())
        .put(KroNames.DEFINITION_ID, kind.definitionUid());
  }
}
