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
    // A kept count is repeated, so it is handed over only when something else needs an update.
    ObjectNode compared =
        spec.keptReplicasIn(live.object())
            .map(kept -> IgnoredFields.atLiveValues(List.of(kept), manifest, live.object()))
            .orElse(manifest);
    return withOwnership(ignored().resting(compared));
  }

  /**
   * Whether the object is just what the manifest gives with nulls in its unset fields, as kro and
   * earlier releases apply it. An update would then change nothing but the record of who manages
   * those fields. Only the server can tell a default that it gave for null from a value of ours.
   */
  boolean isAppliedWithNulls(ObjectNode manifest) {
    if (spec.unset().paths().isEmpty()) {
      return false;
    }
    var applied = new AppliedFields(owner.fieldManager(), live.object());
    if (spec.unset().paths().stream().noneMatch(path -> applied.mayBeNull(path, manifest))) {
      return false;
    }
    ObjectNode withNulls = resting(spec.unset().asNullsIn(manifest));
    return live.isUpToDate(withNulls) || live.isUpToDateByDryRun(withNulls);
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
    List<FieldPattern> patterns = spec.ignoredIn(live.object());
    return new IgnoredFields(
        patterns, live.object(), patterns.isEmpty() ? Json.object() : live.applied());
  }
}
