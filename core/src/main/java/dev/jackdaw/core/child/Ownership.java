package dev.jackdaw.core.child;

import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** How an owner labels its children and recognises them: as kro does, or as Crossplane does. */
public interface Ownership {
  /** In place of a label: children are told apart by the UID of their controller. */
  String BY_CONTROLLER = "(controller)";

  /** Whose an existing object is, by its metadata. */
  sealed interface Claim {
    record Owned() implements Claim {}

    record OwnedByOther(String explanation) implements Claim {}

    record Unowned() implements Claim {}
  }

  String fieldManager();

  /** The label that every child has, by which children are watched. */
  String label();

  /** The value of {@link #indexedBy} that this owner's children have. */
  String id();

  /** The label that tells one owner's children from another's, or {@link #BY_CONTROLLER}. */
  default String indexedBy() {
    return label();
  }

  /**
   * The field manager of every owner of this sort; if it ends in a slash or dot, all that start so.
   */
  default String managers() {
    return fieldManager();
  }

  /** Whether a child loses its label first, and then stays until its own dependents have gone. */
  default boolean deletesInForeground() {
    return false;
  }

  /** Whether a key stays in a Secret after it has left the manifest's {@code stringData}. */
  default boolean keepsDroppedSecretKeys() {
    return false;
  }

  /** Whether the child must get to choose what outlives it, before the garbage collector acts. */
  default boolean mayKeepDependents(ManagedChild child) {
    return false;
  }

  /** The manifest to apply: the rendered one with this owner's labels and annotations. */
  ObjectNode withOwnership(ChildSpec spec, Optional<ObjectNode> live);

  /** A merge patch that removes those, and any reference to an owner that is about to go. */
  ObjectNode disownPatch(ManagedChild child, List<ManagedChild> leaving);

  /**
   * Of the fields that our manager applied to an object, those that were another owner's content.
   */
  ObjectNode inheritedIn(ObjectNode live, ObjectNode applied);

  /** Whether the API server's errors about the child may quote a Secret. */
  boolean mayHoldSecret(ManagedChild child);

  Claim claimOn(ObjectNode live);

  /** An object that the owner is known to have written stays its own if its labels are stripped. */
  default boolean owns(ObjectNode live, boolean wasWritten) {
    Claim claim = claimOn(live);
    return claim instanceof Claim.Owned || (claim instanceof Claim.Unowned && wasWritten);
  }

  /** Whether an object that is not known to be ours becomes so if the owner wants its name. */
  default boolean isReclaimable(ObjectNode live) {
    return false;
  }

  /** Whether an object that has another owner's labels is only a copy, and may be taken. */
  default boolean isAdoptableCopy(ObjectNode live) {
    return false;
  }

  /** Whether an unowned object may be adopted. */
  boolean mayAdopt(ObjectNode live, Policies policies);

  /** What messages call the owner. */
  default String noun() {
    return "instance";
  }

  /** A sentence that tells the user how to allow its adoption. */
  String howToAdopt(ObjectNode live);

  /** A merge patch that tidies an object which has just been taken, if it needs one. */
  Optional<ObjectNode> afterAdoption(ObjectNode adopted);

  ManagedChild asChild(ResourceType type, ObjectNode live);
}
