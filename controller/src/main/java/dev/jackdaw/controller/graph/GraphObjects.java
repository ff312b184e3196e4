package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.apply.ChildReader;
import dev.jackdaw.controller.apply.ChildRemover;
import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.GraphInventory.Entry;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.GraphAccess;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a Graph's objects, and keeps its inventory in step with what is found. It looks with the
 * controller's rights, so a Graph that has nothing left needs no account to be deleted.
 */
record GraphObjects(
    GraphClient graph,
    ChildReader reader,
    GraphOwnership ownership,
    GraphMemory memory,
    RequeuePolicy requeue,
    Instant now) {
  /**
   * Every object that the Graph has.
   *
   * @param kindsMade where to look besides the inventory, which a restore may have lost
   * @param wanted objects that need not be looked for by name, since they stay listed anyway
   */
  List<ManagedChild> find(Set<GroupKind> kindsMade, Set<ObjectRef.Identity> wanted) {
    List<Entry> listed = graph.inventory().objects();
    List<Entry> known = Stream.concat(listed.stream(), memory.expectedLate(now).stream()).toList();
    Set<ObjectRef.Identity> names = known.stream().map(Entry::identity).collect(Collectors.toSet());
    var namespaces = new HashSet<>(List.of("", graph.ref().namespace()));
    known.forEach(entry -> namespaces.add(entry.namespace()));
    Set<GroupKind> listedKinds =
        listed.stream().map(entry -> entry.identity().kind()).collect(Collectors.toSet());

    var kinds = new TreeSet<GroupKind>(Comparator.comparing(GroupKind::toString));
    kinds.addAll(kindsMade);
    names.forEach(name -> kinds.add(name.kind()));
    Holds.on(graph.metadata()).listed().forEach(hold -> kinds.add(hold.object().identity().kind()));
    var found = new LinkedHashMap<ObjectRef.Identity, ManagedChild>();
    for (GroupKind kind : kinds) {
      try {
        ofKind(kind, names, namespaces).forEach(child -> found.put(child.ref().identity(), child));
      } catch (ApiException e) {
        if (listedKinds.contains(kind) || !(e.isForbidden() || e.isNotFound() || e.code() == 405)) {
          throw e;
        }
      }
    }

    List<Entry> unseen =
        listed.stream()
            .filter(
                entry -> !found.containsKey(entry.identity()) && !wanted.contains(entry.identity()))
            .toList();
    for (Optional<ManagedChild> child : Concurrently.map(unseen, this::lookUp)) {
      child.ifPresent(one -> found.put(one.ref().identity(), one));
      if (child.filter(one -> one.metadata().isTerminating()).isPresent()) {
        requeue.poll(); // It lacks our label, as kro leaves an object, so no watch shows it going.
      }
    }
    update(found, wanted, unseen);
    return List.copyOf(found.values());
  }

  /**
   * A restore under another namespace makes exact copies, so an object in a namespace where the
   * Graph has nothing is left out. A label without our manager may be a copy too.
   */
  private List<ManagedChild> ofKind(
      GroupKind kind, Set<ObjectRef.Identity> names, Set<String> namespaces) {
    Stream<ManagedChild> owned =
        reader.children(kind, List.of()).stream()
            .filter(child -> namespaces.contains(child.ref().namespace()));
    List<ManagedChild> restored =
        reader.reclaimable(
            kind,
            List.of(),
            live ->
                ownership.isFromEarlierUid(live)
                    || names.contains(
                        new ObjectRef.Identity(
                            kind,
                            Json.text(live.at("/metadata/namespace")),
                            Metadata.of(live).name())));
    return Stream.concat(owned, restored.stream()).toList();
  }

  /** A kind that is no longer served took its objects with it. */
  private Optional<ManagedChild> lookUp(Entry entry) {
    return reader
        .servedType(entry.identity().kind())
        .flatMap(type -> reader.lookUp(new ObjectRef(type, entry.namespace(), entry.name())));
  }

  private void update(
      Map<ObjectRef.Identity, ManagedChild> found,
      Set<ObjectRef.Identity> wanted,
      List<Entry> unseen) {
    memory.expectLate(
        unseen.stream()
            .filter(entry -> entry.uid().isEmpty() && !found.containsKey(entry.identity()))
            .toList(),
        now);
    GraphInventory kept =
        graph
            .inventory()
            .keeping(
                entry -> found.containsKey(entry.identity()) || wanted.contains(entry.identity()));
    Set<ObjectRef.Identity> listed =
        kept.objects().stream().map(Entry::identity).collect(Collectors.toSet());
    List<Entry> unlisted =
        found.values().stream()
            .filter(child -> !listed.contains(child.ref().identity()))
            .sorted(Comparator.comparingInt(ManagedChild::wave).thenComparing(ManagedChild::nodeId))
            .map(child -> Entry.of(child.nodeId(), child.ref(), child.uid()))
            .toList();
    GraphInventory all = kept.with(unlisted);
    graph.noteInventory(unlisted.isEmpty() || graph.excessOf(all).isPresent() ? kept : all);
  }

  /** Releases and deletes, and returns the objects that are still terminating. */
  List<ManagedChild> remove(
      ChildRemover remover,
      List<PrunePlan.Removal> toRelease,
      List<PrunePlan.Removal> toDelete,
      ToLongFunction<ManagedChild> waveOfNode) {
    List<ManagedChild> going = toDelete.stream().map(PrunePlan.Removal::child).toList();
    Set<ObjectRef.Identity> last = GraphAccess.neededBy(going, going);
    ToLongFunction<ManagedChild> waveOf =
        child -> last.contains(child.ref().identity()) ? -1 : waveOfNode.applyAsLong(child);
    List<ManagedChild> lingering = remover.remove(toRelease, toDelete, waveOf);
    long reached = lingering.stream().mapToLong(waveOf).min().orElse(Long.MIN_VALUE);
    var gone = new HashSet<ObjectRef.Identity>();
    toRelease.forEach(removal -> gone.add(removal.child().ref().identity()));
    toDelete.stream()
        .map(PrunePlan.Removal::child)
        .filter(child -> waveOf.applyAsLong(child) >= reached)
        .forEach(child -> gone.add(child.ref().identity()));
    lingering.forEach(child -> gone.remove(child.ref().identity()));
    graph.noteInventory(graph.inventory().keeping(entry -> !gone.contains(entry.identity())));
    return lingering;
  }
}
