package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A child in a real or simulated cluster.
 *
 * @param manifest what was last applied to it
 * @param step how that was rendered. If empty, the manifest was read back from the object, and so
 *     includes the ownership labels and annotations
 */
public record ExistingChild(ManagedChild managed, ObjectNode manifest, Optional<Step.Apply> step) {

  /** Reads a child from a live object, which must have its managedFields. */
  public static ExistingChild readBack(Ownership owner, ResourceType type, ObjectNode live) {
    ManagedChild managed = owner.asChild(type, live);
    ObjectNode applied = Buckets.hiddenIn(new AppliedFields(owner.fieldManager(), live).values());
    return new ExistingChild(managed, managed.ref().named(applied), Optional.empty());
  }

  public ObjectNode object() {
    return managed.object();
  }

  public ObjectRef ref() {
    return managed.ref();
  }
}
