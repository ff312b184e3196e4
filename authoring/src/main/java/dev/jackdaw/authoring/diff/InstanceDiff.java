package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.RenderedDigest;
import dev.jackdaw.core.child.WriteGuard.Replacement;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.PruneCandidates;
import dev.jackdaw.core.plan.StatusFields;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ChildWrite;
import dev.jackdaw.core.simulate.ChildWrite.Kind;
import dev.jackdaw.core.simulate.ExistingChild;
import dev.jackdaw.core.simulate.FieldChange;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What would happen to one instance's own children. */
final class InstanceDiff {
  /**
   * An object before and after. If it is itself an instance, its children follow.
   *
   * @param holdsSecret whether it may be rendered with a Secret's value
   * @param isIndirect whether an outer instance edits it without having been asked to
   * @param isHeld whether its deletion or replacement waits for approval
   */
  record Transition(
      ObjectRef ref,
      Optional<ObjectNode> before,
      Optional<ObjectNode> after,
      boolean isReplaced,
      boolean holdsSecret,
      boolean isIndirect,
      boolean isHeld) {
    Transition(ObjectRef ref, Optional<ObjectNode> before, Optional<ObjectNode> after) {
      this(ref, before, after, false, false, false, false);
    }

    Transition asDeletion(boolean held) {
      return new Transition(ref, before, Optional.empty(), false, false, false, held);
    }
  }

  private final Baseline.Snapshot snapshot;
  private final List<ManagedChild> members;
  private final boolean isFedSecret;

  final Api api;
  final ObjectRef instance;
  final List<Change> changes = new ArrayList<>();
  final List<Transition> children = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  /** The resources that it does not leave out, before or after. */
  final Set<String> reached = new HashSet<>();

  InstanceDiff(Api api, ObjectRef instance, Baseline.Snapshot snapshot, boolean isFedSecret) {
    this.isFedSecret = isFedSecret;
    snapshot.plan().ifPresent(this::noteReached);
    this.api = api;
    this.instance = instance;
    this.snapshot = snapshot;
    members = snapshot.members();
  }

  List<ManagedChild> members() {
    return members;
  }

  /** If it {@code isHeld}, the instance is itself a child whose deletion waits. */
  void delete(boolean isHeld) {
    PruneCandidates all = PruneCandidates.all(members, api.graph().nodes());
    all.toDelete().forEach(member -> addDeletion(member, "its instance is deleted"));
    all.toRelease().forEach(member -> addRelease(member, "its instance is deleted"));
    noteUnknownDepartures(_ -> true, Optional.empty());
    if (isHeld) {
      changes.replaceAll(
          change ->
              change.what().action() == Action.DELETE ? change.heldWithItsInstance() : change);
      children.replaceAll(child -> child.asDeletion(true));
    }
  }

  void converge(ObjectNode next, Assumptions assume, GuardForecast guard, Baseline baseline) {
    Simulation simulation = Simulator.simulate(api.graph(), next, snapshot.view(), assume);
    Plan plan = simulation.plan();
    var redactor =
        new Redactor(
            Stream.concat(Stream.of(plan), snapshot.plan().stream()).toList(), isFedSecret);
    noteReached(plan);
    var explained = new HashSet<String>();
    for (ChildWrite write : simulation.writes()) {
      note(write, redactor, guard, baseline);
      if (write.after().isEmpty()
          || (write.kind() instanceof Kind.Replace(_, var verdict)
              && !(verdict instanceof Replacement.Proceed))) {
        explained.add(write.step().node().id());
      }
    }
    for (Node node : api.graph().nodes()) {
      if (!plan.outcome(node.id()).isDone()
          && !(plan.outcome(node.id()) instanceof Outcome.Unready)
          && !explained.contains(node.id())) {
        noteStopped(plan, node, redactor);
      }
    }
    prune(simulation, guard);
    noteUnknownDepartures(
        node ->
            !PartialRender.nameIn(plan, node.id())
                .equals(PartialRender.nameIn(snapshot.plan().orElseThrow(), node.id())),
        Optional.of(guard));
    noteStatusErrors(plan);
    if (!snapshot.isComplete()) {
      simulation.missing().forEach(why -> notes.add("assumed: " + redactor.mask(why)));
    }
    simulation
        .assumed()
        .forEach(
            unready ->
                notes.add("assumed, for lack of data: readyWhen " + unready.condition().source()));
  }

  private void noteReached(Plan plan) {
    plan.graph().nodes().stream()
        .map(Node::id)
        .filter(id -> !(plan.outcome(id) instanceof Outcome.Excluded))
        .forEach(reached::add);
  }

  void invalid(String reason) {
    String why = isFedSecret ? "the reason is withheld, since it may quote a Secret" : reason;
    changes.add(Change.toInstance(Action.INVALID, api.name(), instance, why));
  }

  private void note(ChildWrite write, Redactor redactor, GuardForecast guard, Baseline baseline) {
    Node node = write.step().node();
    ObjectRef ref = write.step().ref();
    if (write.kind() instanceof Kind.Replace(_, Replacement.Release _)) {
      add(
          Action.RELEASE,
          node.id(),
          ref,
          "it was asked to be kept, so it is not replaced",
          List.of());
      return;
    }
    Optional<Hold> hold =
        write.kind() instanceof Kind.Replace(_, Replacement.Wait(var held))
            ? Optional.of(held)
            : Optional.empty();
    if (hold.isPresent() && notesAsHeldAlready(hold.get(), guard)) {
      return;
    }
    if (write.after().isPresent()) {
      ObjectNode after = write.after().get().object();
      boolean keepsContent =
          write.kind() instanceof Kind.None || write.kind() instanceof Kind.Relabel;
      children.add(
          new Transition(
              ref,
              write.before().map(ExistingChild::object),
              Optional.of(keepsContent ? baseline.asStored(ref, after) : after),
              write.kind() instanceof Kind.Replace,
              isFedSecret || node.holdsSecret(),
              write.kind() instanceof Kind.Update
                  && guard.editsIndirectly(write.step(), write.before().orElseThrow()),
              hold.isPresent()));
    }
    var ids = new HashSet<>(Set.of(node.id()));
    write.before().ifPresent(child -> ids.add(child.managed().nodeId()));
    boolean traceable = write.before().flatMap(ExistingChild::step).isPresent();
    BiConsumer<Action, String> report =
        (action, reason) ->
            add(action, node.id(), ref, reason, redactor.mask(write.fields(), ids, traceable));
    switch (write.kind()) {
      case Kind.None() -> {}
      case Kind.Create() -> report.accept(Action.CREATE, "");
      case Kind.Adopt() -> report.accept(Action.ADOPT, "");
      case Kind.Relabel() -> add(Action.RELABEL, node.id(), ref, "", write.fields());
      case Kind.Update() ->
          report.accept(
              Action.UPDATE,
              node.policies().update() == Policies.Update.RECREATE
                  ? "it is replaced if the API server holds one of these immutable"
                  : "");
      case Kind.Replace(var field, _) -> {
        boolean lacksDigest =
            guard.isLive()
                && !Metadata.of(write.before().orElseThrow().object())
                    .annotations()
                    .has(RenderedDigest.ANNOTATION);
        String caveat =
            lacksDigest
                ? "; it is held for approval if the controller has restarted since it last wrote the object"
                : "";
        report.accept(Action.REPLACE, field + " is immutable" + caveat);
      }
      case Kind.Rejected rejected -> report.accept(Action.FAIL, rejected.message());
      case Kind.Refused(var cause) -> report.accept(Action.REFUSE, refusalOf(cause));
    }
    hold.ifPresent(held -> holdLast(held, guard));
  }

  /** Without the object's name, so that the same refusal is listed once for all instances. */
  static String refusalOf(Cause cause) {
    return switch (cause) {
      case Cause.Unowned unowned ->
          "it %s %s. %s".formatted(Cause.Unowned.PHRASE, unowned.ownerNoun(), unowned.howToAdopt());
      case Cause.OwnedByOther other -> "it " + other.explanation();
      default -> cause.text();
    };
  }

  private void prune(Simulation simulation, GuardForecast guard) {
    PrunePlan pruning = simulation.pruning();
    List<ManagedChild> remaining =
        simulation.children().stream().filter(InstanceDiff::isNotTerminating).toList();
    var judged = new HashSet<ObjectRef>();
    long stuckWave =
        pruning.toDelete().stream()
            .map(PrunePlan.Removal::child)
            .filter(member -> !isNotTerminating(member))
            .mapToLong(member -> PrunePlan.waveOf(member, simulation.plan()))
            .max()
            .orElse(0);
    for (PrunePlan.Removal removal : pruning.toDelete()) {
      ManagedChild member = removal.child();
      var reasons = new ArrayList<String>();
      if (guard.guard().guards(member)) {
        reasons.add(removal.cause());
      }
      if (PrunePlan.waveOf(member, simulation.plan()) < stuckWave) {
        reasons.add("once the objects that are being deleted have gone");
      }
      if (isNotTerminating(member)) {
        addDeletion(member, String.join("; ", reasons));
      }
    }
    pruning.toRelease().stream()
        .map(PrunePlan.Removal::child)
        .filter(InstanceDiff::isNotTerminating)
        .forEach(member -> addRelease(member, ""));
    pruning.removals().forEach(removal -> judged.add(removal.child().ref()));
    for (Hold hold : pruning.holds()) {
      if (hold.reason() == Hold.Reason.PRUNE && !hold.isApproved()) {
        remaining.stream()
            .filter(member -> Metadata.of(member.object()).uid().equals(hold.uid()))
            .filter(member -> judged.add(member.ref()))
            .forEach(member -> addHeldDeletion(member, hold, guard));
      }
    }

    String later = "once nothing waits, unless what waits now turns out to want it";
    PruneCandidates waiting =
        PruneCandidates.all(heldBack(simulation.plan(), remaining, judged), api.graph().nodes());
    for (ManagedChild member : waiting.toDelete()) {
      Optional<Verdict> verdict = guard.ofLaterDeletion(member);
      if (verdict.orElse(null) instanceof Verdict.Released) {
        addRelease(member, later);
      } else {
        verdict
            .flatMap(InstanceDiff::holdIn)
            .ifPresentOrElse(
                hold -> addHeldDeletion(member, hold, guard), () -> addDeletion(member, later));
      }
    }
    waiting.toRelease().forEach(member -> addRelease(member, later));
  }

  private static boolean isNotTerminating(ManagedChild member) {
    return !Metadata.of(member.object()).isTerminating();
  }

  private static Optional<Hold> holdIn(Verdict verdict) {
    return verdict instanceof Verdict.Held(var hold) ? Optional.of(hold) : Optional.empty();
  }

  /** A hold that exists already gets a note, and is not listed as a change. */
  private boolean notesAsHeldAlready(Hold hold, GuardForecast guard) {
    if (!guard.isHeldAlready(hold)) {
      return false;
    }
    notes.add(
        "a %s of resource %s is held, before and after. The value that approves it is %s"
            .formatted(hold.object().type().kind().kind(), hold.resource(), hold.approval()));
    return true;
  }

  private void addHeldDeletion(ManagedChild member, Hold hold, GuardForecast guard) {
    if (!notesAsHeldAlready(hold, guard)) {
      addDeletion(member, "");
      holdLast(hold, guard);
      children.add(children.removeLast().asDeletion(true));
    }
  }

  private void holdLast(Hold hold, GuardForecast guard) {
    changes.add(changes.removeLast().held(hold, guard.isLive()));
  }

  /** Lists a resource that fails or waits, unless it did so in the same way before. */
  private void noteStopped(Plan plan, Node node, Redactor redactor) {
    String why = redactor.mask(plan.explain(node));
    Optional<Outcome> earlier = snapshot.plan().map(old -> old.outcomes().get(node.id()));
    if (plan.outcome(node.id()) instanceof Outcome.Failed failed) {
      if (!earlier.equals(Optional.of(failed))) {
        addUnnamed(Action.FAIL, node, why, List.of());
      }
      return;
    }
    JsonNode was =
        snapshot
            .plan()
            .map(old -> PartialRender.of(old, node.id()))
            .orElse(Json.NODES.missingNode());
    boolean waited =
        earlier
            .filter(outcome -> !outcome.isDone() && !(outcome instanceof Outcome.Unready))
            .isPresent();
    List<FieldChange> fields =
        was.isMissingNode()
            ? List.of()
            : FieldChange.between(was, PartialRender.of(plan, node.id()));
    if (!waited || !fields.isEmpty()) {
      addUnnamed(Action.WAIT, node, why, redactor.mask(fields, Set.of(node.id()), true));
    } else {
      notes.add("resource %s waits, before and after: %s".formatted(node.id(), why));
    }
  }

  /** The unwanted children that the controller keeps while other resources are undecided. */
  private static List<ManagedChild> heldBack(
      Plan plan, List<ManagedChild> members, Set<ObjectRef> judged) {
    return members.stream()
        .filter(member -> !plan.wanted().contains(member.ref().identity()))
        .filter(
            member ->
                plan.outcomes().getOrDefault(member.nodeId(), new Outcome.Ready()).isDecided()
                    || isRenamed(plan, member))
        .filter(member -> !judged.contains(member.ref()))
        .toList();
  }

  /** Whether its resource waits, and is already known to want another name. */
  private static boolean isRenamed(Plan plan, ManagedChild member) {
    return !(plan.outcome(member.nodeId()) instanceof Outcome.Failed)
        && PartialRender.nameIn(plan, member.nodeId())
            .filter(name -> !name.contains("${") && !name.equals(member.ref().name()))
            .isPresent();
  }

  /**
   * With no cluster, the object of a waiting resource is unknown, but its removal must be listed.
   */
  private void noteUnknownDepartures(Predicate<Node> departs, Optional<GuardForecast> guard) {
    for (Plan old : snapshot.plan().stream().toList()) {
      for (Node node : old.graph().nodes()) {
        if (isUnknown(old, node) && departs.test(node)) {
          Optional<Verdict> verdict = guard.flatMap(forecast -> forecast.ofUnnamedDeletion(node));
          boolean kept =
              node.policies().deletion() == Policies.Deletion.ORPHAN
                  || verdict.orElse(null) instanceof Verdict.Released;
          addUnnamed(
              kept ? Action.RELEASE : Action.DELETE, node, "if it has been created", List.of());
          if (!kept) {
            verdict
                .flatMap(InstanceDiff::holdIn)
                .ifPresent(hold -> holdLast(hold, guard.orElseThrow()));
          }
        }
      }
    }
  }

  private boolean isUnknown(Plan old, Node node) {
    return !snapshot.isComplete() && node.form().isWritten() && !old.outcome(node.id()).isDecided();
  }

  private void noteStatusErrors(Plan plan) {
    var errors = new ArrayList<>(statusErrors(plan));
    snapshot.plan().map(InstanceDiff::statusErrors).ifPresent(errors::removeAll);
    errors.forEach(why -> changes.add(Change.toInstance(Action.FAIL, api.name(), instance, why)));
  }

  private static List<String> statusErrors(Plan plan) {
    return StatusFields.project(plan.graph(), plan.observed()::get, plan.limits()).errors();
  }

  private void addDeletion(ManagedChild member, String reason) {
    add(Action.DELETE, member.nodeId(), member.ref(), reason, List.of());
    children.add(new Transition(member.ref(), Optional.of(member.object()), Optional.empty()));
  }

  private void addRelease(ManagedChild member, String reason) {
    add(Action.RELEASE, member.nodeId(), member.ref(), reason, List.of());
  }

  private void add(
      Action action, String id, ObjectRef object, String reason, List<FieldChange> fields) {
    var what = new Change.What(action, api.name(), id, object.type().kind().kind(), reason, fields);
    changes.add(new Change(what, Optional.of(instance), Optional.of(object)));
  }

  private void addUnnamed(Action action, Node node, String reason, List<FieldChange> fields) {
    var what =
        new Change.What(action, api.name(), node.id(), node.type().kind().kind(), reason, fields);
    changes.add(new Change(what, Optional.of(instance), Optional.empty()));
  }
}
