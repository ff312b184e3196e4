package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Budget;
import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The members that no node wants, and that are surely not about to be wanted.
 *
 * @param toRelease those that the graph now only refers to: they stay, and stop being ours
 */
public record Orphans(List<Member> toDelete, List<Member> toRelease) {

  /** The object that an undecided node may turn out to stand for. With no name, any of the kind. */
  private record Prospect(GroupKind kind, Optional<String> name) {
    boolean mayBe(ObjectRef.Identity object) {
      return kind.equals(object.kind()) && name.map(object.name()::equals).orElse(true);
    }
  }

  static Orphans among(List<Member> members, Plan plan) {
    List<Member> unwanted =
        members.stream()
            .filter(member -> !plan.wanted().contains(member.ref().identity()))
            .toList();
    if (unwanted.isEmpty()) {
      return new Orphans(List.of(), List.of());
    }
    Set<String> inUse = nodesStillInUse(members, plan);
    List<Prospect> prospects = prospects(plan);
    // A reference that has no name to compare is taken to mean the objects that its node once made.
    Set<String> references =
        plan.graph().nodes().stream()
            .filter(node -> node.form().isExternal())
            .filter(
                node -> node.form().isList() || plan.outcome(node.id()) instanceof Outcome.Excluded)
            .map(Node::id)
            .collect(Collectors.toSet());
    var toDelete = new ArrayList<Member>();
    var toRelease = new ArrayList<Member>();
    for (Member member : unwanted) {
      ObjectRef.Identity identity = member.ref().identity();
      if (inUse.contains(member.nodeId())
          || prospects.stream().anyMatch(prospect -> prospect.mayBe(identity))) {
        continue;
      }
      boolean nowReferred =
          plan.referenced().contains(identity) || references.contains(member.nodeId());
      (nowReferred ? toRelease : toDelete).add(member);
    }
    return new Orphans(List.copyOf(toDelete), List.copyOf(toRelease));
  }

  /**
   * An undecided node keeps its objects. If it has any, its dependencies keep theirs too: until it
   * is applied again it may still point at an object that they have since renamed.
   */
  private static Set<String> nodesStillInUse(List<Member> members, Plan plan) {
    Set<String> withObjects = members.stream().map(Member::nodeId).collect(Collectors.toSet());
    var inUse = new HashSet<String>();
    for (Node node : plan.graph().nodes()) {
      if (!plan.outcome(node.id()).isDecided() && withObjects.contains(node.id())) {
        inUse.add(node.id());
        inUse.addAll(node.dependencies());
      }
    }
    return inUse;
  }

  /** An object can move from one node to another, as when an id is edited, and must survive it. */
  private static List<Prospect> prospects(Plan plan) {
    Budget budget = plan.limits().newBudget();
    return plan.graph().nodes().stream()
        .filter(node -> !plan.outcome(node.id()).isDecided())
        .filter(node -> node.form() != Node.Form.EXTERNAL_COLLECTION)
        .map(node -> new Prospect(node.type().kind().groupKind(), knownName(node, plan, budget)))
        .toList();
  }

  private static Optional<String> knownName(Node node, Plan plan, Budget budget) {
    return switch (entry(entry(node.template(), "metadata"), "name")) {
      case Template.Literal(var name) -> Optional.of(Json.text(name));
      case Template.Computed(_, var expression)
          when Predicates.readsOnlyInstance(expression)
              && expression.evaluate(plan.observed()::get, budget)
                  instanceof Evaluation.Value(var name) ->
          Optional.of(Json.text(name));
      default -> Optional.empty();
    };
  }

  private static Template entry(Template parent, String key) {
    var absent = new Template.Literal(Json.NODES.missingNode());
    return switch (parent) {
      case Template.Mapping(var entries) -> entries.getOrDefault(key, absent);
      case Template.Literal(var value) -> new Template.Literal(value.path(key));
      case Template.Computed _, Template.Sequence _ -> absent;
    };
  }
}
