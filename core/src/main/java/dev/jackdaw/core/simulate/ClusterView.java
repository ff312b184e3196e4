package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What one instance would find in a cluster. A view reports what exists, and decides nothing. */
public interface ClusterView {
  /** What has a name. */
  sealed interface Lookup {
    /** The object has its managedFields, which say who owns it. */
    record Found(ObjectNode object) implements Lookup {}

    record Absent() implements Lookup {}

    record Unknown(Cause cause) implements Lookup {}

    default Optional<ObjectNode> ifFound() {
      return this instanceof Found(var object) ? Optional.of(object) : Optional.empty();
    }

    static Lookup of(Optional<ObjectNode> object) {
      return object.<Lookup>map(Found::new).orElseGet(Absent::new);
    }
  }

  /** Answers a {@link Step.Read} or a {@link Step.Select} of an external reference. */
  StepResult read(Step step);

  /** The children that the instance has now. */
  default List<ExistingChild> children() {
    return List.of();
  }

  /** Looks up a name on a real cluster, whether or not one of the {@link #children()} has it. */
  default Lookup find(ObjectRef ref) {
    return new Lookup.Absent();
  }

  /** Finds a kind that a Graph computes. Empty if it is not served. */
  default Optional<ResourceType> typeOf(ApiKind kind) {
    return Optional.empty();
  }

  /** The create-only children that the instance has had. */
  default CreatedOnce history() {
    return CreatedOnce.NONE;
  }

  /** Whether a fallback to an older revision keeps the controller from writing the resource. */
  default boolean isFrozen(String resourceId) {
    return false;
  }

  /** Whether the API server has refused this object's update in a dry run, for some field. */
  default boolean refusesUpdate(ObjectRef ref) {
    return false;
  }

  /** The controller's policy for a resource that sets none. */
  default Policies.Adoption defaultAdoption() {
    return Policies.Adoption.REFUSE;
  }

  /** An applied child with what other controllers then add to it, such as its status. */
  default ObjectNode withObservedState(Step.Apply step, ObjectNode applied, boolean isNew) {
    return applied;
  }
}
