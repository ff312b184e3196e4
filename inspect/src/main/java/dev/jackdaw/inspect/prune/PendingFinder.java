package dev.jackdaw.inspect.prune;

import com.google.common.base.Suppliers;
import com.google.common.math.IntMath;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.GraphLeftovers;
import dev.jackdaw.core.child.Leftover;
import dev.jackdaw.core.child.Leftovers;
import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.inspect.live.LiveRevisions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Finds what is held and what is left over. Every call reads the instances afresh. */
public final class PendingFinder {

  private final ApiServer server;
  private final Discovery discovery;
  private final String namespace;
  private final String instanceName;
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Supplier<Map<ResourceType, List<ObjectNode>>> ofEveryKind =
      Suppliers.memoize(() -> childrenOfEveryKind(ApplySetLabels.PART_OF));
  private final Map<ResourceType, List<ObjectNode>> unrecorded = new HashMap<>();
  private int unlisted;

  /** An empty namespace or name means all. */
  public PendingFinder(ApiServer server, String namespace, String instanceName) {
    this.server = server;
    this.discovery = new Discovery(server);
    this.namespace = namespace;
    this.instanceName = instanceName;
  }

  /** Why some lists could not be read. If there are any, the answers may be incomplete. */
  public List<String> gaps() {
    return List.copyOf(gaps);
  }

  /** How many holds their instances' records had no room for. */
  public int unlisted() {
    return unlisted;
  }

  /** For every definition whose instances can be in the namespace. */
  public PruneReport listAll() {
    List<ApiDefinition> definitions = ApiDefinition.allIn(server);
    // As with XRDs, someone who uses no Graphs is seldom allowed to list them.
    List<ObjectNode> graphs =
        definitions.stream().anyMatch(one -> one.type().equals(KroKinds.GRAPH))
            ? List.of()
            : server.listIfAllowed(ListOptions.all(KroKinds.GRAPH).inNamespace(namespace));
    var found =
        new ArrayList<Pending>(
            list(definitions.stream()
                    .filter(one -> namespace.isEmpty() || one.type().namespaced())
                    .toList())
                .objects());
    graphs.stream()
        .map(Metadata::of)
        .filter(graph -> !Holds.on(graph).pending().isEmpty() || Holds.on(graph).unlisted() > 0)
        .map(Metadata::name)
        .distinct()
        .forEach(name -> found.addAll(held(ApiDefinition.ofGraphs(name))));
    if (!graphs.isEmpty()) {
      found.addAll(leftByGraphs(objectsOf(graphs), Optional.empty()));
    }
    return new PruneReport(found, unlisted);
  }

  public PruneReport list(List<ApiDefinition> definitions) {
    var found = new ArrayList<Pending>();
    // A leftover with no labels is found under each definition that makes its kind.
    var seen = new HashSet<String>();
    for (ApiDefinition definition : definitions) {
      found.addAll(held(definition));
      leftovers(definition).stream()
          .filter(one -> seen.add(one.summary().uid()))
          .forEach(found::add);
    }
    return new PruneReport(found, unlisted);
  }

  /** A sentence for the user, if an instance was named and does not exist. */
  Optional<String> missingInstance(ApiDefinition definition) {
    String name = definition.graphName().orElse(instanceName);
    return name.isEmpty() || !server.listIfServed(wanted(definition)).isEmpty()
        ? Optional.empty()
        : Optional.of("there is no %s %s".formatted(definition.type().kind().kind(), name));
  }

  List<Pending.Held> held(ApiDefinition definition) {
    var found = new ArrayList<Pending.Held>();
    for (ObjectNode instance :
        unlessForbidden(() -> server.listIfServed(wanted(definition))).orElse(List.of())) {
      Holds holds = Holds.on(Metadata.of(instance));
      ObjectRef ref = ObjectRef.of(definition.type(), instance);
      if (!isInScope(ref)) {
        continue;
      }
      holds.pending().forEach(hold -> found.add(new Pending.Held(definition, ref, hold)));
      unlisted = IntMath.saturatedAdd(unlisted, holds.unlisted());
    }
    return found;
  }

  /** Kubernetes deletes a composed resource whose XR has gone, so an XRD has none. */
  List<Pending.Left> leftovers(ApiDefinition definition) {
    if (definition.isXrd()) {
      return List.of();
    }
    if (definition.graphName().isPresent()) {
      return leftByGraphs(childrenOfEveryKind(GraphMarks.OWNER), definition.graphName());
    }
    Map<ResourceType, List<ObjectNode>> children =
        definition.isDeleted() ? ofEveryKind.get() : childrenOf(definition);
    var found = new ArrayList<Pending.Left>();
    Optional<List<ObjectNode>> instances = instancesOf(definition);
    if (instances.isPresent()) {
      var rule = new Leftovers(definition.type(), instances.get(), definition.orphaning());
      children.forEach(
          (type, objects) ->
              objects.stream()
                  .flatMap(child -> rule.judge(type, child).stream())
                  .filter(leftover -> leftover.instance().filter(this::isInScope).isPresent())
                  .forEach(leftover -> found.add(new Pending.Left(definition, leftover))));
    }
    // For a deleted definition, this would read the metadata of everything in the cluster.
    if (instanceName.isEmpty() && !definition.isDeleted()) {
      children.keySet().forEach(type -> found.addAll(unlabelled(definition, type)));
    }
    return found;
  }

  /** The objects of the kinds that these Graphs make or list, if any Graph's label is on them. */
  private Map<ResourceType, List<ObjectNode>> objectsOf(List<ObjectNode> graphs) {
    var kinds = new LinkedHashSet<GroupKind>();
    for (ObjectNode graph : graphs) {
      GraphCompiler.kindsMadeBy(graph).forEach(kind -> kinds.add(kind.groupKind()));
      GraphInventory.on(graph).objects().forEach(entry -> kinds.add(entry.identity().kind()));
    }
    return labelledIn(kinds, GraphMarks.OWNER);
  }

  /**
   * Without a name, only the Graphs that exist are known. Without a namespace, a Graph that has
   * gone is taken to have been in the object's own.
   */
  private List<Pending.Left> leftByGraphs(
      Map<ResourceType, List<ObjectNode>> objects, Optional<String> name) {
    ListOptions all = ListOptions.all(KroKinds.GRAPH).inNamespace(namespace);
    Optional<List<ObjectNode>> graphs =
        unlessForbidden(() -> server.listIfServed(name.map(all::named).orElse(all)));
    if (graphs.isEmpty()) {
      return List.of();
    }
    var rules = new HashMap<String, GraphLeftovers>();
    graphs.get().stream()
        .map(GraphLeftovers::of)
        .forEach(one -> rules.put(one.ownership().id(), one));
    var found = new ArrayList<Pending.Left>();
    objects.forEach(
        (type, ofType) -> {
          for (ObjectNode object : ofType) {
            String home = namespace.isEmpty() ? ObjectRef.of(type, object).namespace() : namespace;
            Optional<Leftover> leftover =
                Optional.ofNullable(rules.get(Metadata.of(object).label(GraphMarks.OWNER)))
                    .or(
                        () ->
                            name.map(
                                gone ->
                                    GraphLeftovers.ofDeleted(
                                        new ObjectRef(KroKinds.GRAPH, home, gone))))
                    .flatMap(rule -> rule.judge(type, object));
            leftover
                .flatMap(Leftover::instance)
                .filter(this::isInScope)
                .map(graph -> ApiDefinition.ofGraphs(graph.name()))
                .ifPresent(owner -> found.add(new Pending.Left(owner, leftover.orElseThrow())));
          }
        });
    return found;
  }

  private List<Pending.Left> unlabelled(ApiDefinition definition, ResourceType type) {
    var search = new UnlabelledSearch(server, discovery, namespace);
    return unrecorded
        .computeIfAbsent(
            type, _ -> unlessForbidden(() -> search.unrecorded(type)).orElse(List.of()))
        .stream()
        .map(child -> Leftovers.unlabelled(definition.type(), type, child))
        .map(leftover -> new Pending.Left(definition, leftover))
        .toList();
  }

  private Map<ResourceType, List<ObjectNode>> childrenOf(ApiDefinition definition) {
    var children = new LinkedHashMap<ResourceType, List<ObjectNode>>();
    for (ResourceType type : childTypes(definition)) {
      ListOptions labelled =
          ListOptions.all(type)
              .inNamespace(definition.type().namespaced() ? namespace : "")
              .labelled(Leftovers.selectorFor(definition.type()));
      unlessForbidden(() -> server.listIfServed(labelled))
          .ifPresent(objects -> children.put(type, objects));
    }
    return children;
  }

  /**
   * Nothing says what kinds a deleted definition or Graph made, so all that the caller can list are
   * tried.
   */
  private Map<ResourceType, List<ObjectNode>> childrenOfEveryKind(String label) {
    return labelledIn(
        discovery.kinds().stream().map(ApiKind::groupKind).distinct().toList(), label);
  }

  private Map<ResourceType, List<ObjectNode>> labelledIn(
      Collection<GroupKind> kinds, String label) {
    var children = new LinkedHashMap<ResourceType, List<ObjectNode>>();
    for (GroupKind kind : kinds) {
      try {
        for (ResourceType type : discovery.resolve(kind).stream().toList()) {
          ListOptions labelled = ListOptions.all(type).inNamespace(namespace).labelled(label);
          children.put(type, server.listIfServed(labelled));
        }
      } catch (ApiException e) {
        // Some kinds, such as TokenReview, can only be created.
        if (!e.isForbidden() && e.code() != HttpURLConnection.HTTP_BAD_METHOD) {
          gaps.add(e.getMessage());
        }
      }
    }
    return children;
  }

  /** Empty unless the server says which there are: a kind that is not served may yet have some. */
  private Optional<List<ObjectNode>> instancesOf(ApiDefinition definition) {
    return discovery
        .resolve(definition.type().kind().groupKind())
        .filter(served -> served.namespaced() == definition.type().namespaced())
        .flatMap(
            served ->
                unlessForbidden(
                    () -> server.list(ListOptions.all(served).inNamespace(namespace)).items()));
  }

  private List<ResourceType> childTypes(ApiDefinition definition) {
    List<Revision> revisions =
        unlessForbidden(() -> LiveRevisions.revisionsOf(server, definition.name()))
            .orElse(List.of());
    return LiveDefinitions.childTypes(definition.object(), revisions, discovery).toList();
  }

  private ListOptions wanted(ApiDefinition definition) {
    ListOptions all = ListOptions.all(definition.type()).inNamespace(namespace);
    String name = definition.graphName().orElse(instanceName);
    return name.isEmpty() ? all : all.named(name);
  }

  private boolean isInScope(ObjectRef instance) {
    return (namespace.isEmpty()
            || !instance.type().namespaced()
            || instance.namespace().equals(namespace))
        && (instanceName.isEmpty() || instance.name().equals(instanceName));
  }

  private <T> Optional<T> unlessForbidden(Supplier<T> list) {
    return ApiException.unlessForbidden(
        () -> Optional.of(list.get()),
        e -> {
          gaps.add(e.getMessage());
          return Optional.empty();
        });
  }
}
