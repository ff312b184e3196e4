package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.ChildState;
import dev.jackdaw.core.child.IgnoredFields;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.RenderedDigest;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.prune.Seed;
import java.util.ArrayList;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An existing child as the rules and the API server would see it.
 *
 * @param applied its last manifest with the ownership metadata, and ignored fields at live values
 */
record SimulatedLive(
    Step.Apply step, ExistingChild child, ObjectNode object, boolean wasWritten, ObjectNode applied)
    implements ChildState.Live {

  /** One of the instance's own children. */
  static SimulatedLive of(Step.Apply step, ExistingChild child, Ownership owner) {
    ObjectNode labelled = withOwnership(child, owner);
    var ignored = new ArrayList<>(step.node().policies().ignored());
    child.step().ifPresent(earlier -> ignored.addAll(earlier.node().policies().ignored()));
    ObjectNode applied =
        new IgnoredFields(ignored, child.object(), Trees.project(child.object(), labelled))
            .resting(labelled);
    return new SimulatedLive(step, child, asStored(child, owner).object(), true, applied);
  }

  /** An object that has the name, but is not known to be the instance's child. */
  static SimulatedLive found(Step.Apply step, ObjectNode object, Ownership owner) {
    ExistingChild child = ExistingChild.readBack(owner, step.ref().type(), object);
    return new SimulatedLive(step, child, object, false, child.manifest());
  }

  ChildSpec spec() {
    return ChildSpec.of(step);
  }

  /** The child with the UID and ownership metadata that a simulated object lacks. */
  static ManagedChild asStored(ExistingChild child, Ownership owner) {
    ManagedChild managed = child.managed();
    if (child.step().isEmpty()) {
      return managed;
    }
    ObjectNode metadata = Json.object().put("uid", child.ref().identity().toString());
    JsonNode labelled = withOwnership(child, owner).path("metadata");
    Stream.of("labels", "annotations").forEach(map -> metadata.set(map, labelled.path(map)));
    ObjectNode object = Json.object().setAll(child.object());
    object.set("metadata", Trees.patch(metadata, child.object().path("metadata")));
    return new ManagedChild(
        managed.ref(),
        object,
        managed.nodeId(),
        managed.wave(),
        managed.index(),
        managed.deletion());
  }

  private static ObjectNode withOwnership(ExistingChild child, Ownership owner) {
    if (child.step().isEmpty()) {
      return child.manifest();
    }
    ChildSpec earlier = ChildSpec.of(child.step().get());
    ObjectNode labelled =
        owner.withOwnership(earlier.withManifest(child.manifest()), Optional.of(child.object()));
    if (earlier.policies().update() == Policies.Update.RECREATE) {
      labelled
          .withObject("/metadata/annotations")
          .put(RenderedDigest.ANNOTATION, RenderedDigest.of(earlier));
    }
    return labelled;
  }

  @Override
  public boolean isUpToDate(ObjectNode manifest) {
    return !differ(applied, manifest);
  }

  /** What an update would send if the template had not changed. */
  ObjectNode unchangedUpdate() {
    return new IgnoredFields(spec().ignoredIn(object), object, applied).update(applied);
  }

  /** A seed is recorded apart from the template, so it is no difference. */
  static boolean differ(ObjectNode one, ObjectNode other) {
    FieldPath seed = FieldPath.of("metadata", "annotations", Seed.ANNOTATION);
    return FieldChange.between(one, other).stream().anyMatch(field -> !field.path().equals(seed));
  }
}
