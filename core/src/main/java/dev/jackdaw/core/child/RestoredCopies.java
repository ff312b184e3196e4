package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/**
 * Recognises the children of a namesake in another namespace that were restored into ours. They
 * have exactly that instance's labels, so only its inventory tells that they are not its own.
 *
 * @param instances reads an instance of the parent's kind
 */
record RestoredCopies(ObjectRef parent, Function<ObjectRef, Optional<ObjectNode>> instances) {
  /** The namesake whose child the object claims to be, if the object is in our namespace. */
  Optional<ObjectRef> originalOf(Metadata child) {
    String elsewhere = child.label(ApplySetLabels.INSTANCE_NAMESPACE);
    var original = new ObjectRef(parent.type(), elsewhere, parent.name());
    boolean looksCopied =
        parent.type().namespaced()
            && Json.text(child.json().path("namespace")).equals(parent.namespace())
            && DnsNames.isLabel(elsewhere)
            && !elsewhere.equals(parent.namespace())
            && child.label(ApplySetLabels.PART_OF).equals(ApplySet.idOf(original));
    return looksCopied ? Optional.of(original) : Optional.empty();
  }

  /** It may cost a request. */
  boolean isCopy(Metadata child) {
    return originalOf(child).filter(original -> !mayHaveChildrenHere(original)).isPresent();
  }

  private boolean mayHaveChildrenHere(ObjectRef original) {
    Optional<Metadata> found = instances.apply(original).map(Metadata::of);
    return found.isPresent()
        && (Inventory.isAbsentFrom(found.get())
            || Inventory.listedOn(found.get()).namespaces().contains(parent.namespace()));
  }
}
