package dev.jackdaw.core.plan;

import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The children that no resource wants, and that are surely not about to be wanted.
 *
 * @param toRelease those that stay, and stop being ours, in the order to release them
 */
public record PruneCandidates(List<ManagedChild> toDelete, List<ManagedChild> toRelease) {
  /** What becomes of the children of an instance that is being deleted. */
  public static PruneCandidates all(List<ManagedChild> children, List<Node> nodes) {
    // A resource may have become an external reference or a patch while its owner was suspended.
    Set<String> references =
        idsOf(nodes, node -> node.form().isExternal() || node.form().isPatch());
    return divide(children, children, nodes, child -> references.contains(child.nodeId()));
  }

  /** What becomes of these children, if the plan's instance gives them up. */
  public static PruneCandidates of(
      List<ManagedChild> leaving, List<ManagedChild> children, Plan plan) {
    if (leaving.isEmpty()) {
      return new PruneCandidates(List.of(), List.of());
    }
    // A reference that has no name to compare is taken to mean the objects that its resource once
    // made.
    Set<String> references =
        idsOf(
            plan.graph().nodes(),
            node ->
                node.form() == Node.Form.EXTERNAL_COLLECTION
                    || ((node.form().isExternal() || node.form().isPatch())
                        && plan.outcome(node.id()) instanceof Outcome.Excluded));
    return divide(
        plan.withComputedPolicies(leaving),
        plan.withComputedPolicies(children),
        plan.graph().nodes(),
        child ->
            plan.referenced().contains(child.ref().identity())
                || references.contains(child.nodeId()));
  }

  private static PruneCandidates divide(
      List<ManagedChild> leaving,
      List<ManagedChild> all,
      List<Node> nodes,
      Predicate<ManagedChild> isReferredTo) {
    // The graph's policy counts too, since a new policy is on the object only after its next apply.
    Set<String> orphaning = idsOf(nodes, node -> node.policies().deletion() == Deletion.ORPHAN);
    UnaryOperator<ManagedChild> withPolicy =
        child -> orphaning.contains(child.nodeId()) ? child.asOrphan() : child;
    List<ObjectRef> orphans =
        all.stream().map(withPolicy).filter(ManagedChild::isOrphan).map(ManagedChild::ref).toList();
    Set<String> homes = orphans.stream().map(ObjectRef::namespace).collect(Collectors.toSet());
    Set<String> crds =
        orphans.stream().map(orphan -> orphan.type().resource()).collect(Collectors.toSet());
    var toDelete = new ArrayList<ManagedChild>();
    var toRelease = new ArrayList<ManagedChild>();
    for (ManagedChild child : leaving.stream().map(withPolicy).toList()) {
      if ((child.isNamespace() && homes.contains(child.ref().name()))
          || (child.isCrd() && crds.contains(child.ref().name()))) {
        // Deleting it would delete what is kept in it. It is released first, since once its
        // content has been, nothing would say why it must stay.
        toRelease.addFirst(child.asOrphan());
      } else {
        (child.isOrphan() || isReferredTo.test(child) ? toRelease : toDelete).add(child);
      }
    }
    return new PruneCandidates(List.copyOf(toDelete), List.copyOf(toRelease));
  }

  private static Set<String> idsOf(List<Node> nodes, Predicate<Node> test) {
    return nodes.stream().filter(test).map(Node::id).collect(Collectors.toSet());
  }
}
