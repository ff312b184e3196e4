package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.PastRuns;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.GroupKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds an instance's children, by its inventory and their own labels. */
record ChildFinder(InstanceClient instance, ResourceManager resources) {
  /**
   * The children of one kind. An object in a namespace that the inventory does not list is left out
   * whatever its labels, since a restore under another name makes exact copies.
   */
  List<ManagedChild> of(GroupKind kind) {
    return within(instance.inventory(), kind);
  }

  /** A sharded replica first asks the API server for any that a wrong bucket hides. */
  Stream<ManagedChild> all() {
    followHidden();
    return instance.inventory().sortedKinds().stream().flatMap(kind -> of(kind).stream());
  }

  /**
   * Looks for children that a wrong bucket hides from this replica. Call it before acting on the
   * belief that the instance has no other children.
   */
  void followHidden() {
    instance.inventory().sortedKinds().forEach(this::followHidden);
  }

  /** The same for the children of these resources. */
  void followHiddenOf(Set<String> ids) {
    kindsOf(ids).forEach(this::followHidden);
  }

  private void followHidden(GroupKind kind) {
    Inventory inventory = instance.inventory();
    String namespace = inventory.namespaces().isEmpty() ? instance.ref().namespace() : "";
    resources
        .reader()
        .followHidden(kind, namespace, child -> inventory.reaches(child, instance.ref()));
  }

  List<ManagedChild> within(Inventory inventory, GroupKind kind) {
    return resources.reader().children(kind, instance.unlabelled()).stream()
        .filter(child -> inventory.reaches(child.ref(), instance.ref()))
        .toList();
  }

  /** Objects with the instance's label but without our field manager, as after some restores. */
  List<ManagedChild> reclaimable(GroupKind kind) {
    return resources.reader().reclaimable(kind, instance.unlabelled()).stream()
        .filter(child -> instance.inventory().reaches(child.ref(), instance.ref()))
        .toList();
  }

  /** The children of these resources, including any that would be reclaimed. */
  List<ManagedChild> ofResources(Set<String> ids) {
    return kindsOf(ids)
        .flatMap(kind -> Stream.concat(of(kind).stream(), reclaimable(kind).stream()))
        .filter(child -> ids.contains(child.nodeId()))
        .toList();
  }

  private Stream<GroupKind> kindsOf(Set<String> ids) {
    return instance.nodes().stream()
        .filter(node -> ids.contains(node.id()))
        .map(node -> node.type().kind().groupKind())
        .filter(kind -> instance.inventory().kinds().contains(kind))
        .distinct();
  }

  boolean isPlausible(ManagedChild child) {
    return PastRuns.couldHaveMade(child, instance.ref(), instance.nodes());
  }
}
