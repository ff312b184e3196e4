package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.render.Pass;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.plan.Orphans;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.StatusFields;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
   */
  record Transition(
      ObjectRef ref,
      Optional<ObjectNode> before,
      Optional<ObjectNode> after,
      boolean isReplaced,
      boolean holdsSecret) {
    Transition(ObjectRef ref, Optional<ObjectNode> before, Optional<ObjectNode> after) {
      this(ref, before, after, false, false);
    }
  }

  private final Before.Holdings holdings;
  private final List<Member> members;
  private final boolean isFedSecret;

  final Api api;
  final ObjectRef instance;
  final List<Change> changes = new ArrayList<>();
  final List<Transition> children = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  /** The resources that it does not leave out, before or after. */
  final Set<String> reached = new HashSet<>();

  InstanceDiff(Api api, ObjectRef instance, Before.Holdings holdings, boolean isFedSecret) {
    this.isFedSecret = isFedSecret;
    holdings.plan().ifPresent(this::noteReached);
    this.api = api;
    this.instance = instance;
    this.holdings = holdings;
    members =
        holdings.children().stream()
            .map(Before.Held::member)
            .filter(member -> !Metadata.of(member.object()).isTerminating())
            .toList();
  }

  void delete() {
    remove(Orphans.all(members, api.graph().nodes()), "its instance is deleted");
    noteUnknownDepartures(_ -> true);
  }

  void converge(ObjectNode next, Prospect prospect, Limits limits) {
    Pass pass = Pass.run(api.graph(), next, limits, prospect);
    Plan plan = pass.plan();
    var secrecy =
        new Secrecy(Stream.concat(Stream.of(plan), holdings.plan().stream()).toList(), isFedSecret);
    noteReached(plan);
    var refused = new HashSet<String>();
    for (Prospect.Effect effect : prospect.effects()) {
      note(effect, secrecy);
      if (effect.after().isEmpty()) {
        refused.add(effect.step().node().id());
      }
    }
    for (Node node : api.graph().nodes()) {
      if (!plan.outcome(node.id()).isDone()
          && !(plan.outcome(node.id()) instanceof Outcome.Unready)
          && !refused.contains(node.id())) {
        noteStopped(plan, node, secrecy);
      }
    }
    Orphans orphans = plan.orphans(members);
    remove(orphans, "");
    remove(
        Orphans.all(heldBack(plan, orphans), api.graph().nodes()),
        "once nothing waits, unless what waits now turns out to want it");
    noteUnknownDepartures(
        node ->
            !Sketches.nameIn(plan, node.id())
                .equals(Sketches.nameIn(holdings.plan().orElseThrow(), node.id())));
    noteStatusErrors(plan);
    if (!holdings.isComplete()) {
      pass.missing().forEach(why -> notes.add("assumed: " + secrecy.mask(why)));
    }
    pass.assumed()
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
    var what =
        new Change.What(Action.INVALID, api.name(), "", api.type().kind().kind(), why, List.of());
    changes.add(new Change(what, Optional.of(instance), Optional.empty()));
  }

  private void note(Prospect.Effect effect, Secrecy secrecy) {
    Node node = effect.step().node();
    ObjectRef ref = effect.step().ref();
    if (effect.after().isPresent()) {
      children.add(
          new Transition(
              ref,
              effect.found(),
              effect.after(),
              effect.action().equals(Optional.of(Action.REPLACE)),
              isFedSecret || node.holdsSecret()));
    }
    effect
        .action()
        .ifPresent(
            action -> {
              var ids = new HashSet<>(Set.of(node.id()));
              effect.held().ifPresent(held -> ids.add(held.member().nodeId()));
              boolean traceable = effect.held().flatMap(Before.Held::step).isPresent();
              List<FieldChange> fields =
                  action == Action.RELABEL
                      ? effect.fields()
                      : secrecy.mask(effect.fields(), ids, traceable);
              add(action, node.id(), ref, effect.reason(), fields);
            });
  }

  /** A resource that fails or waits just as it did is no change. */
  private void noteStopped(Plan plan, Node node, Secrecy secrecy) {
    String why = secrecy.mask(plan.explain(node));
    Optional<Outcome> earlier = holdings.plan().map(old -> old.outcomes().get(node.id()));
    if (plan.outcome(node.id()) instanceof Outcome.Failed failed) {
      if (!earlier.equals(Optional.of(failed))) {
        addUnnamed(Action.FAIL, node, why, List.of());
      }
      return;
    }
    JsonNode was =
        holdings.plan().map(old -> Sketches.of(old, node.id())).orElse(Json.NODES.missingNode());
    boolean waited =
        earlier
            .filter(outcome -> !outcome.isDone() && !(outcome instanceof Outcome.Unready))
            .isPresent();
    List<FieldChange> fields =
        was.isMissingNode() ? List.of() : FieldChange.between(was, Sketches.of(plan, node.id()));
    if (!waited || !fields.isEmpty()) {
      addUnnamed(Action.WAIT, node, why, secrecy.mask(fields, Set.of(node.id()), true));
    } else {
      notes.add("resource %s waits, before and after: %s".formatted(node.id(), why));
    }
  }

  /** What its own resource no longer wants, but the controller keeps while others are undecided. */
  private List<Member> heldBack(Plan plan, Orphans leaving) {
    return members.stream()
        .filter(member -> !plan.wanted().contains(member.ref().identity()))
        .filter(
            member ->
                plan.outcomes().getOrDefault(member.nodeId(), new Outcome.Ready()).isDecided()
                    || isRenamed(plan, member))
        .filter(
            member ->
                Stream.concat(leaving.toDelete().stream(), leaving.toRelease().stream())
                    .noneMatch(other -> other.ref().equals(member.ref())))
        .toList();
  }

  /** Whether its resource waits, and is already known to want another name. */
  private static boolean isRenamed(Plan plan, Member member) {
    return !(plan.outcome(member.nodeId()) instanceof Outcome.Failed)
        && Sketches.nameIn(plan, member.nodeId())
            .filter(name -> !name.contains("${") && !name.equals(member.ref().name()))
            .isPresent();
  }

  /** With no cluster, a resource that waited has no known object, but its removal must show. */
  private void noteUnknownDepartures(Predicate<Node> departs) {
    for (Plan old : holdings.plan().stream().toList()) {
      for (Node node : old.graph().nodes()) {
        if (isUnknown(old, node) && departs.test(node)) {
          boolean kept = node.policies().deletion() == Policies.Deletion.ORPHAN;
          addUnnamed(
              kept ? Action.RELEASE : Action.DELETE, node, "if it has been created", List.of());
        }
      }
    }
  }

  private boolean isUnknown(Plan old, Node node) {
    return !holdings.isComplete() && node.form().isWritten() && !old.outcome(node.id()).isDecided();
  }

  private void noteStatusErrors(Plan plan) {
    var errors = new ArrayList<>(statusErrors(plan));
    holdings.plan().map(InstanceDiff::statusErrors).ifPresent(errors::removeAll);
    for (String why : errors) {
      changes.add(
          new Change(
              new Change.What(
                  Action.FAIL, api.name(), "", api.type().kind().kind(), why, List.of()),
              Optional.of(instance),
              Optional.empty()));
    }
  }

  private static List<String> statusErrors(Plan plan) {
    return StatusFields.project(plan.graph(), plan.observed()::get, plan.limits()).errors();
  }

  private void remove(Orphans orphans, String reason) {
    for (Member member : orphans.toDelete()) {
      add(Action.DELETE, member.nodeId(), member.ref(), reason, List.of());
      children.add(new Transition(member.ref(), Optional.of(member.object()), Optional.empty()));
    }
    orphans
        .toRelease()
        .forEach(member -> add(Action.RELEASE, member.nodeId(), member.ref(), reason, List.of()));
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
