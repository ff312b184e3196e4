package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Template;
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

  /** Lazy, so a kind is watched only when the stream reaches it. */
  Stream<ManagedChild> all() {
    return instance.inventory().sortedKinds().stream().flatMap(kind -> of(kind).stream());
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
    return instance.nodes().stream()
        .filter(node -> ids.contains(node.id()))
        .map(node -> node.type().kind().groupKind())
        .filter(kind -> instance.inventory().kinds().contains(kind))
        .distinct()
        .flatMap(kind -> Stream.concat(of(kind).stream(), reclaimable(kind).stream()))
        .filter(child -> ids.contains(child.nodeId()))
        .toList();
  }

  /** Whether the child's template could have put it in its namespace. Used with no inventory. */
  boolean isPlausible(ManagedChild child) {
    return Inventory.EMPTY.reaches(child.ref(), instance.ref())
        || instance.nodes().stream()
            .filter(node -> node.id().equals(child.nodeId()))
            .flatMap(node -> node.template().entry("metadata").stream())
            .flatMap(metadata -> metadata.entry("namespace").stream())
            .anyMatch(namespace -> mayBe(namespace, child.ref().namespace()));
  }

  private static boolean mayBe(Template template, String namespace) {
    return switch (template) {
      case Template.Literal(var name) -> Json.text(name).equals(namespace);
      case Template.Computed(_, var expression) ->
          !expression
              .term(variable -> new Term.Read(variable, List.of()))
              .equals(new Term.Read(Graph.INSTANCE, List.of("metadata", "namespace")));
      case Template.Mapping _, Template.Sequence _ -> false;
    };
  }
}
