package dev.jackdaw.inspect.live;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.Leftovers;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's definitions as they were at one moment, and the kinds that they serve. */
public final class LiveDefinitions {
  final ApiServer server;
  final Discovery discovery;

  private final LiveRevisions revisions;
  private final Map<GroupKind, ObjectNode> byKind = new LinkedHashMap<>();
  private final Supplier<Optional<List<Xrd>>> xrds = Suppliers.memoize(this::readXrds);
  private final Optional<ApiException> refusal;

  public LiveDefinitions(ApiServer server, Discovery discovery) {
    this(
        server,
        discovery,
        server.listIfServed(ListOptions.all(KroKinds.DEFINITION)),
        Optional.empty());
  }

  /** For a user who may not list definitions, it has none, and keeps the {@link #refusal}. */
  static LiveDefinitions asFarAsAllowed(ApiServer server, Discovery discovery) {
    return ApiException.unlessForbidden(
        () -> new LiveDefinitions(server, discovery),
        refusal -> new LiveDefinitions(server, discovery, List.of(), Optional.of(refusal)));
  }

  private LiveDefinitions(
      ApiServer server, Discovery discovery, List<ObjectNode> all, Optional<ApiException> refusal) {
    this.refusal = refusal;
    this.server = server;
    this.discovery = discovery;
    for (ObjectNode definition : all) {
      Compiler.typeDeclaredBy(definition)
          .ifPresent(type -> byKind.putIfAbsent(type.kind().groupKind(), definition));
    }
    revisions = new LiveRevisions(server, discovery, byKind);
  }

  public LiveRevisions revisions() {
    return revisions;
  }

  Optional<ApiException> refusal() {
    return refusal;
  }

  /** The active definitions, each with only its name and spec. */
  public static List<ObjectNode> activeIn(ApiServer server) {
    return server.list(ListOptions.all(KroKinds.DEFINITION)).items().stream()
        .filter(live -> Json.text(live.at("/status/state")).equals("Active"))
        .map(
            live ->
                SimulatedObject.named(ObjectRef.of(KroKinds.DEFINITION, live))
                    .set("spec", live.path("spec")))
        .toList();
  }

  /**
   * How a definition's instances are addressed. If it is not ready, its spec may ask for another
   * plural than the one that is served.
   */
  public static Optional<ResourceType> typeServedFor(JsonNode definition, Discovery discovery) {
    boolean isUnready =
        Condition.on(definition).anyMatch(one -> one.type().equals("Ready") && one.isUnmet());
    return Compiler.typeDeclaredBy(definition)
        .map(type -> isUnready ? discovery.resolve(type.kind().groupKind()).orElse(type) : type);
  }

  public Set<GroupKind> kinds() {
    return Collections.unmodifiableSet(byKind.keySet());
  }

  /** The kinds that the definitions and their revisions have templates of. */
  Stream<ResourceType> childTypes() {
    return byKind.keySet().stream()
        .flatMap(kind -> revisions.historyOf(kind).stream())
        .flatMap(history -> childTypes(history.definition(), history.revisions(), discovery));
  }

  /** The served kinds that a definition or any of these revisions has a template of. */
  public static Stream<ResourceType> childTypes(
      JsonNode definition, List<Revision> revisions, Discovery discovery) {
    return Stream.concat(Stream.of(definition.path("spec")), revisions.stream().map(Revision::spec))
        .flatMap(Leftovers::kindsMadeBy)
        .map(ApiKind::groupKind)
        .distinct()
        .flatMap(kind -> discovery.resolve(kind).stream());
  }

  /** The kinds that kubectl would take this word for: a kind, a plural or a short name. */
  public List<ResourceType> named(String word) {
    var types = new ArrayList<ResourceType>();
    for (ObjectNode definition : byKind.values()) {
      typeServedFor(definition, discovery)
          .filter(
              type -> isCalled(word, type, Json.texts(definition.at("/spec/schema/shortNames"))))
          .ifPresent(types::add);
    }
    for (Xrd xrd : xrds.get().orElse(List.of())) {
      if (isCalled(word, xrd.type(), Json.texts(xrd.spec().at("/names/shortNames")))) {
        types.add(xrd.type());
      }
    }
    if (types.isEmpty()
        && isCalled(word, KroKinds.GRAPH, List.of())
        && discovery.resolve(KroKinds.GRAPH.kind().groupKind()).isPresent()) {
      types.add(KroKinds.GRAPH);
    }
    return types;
  }

  boolean isGraph(ObjectRef ref) {
    return Graphs.isKind(ref.identity().kind()) && !byKind.containsKey(ref.identity().kind());
  }

  /**
   * The served kinds that this word may name and that may be defined where the user cannot look.
   * Any user may ask what is served.
   */
  List<ResourceType> namedOutOfSight(String word) {
    var types = new LinkedHashMap<GroupKind, ResourceType>();
    if (refusal.isPresent() || xrds.get().isEmpty()) {
      discovery.customKinds().stream()
          .filter(one -> isCalled(word, one.type(), one.shortNames()))
          .forEach(one -> types.putIfAbsent(one.type().kind().groupKind(), one.type()));
    }
    return List.copyOf(types.values());
  }

  private static boolean isCalled(String word, ResourceType type, List<String> shortNames) {
    String group = "." + type.kind().group();
    return Stream.concat(Stream.of(type.kind().kind(), type.plural()), shortNames.stream())
        .anyMatch(name -> word.equalsIgnoreCase(name) || word.equalsIgnoreCase(name + group));
  }

  /** If the user may not list definitions, an instance is known by the label of its inventory. */
  boolean isInstance(ObjectRef ref, JsonNode object) {
    return refusal.isEmpty()
        ? byKind.containsKey(ref.identity().kind())
        : hasInventory(ref, object);
  }

  static boolean hasInventory(ObjectRef ref, JsonNode object) {
    return Metadata.of(object).label(Inventory.ID).equals(ApplySet.idOf(ref));
  }

  /** If the user may not list XRDs, an XR is known by Crossplane's part of its spec. */
  boolean isXr(ObjectRef ref, ObjectNode object) {
    GroupKind kind = ref.identity().kind();
    return xrds.get()
        .map(all -> all.stream().anyMatch(xrd -> xrd.type().kind().groupKind().equals(kind)))
        .orElseGet(() -> new Xr(object).machinery().isObject());
  }

  boolean mayHaveXrs() {
    return xrds.get().map(all -> !all.isEmpty()).orElse(true);
  }

  /** If the user may not list XRDs, any custom kind may be one. */
  boolean mayBeXr(GroupKind kind) {
    return xrds.get()
        .map(all -> all.stream().map(Xrd::type))
        .orElseGet(() -> discovery.customKinds().stream().map(one -> one.type()))
        .anyMatch(type -> type.kind().groupKind().equals(kind));
  }

  /** Empty if the user may not list them. RBAC refuses that even in a cluster with no such kind. */
  private Optional<List<Xrd>> readXrds() {
    return ApiException.unlessForbidden(
        () ->
            Optional.of(
                server.listIfServed(ListOptions.all(CrossplaneKinds.XRD)).stream()
                    .map(Xrd::new)
                    .toList()),
        _ ->
            discovery.resolve(CrossplaneKinds.XRD.kind().groupKind()).isPresent()
                ? Optional.empty()
                : Optional.of(List.of()));
  }

  Optional<GroupKind> kindMadeBy(String definition) {
    return byKind.entrySet().stream()
        .filter(entry -> Metadata.of(entry.getValue()).name().equals(definition))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  public Optional<ObjectNode> definitionOf(GroupKind kind) {
    return Optional.ofNullable(byKind.get(kind));
  }
}
