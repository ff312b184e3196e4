package dev.jackdaw.controller.instance;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The finalizer and the labels that mark an instance as managed, and the writes that add them. */
record InstanceClaim(ServedKind kind, ObjectRef ref, ObjectNode object, boolean isSharded) {
  /** kro applies nothing to an instance under this name, so it never removes what this owns. */
  static final String FINALIZER_MANAGER = "kro";

  boolean isMade() {
    return Finalizer.isOn(object)
        && labels()
            .propertyStream()
            .allMatch(label -> label.getValue().equals(metadata().labels().path(label.getKey())));
  }

  /**
   * The metadata to apply first, if the finalizer came with an exported manifest. A patch owns only
   * what it changes, so that finalizer would go as soon as the manifest was tidied. An apply also
   * owns what it leaves as it is.
   */
  Optional<ObjectNode> sharedFinalizer() {
    if (!Finalizer.isOn(object)
        || metadata().label(KroNames.DEFINITION_ID).equals(kind.definitionUid())) {
      return Optional.empty();
    }
    ObjectNode held = Json.object().put("resourceVersion", metadata().resourceVersion());
    held.putArray("finalizers").add(KroNames.FINALIZER);
    return Optional.of(held);
  }

  /**
   * The claim with any first inventory. It is a merge patch, because kro applies the two under
   * separate field managers. If either of those owned both, kro's next apply would remove one half.
   */
  ObjectNode patch(Optional<ObjectNode> inventory) {
    ObjectNode patch = Finalizer.isOn(object) ? metadata().newPatch() : Finalizer.adding(object);
    ObjectNode changes = patch.withObjectProperty("metadata").put("uid", metadata().uid());
    inventory.ifPresent(changes::setAll);
    changes.withObjectProperty("labels").setAll(labels()).setAll(bucketChange());
    return patch;
  }

  /** The labels of a merge patch, which are empty if the bucket is as it should be. */
  ObjectNode bucketChange() {
    ObjectNode labels = Json.object();
    if (isSharded) {
      String bucket = Buckets.labelFor(ApplySet.idOf(ref));
      if (!metadata().label(Buckets.INSTANCE_LABEL).equals(bucket)) {
        labels.put(Buckets.INSTANCE_LABEL, bucket);
      }
    } else if (metadata().labels().has(Buckets.INSTANCE_LABEL)) {
      labels.putNull(Buckets.INSTANCE_LABEL); // Under kro, a template could copy it to pods.
    }
    return labels;
  }

  private ObjectNode labels() {
    return Json.object()
        .put(KroNames.OWNED, "true")
        .put(KroNames.VERSION, KroNames.versionOf(object, kind.version()))
        .put(KroNames.DEFINITION_NAME, kind.definitionName())
        .put(KroNames.DEFINITION_ID, kind.definitionUid());
  }

  private Metadata metadata() {
    return Metadata.of(object);
  }
}
