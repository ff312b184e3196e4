package dev.jackdaw.core.child;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.UnsetFields;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * A child that its owner wants.
 *
 * @param manifest as rendered, without the ownership labels and annotations
 * @param resourceId the id of its resource in a graph, or its key in a pipeline
 * @param sensitive whether it may hold a Secret's value, so that the server's errors are not quoted
 * @param wave its place in the order of deletion, higher first
 * @param unset the fields that an empty optional has left out of the manifest
 */
public record ChildSpec(
    ObjectRef ref,
    ObjectNode manifest,
    String resourceId,
    Policies policies,
    boolean sensitive,
    int wave,
    Optional<Step.Position> position,
    UnsetFields unset) {

  /** A child that is in no collection, and has no place in an order. */
  public ChildSpec(
      ObjectRef ref, ObjectNode manifest, String resourceId, Policies policies, boolean sensitive) {
    this(ref, manifest, resourceId, policies, sensitive, 0, Optional.empty(), UnsetFields.NONE);
  }

  public static ChildSpec of(Step.Apply step) {
    Node node = step.node();
    return new ChildSpec(
        step.ref(),
        step.manifest(),
        node.id(),
        node.policies().of(step.manifest()),
        node.holdsSecret(),
        node.wave(),
        step.position(),
        step.unset());
  }

  public ChildSpec withManifest(ObjectNode other) {
    return new ChildSpec(ref, other, resourceId, policies, sensitive, wave, position, unset);
  }

  /**
   * The fields of this object that an update leaves alone. Besides its {@code ignoreFields}, that
   * is a scale target's count of replicas while the manifest has none: removing the count would
   * scale the object to its default before an autoscaler could take over.
   */
  public List<FieldPattern> ignoredIn(ObjectNode live) {
    return keptReplicasIn(live)
        .map(
            kept -> Stream.concat(policies.ignored().stream(), Stream.of(kept)).distinct().toList())
        .orElse(policies.ignored());
  }

  Optional<FieldPattern> keptReplicasIn(ObjectNode live) {
    return policies
        .replicas()
        .filter(
            replicas -> {
              FieldPath path = FieldPath.of(replicas.keys().toArray(String[]::new));
              return path.in(manifest).isMissingNode() && path.in(live).isNumber();
            });
  }

  public boolean isCreateOnly() {
    return policies.update() == Policies.Update.CREATE_ONLY;
  }

  /** Its position in its collection, or 0. */
  public int index() {
    return position.map(Step.Position::index).orElse(0);
  }
}
