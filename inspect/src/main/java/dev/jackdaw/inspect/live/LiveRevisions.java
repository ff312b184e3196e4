package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.child.AcceptedSpec;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.HashedLabel;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.revision.Account;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.ManualStrategy;
import dev.jackdaw.core.revision.NewestRevision;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionCount;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.RevisionSelection;
import dev.jackdaw.core.revision.RevisionSelector;
import dev.jackdaw.core.revision.RevisionSet;
import dev.jackdaw.core.revision.RunningRevisionMessage;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the revision that each instance runs. Each is read and compiled when first asked for. */
public final class LiveRevisions {
  private static final String UNREADABLE =
      "a pin or a rollout decides its revision, but no revision can be read, so the definition's"
          + " present spec is used here";

  private final ApiServer server;
  private final Discovery discovery;
  private final Compiler compiler;
  private final Map<GroupKind, ObjectNode> byKind;
  private final Set<String> withHiddenRevisions = ConcurrentHashMap.newKeySet();
  private final Map<GroupKind, RevisionHistory> histories = new ConcurrentHashMap<>();
  private final Map<String, Optional<ActiveRevision>> newest = new ConcurrentHashMap<>();
  private final Map<String, Optional<Api>> compiled = new ConcurrentHashMap<>();
  private final Map<String, Optional<KindVersions>> versions = new ConcurrentHashMap<>();

  /**
   * What one instance runs.
   *
   * @param held why a pin or a rollout keeps it off the newest revision, or off every revision
   * @param fallback present if a newer revision that does not compile may have made its children
   * @param mayRollBack whether children may be kept for the sake of a rollback
   */
  record Running(
      Optional<Api> api,
      Optional<String> held,
      Optional<ActiveRevision.Fallback> fallback,
      boolean mayRollBack) {
    Running(Optional<Api> api, Optional<String> held) {
      this(api, held, Optional.empty(), false);
    }

    List<Node> nodes() {
      return api.map(found -> found.graph().nodes()).orElse(List.of());
    }

    /** Whether the controller only observes the resource's objects, and does not write them. */
    boolean isFrozen(String id) {
      return fallback.filter(one -> one.changedNodes().contains(id)).isPresent();
    }
  }

  LiveRevisions(ApiServer server, Discovery discovery, Map<GroupKind, ObjectNode> byKind) {
    this.server = server;
    this.discovery = discovery;
    this.byKind = byKind;
    // The controller's flags are not known, so none is held against a definition.
    compiler = new Compiler(discovery, new Compiler.Options(true, Integer.MAX_VALUE));
  }

  /** Newest first, without those that are being deleted. */
  public static List<Revision> revisionsOf(ApiServer server, String definition) {
    return revisionsIncluding(server, definition).stream()
        .map(Revision::new)
        .filter(revision -> revision.definitionName().equals(definition))
        .filter(revision -> !revision.metadata().isTerminating())
        .sorted(Comparator.comparingLong(Revision::number).reversed())
        .toList();
  }

  private static List<ObjectNode> revisionsIncluding(ApiServer server, String definition) {
    ListOptions all = ListOptions.all(KroKinds.REVISION);
    ListOptions own = all.withField("spec.snapshot.name=" + definition);
    // Kubernetes 1.30 cannot select custom objects by a field, and drops that from their CRD.
    return ApiException.unless(e -> e.code() == 400, () -> server.listIfServed(own))
        .orElseGet(() -> server.listIfServed(all));
  }

  /** Whether the user may not list the revisions of the kind's definition. */
  boolean hidesRevisionsOf(GroupKind kind) {
    return historyOf(kind)
        .filter(history -> withHiddenRevisions.contains(Metadata.of(history.definition()).name()))
        .isPresent();
  }

  /** The specs that the kind's definition has as types, by its latest revision if it has one. */
  Imports importsOf(GroupKind kind) {
    RevisionHistory history = historyOf(kind).orElseThrow();
    return history.revisions().isEmpty()
        ? Imports.of(history.definition(), discovery::schemaOfDefinition)
        : history.revisions().getFirst().imports();
  }

  /** Whether the definition compiles against the cluster as it is. */
  boolean compiles(JsonNode definition) {
    return compiler.compile(definition) instanceof Compilation.Accepted;
  }

  /** Whether the instance is the child of another, which may put a Secret's value in its spec. */
  boolean isFedSecret(JsonNode instance) {
    Metadata child = Metadata.of(instance);
    if (child.labels().has(GraphMarks.OWNER)) {
      return true; // The label does not name the Graph, so its node cannot be looked up.
    }
    return byKind.keySet().stream()
        .filter(kind -> ApplySet.hasParentOfKind(child, kind))
        .anyMatch(kind -> mayFeedSecret(kind, HashedLabel.RESOURCE.on(child)));
  }

  /** The parent's revision is not known here, so each that is in use counts. */
  private boolean mayFeedSecret(GroupKind parent, String id) {
    return inUse(parent).stream()
        .flatMap(api -> api.node(id).stream())
        .map(Node::holdsSecret)
        .reduce(Boolean::logicalOr)
        .orElse(true);
  }

  /** The revisions that instances of the kind may run, starting with the newest. */
  List<Api> inUse(GroupKind kind) {
    Stream<Api> held =
        historyOf(kind).stream()
            .flatMap(
                history ->
                    RevisionCount.of(history.definition()).stream()
                        .flatMap(count -> history.revision(count.revision()).stream())
                        .flatMap(revision -> compile(history, revision).stream()));
    return Stream.concat(running(kind).stream(), held).toList();
  }

  /** The newest revision that compiles, as the controller chooses it. */
  public Optional<Api> running(GroupKind kind) {
    return historyOf(kind).flatMap(this::newestApi);
  }

  private Optional<Api> newestApi(RevisionHistory history) {
    return history.revisions().isEmpty()
        ? compile(history, "", history.definition().path("spec"), compiler::compile)
        : newest(history).flatMap(active -> apiOf(history, active));
  }

  /** The newest kept revision that passes the test and compiles. */
  Optional<Api> newestWhere(GroupKind kind, Predicate<Revision> test) {
    return historyOf(kind)
        .flatMap(
            history ->
                history.revisions().stream()
                    .filter(test)
                    .flatMap(revision -> compile(history, revision).stream())
                    .findFirst());
  }

  /** The instance's revision, as the controller selects it. */
  Running running(ResourceType type, JsonNode instance) {
    Optional<RevisionHistory> found = historyOf(type.kind().groupKind());
    if (found.isEmpty()) {
      return new Running(
          type.equals(KroKinds.GRAPH) ? appliedBy(instance) : Optional.empty(), Optional.empty());
    }
    RevisionHistory history = found.get();
    ObjectRef ref = ObjectRef.of(type, instance);
    Metadata metadata = Metadata.of(instance);
    boolean isPinned = RevisionAnnotations.isPinned(metadata);
    if (history.revisions().isEmpty()) {
      boolean isHeld =
          (history.manual(_ -> true).isPresent()
                  && ManualStrategy.holds(instance)
                  && !RevisionAnnotations.read(metadata, RevisionAnnotations.RUNNING)
                      .equals(Optional.of(lastIssued(history))))
              || history.assignment(_ -> true).stream()
                  .anyMatch(
                      wanted -> wanted.revisionOf(ref, metadata, _ -> true) != lastIssued(history));
      return new Running(
          newestApi(history), isPinned || isHeld ? Optional.of(UNREADABLE) : Optional.empty());
    }
    RevisionSelector selector = selector(history, type, isPinned);
    String keeper =
        selector.isManual() && ManualStrategy.holds(instance)
            ? "the strategy Manual"
            : "its definition's rollout";
    return switch (selector.select(ref, instance)) {
      case RevisionSelection.On on ->
          new Running(
              on.revision().flatMap(active -> apiOf(history, active)),
              on.revision()
                  .flatMap(active -> whyHeld(active.number(), on, isPinned, keeper, history)),
              // An instance that is yet to be created has no creation time, and no children.
              metadata.creationTimestamp().isEmpty()
                  ? Optional.empty()
                  : on.revision().flatMap(active -> active.fallbackFor(metadata)),
              on.isOnTrial() || on.retention().isPresent());
      case RevisionSelection.Refused(var why) -> new Running(Optional.empty(), Optional.of(why));
      case RevisionSelection.Unknown() ->
          throw new IllegalStateException("the revisions of " + ref + " were read in full");
    };
  }

  /** After a bad edit, the controller goes on applying the last spec that it accepted. */
  private Optional<Api> appliedBy(JsonNode graph) {
    return Graphs.compile(graph, discovery)
        .or(() -> AcceptedSpec.restoredIn(graph).flatMap(last -> Graphs.compile(last, discovery)));
  }

  private static Optional<String> whyHeld(
      long number,
      RevisionSelection.On selection,
      boolean isPinned,
      String keeper,
      RevisionHistory history) {
    if (isPinned) {
      return Optional.of("it is pinned to revision " + number);
    }
    return selection.isRecorded() && number != lastIssued(history)
        ? Optional.of(keeper + " keeps it on revision " + number)
        : Optional.empty();
  }

  private RevisionSelector selector(RevisionHistory history, ResourceType type, boolean isPinned) {
    String name = Metadata.of(history.definition()).name();
    Optional<ActiveRevision> newest = newest(history);
    ResourceType served = newest.map(active -> active.graph().instanceType()).orElse(type);
    Function<Revision, Optional<ActiveRevision>> compile = revision -> activate(history, revision);
    boolean needsAll =
        isPinned || history.holdsBack(revision -> compile.apply(revision).isPresent());
    return new RevisionSelector(
        name,
        newest,
        needsAll ? Optional.of(RevisionSet.of(history, served, compile, false)) : Optional.empty(),
        history.mayLackHistory());
  }

  private Optional<ActiveRevision> newest(RevisionHistory history) {
    return newest.computeIfAbsent(
        Metadata.of(history.definition()).name(), _ -> chooseNewest(history));
  }

  private Optional<ActiveRevision> chooseNewest(RevisionHistory history) {
    JsonNode definition = history.definition();
    Optional<ActiveRevision> chosen =
        NewestRevision.of(
            history,
            lastIssued(history),
            Optional.empty(),
            new StoredConditions(definition, Instant.now()).unmetSince(NewestRevision.CONDITION),
            revision -> activate(history, revision));
    // A controller that has not fallen back still runs the newer graph, even for new instances.
    return chosen.map(
        active ->
            active.fallback().isEmpty() || RunningRevisionMessage.names(active.number(), definition)
                ? active
                : active.asFallback(active.fallback().get().changedNodes(), Instant.MAX));
  }

  private static long lastIssued(RevisionHistory history) {
    return Math.max(
        history.lastIssued(), history.definition().at("/status/lastIssuedRevision").asLong(0));
  }

  /** Which kinds of child have children of their own has no bearing on the selection. */
  private Optional<ActiveRevision> activate(RevisionHistory history, Revision revision) {
    return compile(history, revision)
        .map(
            api ->
                new ActiveRevision(
                    revision.number(),
                    history.hashOf(revision.number()).orElseThrow(),
                    api.graph(),
                    api.crd().at("/spec/versions/0/schema/openAPIV3Schema"),
                    Set.of(),
                    Set.of(),
                    Account.namedIn(revision.spec()),
                    Optional.empty(),
                    api.versions().converterIfSeveral()));
  }

  private Optional<Api> apiOf(RevisionHistory history, ActiveRevision active) {
    return history.revision(active.number()).flatMap(revision -> compile(history, revision));
  }

  private Optional<Api> compile(RevisionHistory history, Revision revision) {
    return compile(
        history,
        String.valueOf(revision.number()),
        history.specOf(revision),
        revised -> compiler.compile(revised, revision.imports()));
  }

  private Optional<Api> compile(
      RevisionHistory history,
      String revision,
      JsonNode spec,
      Function<JsonNode, Compilation> compile) {
    ObjectNode revised = Json.object().setAll((ObjectNode) history.definition()).set("spec", spec);
    return compiled.computeIfAbsent(
        Metadata.of(revised).name() + "/" + revision,
        _ ->
            Api.of(revised, compile.apply(revised))
                .map(api -> versionsOf(history).map(api::servedBy).orElse(api)));
  }

  /** Empty if the kind has one version, so that its CRD need not be read. */
  private Optional<KindVersions> versionsOf(RevisionHistory history) {
    JsonNode definition = history.definition();
    boolean hasSeveral =
        Stream.concat(
                Stream.of(definition.path("spec")),
                history.revisions().stream().map(Revision::spec))
            .anyMatch(spec -> !spec.at("/schema/previousVersions").isEmpty());
    return hasSeveral
        ? versions.computeIfAbsent(Metadata.of(definition).name(), _ -> readVersions(definition))
        : Optional.empty();
  }

  /** Many users may not read CRDs. The one that the definition asks for is then used. */
  private Optional<KindVersions> readVersions(JsonNode definition) {
    return ApiException.unlessForbidden(
        () ->
            LiveDefinitions.typeServedFor(definition, discovery)
                .flatMap(type -> server.get(new ObjectRef(Crds.TYPE, "", type.resource())))
                .map(KindVersions::new),
        _ -> Api.of(definition, compiler.compile(definition)).map(Api::versions));
  }

  Optional<RevisionHistory> historyOf(GroupKind kind) {
    return Optional.ofNullable(byKind.get(kind))
        .map(definition -> histories.computeIfAbsent(kind, _ -> read(definition)));
  }

  /** Many users may not list revisions. The definition's own spec is then used. */
  private RevisionHistory read(ObjectNode definition) {
    String name = Metadata.of(definition).name();
    return new RevisionHistory(
        definition,
        ApiException.unlessForbidden(
            () -> revisionsOf(server, name),
            _ -> {
              withHiddenRevisions.add(name);
              return List.of();
            }));
  }
}
