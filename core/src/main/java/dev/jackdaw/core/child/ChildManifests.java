package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.FieldPattern;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The manifests that can be applied to an existing child, each with its ownership metadata. */
public record ChildManifests(ChildSpec spec, ChildState.Live live, Ownership owner) {

  /** What to compare with the object, to tell whether it needs an update. */
  public ObjectNode resting(ObjectNode manifest) {
    return withOwnership(ignored().resting(manifest));
  }

  /** What an update applies, which leaves the ignored fields alone. */
  public ObjectNode update(ObjectNode manifest) {
    return withOwnership(ignored().update(manifest));
  }

  /** The fields that were last applied, as a manifest of their own. */
  ObjectNode lastApplied() {
    return spec.ref().named(live.applied());
  }

  ObjectNode withOwnership(ObjectNode manifest) {
    return owner.withOwnership(spec.withManifest(manifest), Optional.of(live.object()));
  }

  IgnoredFields ignored() {
    List<FieldPattern> patterns = spec.policies().ignored();
    return new IgnoredFields(
        patterns, live.object(), patterns.isEmpty() ? Json.object() : live.applied());
  }
}
