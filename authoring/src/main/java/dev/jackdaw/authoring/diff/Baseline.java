package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.render.ExistingObjects;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.ClusterView;
import dev.jackdaw.core.simulate.ExistingChild;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The state before the change: in older files, or in a cluster. Thread-safe. */
public interface Baseline extends ExistingObjects {
  /** The definition that runs for the kind. */
  Optional<Api> api(GroupKind kind);

  /** What a Graph that exists applies now. Empty if it has no spec that compiles. */
  Optional<Api> running(ObjectNode graph);

  /** The CRD that serves the kind. */
  Optional<ObjectNode> crd(ResourceType type);

  List<ObjectNode> instances(ResourceType type);

  /** The instance as its user last wrote it, without what the API server or others added. */
  JsonNode lastWritten(ObjectRef instance);

  /**
   * The object without the defaults that it has never stored, which follow the schema. Anything but
   * an instance is returned as it is.
   */
  default ObjectNode asStored(ObjectRef ref, ObjectNode object) {
    return object;
  }

  /**
   * The instance's present state. One that does not exist has no children, but names may be taken.
   */
  Snapshot snapshotOf(Api api, ObjectNode instance, boolean exists);

  /** The state for the successor of a replaced instance, which finds every name free. */
  Snapshot emptySnapshot();

  /** What would keep the instance off this definition's graph, as far as can be known. */
  default Optional<Hold> holdOn(Api api, ObjectNode instance) {
    return RevisionAnnotations.isPinned(Metadata.of(instance))
        ? Optional.of(
            new Hold(
                Optional.of(api),
                "is pinned, but is shown as if it were not, since only a cluster has revisions"))
        : Optional.empty();
  }

  /**
   * Why an instance stays on another revision, as a note whose subject is the instance. If {@code
   * api} is empty, none of its children change.
   */
  record Hold(Optional<Api> api, String why) {}

  /** Whether the definition is being deleted, which applying it again does not undo. */
  default boolean refusesNewInstances(Api api) {
    return false;
  }

  /** Whether that is so, and the instance counts as new. */
  default boolean refuses(Api api, ObjectNode instance) {
    return false;
  }

  /** Why the definition would be refused whatever its schema is. */
  Optional<String> obstacleTo(Api api);

  /**
   * Whether a revision, another definition or a Graph needs a version that the edit takes away.
   *
   * @param edited the kinds whose definitions are applied too, and so have been checked already
   * @param editedGraphs likewise, the Graphs
   */
  default Optional<VersionChange.Refusal> refusalOf(
      VersionChange change, GroupKind kind, Set<GroupKind> edited, List<ObjectNode> editedGraphs) {
    return Optional.empty();
  }

  static String alreadyMakes(GroupKind kind) {
    return "the definition makes %s, and cannot change its kind".formatted(kind);
  }

  /** Whether the instance is the child of another, which may put a Secret's value in its spec. */
  default boolean isFedSecret(ObjectNode instance) {
    return false;
  }

  /**
   * Whether the objects are real, so that readiness must not be assumed of them. Newer files
   * replace older files, but only add to a cluster.
   */
  boolean isLive();

  /**
   * What one instance has.
   *
   * @param plan what its present definition makes of it
   * @param isComplete false if a resource that waits in the plan may have objects all the same
   */
  record Snapshot(ClusterView view, Optional<Plan> plan, boolean isComplete) {
    public List<ManagedChild> members() {
      return view.children().stream()
          .map(ExistingChild::managed)
          .filter(member -> !Metadata.of(member.object()).isTerminating())
          .toList();
    }
  }
}
