package dev.jackdaw.inspect.live;

import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.inspect.live.ReportedStatus.Verdict;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Judges the resources that the user may not read, and those that depend on them. A plan that is
 * made with the user's permissions stops at these, though the controller's does not.
 */
final class UnseenResources {
  private final Plan plan;
  private final LiveView view;
  private final ReportedStatus reported;
  private final Map<String, Verdict> inStatus;
  private final Map<String, Verdict> verdicts = new HashMap<>();

  UnseenResources(Plan plan, LiveView view, ReportedStatus reported) {
    this.plan = plan;
    this.view = view;
    this.reported = reported;
    inStatus = reported.verdicts();
    for (Node node : plan.graph().nodes()) {
      Outcome outcome = plan.outcome(node.id());
      if (outcome instanceof Outcome.Deferred(Cause.Unreadable _)) {
        verdicts.put(node.id(), ofUnreadable(node));
      } else if (outcome instanceof Outcome.Blocked
          && node.dependencies().stream().anyMatch(verdicts::containsKey)) {
        verdicts.put(node.id(), inStatus.getOrDefault(node.id(), ofDependent(node)));
      }
    }
  }

  /** Empty if the plan's own outcome holds. */
  Optional<Verdict> verdictOn(Node node) {
    return Optional.ofNullable(verdicts.get(node.id()));
  }

  private Verdict ofUnreadable(Node node) {
    Verdict said = inStatus.getOrDefault(node.id(), new Verdict(State.UNKNOWN, List.of()));
    return new Verdict(
        said.state(),
        Stream.concat(said.details().stream(), Stream.of(plan.explain(node))).toList());
  }

  private Verdict ofDependent(Node node) {
    Optional<String> blocker = node.dependencies().stream().filter(this::blocks).findFirst();
    if (blocker.isPresent()) {
      return new Verdict(State.BLOCKED, List.of(new Outcome.Blocked(blocker.get()).explain()));
    }
    List<ObjectNode> objects =
        view.members().stream()
            .filter(member -> member.nodeId().equals(node.id()))
            .map(ManagedChild::object)
            .toList();
    if (!objects.isEmpty()
        && (reported.state() == State.READY || plan.readiness(node, objects).isDone())) {
      return new Verdict(State.READY, List.of());
    }
    String unseen =
        node.dependencies().stream().filter(verdicts::containsKey).findFirst().orElseThrow();
    return new Verdict(
        State.UNKNOWN,
        List.of(
            "it depends on \"%s\", which cannot be worked out with your permissions"
                .formatted(unseen)));
  }

  private boolean blocks(String id) {
    Verdict verdict = verdicts.get(id);
    if (verdict == null) {
      return !plan.outcome(id).isDone();
    }
    return verdict.state() == State.WAITING
        || verdict.state() == State.BLOCKED
        || reported.ofNode(id).isPresent();
  }
}
