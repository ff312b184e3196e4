package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.Children;
import dev.jackdaw.controller.apply.Inventory;
import dev.jackdaw.controller.apply.Waves;
import dev.jackdaw.controller.queue.Retries;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.plan.Orphans;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes the children that the graph no longer wants, and then their inventory entries. */
final class Pruning {
  private final InstanceRecord instance;
  private final Children children;
  private final Retries retries;

  /** The members as they were found, and what went wrong, if anything did. */
  record Result(List<Member> members, Optional<String> failure) {}

  Pruning(InstanceRecord instance, Children children, Retries retries) {
    this.instance = instance;
    this.children = children;
    this.retries = retries;
  }

  Result run(Plan plan, ActiveRevision revision) {
    List<Member> members = List.of();
    try {
      members = children.members(instance.inventory().kinds());
      if (revision.fallback().isEmpty() && prune(plan, members) && plan.isDecided()) {
        forgetAllBut(plan.wanted());
      }
      return new Result(members, Optional.empty());
    } catch (ApiException e) {
      if (e.isConflict()) {
        throw e;
      }
      return new Result(members, Optional.of("prune failed: " + retries.explain(e)));
    }
  }

  /** Whether every orphan has gone. A watch wakes us for one that is still terminating. */
  private boolean prune(Plan plan, List<Member> members) {
    Orphans orphans = plan.orphans(members);
    orphans.toRelease().forEach(children::release);
    Set<String> nodes = plan.graph().nodes().stream().map(Node::id).collect(Collectors.toSet());
    // Nothing in the graph can depend on a node that has left it, so those go first.
    return Waves.delete(
            orphans.toDelete(),
            orphan -> orphan.wave() + (nodes.contains(orphan.nodeId()) ? 0L : Integer.MAX_VALUE),
            children)
        .isEmpty();
  }

  private void forgetAllBut(Set<ObjectRef.Identity> wanted) {
    children.rememberOnly(wanted);
    Inventory remaining = Inventory.covering(wanted, instance.ref());
    if (!remaining.covers(instance.inventory())) {
      instance.narrowInventory(remaining);
    }
  }
}
