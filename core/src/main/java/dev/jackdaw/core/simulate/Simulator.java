package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.ChildDecision;
import dev.jackdaw.core.child.ChildManifests;
import dev.jackdaw.core.child.ChildRules;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.ChildState;
import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.GeneratedKeys;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.child.IgnoredFields;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.child.RenderedDigest;
import dev.jackdaw.core.child.WriteGuard.Replacement;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.prune.Seed;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.ChildWrite.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs one reconcile of an instance in memory. It makes no decision of its own: it executes those
 * of the planner, {@link ChildRules} and the guard on pruning, as an API server would.
 */
public final class Simulator {
  private final ClusterView view;
  private final Assumptions assume;
  private final Ownership owner;
  private final PatchManagers patchManagers;
  private final List<PatchWrite> patches = new ArrayList<>();
  private final List<Contribution> retired;
  private final Holds holds;
  private final Map<ObjectRef.Identity, ExistingChild> children = new LinkedHashMap<>();
  private final Set<ObjectRef.Identity> created = new HashSet<>();
  private final Set<ObjectRef.Identity> respecified = new HashSet<>();
  private final Map<ObjectRef, Outcome.Unready> assumedReady = new LinkedHashMap<>();
  private final List<Step.Apply> steps = new ArrayList<>();
  private final List<ChildWrite> writes = new ArrayList<>();

  private Simulator(
      Graph graph,
      JsonNode instance,
      ClusterView view,
      Assumptions assume,
      List<Contribution> retired) {
    this.retired = retired;
    this.view = view;
    this.assume = assume;
    holds = Holds.on(Metadata.of(instance));
    patchManagers = PatchManagers.of(instance);
    owner =
        graph.isGraphKind()
            ? new GraphOwnership(instance, graph.nodes(), view.defaultAdoption())
            : ApplySet.forTools(
                graph.instanceType(),
                instance,
                graph.nodes(),
                view.defaultAdoption(),
                ref -> view.find(ref).ifFound());
    view.children().forEach(child -> children.put(child.ref().identity(), child));
  }

  /** The instance must have its defaults. For the kind Graph, it is the Graph itself. */
  public static Simulation simulate(
      Graph graph, JsonNode instance, ClusterView view, Assumptions assume) {
    Simulation first = new Simulator(graph, instance, view, assume, List.of()).run(graph, instance);
    // A conflict with a patch that is released is over by the next reconcile.
    List<Contribution> retired = first.releasedPatches();
    return retired.isEmpty() || first.patches().stream().allMatch(one -> one.conflicts().isEmpty())
        ? first
        : new Simulator(graph, instance, view, assume, retired).run(graph, instance);
  }

  private Simulation run(Graph graph, JsonNode instance) {
    JsonNode seeded = seed().map(seed -> seed.shownIn(instance)).orElse(instance);
    Plan plan =
        Planner.start(graph, seeded, assume.limits(), this::countsAsReady, view::typeOf)
            .finish(step -> carryOut(step, graph));
    List<String> order = graph.nodes().stream().map(Node::id).toList();
    steps.sort(Comparator.comparingInt(step -> order.indexOf(step.node().id())));
    // An instance that had no children has nothing to prune.
    List<ManagedChild> stored =
        view.children().isEmpty()
            ? List.of()
            : children.values().stream()
                .map(child -> SimulatedLive.asStored(child, owner))
                .toList();
    PrunePlan pruning =
        assume
            .guard()
            .map(guard -> guard.prunePlan(plan, stored, _ -> false))
            .orElseGet(() -> PrunePlan.unguarded(plan, stored));
    return new Simulation(
        plan,
        List.copyOf(steps),
        List.copyOf(writes),
        stored,
        pruning,
        List.copyOf(assumedReady.values()),
        List.copyOf(patches),
        graph.isGraphKind()
            ? GraphInventory.on(instance).retiredBy(plan, patchManagers)
            : List.of());
  }

  private StepResult carryOut(Step step, Graph graph) {
    return switch (step) {
      case Step.Apply apply -> {
        StepResult result = apply(apply);
        yield graph.isGraphKind() && result instanceof StepResult.Refused(var cause)
            ? new StepResult.RefusedItem(
                cause,
                Optional.ofNullable(children.get(apply.ref().identity()))
                    .map(ExistingChild::object))
            : result;
      }
      case Step.Patch patch -> patch(patch);
      case Step.Read _, Step.Select _ -> view.read(step);
    };
  }

  /** With no cluster, the view is asked for the target as it would be for a reference. */
  private StepResult patch(Step.Patch step) {
    Optional<ObjectNode> target =
        view.find(step.ref())
            .ifFound()
            .or(
                () ->
                    Optional.ofNullable(children.get(step.ref().identity()))
                        .map(ExistingChild::object));
    if (target.isEmpty()) {
      StepResult read = view.read(new Step.Read(step.node(), step.ref()));
      if (!(read instanceof StepResult.Observed(var found)) || found.isEmpty()) {
        return read;
      }
      target = Optional.of(found.getFirst());
    }
    patches.add(PatchWrite.of(step, patchManagers.contributionOf(step), target.get(), retired));
    return patches.getLast().result();
  }

  /** After a restore, expressions go on seeing the instance's earlier UID. */
  private Optional<Seed> seed() {
    if (assume.guard().isPresent()) {
      return assume.guard().get().seed();
    }
    return children.values().stream()
        .map(child -> Metadata.of(child.object()))
        .filter(child -> child.annotations().has(Seed.ANNOTATION))
        .flatMap(child -> Seed.of(child).stream())
        .findFirst();
  }

  private boolean countsAsReady(Outcome.Unready unready, boolean lacksData) {
    // The status of an object whose spec has just changed says nothing of the new spec.
    boolean isOutdated =
        unready.readyWhen().isEmpty() && respecified.contains(unready.object().identity());
    boolean counts =
        switch (assume.ready()) {
          case NONE -> false;
          case CREATED ->
              isOutdated || (lacksData && created.contains(unready.object().identity()));
          case ALL -> isOutdated || lacksData;
        };
    if (counts) {
      assumedReady.putIfAbsent(unready.object(), unready);
    }
    return counts;
  }

  private StepResult apply(Step.Apply planned) {
    ObjectRef ref = planned.ref();
    ExistingChild own = children.get(ref.identity());
    ClusterView.Lookup lookup =
        own == null ? view.find(ref) : new ClusterView.Lookup.Found(own.object());
    Optional<ExistingChild> existing =
        Optional.ofNullable(own)
            .or(
                () ->
                    lookup
                        .ifFound()
                        .map(found -> ExistingChild.readBack(owner, ref.type(), found)));
    GeneratedKeys filled = Placeholders.fill(planned, existing, view, owner);
    var step =
        new Step.Apply(
            planned.node(), ref, filled.spec().manifest(), planned.position(), planned.unset());
    steps.add(step);
    return switch (lookup) {
      case ClusterView.Lookup.Unknown(var cause) -> new StepResult.Deferred(cause);
      case ClusterView.Lookup.Absent() -> applyNew(step, decide(filled, Optional.empty()));
      case ClusterView.Lookup.Found(var object) -> {
        SimulatedLive live =
            own == null
                ? SimulatedLive.found(step, object, owner)
                : SimulatedLive.of(step, own, owner);
        yield applyOver(live, decide(filled, Optional.of(live)));
      }
    };
  }

  private ChildDecision decide(GeneratedKeys filled, Optional<ChildState.Live> live) {
    boolean isFrozen = view.isFrozen(filled.spec().resourceId());
    return filled.decide(new ChildState(live, view.history(), isFrozen), owner);
  }

  private StepResult applyNew(Step.Apply step, ChildDecision decision) {
    return switch (decision) {
      case ChildDecision.Completed() -> new StepResult.Completed(step.manifest());
      case ChildDecision.Wait(var cause) -> new StepResult.Deferred(cause);
      case ChildDecision.Refuse(var cause) -> new StepResult.Refused(cause);
      case ChildDecision.Create _ when assume.writes() == Assumptions.Writes.NONE ->
          new StepResult.Deferred(new Cause.NotCreated(step.ref()));
      case ChildDecision.Create _ -> {
        var made = Optional.of(create(step, step.manifest()));
        yield store(new ChildWrite(step, new Kind.Create(), List.of(), Optional.empty(), made));
      }
      case ChildDecision other ->
          throw new IllegalStateException("needs an object: " + other.getClass());
    };
  }

  private StepResult applyOver(SimulatedLive live, ChildDecision decision) {
    Step.Apply step = live.step();
    ExistingChild child = live.child();
    boolean isTakeover =
        decision instanceof ChildDecision.Adopt || decision instanceof ChildDecision.Reclaim;
    if (decision instanceof ChildDecision.Wait(var cause)) {
      return new StepResult.Deferred(cause);
    }
    if (decision instanceof ChildDecision.Refuse(var cause)) {
      var kind = new Kind.Refused(cause);
      writes.add(new ChildWrite(step, kind, List.of(), Optional.empty(), Optional.empty()));
      return new StepResult.Refused(cause);
    }
    if (isTakeover && assume.writes() == Assumptions.Writes.NONE) {
      return new StepResult.Deferred(new Cause.NotAdopted(step.ref()));
    }
    if (decision instanceof ChildDecision.Observe || assume.writes() != Assumptions.Writes.ALL) {
      return new StepResult.Observed(List.of(child.object()));
    }
    var manifests = new ChildManifests(live.spec(), live, owner);
    ChildDecision change = isTakeover ? ChildRules.afterTakeover(manifests) : decision;
    if (!(change instanceof ChildDecision.Update(var manifest, _, _))) {
      return keepContent(live, change, isTakeover);
    }
    ObjectNode after = contentOf(step, manifest);
    ObjectNode before = contentOf(step, live.unchangedUpdate());
    if (isTakeover) {
      // Nothing says what was last applied, so the comparison is with the object's own values.
      after = SimulatedObject.of(after);
      before = (ObjectNode) Trees.project(child.object(), after);
    } else {
      ObjectNode stored = view.find(step.ref()).ifFound().orElse(child.object());
      before = new ApplyBaseline(stored, owner.fieldManager()).of(before, after);
    }
    List<FieldChange> fields =
        FieldChange.between(GeneratedKeys.withoutNotes(before), GeneratedKeys.withoutNotes(after));
    if (fields.isEmpty()) {
      return keepContent(live, change, isTakeover);
    }
    Optional<FieldPath> immutable =
        brokenBy(fields, child)
            .or(() -> Optional.of(FieldPath.ROOT).filter(_ -> view.refusesUpdate(step.ref())));
    if (immutable.isPresent()) {
      Optional<ChildDecision> next =
          decision instanceof ChildDecision.Adopt
              ? Optional.empty()
              : ChildRules.afterRejection(manifests, _ -> false);
      return afterRejection(live, next, fields, new Kind.Rejected(immutable.get()));
    }
    if (fields.stream().anyMatch(field -> field.path().startsWith(FieldPath.of("spec")))) {
      respecified.add(step.ref().identity());
    }
    JsonNode object =
        Trees.reapply(child.object(), SimulatedObject.of(before), SimulatedObject.of(after));
    if (!isTakeover
        && fields.stream().allMatch(one -> one.path().equals(DeletionAnnotation.PATH))) {
      // It is reported as a change of the field deletionPolicy would be.
      List<FieldChange> recorded = new RelabelChanges(live, owner).in(manifest);
      return update(live, new Kind.Relabel(), recorded, (ObjectNode) object);
    }
    return update(
        live, isTakeover ? new Kind.Adopt() : new Kind.Update(), fields, (ObjectNode) object);
  }

  private StepResult keepContent(SimulatedLive live, ChildDecision decision, boolean isTakeover) {
    ObjectNode object = live.child().object();
    if (isTakeover) {
      return update(live, new Kind.Adopt(), List.of(), object);
    }
    var changes = new RelabelChanges(live, owner);
    return switch (decision) {
      case ChildDecision.Relabel(var manifest) ->
          update(live, new Kind.Relabel(), changes.in(manifest), object);
      case ChildDecision.Update(var manifest, _, _) when changes.anyIn(manifest) ->
          update(live, new Kind.Relabel(), changes.in(manifest), object);
      default -> update(live, new Kind.None(), List.of(), object);
    };
  }

  private StepResult afterRejection(
      SimulatedLive live,
      Optional<ChildDecision> next,
      List<FieldChange> fields,
      Kind.Rejected why) {
    Step.Apply step = live.step();
    ExistingChild child = live.child();
    var rejected = new StepResult.Refused(new Cause.Rejected(why.message()));
    if (next.isEmpty()) {
      writes.add(new ChildWrite(step, why, fields, Optional.of(child), Optional.empty()));
      return rejected;
    }
    if (!(next.get() instanceof ChildDecision.Recreate(_, var isKnownChange))) {
      return update(live, new Kind.None(), List.of(), child.object());
    }
    Replacement verdict = judgeReplacement(live, isKnownChange && !isHeldAsUnknownChange(child));
    var kind = new Kind.Replace(why.immutable(), verdict);
    ObjectNode manifest =
        IgnoredFields.atLiveValues(
            live.spec().ignoredIn(child.object()), step.manifest(), child.object());
    var write =
        new ChildWrite(step, kind, fields, Optional.of(child), Optional.of(create(step, manifest)));
    if (verdict instanceof Replacement.Proceed) {
      return store(write);
    }
    writes.add(write);
    return verdict instanceof Replacement.Wait(var hold)
        ? new StepResult.Deferred(new Cause.ReplacementHeld(step.ref(), hold.cause()))
        : rejected;
  }

  private Replacement judgeReplacement(SimulatedLive live, boolean isKnownChange) {
    if (assume.guard().isEmpty()) {
      return new Replacement.Proceed("");
    }
    ExistingChild child = live.child();
    var manifests = new ChildManifests(live.spec(), live, owner);
    Predicate<ObjectNode> isAccepted =
        earlier ->
            accepts(FieldChange.between(live.unchangedUpdate(), manifests.update(earlier)), child);
    ManagedChild old = SimulatedLive.asStored(child, owner);
    return assume.guard().get().replacement(live.spec(), old, isKnownChange, isAccepted);
  }

  /**
   * Without a digest, the controller knows of a change only if it remembers its own last write. It
   * is taken to, unless a hold shows that it has restarted since.
   */
  private boolean isHeldAsUnknownChange(ExistingChild child) {
    Metadata metadata = Metadata.of(child.object());
    return !metadata.annotations().has(RenderedDigest.ANNOTATION)
        && holds.find(metadata.uid(), Hold.Reason.REPLACE).isPresent();
  }

  /** If a dry run was refused, any field outside the metadata may be the immutable one. */
  private boolean accepts(List<FieldChange> fields, ExistingChild child) {
    return brokenBy(fields, child).isEmpty()
        && (!view.refusesUpdate(child.ref())
            || fields.stream().allMatch(one -> one.path().startsWith(FieldPath.of("metadata"))));
  }

  private Optional<FieldPath> brokenBy(List<FieldChange> fields, ExistingChild child) {
    return assume
        .immutables()
        .flatMap(known -> known.brokenBy(fields, child.ref().type(), child.object()));
  }

  private ExistingChild create(Step.Apply step, ObjectNode manifest) {
    created.add(step.ref().identity());
    return childOf(
        step, manifest, view.withObservedState(step, SimulatedObject.of(manifest), true));
  }

  private StepResult update(
      SimulatedLive live, Kind kind, List<FieldChange> fields, ObjectNode object) {
    Step.Apply step = live.step();
    ChildSpec spec = live.spec();
    ObjectNode last = live.child().manifest();
    ObjectNode manifest =
        spec.isCreateOnly()
            ? last
            : IgnoredFields.atLiveValues(spec.policies().ignored(), step.manifest(), last);
    ExistingChild after = childOf(step, manifest, view.withObservedState(step, object, false));
    return store(new ChildWrite(step, kind, fields, Optional.of(live.child()), Optional.of(after)));
  }

  private static ExistingChild childOf(Step.Apply step, ObjectNode manifest, ObjectNode object) {
    ChildSpec spec = ChildSpec.of(step);
    var child =
        new ManagedChild(
            spec.ref(),
            object,
            spec.resourceId(),
            spec.wave(),
            spec.index(),
            spec.policies().deletion());
    return new ExistingChild(child, manifest, Optional.of(step));
  }

  private StepResult store(ChildWrite write) {
    ExistingChild after = write.after().orElseThrow();
    writes.add(write);
    children.put(after.ref().identity(), after);
    return new StepResult.Observed(List.of(after.object()));
  }

  private static ObjectNode contentOf(Step.Apply step, ObjectNode labelled) {
    return step.ref().named(ApplySetLabels.contentOf(labelled));
  }
}
