package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.render.Offline;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Definition;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds unknown fields that reach a nested instance through an expression, and names that break its
 * kind's rules. The compiler accepts them because kro does, and the API server then refuses the
 * nested instance.
 */
public final class NestedInstances {
  /** Bounds the work for one instance, since collections of instances multiply. */
  private static final int MOST_RENDERED = 1_000;

  private static final FieldPath NAME = FieldPath.of("metadata", "name");

  /** The parts of an instance that a file settles. Its namespace and UID are only assumed. */
  private static final List<Term.Read> WRITTEN =
      List.of(
          new Term.Read(Graph.INSTANCE, List.of("metadata", "name")),
          new Term.Read(Graph.INSTANCE, List.of("spec")));

  private final Workspace workspace;
  private final Set<String> groups;
  private final Set<Problem> problems = new LinkedHashSet<>();

  /** The resources whose definition is at fault, for which no instance is then blamed. */
  private final Set<Node> faulty = new HashSet<>();

  /** The resources that make nested instances, with their references followed. */
  private final IdentityHashMap<Node, Resource> nesting = new IdentityHashMap<>();

  private NestedInstances(Workspace workspace) {
    this.workspace = workspace;
    groups = workspace.groupsOfDefinitions();
    workspace.definitionsAndGraphs().forEach(one -> one.api().ifPresent(api -> check(one, api)));
  }

  /** The mistakes of the definitions, and those of the instances that pass a field through. */
  public static List<Problem> problems(Workspace workspace) {
    var nested = new NestedInstances(workspace);
    for (Instance instance : workspace.instances()) {
      if (instance.problems().isEmpty()) {
        instance
            .definition()
            .api()
            .ifPresent(
                api ->
                    nested.render(
                        instance, api, instance.storedIn("default"), WRITTEN, new HashSet<>()));
      }
    }
    return List.copyOf(nested.problems);
  }

  static List<Problem> problemsOfDefinitions(Workspace workspace) {
    return List.copyOf(new NestedInstances(workspace).problems);
  }

  private Optional<KindSchema> nestedKindOf(Node node) {
    return node.form().isWritten() && groups.contains(node.type().kind().group())
        ? workspace.kinds().find(node.type().kind())
        : Optional.empty();
  }

  private boolean nestsAny(Api api) {
    return api.graph().nodes().stream().anyMatch(node -> nestedKindOf(node).isPresent());
  }

  private void check(Definition definition, Api api) {
    if (!nestsAny(api)) {
      return;
    }
    var context = LintContext.of(api, workspace.kinds());
    for (Resource resource : context.written()) {
      for (KindSchema kind : nestedKindOf(resource.node()).stream().toList()) {
        nesting.put(resource.node(), resource);
        for (Diagnostic error : ComputedFields.unknownIn(resource, kind, context.inputs())) {
          problems.add(Problem.in(definition.document(), error));
          faulty.add(resource.node());
        }
      }
    }
  }

  /** {@code settled} are the parts of the object that are as they will be in a cluster. */
  private void render(
      Instance origin, Api api, JsonNode object, List<Term.Read> settled, Set<JsonNode> seen) {
    if (!nestsAny(api) || seen.size() == MOST_RENDERED || !seen.add(object)) {
      return;
    }
    var nothing = new Observed(Inputs.NONE);
    Simulation simulation =
        Simulator.simulate(
            api.graph(),
            object,
            new Offline(nothing, workspace.kinds()),
            Assumptions.converging(Limits.DEFAULTS));
    for (Node node : api.graph().nodes()) {
      Optional<KindSchema> kind = nestedKindOf(node);
      if (kind.isEmpty() || faulty.contains(node)) {
        continue;
      }
      for (JsonNode manifest : manifestsOf(node, simulation)) {
        ObjectCheck check = ObjectCheck.of(manifest, kind.get());
        check.errors().stream()
            .filter(error -> error.code() == Code.UNKNOWN_FIELD)
            .forEach(error -> problems.add(blame(origin, node, error)));
        List<Term.Read> passed =
            WRITTEN.stream().filter(part -> isSettled(part, node, manifest, settled)).toList();
        if (passed.contains(WRITTEN.getFirst()) && Crds.hasNameRules(kind.get())) {
          check.errors().stream()
              .filter(error -> error.at().path().equals(NAME))
              .forEach(error -> problems.add(blameName(origin, node, manifest, error)));
        }
        workspace.apis().stream()
            .filter(inner -> inner.groupKind().equals(node.type().kind().groupKind()))
            .findFirst()
            .ifPresent(
                inner -> render(origin, inner, inner.defaulted(check.stored()), passed, seen));
      }
    }
  }

  /** Whether this part of a nested instance has been computed, and only from what is settled. */
  private boolean isSettled(Term.Read part, Node node, JsonNode manifest, List<Term.Read> settled) {
    Resource resource = nesting.get(node);
    return resource != null
        && !manifest.at("/" + String.join("/", part.path())).toString().contains("${")
        && resource.at(String.join(".", part.path())).term().reads().stream()
            .allMatch(
                read ->
                    settled.stream()
                        .anyMatch(
                            one ->
                                read.startsWith(
                                    one.variable(), one.path().toArray(String[]::new))));
  }

  /** Points at the instance's name, if the nested name holds it, and else at its whole spec. */
  private static Problem blameName(
      Instance origin, Node node, JsonNode manifest, Diagnostic error) {
    String name = Json.text(NAME.in(manifest));
    String own = Json.text(NAME.in(origin.document().root()));
    Place at =
        !own.isEmpty() && name.contains(own)
            ? new Place.Value(NAME)
            : new Place.Key(FieldPath.of("spec"));
    String message =
        "in the nested %s `%s` (resource `%s`), %s"
            .formatted(node.type().kind().kind(), name, node.id(), error.message());
    return Problem.in(origin.document(), new Diagnostic(error.code(), at, message, error.hint()));
  }

  /** A resource that waits for the cluster still has the fields that come from the instance. */
  private static List<? extends JsonNode> manifestsOf(Node node, Simulation simulation) {
    if (!simulation.plan().outcome(node.id()).isDecided()) {
      return List.of(simulation.plan().sketch(node));
    }
    return simulation.manifestsOf(node.id());
  }

  /** Points at the key, if the instance has one of that name, and else at its whole spec. */
  private static Problem blame(Instance origin, Node node, Diagnostic error) {
    FieldPath spec = FieldPath.of("spec");
    FieldPath.Step key = error.at().path().steps().getLast();
    FieldPath at =
        pathsIn(spec, origin.document().root())
            .filter(path -> path.steps().getLast().equals(key))
            .findFirst()
            .orElse(spec);
    String message =
        "in the nested %s (resource `%s`), %s"
            .formatted(node.type().kind().kind(), node.id(), error.message());
    return Problem.in(
        origin.document(), new Diagnostic(error.code(), new Place.Key(at), message, error.hint()));
  }

  private static Stream<FieldPath> pathsIn(FieldPath at, JsonNode root) {
    JsonNode value = at.in(root);
    Stream<FieldPath> below =
        value.isArray()
            ? IntStream.range(0, value.size()).mapToObj(at::index)
            : value.propertyNames().stream().map(at::key);
    return Stream.concat(Stream.of(at), below.flatMap(path -> pathsIn(path, root)));
  }
}
