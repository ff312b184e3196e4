package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Budget;
import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The members that no node wants, and that are surely not about to be wanted.
 *
 * @param toRelease those that stay, and stop being ours, in the order to release them
 */
public record Orphans(List<Member> toDelete, List<Member> toRelease) {
  private static final FieldPath NAME = FieldPath.of("metadata", "name");
  private static final Template NO_NAME = new Template.Literal(Json.NODES.missingNode());
  private static final GroupKind NAMESPACE = new GroupKind("", "Namespace");

  /** The object that an undecided node may turn out to stand for. With no name, any of the kind. */
  private record Prospect(GroupKind kind, Optional<String> name) {
    boolean mayBe(ObjectRef.Identity object) {
      return kind.equals(object.kind()) && name.map(object.name()::equals).orElse(true);
    }
  }

  /** What becomes of the members of an instance that is being deleted. */
  public static Orphans all(List<Member> members, List<Node> nodes) {
    // A node may have become a reference with no pass since, as under suspension.
    Set<String> references = idsOf(nodes, node -> node.form().isExternal());
    return divide(members, members, nodes, member -> references.contains(member.nodeId()));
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
        idsOf(
            plan.graph().nodes(),
            node ->
                node.form().isExternal()
                    && (node.form().isList()
                        || plan.outcome(node.id()) instanceof Outcome.Excluded));
    return divide(
        unwanted.stream()
            .filter(member -> !inUse.contains(member.nodeId()))
            .filter(
                member ->
                    prospects.stream()
                        .noneMatch(prospect -> prospect.mayBe(member.ref().identity())))
            .toList(),
        members,
        plan.graph().nodes(),
        member ->
            plan.referenced().contains(member.ref().identity())
                || references.contains(member.nodeId()));
  }

  private static Orphans divide(
      List<Member> leaving, List<Member> all, List<Node> nodes, Predicate<Member> isReferredTo) {
    // The graph's word counts too, since a new policy is on the object only after its next apply.
    Set<String> orphaning = idsOf(nodes, node -> node.policies().deletion() == Deletion.ORPHAN);
    UnaryOperator<Member> withPolicy =
        member -> orphaning.contains(member.nodeId()) ? member.asOrphan() : member;
    Set<String> homes =
        all.stream()
            .map(withPolicy)
            .filter(Member::isOrphan)
            .map(member -> member.ref().namespace())
            .collect(Collectors.toSet());
    var toDelete = new ArrayList<Member>();
    var toRelease = new ArrayList<Member>();
    for (Member member : leaving.stream().map(withPolicy).toList()) {
      if (member.ref().identity().kind().equals(NAMESPACE) && homes.contains(member.ref().name())) {
        // Deleting it would delete what is kept in it. It is released first, since once its
        // content has been, nothing would say why it must stay.
        toRelease.addFirst(member.asOrphan());
      } else {
        (member.isOrphan() || isReferredTo.test(member) ? toRelease : toDelete).add(member);
      }
    }
    return new Orphans(List.copyOf(toDelete), List.copyOf(toRelease));
  }

  private static Set<String> idsOf(List<Node> nodes, Predicate<Node> test) {
    return nodes.stream().filter(test).map(Node::id).collect(Collectors.toSet());
  }

  /**
   * An undecided node keeps its objects. If it has any, its dependencies keep theirs too: until it
   * is applied again it may still point at an object that they have since renamed.
   */
  private static Set<String> nodesStillInUse(List<Member> members, Plan plan) {
    Set<String> withObjects = members.stream().map(Member::nodeId).collect(Collectors.toSet());
    var inUse = new HashSet<String>();
    for (Node node : plan.graph().nodes().reversed()) {
      // A def passes on what it reads, and its readers come before it here.
      if (node.isDef()
          ? inUse.contains(node.id())
          : (!plan.outcome(node.id()).isDecided() && withObjects.contains(node.id()))) {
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
        .filter(node -> node.form() != Node.Form.EXTERNAL_COLLECTION && !node.isDef())
        .map(node -> new Prospect(node.type().kind().groupKind(), knownName(node, plan, budget)))
        .toList();
  }

  private static Optional<String> knownName(Node node, Plan plan, Budget budget) {
    Set<String> settled = idsOf(plan.graph().nodes(), Node::isDef);
    return switch (node.template()
        .entry("metadata")
        .flatMap(metadata -> metadata.entry("name"))
        .orElse(NO_NAME)) {
      case Template.Literal(var name) -> Optional.of(Json.text(name));
      case Template.Computed(var path, var expression)
          when path.equals(NAME)
              && expression.references().stream()
                  .allMatch(id -> id.equals(Graph.INSTANCE) || settled.contains(id))
              && expression.evaluate(plan.observed()::get, budget)
                  instanceof Evaluation.Value(var name) ->
          Optional.of(Json.text(name));
      default -> Optional.empty();
    };
  }
}
