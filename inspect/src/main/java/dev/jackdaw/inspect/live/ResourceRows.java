package dev.jackdaw.inspect.live;

import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.PatchWrite;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.inspect.live.ReportedStatus.Verdict;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Draws one resource of a planned instance, and its objects. */
final class ResourceRows {
  private final Node node;
  private final PlannedInstance planned;
  private final Simulation simulation;
  private final Plan plan;
  private final ReportedStatus reported;
  private final ResourceMessages messages;
  private final SecretScope scope;
  private final XrTree.RowFactory objects;

  ResourceRows(
      Node node,
      PlannedInstance planned,
      ResourceMessages messages,
      SecretScope scope,
      XrTree.RowFactory objects) {
    this.node = node;
    this.planned = planned;
    simulation = planned.simulation();
    plan = planned.plan();
    reported = planned.reported();
    this.messages = messages;
    this.scope = scope;
    this.objects = objects;
  }

  Verdict verdict() {
    Outcome outcome = plan.outcome(node.id());
    // The status is asked only about objects that the plan did not reach.
    Optional<String> failure =
        reported
            .ofNode(node.id())
            .or(() -> plan.explainFailure(node))
            .or(() -> reported.ofObjects(node.id()).filter(_ -> !outcome.isDecided()));
    if (failure.isPresent()) {
      return new Verdict(State.FAILED, List.of(failure.get()));
    }
    return new Verdict(
        stateOf(outcome),
        outcome instanceof Outcome.Ready ? List.of() : List.of(plan.explain(node)));
  }

  TreeRow draw(Verdict verdict) {
    State state = verdict.state();
    List<String> details = detailsOf(verdict);
    if (node.isDef()) {
      return TreeRow.ofKind(node.id(), node, state, details, List.of());
    }
    // The name of an object that does not exist is not public, and may come from a Secret.
    boolean hasSecretName = scope.isReport() && messages.mayHaveSecretName();
    boolean hidesNames = scope.isFed() || node.holdsSecret() || hasSecretName;
    if (node.form().isPatch()) {
      return patches(state, details, hidesNames);
    }
    List<ManagedChild> own = planned.membersOf(node);
    if (node.form().isList() || own.size() > 1) {
      return TreeRow.ofKind(node.id(), node, state, details, objectsOf(own, hidesNames));
    }
    if (!own.isEmpty()) {
      return object(node.id(), own.getFirst(), state, details);
    }
    Optional<JsonNode> observed = Optional.ofNullable(plan.observed().get(node.id()));
    Optional<ObjectRef> named =
        simulation.applied().stream()
            .filter(step -> step.node().id().equals(node.id()))
            .map(Step.Apply::ref)
            .findFirst()
            .filter(_ -> !hasSecretName)
            .or(() -> observed.map(node::refOf));
    return new TreeRow(node.id(), node.type().kind().kind(), named, state, details, List.of());
  }

  private List<String> detailsOf(Verdict verdict) {
    var details = new ArrayList<>(verdict.details());
    details.addAll(ExpressionValues.ofNode(node, plan, messages.mayBeSecret()));
    if (node.isDef()) {
      details.addAll(ExpressionValues.ofDef(node, plan, messages.mayBeSecret()));
    } else if (plan.outcome(node.id()) instanceof Outcome.Deferred(var cause)
        && reported.ofNode(node.id()).isEmpty()
        && !node.awaitsKind()
        && !(cause instanceof Cause.Unreadable || cause instanceof Cause.Terminating)) {
      reported.whereElseToLook().ifPresent(details::add);
    }
    return details;
  }

  private TreeRow patches(State state, List<String> details, boolean hidesNames) {
    var found = new HashMap<ObjectRef, PatchWrite>();
    simulation.patches().stream()
        .filter(write -> write.step().node().id().equals(node.id()))
        .forEach(write -> found.put(write.step().ref(), write));
    var rows = new ArrayList<TreeRow>();
    for (Step.Patch step : plan.patches()) {
      if (step.node().id().equals(node.id())) {
        PatchWrite write = found.get(step.ref());
        boolean isInEffect = write != null && write.fields().isEmpty();
        State own = isInEffect ? State.READY : state == State.READY ? State.WAITING : state;
        List<String> what = List.of(isInEffect ? "it is patched" : "it is not patched yet");
        rows.add(
            write == null && hidesNames
                ? TreeRow.ofKind("", node, own, what, List.of())
                : TreeRow.leaf("", step.ref(), own, what));
      }
    }
    boolean isPending = state == State.READY && rows.stream().anyMatch(row -> row.state() != state);
    return TreeRow.ofKind(node.id(), node, isPending ? State.WAITING : state, details, rows);
  }

  /** A row for each object that the resource has or wants, each judged by itself. */
  private List<TreeRow> objectsOf(List<ManagedChild> own, boolean hidesNames) {
    Set<ObjectRef> failing = failingObjects();
    var existing = new LinkedHashMap<ObjectRef.Identity, ManagedChild>();
    own.forEach(member -> existing.put(member.ref().identity(), member));
    var rows = new ArrayList<TreeRow>();
    for (Step.Apply step : simulation.applied()) {
      if (!step.node().id().equals(node.id())) {
        continue;
      }
      ManagedChild member = existing.remove(step.ref().identity());
      Outcome outcome = plan.outcome(node, step.ref());
      State state = failing.contains(step.ref()) ? State.FAILED : stateOf(outcome);
      if (member != null) {
        rows.add(object("", member, state, List.of()));
      } else {
        List<String> why = whyUnlisted(step.ref(), outcome, planned.view());
        rows.add(
            hidesNames
                ? TreeRow.ofKind("", node, state, why, List.of())
                : TreeRow.leaf("", step.ref(), state, why));
      }
    }
    for (ManagedChild member : existing.values()) {
      State state = stateOf(plan.readiness(node, List.of(member.object())));
      rows.add(object("", member, state, List.of()));
    }
    return rows;
  }

  /** The status names only the resource. Its failing objects are those still to be written. */
  private Set<ObjectRef> failingObjects() {
    boolean isFailing = reported.ofNode(node.id()).isPresent();
    var failing = new HashSet<ObjectRef>(isFailing ? planned.pending().get() : Set.of());
    plan.failuresOf(node).forEach(failed -> failing.add(failed.object()));
    return failing;
  }

  private static List<String> whyUnlisted(ObjectRef object, Outcome outcome, LiveView view) {
    if (outcome instanceof Outcome.Deferred(Cause.Unreadable _)) {
      return List.of("you cannot read it");
    }
    if (!view.wouldList(object) && view.find(object).ifFound().isPresent()) {
      return List.of();
    }
    return List.of(outcome.isDone() ? "it has completed and gone" : "it has not been created");
  }

  private TreeRow object(String id, ManagedChild member, State state, List<String> details) {
    return objects.of(id, member.ref(), member.object(), state, details);
  }

  private static State stateOf(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Ready _ -> State.READY;
      case Outcome.Excluded _ -> State.EXCLUDED;
      case Outcome.Blocked _ -> State.BLOCKED;
      case Outcome.Failed _ -> State.FAILED;
      case Outcome.Deferred(Cause.Terminating _) -> State.DELETING;
      case Outcome.Deferred(Cause.Unreadable _) -> State.UNKNOWN;
      case Outcome.Unready _, Outcome.Waiting _, Outcome.Absent _, Outcome.Deferred _ ->
          State.WAITING;
    };
  }
}
