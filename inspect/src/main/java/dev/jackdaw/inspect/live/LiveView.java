package dev.jackdaw.inspect.live;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.ClusterView;
import dev.jackdaw.core.simulate.ExistingChild;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One instance's objects as they are now. A read that the user may not make is reported as such.
 */
final class LiveView implements ClusterView {
  private final ApiServer server;
  private final Discovery discovery;
  private final LiveRevisions.Running running;
  private final CreatedOnce history;
  private final List<ExistingChild> children;
  private final Set<ListOptions> forbidden = new LinkedHashSet<>();

  LiveView(
      LiveDefinitions definitions,
      ObjectRef ref,
      ObjectNode instance,
      LiveRevisions.Running running) {
    this.running = running;
    server = definitions.server;
    history = CreatedOnce.on(Metadata.of(instance));
    discovery = definitions.discovery;
    if (definitions.isGraph(ref)) {
      var owner = new GraphOwnership(instance, running.nodes(), defaultAdoption());
      children = objectsOf(instance, owner, discovery, this::listed);
      return;
    }
    ApplySet owner =
        ApplySet.forTools(
            ref.type(),
            instance,
            running.nodes(),
            defaultAdoption(),
            other -> find(other).ifFound());
    children =
        childrenOf(
            ref,
            instance,
            owner,
            running.nodes(),
            definitions.discovery,
            (type, namespace) -> labelled(owner, type, namespace));
  }

  /**
   * Finds an instance's children by its inventory.
   *
   * @param labelled lists at least the objects of one kind and namespace that have the owner's
   *     label
   */
  static List<ExistingChild> childrenOf(
      ObjectRef ref,
      ObjectNode instance,
      ApplySet owner,
      List<Node> nodes,
      Discovery discovery,
      BiFunction<ResourceType, String, List<ObjectNode>> labelled) {
    Inventory inventory = Inventory.listedOn(Metadata.of(instance));
    List<String> namespaces =
        Stream.concat(Stream.of(ref.namespace()), inventory.namespaces().stream().sorted())
            .filter(name -> !name.isEmpty())
            .toList();
    var children = new LinkedHashMap<ObjectRef.Identity, ExistingChild>();
    for (GroupKind kind : inventory.sortedKinds()) {
      for (ResourceType type : versionOf(kind, nodes, discovery).stream().toList()) {
        (type.namespaced() ? namespaces : List.of(""))
            .stream()
                .flatMap(namespace -> labelled.apply(type, namespace).stream())
                .filter(live -> owner.owns(live, false))
                .map(live -> ExistingChild.readBack(owner, type, live))
                .filter(child -> inventory.reaches(child.ref(), ref))
                .forEach(child -> children.put(child.ref().identity(), child));
      }
    }
    return List.copyOf(children.values());
  }

  /** Finds a Graph's objects by the list in its status. */
  static List<ExistingChild> objectsOf(
      JsonNode graph,
      GraphOwnership owner,
      Discovery discovery,
      Function<ObjectRef, Optional<ObjectNode>> get) {
    var objects = new ArrayList<ExistingChild>();
    for (GraphInventory.Entry entry : GraphInventory.on(graph).objects()) {
      discovery
          .typeOf(entry.kind())
          .or(() -> discovery.resolve(entry.kind().groupKind()))
          .flatMap(
              type ->
                  get.apply(new ObjectRef(type, entry.namespace(), entry.name()))
                      .filter(live -> owner.owns(live, Metadata.of(live).uid().equals(entry.uid())))
                      .map(live -> ExistingChild.readBack(owner, type, live)))
          .ifPresent(objects::add);
    }
    return objects;
  }

  private Optional<ObjectNode> listed(ObjectRef ref) {
    return ApiException.unlessForbidden(
        () -> server.get(ref),
        _ -> {
          forbidden.add(ListOptions.all(ref.type()).inNamespace(ref.namespace()));
          return Optional.empty();
        });
  }

  @Override
  public Optional<ResourceType> typeOf(ApiKind kind) {
    return discovery.typeOf(kind);
  }

  /** The version that the resources use, or else the one that the server prefers. */
  private static Optional<ResourceType> versionOf(
      GroupKind kind, List<Node> nodes, Discovery discovery) {
    return nodes.stream()
        .filter(node -> !node.awaitsKind())
        .map(Node::type)
        .filter(type -> type.kind().groupKind().equals(kind))
        .findFirst()
        .or(() -> discovery.resolve(kind));
  }

  List<ManagedChild> members() {
    return children.stream().map(ExistingChild::managed).toList();
  }

  /** The kinds whose members are missing, and why. */
  List<String> unread() {
    return forbidden.stream()
        .map(
            list ->
                "you may not list %s%s, so some of its objects may be missing here"
                    .formatted(
                        list.type().resource(),
                        list.namespace().isEmpty() ? "" : " in " + list.namespace()))
        .toList();
  }

  /** Whether the object would be among the {@link #members} if it were a child. */
  boolean wouldList(ObjectRef object) {
    return forbidden.stream()
        .noneMatch(
            list ->
                list.type().equals(object.type()) && list.namespace().equals(object.namespace()));
  }

  @Override
  public List<ExistingChild> children() {
    return children;
  }

  @Override
  public CreatedOnce history() {
    return history;
  }

  @Override
  public boolean isFrozen(String resourceId) {
    return running.isFrozen(resourceId);
  }

  @Override
  public Lookup find(ObjectRef ref) {
    return unlessForbidden(() -> Lookup.of(server.get(ref)), Lookup.Unknown::new);
  }

  @Override
  public StepResult read(Step step) {
    return unlessForbidden(
        () ->
            new StepResult.Observed(
                step instanceof Step.Select select
                    ? select(select)
                    : server.get(((Step.Read) step).ref()).map(ManagedFields::without).stream()
                        .toList()),
        StepResult.Deferred::new);
  }

  private List<ObjectNode> select(Step.Select step) {
    ListOptions selected =
        ListOptions.all(step.node().type())
            .inNamespace(step.namespace())
            .labelled(step.labelSelector());
    return server.list(selected).items().stream().map(ManagedFields::without).toList();
  }

  private List<ObjectNode> labelled(ApplySet owner, ResourceType type, String namespace) {
    ListOptions labelled =
        ListOptions.all(type)
            .inNamespace(namespace)
            .labelled(ApplySetLabels.PART_OF + "=" + owner.id());
    return ApiException.unlessForbidden(
        () -> server.list(labelled).items(),
        _ -> {
          forbidden.add(labelled);
          return List.of();
        });
  }

  private static <T> T unlessForbidden(Supplier<T> read, Function<Cause, T> otherwise) {
    return ApiException.unlessForbidden(
        read, e -> otherwise.apply(new Cause.Unreadable(e.getMessage())));
  }
}
