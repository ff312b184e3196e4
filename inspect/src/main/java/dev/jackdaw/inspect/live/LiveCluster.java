package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.diff.Baseline;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Source;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.revision.ManualStrategy;
import dev.jackdaw.core.revision.VersionUse;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ChildWrite;
import dev.jackdaw.core.simulate.ClusterView;
import dev.jackdaw.core.simulate.ExistingChild;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster before a change. Each kind is listed once, however many instances ask for it. */
public final class LiveCluster implements Baseline {

  static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private final ApiServer server;
  private final Discovery discovery;
  private final LiveDefinitions definitions;
  private final Scope scope;
  private final Set<ObjectRef.Identity> refusedUpdates;
  private final Map<String, Optional<ObjectNode>> crds = new ConcurrentHashMap<>();
  private final Map<ListOptions, Listing> listings = new ConcurrentHashMap<>();

  /**
   * What is looked at, and the controller's settings that matter.
   *
   * @param namespace empty for all
   */
  public record Scope(String namespace, Policies.Adoption adoption, Limits limits) {}

  /** The objects of one kind: by namespace and name, and by the instance that their label names. */
  private record Listing(
      SortedMap<String, ObjectNode> byName, Map<String, List<ObjectNode>> byOwner) {}

  LiveCluster(LiveDefinitions definitions, Scope scope, Set<ObjectRef.Identity> refusedUpdates) {
    server = definitions.server;
    discovery = definitions.discovery;
    this.definitions = definitions;
    this.scope = scope;
    this.refusedUpdates = refusedUpdates;
  }

  @Override
  public Optional<Api> api(GroupKind kind) {
    return definitions.revisions().running(kind);
  }

  @Override
  public Optional<Api> running(ObjectNode graph) {
    return definitions.revisions().running(KroKinds.GRAPH, graph).api();
  }

  @Override
  public Optional<ObjectNode> crd(ResourceType type) {
    return crds.computeIfAbsent(
        type.resource(), name -> server.get(new ObjectRef(Crds.TYPE, "", name)));
  }

  @Override
  public List<ObjectNode> instances(ResourceType type) {
    return discovery.resolve(type.kind().groupKind()).map(this::instancesAs).orElse(List.of());
  }

  /** The objects in scope, read as this very version. */
  List<ObjectNode> instancesAs(ResourceType served) {
    return listing(served, scope.namespace()).byName().values().stream()
        .map(ManagedFields::without)
        .toList();
  }

  /** By kubectl's record of it, or else by the fields that were applied on the server's side. */
  @Override
  public JsonNode lastWritten(ObjectRef instance) {
    ObjectNode live =
        discovery
            .resolve(instance.identity().kind())
            .flatMap(served -> stored(new ObjectRef(served, instance.namespace(), instance.name())))
            .orElse(Json.object());
    ParsedFile record =
        ParsedFile.of(new Source(LAST_APPLIED, Metadata.of(live).annotation(LAST_APPLIED)));
    if (!record.documents().isEmpty()) {
      return record.documents().getFirst().root();
    }
    return live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> entry.path("fieldsV1").has("f:spec"))
        .map(entry -> appliedBy(entry, live))
        .reduce(Json.object(), Trees::overlay);
  }

  /** An entry of managedFields names its fields as the version that was written has them. */
  private JsonNode appliedBy(JsonNode entry, ObjectNode live) {
    String manager = Json.text(entry.path("manager"));
    ApiKind served = ApiKind.of(live);
    ApiKind written = ApiKind.of(Json.text(entry.path("apiVersion")), served.kind());
    Optional<KindVersions> versions = api(served.groupKind()).map(Api::versions);
    if (versions.isEmpty() || written.equals(served)) {
      return new AppliedFields(manager, live).values();
    }
    ObjectNode fields =
        Json.fieldsOf(
            new AppliedFields(manager, versions.get().convert(live, written.version())).values());
    fields.put("apiVersion", written.apiVersion()).put("kind", written.kind());
    return versions.get().convertFields(fields, served.version());
  }

  @Override
  public ObjectNode asStored(ObjectRef ref, ObjectNode object) {
    GroupKind kind = ref.identity().kind();
    Optional<Api> serving = definitions.revisions().running(kind);
    if (serving.isEmpty()) {
      return object;
    }
    ResourceType type = serving.get().type();
    Optional<ObjectNode> live = stored(new ObjectRef(type, ref.namespace(), ref.name()));
    Optional<ObjectNode> crd = crd(type);
    if (live.isEmpty()
        || crd.isEmpty()
        || StoredDefaults.isWrittenSince(live.get(), Metadata.of(crd.get()))) {
      return object;
    }
    Optional<Api> then =
        definitions
            .revisions()
            .newestWhere(
                kind,
                revision ->
                    StoredDefaults.isWrittenSinceCreationOf(live.get(), revision.metadata()));
    // Defaults that were stored under another version cannot be told by their paths.
    if (!ApiKind.of(object).equals(type.kind())
        || then.filter(api -> !api.type().equals(type)).isPresent()) {
      return object;
    }
    JsonNode written =
        serving
            .get()
            .versions()
            .convertFields(Json.fieldsOf(lastWritten(ref)), type.kind().version());
    ObjectNode copy = object.deepCopy();
    Optional<Schema> now = Crds.kinds(crd.get()).getFirst().schema().property("spec");
    if (now.isPresent()) {
      Optional<Schema> earlier = then.flatMap(api -> api.kind().schema().property("spec"));
      StoredDefaults.removeUnstored(copy.path("spec"), written.path("spec"), now.get(), earlier);
    }
    return copy;
  }

  @Override
  public Snapshot snapshotOf(Api next, ObjectNode instance, boolean exists) {
    LiveRevisions.Running selected = definitions.revisions().running(next.type(), instance);
    Optional<Api> running = exists ? selected.api() : Optional.empty();
    List<ExistingChild> found = exists ? childrenOf(next, selected, instance) : List.of();
    CreatedOnce history = CreatedOnce.on(Metadata.of(instance));
    var view = new View(this, found, history, this::stored);
    if (running.isEmpty()) {
      return new Snapshot(view, Optional.empty(), true);
    }
    // The present manifests are a better baseline than the objects, whose values the server adds
    // to and rewrites. Missing objects are created, so that what depends on them is rendered too.
    var assume =
        new Assumptions(scope.limits(), Assumptions.Writes.CREATES, Assumptions.Ready.CREATED);
    Simulation present =
        Simulator.simulate(running.get().graph(), running.get().defaulted(instance), view, assume);
    var children = new LinkedHashMap<ObjectRef.Identity, ExistingChild>();
    found.forEach(child -> children.put(child.ref().identity(), child));
    Set<String> blocked = blockedIn(present, instance);
    for (Step.Apply step : present.applied()) {
      if (!selected.isFrozen(step.node().id())
          && step.node().policies().update() != Policies.Update.CREATE_ONLY
          && !blocked.contains(step.node().id())
          && !isStuck(step, instance)) {
        children.computeIfPresent(
            step.ref().identity(),
            (_, child) -> new ExistingChild(child.managed(), step.manifest(), Optional.of(step)));
      }
    }
    return new Snapshot(
        new View(this, List.copyOf(children.values()), history, this::stored),
        Optional.of(present.plan()),
        true);
  }

  @Override
  public Snapshot emptySnapshot() {
    return new Snapshot(
        new View(this, List.of(), CreatedOnce.NONE, _ -> Optional.empty()), Optional.empty(), true);
  }

  /** The resources that the controller has not reached, since it could not finish a dependency. */
  private static Set<String> blockedIn(Simulation present, ObjectNode instance) {
    var stopped = new HashSet<String>();
    present.applied().stream()
        .filter(step -> isStuck(step, instance))
        .forEach(step -> stopped.add(step.node().id()));
    present.writes().stream()
        .filter(write -> write.kind() instanceof ChildWrite.Kind.Create)
        .forEach(write -> stopped.add(write.step().node().id()));
    var blocked = new HashSet<String>();
    for (Node node : present.plan().graph().nodes()) {
      if (node.dependencies().stream()
          .anyMatch(id -> stopped.contains(id) || blocked.contains(id))) {
        blocked.add(node.id());
      }
    }
    return blocked;
  }

  /** Whether the step's write may have been refused, or waits for approval. */
  private static boolean isStuck(Step.Apply step, ObjectNode instance) {
    return ReportedStatus.mayFail(instance, step.node().id())
        || Holds.on(Metadata.of(instance)).listed().stream()
            .anyMatch(
                hold ->
                    hold.reason() == dev.jackdaw.core.prune.Hold.Reason.REPLACE
                        && hold.object().identity().equals(step.ref().identity()));
  }

  private List<ExistingChild> childrenOf(
      Api next, LiveRevisions.Running running, ObjectNode instance) {
    List<Node> nodes = running.api().orElse(next).graph().nodes();
    if (next.isGraphKind()) {
      var owner = new GraphOwnership(instance, nodes, scope.adoption());
      return LiveView.objectsOf(instance, owner, discovery, this::stored);
    }
    ApplySet owner =
        ApplySet.forTools(next.type(), instance, nodes, scope.adoption(), this::stored);
    return LiveView.childrenOf(
        ObjectRef.of(next.type(), instance),
        instance,
        owner,
        running.nodes(),
        discovery,
        (type, namespace) ->
            listing(type, namespace).byOwner().getOrDefault(owner.id(), List.of()));
  }

  /** A rollout holds an instance only until the spec changes. */
  @Override
  public Optional<Hold> holdOn(Api next, ObjectNode instance) {
    JsonNode spec = next.definition().path("spec");
    Optional<JsonNode> live =
        definitions.definitionOf(next.groupKind()).map(one -> one.path("spec"));
    boolean isSameSpec = live.isPresent() && SpecHash.of(live.get()).equals(SpecHash.of(spec));
    boolean isUnchanged =
        isSameSpec
            && RolloutPolicy.in(live.get()).equals(RolloutPolicy.in(spec))
            && RolloutPolicy.isManual(live.get()) == RolloutPolicy.isManual(spec);
    boolean stays =
        live.isPresent() && RolloutPolicy.isManual(spec) && ManualStrategy.holds(instance);
    if (!isUnchanged && !stays && !RevisionAnnotations.isPinned(Metadata.of(instance))) {
      return Optional.empty();
    }
    LiveRevisions.Running running = definitions.revisions().running(next.type(), instance);
    return running
        .held()
        .or(
            () ->
                Optional.of("the strategy Manual keeps it on its present revision")
                    .filter(_ -> stays && !isSameSpec))
        .map(why -> new Hold(running.api(), "does not follow the definition in the files: " + why));
  }

  @Override
  public boolean refusesNewInstances(Api api) {
    return new NewInstances(definitions).areRefused(api.groupKind());
  }

  @Override
  public boolean refuses(Api api, ObjectNode instance) {
    return new NewInstances(definitions).isRefused(api(api.groupKind()).orElse(api), instance);
  }

  @Override
  public boolean isFedSecret(ObjectNode instance) {
    return definitions.revisions().isFedSecret(instance);
  }

  @Override
  public Optional<String> obstacleTo(Api api) {
    Optional<GroupKind> made = definitions.kindMadeBy(api.name());
    return crd(api.type())
        .flatMap(crd -> new StoredCrd(crd).obstacleTo(api.name(), api.crd()))
        .or(() -> made.filter(kind -> !kind.equals(api.groupKind())).map(Baseline::alreadyMakes))
        .or(
            () ->
                discovery
                    .resolve(api.groupKind())
                    .flatMap(this::crd)
                    .map(StoredCrd::new)
                    .flatMap(
                        served ->
                            served.belongsTo(api.name())
                                ? served.obstacleToPlural(api.type())
                                : served.obstacleTo(api.name(), api.crd())));
  }

  @Override
  public Optional<VersionChange.Refusal> refusalOf(
      VersionChange change, GroupKind kind, Set<GroupKind> edited, List<ObjectNode> editedGraphs) {
    LiveRevisions revisions = definitions.revisions();
    return revisions
        .historyOf(kind)
        .flatMap(
            own ->
                VersionUse.refusalOf(
                    change,
                    own,
                    () ->
                        definitions.kinds().stream()
                            .filter(other -> !other.equals(kind) && !edited.contains(other))
                            .flatMap(other -> revisions.historyOf(other).stream()),
                    () -> graphsOtherThan(editedGraphs)));
  }

  private List<ObjectNode> graphsOtherThan(List<ObjectNode> edited) {
    List<ObjectRef> refs = edited.stream().map(one -> ObjectRef.of(KroKinds.GRAPH, one)).toList();
    return server.listIfAllowed(ListOptions.all(KroKinds.GRAPH)).stream()
        .filter(one -> !refs.contains(ObjectRef.of(KroKinds.GRAPH, one)))
        .toList();
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public Optional<ObjectNode> get(ObjectRef ref) {
    return stored(ref).map(ManagedFields::without);
  }

  @Override
  public List<ObjectNode> select(Step.Select step) {
    return listing(step.node().type(), step.namespace()).byName().values().stream()
        .filter(step::matches)
        .map(ManagedFields::without)
        .toList();
  }

  private Optional<ObjectNode> stored(ObjectRef ref) {
    return Optional.ofNullable(
        listing(ref.type(), ref.namespace()).byName().get(ref.qualifiedName()));
  }

  /** Lists every namespace, unless the user chose one and so may not be allowed to list all. */
  private Listing listing(ResourceType type, String namespace) {
    boolean narrow = type.namespaced() && !scope.namespace().isEmpty();
    return listings.computeIfAbsent(
        ListOptions.all(type).inNamespace(narrow ? namespace : ""), this::list);
  }

  private Listing list(ListOptions listOptions) {
    var listing = new Listing(new TreeMap<>(), new HashMap<>());
    for (ObjectNode object : server.listIfServed(listOptions)) {
      listing.byName().put(ObjectRef.of(listOptions.type(), object).qualifiedName(), object);
      String owner = Metadata.of(object).label(ApplySetLabels.PART_OF);
      listing.byOwner().computeIfAbsent(owner, _ -> new ArrayList<>()).add(object);
    }
    return listing;
  }

  private record View(
      LiveCluster cluster,
      List<ExistingChild> children,
      CreatedOnce history,
      Function<ObjectRef, Optional<ObjectNode>> objects)
      implements ClusterView {
    @Override
    public StepResult read(Step step) {
      return cluster.read(step);
    }

    @Override
    public ClusterView.Lookup find(ObjectRef ref) {
      return ClusterView.Lookup.of(objects.apply(ref));
    }

    @Override
    public Optional<ResourceType> typeOf(ApiKind kind) {
      return cluster.discovery.typeOf(kind);
    }

    @Override
    public boolean refusesUpdate(ObjectRef ref) {
      return cluster.refusedUpdates.contains(ref.identity());
    }

    @Override
    public Policies.Adoption defaultAdoption() {
      return cluster.scope.adoption();
    }
  }
}
