package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.GraphOwnership;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.RenderedDigest;
import dev.jackdaw.core.child.WriteGuard.Replacement;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.StatusFields;
import dev.jackdaw.core.prune.Hold;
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
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a reconcile would write to one instance's children. {@link PruneDiff} adds the removals. */
final class InstanceDiff {
  final Api api;
  final Baseline.Snapshot snapshot;
  final ChangeLog log;

  /** The resources that it does not leave out, before or after. */
  final Set<String> reached = new HashSet<>();

  private final boolean isFedSecret;

  InstanceDiff(Api api, ObjectRef instance, Baseline.Snapshot snapshot, boolean isFedSecret) {
    this.api = api;
    this.snapshot = snapshot;
    this.isFedSecret = isFedSecret;
    log = new ChangeLog(api.name(), instance);
    snapshot.plan().ifPresent(this::noteReached);
  }

  void converge(ObjectNode next, Assumptions assume, GuardForecast guard, Baseline baseline) {
    Simulation simulation = Simulator.simulate(api.graph(), next, snapshot.view(), assume);
    Plan plan = simulation.plan();
    List<Plan> plans = Stream.concat(Stream.of(plan), snapshot.plan().stream()).toList();
    var redactor = Redactor.of(plans, isFedSecret);
    noteReached(plan);
    var explained = new HashSet<String>();
    Ownership owner =
        api.isGraphKind()
            ? new GraphOwnership(next, api.graph().nodes(), snapshot.view().defaultAdoption())
            : ApplySet.forTools(
                api.type(),
                next,
                api.graph().nodes(),
                snapshot.view().defaultAdoption(),
                _ -> Optional.empty());
    var proposals = new ChildProposals(owner, plans, isFedSecret);
    for (ChildWrite write : simulation.writes()) {
      int known = log.changes.size();
      note(write, redactor, guard, baseline);
      if (baseline.isLive() && log.changes.size() > known) {
        proposals.of(write, log.changes.getLast()).ifPresent(log.writes::add);
      }
      if (write.after().isEmpty()
          || (write.kind() instanceof Kind.Replace(_, var verdict)
              && !(verdict instanceof Replacement.Proceed))) {
        explained.add(write.step().node().id());
      }
    }
    if (api.isGraphKind()) {
      explained.addAll(
          new PatchDiff(next, snapshot, log, baseline.isLive()).ofReconcile(simulation, redactor));
    }
    for (Node node : api.graph().nodes()) {
      if (isStopped(plan.outcome(node.id())) && !explained.contains(node.id())) {
        noteStopped(plan, node, redactor);
      }
      if (snapshot.plan().stream().allMatch(old -> old.failuresOf(node).isEmpty())) {
        plan.explainFailure(node)
            .ifPresent(why -> log.add(Action.FAIL, node, redactor.mask(why), List.of()));
      }
    }
    new PruneDiff(api, snapshot, log).ofReconcile(simulation, guard);
    var errors = new ArrayList<>(statusErrors(plan));
    snapshot.plan().map(InstanceDiff::statusErrors).ifPresent(errors::removeAll);
    errors.forEach(why -> log.addOwn(Action.FAIL, why));
    if (!snapshot.isComplete()) {
      simulation
          .missing()
          .forEach(
              why -> log.notes.add("is compared on the assumption that " + redactor.mask(why)));
    }
    for (Outcome.Unready unready : simulation.assumed()) {
      log.notes.add(
          "lacks the data for %s, which is assumed to be true".formatted(unready.requirement()));
    }
  }

  /** Lists what an edit of a Graph changes beyond its objects, such as its account or a policy. */
  void noteEditOfGraph(DefinitionDiff edit, Api old) {
    List<FieldChange> fields = edit.editsSince(old, reached);
    if (fields.isEmpty() && log.changes.isEmpty()) {
      fields = edit.editsSince(old, Set.of());
    }
    if (!fields.isEmpty()) {
      var redactor = Redactor.knowing(List.of());
      log.addEdit("", fields.stream().map(field -> redactor.mask(field, isFedSecret)).toList());
    }
  }

  private void noteReached(Plan plan) {
    plan.graph().nodes().stream()
        .map(Node::id)
        .filter(id -> !(plan.outcome(id) instanceof Outcome.Excluded))
        .forEach(reached::add);
  }

  void invalid(String reason) {
    String why = isFedSecret ? "the reason is withheld, since it may quote a Secret" : reason;
    log.addOwn(Action.INVALID, why);
  }

  private void note(ChildWrite write, Redactor redactor, GuardForecast guard, Baseline baseline) {
    Node node = write.step().node();
    ObjectRef ref = write.step().ref();
    if (write.kind() instanceof Kind.Replace(_, Replacement.Release _)) {
      String reason = "it was asked to be kept, so it is not replaced";
      log.add(Action.RELEASE, node.id(), ref, reason, List.of());
      return;
    }
    Optional<Hold> hold =
        write.kind() instanceof Kind.Replace(_, Replacement.Wait(var held))
            ? Optional.of(held)
            : Optional.empty();
    if (hold.isPresent() && guard.notesAsHeldAlready(hold.get(), log)) {
      return;
    }
    if (write.after().isPresent()) {
      ObjectNode after = write.after().get().object();
      boolean keepsContent =
          write.kind() instanceof Kind.None || write.kind() instanceof Kind.Relabel;
      log.children.add(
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
            log.add(action, node.id(), ref, reason, redactor.mask(write.fields(), ids, traceable));
    switch (write.kind()) {
      case Kind.None() -> {}
      case Kind.Create() -> report.accept(Action.CREATE, "");
      case Kind.Adopt() -> report.accept(Action.ADOPT, "");
      case Kind.Relabel() -> log.add(Action.RELABEL, node.id(), ref, "", write.fields());
      case Kind.Update() ->
          report.accept(
              Action.UPDATE,
              node.policies().update() == Policies.Update.RECREATE
                  ? "it is replaced if the API server holds one of these immutable"
                  : "");
      case Kind.Replace(var field, _) -> {
        Metadata old = Metadata.of(write.before().orElseThrow().object());
        boolean lacksDigest =
            baseline.isLive() && !old.annotations().has(RenderedDigest.ANNOTATION);
        String caveat =
            lacksDigest
                ? "; it is held for approval if the controller has restarted since it last wrote the object"
                : "";
        String why = field.isRoot() ? "the API server refuses the update" : field + " is immutable";
        report.accept(Action.REPLACE, why + caveat);
      }
      case Kind.Rejected rejected -> report.accept(Action.FAIL, rejected.message());
      case Kind.Refused(var cause)
          when cause instanceof Cause.Invalid || cause instanceof Cause.CreateOnlyLost ->
          report.accept(Action.FAIL, redactor.mask(cause.text()));
      case Kind.Refused(var cause) -> report.accept(Action.REFUSE, refusalOf(cause));
    }
    if (!(write.kind() instanceof Kind.None)
        && node.policies().of(write.step().manifest()).deletion() == Policies.Deletion.ORPHAN) {
      log.amendLast(Change::ofOrphan);
    }
    hold.ifPresent(held -> guard.holdLast(held, log));
  }

  /** Without the object's name, so that the same refusal is listed once for all instances. */
  private static String refusalOf(Cause cause) {
    return switch (cause) {
      case Cause.Unowned unowned ->
          "it %s %s. %s".formatted(Cause.Unowned.PHRASE, unowned.ownerNoun(), unowned.howToAdopt());
      case Cause.OwnedByOther other -> "it " + other.explanation();
      default -> cause.text();
    };
  }

  private static boolean isStopped(Outcome outcome) {
    return !outcome.isDone() && !(outcome instanceof Outcome.Unready);
  }

  /** Lists a resource that fails or waits, unless it did so in the same way before. */
  private void noteStopped(Plan plan, Node node, Redactor redactor) {
    String why = redactor.mask(plan.explain(node));
    Optional<Outcome> earlier = snapshot.plan().map(old -> old.outcomes().get(node.id()));
    if (plan.outcome(node.id()) instanceof Outcome.Failed failed) {
      if (!earlier.equals(Optional.of(failed))) {
        log.add(Action.FAIL, node, why, List.of());
      }
      return;
    }
    boolean waited = earlier.filter(InstanceDiff::isStopped).isPresent();
    List<FieldChange> fields =
        snapshot
            .plan()
            .map(old -> PartialRender.of(old, node.id()))
            .filter(JsonNode::isObject)
            .map(was -> FieldChange.between(was, PartialRender.of(plan, node.id())))
            .orElse(List.of());
    if (!waited || !fields.isEmpty()) {
      log.add(Action.WAIT, node, why, redactor.mask(fields, Set.of(node.id()), true));
    } else {
      log.notes.add(
          "waits for its resource %s, before and after the change: %s".formatted(node.id(), why));
    }
  }

  private static List<String> statusErrors(Plan plan) {
    return StatusFields.project(plan.graph(), plan.observed()::get, plan.limits()).errors();
  }
}
