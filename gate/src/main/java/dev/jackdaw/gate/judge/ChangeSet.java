package dev.jackdaw.gate.judge;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.lint.NestedInstances;
import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.render.Offline;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.RolloutPolicy;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ClusterView;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import dev.jackdaw.gate.policy.CannotDecide;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The files after a change, and before it.
 *
 * @param older empty to judge everything
 * @param namespace for instances that name none
 */
public record ChangeSet(
    ChangedFiles files,
    Workspace newer,
    Optional<Workspace> older,
    String namespace,
    Observed observed,
    Limits limits) {
  static final int DEEPEST = 16;

  /** A cluster of which nothing is known. A reference waits, since its object may well exist. */
  private record Unobserved(Catalog kinds) implements ClusterView {
    @Override
    public StepResult read(Step step) {
      return new StepResult.Deferred(new Cause.Unobserved());
    }

    @Override
    public Optional<ResourceType> typeOf(ApiKind kind) {
      return kinds.typeOf(kind);
    }
  }

  /** The problems that the change introduces, leaving out those that a file already had. */
  List<Problem> problems(GroupKind guarded) {
    Function<Problem, List<Object>> fingerprint =
        problem ->
            List.of(
                problem.code(),
                problem.message(),
                problem.at().start(),
                problem.at().source().text());
    // With the older groups too, since a change may remove a definition and leave its instances.
    Set<String> groups =
        workspaces().flatMap(loaded -> loaded.groupsOfDefinitions().stream()).collect(toSet());
    Set<List<Object>> known =
        older.stream()
            .flatMap(loaded -> problemsOf(loaded, groups))
            .map(fingerprint)
            .collect(toSet());
    Stream<Problem> introduced =
        problemsOf(newer, groups)
            .filter(problem -> problem.code() != Code.NOTHING_TO_CHECK)
            .filter(problem -> !known.contains(fingerprint.apply(problem)));
    return Stream.concat(introduced, unservedVersions(guarded)).toList();
  }

  private static Stream<Problem> problemsOf(Workspace files, Set<String> groups) {
    return Stream.of(
            files.problems(), files.unknownKindsIn(groups), NestedInstances.problems(files))
        .flatMap(List::stream);
  }

  private Stream<Problem> unservedVersions(GroupKind guarded) {
    if (newer.definitions().stream()
        .flatMap(definition -> definition.kind().stream())
        .noneMatch(kind -> kind.type().kind().groupKind().equals(guarded))) {
      return Stream.empty();
    }
    String message = "no definition makes this version of " + guarded;
    return newer.others().stream()
        .filter(document -> ApiKind.of(document.root()).groupKind().equals(guarded))
        .map(
            document ->
                Problem.in(document, Code.NO_DEFINITION, FieldPath.of("apiVersion"), message));
  }

  /** The newer files, and then the older ones. */
  Stream<Workspace> workspaces() {
    return Stream.concat(Stream.of(newer), older.stream());
  }

  /**
   * The instances that are new or changed, or whose definition is. An invalid one cannot be
   * applied, and is left out.
   */
  List<Subject> subjects(GroupKind guarded) {
    requireDefinitionsOfChanges();
    List<Subject.Version> all = new Search(newer, guarded, true).found;
    Map<ObjectRef.Identity, Subject.Version> before =
        older.stream()
            .flatMap(loaded -> new Search(loaded, guarded, false).found.stream())
            .collect(toMap(one -> one.ref().identity(), one -> one, (_, last) -> last));
    Map<String, List<ObjectNode>> peers =
        all.stream()
            .collect(
                groupingBy(
                    one -> one.ref().namespace(), mapping(Subject.Version::object, toList())));
    var subjects = new ArrayList<Subject>();
    for (Subject.Version now : all) {
      Optional<Subject.Version> previous = Optional.ofNullable(before.get(now.ref().identity()));
      if (previous.filter(now::isSameAs).isEmpty()) {
        subjects.add(
            new Subject(now, previous, peers.getOrDefault(now.ref().namespace(), List.of())));
      }
    }
    return subjects;
  }

  boolean cannotCompile(GroupKind kind) {
    return newer.definitions().stream()
        .filter(definition -> definition.api().isEmpty())
        .flatMap(definition -> Compiler.typeDeclaredBy(definition.document().root()).stream())
        .anyMatch(type -> type.kind().groupKind().equals(kind));
  }

  /**
   * Checks the file and the observed object, because a pin is often set only on the live object.
   */
  boolean isPinned(Api api, JsonNode instance) {
    Optional<ObjectNode> live = observed.get(ObjectRef.of(api.type(), instance));
    if (Stream.concat(Stream.of(instance), live.stream())
        .anyMatch(object -> RevisionAnnotations.isPinned(Metadata.of(object)))) {
      return true;
    }
    return RolloutPolicy.isManual(api.definition().path("spec"))
        && !RevisionAnnotations.followsLatest(Metadata.of(instance))
        && (live.isPresent() || mayHaveRun(instance));
  }

  /** An instance that is in no file is nested, and its parent may have made it long ago. */
  private boolean mayHaveRun(JsonNode instance) {
    return older.isPresent() && (isIn(older.get(), instance) || !isIn(newer, instance));
  }

  private boolean isIn(Workspace files, JsonNode instance) {
    Metadata wanted = Metadata.of(instance);
    return files.instances().stream()
        .filter(one -> Metadata.of(one.document().root()).name().equals(wanted.name()))
        .map(one -> one.storedIn(namespace))
        .anyMatch(
            one ->
                ApiKind.of(one).groupKind().equals(ApiKind.of(instance).groupKind())
                    && one.at("/metadata/namespace").equals(instance.at("/metadata/namespace")));
  }

  /** Whether the live instance keeps objects that it no longer renders, which would go with it. */
  boolean hasHolds(ObjectRef instance) {
    return observed.get(instance).stream()
        .anyMatch(live -> !Holds.on(Metadata.of(live)).listed().isEmpty());
  }

  Simulation simulate(Api api, ObjectNode instance) {
    ClusterView view =
        observed.isEmpty() ? new Unobserved(newer.kinds()) : new Offline(observed, newer.kinds());
    return Simulator.simulate(
        api.graph(),
        api.isGraphKind() ? SimulatedObject.withUid(instance) : instance,
        view,
        Assumptions.converging(limits));
  }

  /** The Secrets among the files and the observed objects. */
  List<JsonNode> secrets() {
    Stream<JsonNode> written =
        workspaces().flatMap(loaded -> loaded.others().stream()).map(Document::root);
    return Stream.concat(written, observed.where(_ -> true).stream())
        .filter(object -> ApiKind.of(object).isSecret())
        .toList();
  }

  /** A changed instance cannot be rendered if its definition does not compile, even from before. */
  private void requireDefinitionsOfChanges() {
    Set<JsonNode> old =
        older.stream()
            .flatMap(loaded -> loaded.instances().stream())
            .map(instance -> instance.document().root())
            .collect(toSet());
    for (Instance instance : newer.instances()) {
      if (instance.definition().api().isEmpty() && !old.contains(instance.document().root())) {
        throw new CannotDecide(
            "the instance at %s cannot be rendered, because its definition does not compile"
                .formatted(instance.document()),
            newer.problemsBeyondInstances());
      }
    }
  }

  /** Looks inside other instances too, or wrapping one would be a way round the gate. */
  private final class Search {
    final List<Subject.Version> found = new ArrayList<>();
    private final Map<GroupKind, Api> apis;
    private final Catalog kinds;
    private final GroupKind guarded;
    private final Set<GroupKind> holders = new HashSet<>();
    private final boolean mustBeComplete;

    Search(Workspace workspace, GroupKind guarded, boolean mustBeComplete) {
      this.guarded = guarded;
      this.mustBeComplete = mustBeComplete;
      apis = workspace.apisByKind();
      kinds = workspace.kinds();
      holders.add(KroKinds.GRAPH.kind().groupKind());
      boolean hasGrown = true;
      while (hasGrown) {
        hasGrown =
            holders.addAll(
                apis.values().stream()
                    .filter(api -> api.graph().nodes().stream().anyMatch(this::leadsToGuarded))
                    .map(Api::groupKind)
                    .toList());
      }
      for (Instance instance : workspace.instancesAndGraphs()) {
        if (instance.problems().isEmpty()) {
          instance.definition().api().ifPresent(api -> visit(api, instance.storedIn(namespace), 0));
        }
      }
    }

    private void visit(Api api, ObjectNode object, int depth) {
      if (api.groupKind().equals(guarded)) {
        found.add(new Subject.Version(api, object, isPinned(api, object)));
      }
      if (!holders.contains(api.groupKind())) {
        return;
      }
      Simulation simulation = simulate(api, object);
      for (Node node : api.graph().nodes()) {
        if (mustBeComplete
            && leadsToGuarded(node)
            && (depth == DEEPEST || !simulation.plan().outcome(node.id()).isDecided())) {
          throw new CannotDecide(
              "the resource %s of %s may make a %s, and cannot be rendered: use --observed to supply the objects that it waits for"
                  .formatted(node.id(), ObjectRef.of(api.type(), object), guarded.kind()));
        }
      }
      for (Step.Apply step : simulation.applied()) {
        Api inner = apis.get(step.ref().identity().kind());
        if (inner != null && depth < DEEPEST) {
          visit(inner, inner.defaulted(step.manifest()), depth + 1);
        } else if (inner == null && Graphs.isGraph(step.manifest()) && depth < DEEPEST) {
          visitGraph(step, depth + 1);
        }
      }
    }

    private void visitGraph(Step.Apply step, int depth) {
      Optional<Api> graph = Graphs.compile(step.manifest(), kinds);
      if (graph.isEmpty() && mustBeComplete) {
        throw new CannotDecide(
            "the resource %s makes a Graph that may make a %s, and that does not compile with the known kinds"
                .formatted(step.node().id(), guarded.kind()));
      }
      graph.ifPresent(api -> visit(api, step.manifest(), depth));
    }

    private boolean leadsToGuarded(Node node) {
      GroupKind kind = node.type().kind().groupKind();
      return node.form().isWritten()
          && (node.hasComputedKind() || kind.equals(guarded) || holders.contains(kind));
    }
  }
}
