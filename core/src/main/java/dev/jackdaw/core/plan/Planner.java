package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One reconcile of an instance's graph, in rounds. The caller carries out each round's steps and
 * hands back the results, which may unblock deeper resources:
 *
 * <pre>{@code
 * Planner planner = Planner.start(graph, instance, limits);
 * while (planner.hasSteps()) {
 *   planner.advance(cluster.carryOut(planner.steps()));
 * }
 * Plan plan = planner.plan();
 * }</pre>
 *
 * A resource is evaluated once, against its dependencies as this reconcile has left them.
 */
public final class Planner {
  /** The most objects that a Graph may own, and again that it may patch. Its status lists each. */
  public static final int MAX_GRAPH_OBJECTS = 5_000;

  private final Graph graph;
  private final Limits limits;
  private final Renderer renderer;
  private final Predicates predicates;
  private final Addressing addressing;
  private final RenderBudget renderBudget;

  private final Map<String, JsonNode> observed = new HashMap<>();
  private final ObjectNode excluded = Json.object();
  private final Map<String, Outcome> outcomes = new HashMap<>();
  private final Map<String, List<ObjectFailure>> failures = new HashMap<>();
  private final Map<String, Optional<Outcome>> exclusions = new HashMap<>();
  private final Map<ObjectRef.Identity, String> wantedBy = new HashMap<>();
  private final Set<ObjectRef.Identity> referenced = new HashSet<>();
  private final Map<ObjectRef.Identity, Progress> createdOnce = new HashMap<>();
  private final Map<ObjectRef.Identity, StepResult> writes = new HashMap<>();
  private final List<Step.Patch> patches = new ArrayList<>();
  private final Set<String> provisional = new HashSet<>();
  private final List<NodeSteps> round = new ArrayList<>();

  private record NodeSteps(Node node, List<Step> steps) {}

  private Planner(Graph graph, JsonNode instance, Limits limits, Excuses excuses, Kinds kinds) {
    this.graph = graph;
    this.limits = limits;
    Budget budget = limits.newBudget();
    renderer = new Renderer(observed::get, budget, limits.maxCollectionSize());
    predicates = new Predicates(graph, observed::get, budget, excuses);
    addressing =
        new Addressing(
            graph,
            Metadata.of(instance),
            ObjectRef.of(graph.instanceType(), instance).namespace(),
            kinds);
    renderBudget =
        new RenderBudget(
            graph.isGraphKind() ? "Graph" : "instance",
            limits.maxRenderedBytes(),
            limits.allowance());
    if (!graph.isGraphKind()) {
      observed.put(Graph.INSTANCE, RecordAnnotations.hiddenIn(instance));
    }
  }

  public static Planner start(Graph graph, JsonNode instance, Limits limits) {
    return start(graph, instance, limits, Excuses.NONE);
  }

  public static Planner start(Graph graph, JsonNode instance, Limits limits, Excuses excuses) {
    return start(graph, instance, limits, excuses, Kinds.NONE);
  }

  /** For the kind Graph, the {@code instance} is the Graph itself. */
  public static Planner start(
      Graph graph, JsonNode instance, Limits limits, Excuses excuses, Kinds kinds) {
    var planner = new Planner(graph, instance, limits, excuses, kinds);
    planner.prepareRound();
    return planner;
  }

  public boolean hasSteps() {
    return !round.isEmpty();
  }

  public List<Step> steps() {
    return round.stream().flatMap(part -> part.steps().stream()).toList();
  }

  /** The kinds that this round or a later one may write. */
  public Set<ResourceType> kindsAhead() {
    return graph.nodes().stream()
        .filter(node -> node.form().isWritten() && !outcomes.containsKey(node.id()))
        .filter(node -> node.unresolved().isEmpty() && !node.hasComputedKind())
        .map(Node::type)
        .collect(Collectors.toSet());
  }

  /** Takes one result for each of {@link #steps()}, in the same order. */
  public void advance(List<StepResult> results) {
    int next = 0;
    for (NodeSteps part : round) {
      List<Step> steps = part.steps();
      Node node = part.node();
      settle(node, conclude(node, steps, results.subList(next, next + steps.size())));
      next += steps.size();
    }
    round.clear();
    prepareRound();
  }

  /** Runs every round, one step at a time. */
  public Plan finish(Function<Step, StepResult> carryOut) {
    while (hasSteps()) {
      advance(steps().stream().map(carryOut).toList());
    }
    return plan();
  }

  public Plan plan() {
    if (hasSteps()) {
      throw new IllegalStateException("the planner has steps left");
    }
    return new Plan(
        graph,
        limits,
        outcomes,
        failures,
        observed,
        wantedBy.keySet(),
        Stream.concat(wantedBy.values().stream(), patches.stream().map(patch -> patch.node().id()))
            .collect(Collectors.toUnmodifiableSet()),
        referenced,
        createdOnce,
        writes,
        RotationRequest.on(addressing.instance()),
        List.copyOf(patches),
        Set.copyOf(provisional));
  }

  /** How far the create-only objects are that have been seen so far. */
  public Map<ObjectRef.Identity, Progress> createdOnce() {
    return Map.copyOf(createdOnce);
  }

  /** Judges a create-only object. {@link #advance} does that too, if its round gets so far. */
  public void noteCreatedOnce(Node node, ObjectNode object) {
    createdOnce.put(
        ObjectRef.of(node.type(), object).identity(),
        Progress.of(node, object, predicates.judge(node, List.of(object))));
  }

  private void prepareRound() {
    for (Node node : graph.nodes()) {
      if (!outcomes.containsKey(node.id())) {
        consider(node);
      }
    }
  }

  private void consider(Node node) {
    // This comes first, since a missing item may be just what excludes the node.
    if (node.dependencies().stream().anyMatch(id -> provisional.contains(id) || isPartial(id))) {
      provisional.add(node.id());
    }
    Optional<Outcome> exclusion = exclusion(node);
    if (exclusion.orElse(null) instanceof Outcome.Excluded leftOut) {
      settle(node, leftOut);
      return;
    }
    if (!outcomes.keySet().containsAll(node.dependencies())) {
      return;
    }
    node.dependencies().stream()
        // Whoever reads a member of a nested graph depends on that member too.
        .filter(id -> node.form() != Node.Form.NESTED || !node.dispensable().contains(id))
        .filter(id -> !isDone(id))
        .findFirst()
        .<Outcome>map(Outcome.Blocked::new)
        .or(() -> exclusion)
        .ifPresentOrElse(outcome -> settle(node, outcome), () -> render(node));
  }

  /** Judged as early as it can be, so that {@link #kindsAhead()} leaves out what is excluded. */
  private Optional<Outcome> exclusion(Node node) {
    for (String dependency : node.dependencies()) {
      if (outcomes.get(dependency) instanceof Outcome.Excluded
          && !node.dispensable().contains(dependency)) {
        return Optional.of(new Outcome.Excluded(new Cause.DependencyExcluded(dependency)));
      }
    }
    return (!node.includeWhen().isEmpty()
            && predicates.inclusionNeeds(node).stream().allMatch(this::isDone))
        ? exclusions.computeIfAbsent(node.id(), _ -> predicates.exclusion(node))
        : Optional.empty();
  }

  /** Whether dependents may go ahead. In a Graph they need only a value, and not readiness. */
  private boolean isDone(String id) {
    Outcome outcome = outcomes.get(id);
    return outcome != null
        && (outcome.isDone() || (graph.isGraphKind() && observed.containsKey(id)));
  }

  /** Whether a Graph's node has a value though it failed, so that the value may lack an item. */
  private boolean isPartial(String id) {
    return graph.isGraphKind()
        && outcomes.get(id) instanceof Outcome.Failed
        && observed.containsKey(id);
  }

  private void settle(Node node, Outcome outcome) {
    outcomes.put(node.id(), outcome);
    if (outcome instanceof Outcome.Excluded && !graph.isGraphKind()) {
      observed.put(Bindings.EXCLUDED, excluded.put(node.id(), true));
    }
  }

  private void compute(Node def) {
    switch (renderer.render(def).then(renderBudget::admit)) {
      case Attempt.Stopped<List<JsonNode>>(var outcome) -> settle(def, outcome);
      case Attempt.Got<List<JsonNode>>(var values) -> {
        observed.put(
            def.id(), def.form().isList() ? Json.array().addAll(values) : values.getFirst());
        List<ObjectNode> judged =
            def.readyWhen().isEmpty()
                ? List.of()
                : values.stream().map(ObjectNode.class::cast).toList();
        settle(def, predicates.judge(def, judged).outcome());
      }
    }
  }

  private void gather(Node nested) {
    ObjectNode members = Json.object();
    for (String id : nested.dependencies()) {
      if (nested.dispensable().contains(id) && observed.containsKey(id)) {
        members.set(id.substring(nested.id().length() + 1), observed.get(id));
      }
    }
    observed.put(nested.id(), members);
    settle(nested, new Outcome.Ready());
  }

  private void render(Node node) {
    if (node.form() == Node.Form.NESTED) {
      gather(node);
      return;
    }
    if (node.isDef()) {
      compute(node);
      return;
    }
    if (node.unresolved().isPresent()) {
      settle(node, withoutSchema(node, node.unresolved().get()));
      return;
    }
    Attempt<List<Step>> attempt =
        renderer
            .render(node)
            .then(renderBudget::admit)
            .map(manifests -> unowned(node, manifests))
            .then(manifests -> addressing.steps(node, manifests))
            .then(steps -> claim(node, steps));
    switch (attempt) {
      case Attempt.Stopped<List<Step>>(var outcome) -> settle(node, outcome);
      case Attempt.Got<List<Step>>(var steps) when steps.isEmpty() ->
          settle(node, conclude(node, steps, List.of()));
      case Attempt.Got<List<Step>>(var steps) -> round.add(new NodeSteps(node, steps));
    }
  }

  /** An empty collection needs no kind, and an optional reference to no kind finds no object. */
  private Outcome withoutSchema(Node node, Unresolved unresolved) {
    if (node.form() == Node.Form.COLLECTION && renderer.hasNoItems(node)) {
      return conclude(node, List.of(), List.of());
    }
    return switch (unresolved) {
      case Unresolved.Absent kind when node.optional() && !kind.hasOtherVersion() ->
          new Outcome.Excluded(new Cause.SchemaPending(kind));
      case Unresolved.Absent kind -> new Outcome.Deferred(new Cause.SchemaPending(kind));
      case Unresolved.Mismatch mismatch -> new Outcome.Failed(new Cause.Invalid(mismatch.text()));
    };
  }

  /** The garbage collector would delete an Orphan with any owner that goes with the instance. */
  private List<JsonNode> unowned(Node node, List<JsonNode> manifests) {
    Predicate<JsonNode> isOrphan =
        manifest -> node.policies().of(manifest).deletion() == Policies.Deletion.ORPHAN;
    if (manifests.stream().noneMatch(isOrphan)) {
      return manifests;
    }
    Stream<String> deletedResources =
        graph.nodes().stream()
            .filter(other -> other.form().isWritten())
            .filter(other -> other.policies().deletion() != Policies.Deletion.ORPHAN)
            .map(Node::id);
    Set<String> owners =
        Stream.concat(Stream.of(Graph.INSTANCE), deletedResources)
            .map(id -> observed.getOrDefault(id, Json.array()))
            .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
            .map(object -> Metadata.of(object).uid())
            .collect(Collectors.toSet());
    return manifests.stream()
        .map(one -> isOrphan.test(one) ? OwnerReferences.without(owners, one) : one)
        .toList();
  }

  /** Two writers of one object would undo each other without end, so the second one fails. */
  private Attempt<List<Step>> claim(Node node, List<Step> steps) {
    if (graph.isGraphKind()
        && !node.form().isExternal()
        && steps.size() + (node.form().isPatch() ? patches.size() : wantedBy.size())
            > MAX_GRAPH_OBJECTS) {
      return Attempt.failed(
          "the Graph would %s more than the limit of %s objects"
              .formatted(node.form().isPatch() ? "patch" : "own", MAX_GRAPH_OBJECTS));
    }
    if (node.form().isPatch()) {
      return claimFields(steps);
    }
    var claimed = new HashMap<ObjectRef.Identity, String>();
    for (Step step : steps) {
      if (step instanceof Step.Read read) {
        referenced.add(read.ref().identity());
      } else if (step instanceof Step.Apply(_, var ref, _, _, _)) {
        String other = wantedBy.get(ref.identity());
        if (other != null) {
          return Attempt.failed("conflicts with \"%s\": both render %s".formatted(other, ref));
        }
        if (claimed.put(ref.identity(), node.id()) != null) {
          return Attempt.failed("identity collision: two items render %s".formatted(ref));
        }
      }
    }
    wantedBy.putAll(claimed);
    return Attempt.of(steps);
  }

  /** The items of a patch share a field manager, so two for one object would undo each other. */
  private Attempt<List<Step>> claimFields(List<Step> steps) {
    List<Step.Patch> own = steps.stream().map(Step.Patch.class::cast).toList();
    var targets = new HashSet<ObjectRef.Identity>();
    for (Step.Patch patch : own) {
      if (!targets.add(patch.ref().identity())) {
        return Attempt.failed("identity collision: two items patch %s".formatted(patch.ref()));
      }
    }
    patches.addAll(own);
    referenced.addAll(targets);
    return Attempt.of(steps);
  }

  private Outcome conclude(Node node, List<Step> steps, List<StepResult> results) {
    var objects = new ArrayList<ObjectNode>();
    var live = new ArrayList<ObjectNode>();
    var refusals = new LinkedHashSet<Cause>();
    var refusedItems = new LinkedHashSet<Cause>();
    var delays = new ArrayList<Outcome>();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      StepResult result = results.get(i);
      if (step instanceof Step.Apply apply) {
        writes.put(apply.ref().identity(), result);
      }
      switch (result) {
        case StepResult.Observed(var found)
            when found.isEmpty() && step instanceof Step.Patch patch ->
            delays.add(new Outcome.Absent(patch.ref()));
        case StepResult.Observed(var stored) -> {
          List<ObjectNode> found = stored.stream().map(Buckets::hiddenIn).toList();
          objects.addAll(found);
          live.addAll(found);
          for (ObjectNode object : found) {
            Nesting.faultIn(object)
                .map(why -> new Cause.Invalid(node.refOf(object) + " " + why))
                .ifPresent(refusals::add);
          }
        }
        case StepResult.Completed(var manifest) -> objects.add(manifest);
        case StepResult.Deferred(var cause) -> delays.add(new Outcome.Deferred(cause));
        case StepResult.Refused(var cause) -> refusals.add(cause);
        case StepResult.RefusedItem(var cause, var existing) -> {
          refusedItems.add(cause);
          existing.map(Buckets::hiddenIn).ifPresent(objects::add);
        }
      }
    }
    if (node.policies().isCreatedOnce()) {
      live.forEach(object -> noteCreatedOnce(node, object));
    }
    if (!refusedItems.isEmpty() && refusals.isEmpty() && delays.isEmpty() && node.form().isList()) {
      observed.put(node.id(), Json.array().addAll(objects));
    }
    refusals.addAll(refusedItems);
    if (!refusals.isEmpty()) {
      return new Outcome.Failed(Cause.of(List.copyOf(refusals)));
    }
    if (!delays.isEmpty()) {
      return delays.getFirst();
    }
    if (node.form().isPatch()) {
      return new Outcome.Ready();
    }
    if (objects.isEmpty() && !steps.isEmpty() && steps.getFirst() instanceof Step.Read read) {
      return node.optional()
          ? new Outcome.Excluded(new Cause.OptionalAbsent(read.ref()))
          : new Outcome.Absent(read.ref());
    }
    observed.put(
        node.id(), node.form().isList() ? Json.array().addAll(objects) : objects.getFirst());
    Predicates.Verdict verdict = predicates.judge(node, live);
    if (!verdict.failures().isEmpty()) {
      failures.put(node.id(), verdict.failures());
    }
    return verdict.outcome();
  }
}
