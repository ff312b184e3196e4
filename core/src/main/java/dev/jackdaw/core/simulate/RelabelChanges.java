package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.RenderedDigest;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.PruneGuard;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reports what a manifest changes in the labels and annotations that the controller adds. */
record RelabelChanges(SimulatedLive live, Ownership owner) {
  boolean anyIn(ObjectNode manifest) {
    return SimulatedLive.differ(addedTo(live.unchangedUpdate()), addedTo(manifest));
  }

  /** The changes, under the names that a definition's author uses. */
  List<FieldChange> in(ObjectNode manifest) {
    return FieldChange.between(
        recordedOn(live.applied(), live.child().managed().nodeId()),
        recordedOn(manifest, live.step().node().id()));
  }

  private static ObjectNode addedTo(ObjectNode manifest) {
    JsonNode content = ApplySetLabels.contentOf(manifest).path("metadata");
    ObjectNode added = Json.object();
    for (String map : List.of("labels", "annotations")) {
      ObjectNode entries = added.withObject("/metadata/" + map);
      manifest.path("metadata").path(map).forEachEntry(entries::set);
      entries.remove(content.path(map).propertyNames());
    }
    return added;
  }

  private ObjectNode recordedOn(ObjectNode manifest, String id) {
    ManagedChild child = owner.asChild(live.step().ref().type(), manifest);
    Metadata metadata = Metadata.of(manifest);
    ObjectNode recorded =
        Json.object()
            .put("id", id)
            .put("order", child.wave())
            .put("index", child.index())
            .put("size", metadata.labels().path(ManagedChild.COLLECTION_SIZE).asInt(0))
            .put("deletionPolicy", child.isOrphan() ? "Orphan" : "Delete");
    PruneGuard.recordedOn(metadata)
        .ifPresent(policy -> recorded.put("prunePolicy", policy.toString()));
    if (metadata.annotations().has(RenderedDigest.ANNOTATION)) {
      recorded.put("updatePolicy", "Recreate");
    }
    return recorded;
  }
}
