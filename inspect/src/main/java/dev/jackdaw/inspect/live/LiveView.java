package dev.jackdaw.inspect.live;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * One instance's objects as they are now. A read that the user may not make is reported as such.
 */
final class LiveView implements ClusterView {
  private final ApiServer server;
  private final LiveDefinitions.Running running;
  private final ApplySet owner;
  private final CreatedOnce history;
  private final Map<ObjectRef.Identity, ExistingChild> children = new LinkedHashMap<>();
  private final List<String> unread = new ArrayList<>();

  LiveView(
      ApiServer server,
      Discovery discovery,
      ObjectRef ref,
      ObjectNode instance,
      LiveDefinitions.Running running) {
    this.running = running;
    List<Node> nodes = running.api().map(api -> api.graph().nodes()).orElse(List.of());
    this.server = server;
    owner = ApplySet.forTools(ref.type(), instance, nodes, defaultAdoption(), server::get);
    history = CreatedOnce.on(Metadata.of(instance));
    Inventory inventory = Inventory.listedOn(Metadata.of(instance));
    List<String> namespaces =
        Stream.concat(Stream.of(ref.namespace()), inventory.namespaces().stream().sorted())
            .filter(name -> !name.isEmpty())
            .toList();
    for (GroupKind kind : inventory.sortedKinds()) {
      for (ResourceType type : versionOf(kind, nodes, discovery).stream().toList()) {
        (type.namespaced() ? namespaces : List.of(""))
            .forEach(namespace -> gather(type, namespace));
      }
    }
  }

  /** The version that the resources use, or else the one that the server prefers. */
  static Optional<ResourceType> versionOf(GroupKind kind, List<Node> nodes, Discovery discovery) {
    return nodes.stream()
        .map(Node::type)
        .filter(type -> type.kind().groupKind().equals(kind))
        .findFirst()
        .or(() -> discovery.resolve(kind));
  }

  List<ManagedChild> members() {
    return children.values().stream().map(ExistingChild::managed).toList();
  }

  /** The kinds whose members are missing, and why. */
  List<String> unread() {
    return List.copyOf(unread);
  }

  @Override
  public List<ExistingChild> children() {
    return List.copyOf(children.values());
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

  private void gather(ResourceType type, String namespace) {
    ListOptions labelled =
        ListOptions.all(type)
            .inNamespace(namespace)
            .labelled(ApplySetLabels.PART_OF + "=" + owner.id());
    try {
      server.list(labelled).items().stream()
          .filter(live -> owner.owns(live, false))
          .map(live -> ExistingChild.readBack(owner, type, live))
          .forEach(child -> children.put(child.ref().identity(), child));
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      unread.add("you cannot list its %s".formatted(type.resource()));
    }
  }

  private static <T> T unlessForbidden(Supplier<T> read, Function<Cause, T> otherwise) {
    return ApiException.unlessForbidden(
        read, e -> otherwise.apply(new Cause.Unreadable(e.getMessage())));
  }
}
