package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.Children;
import dev.jackdaw.controller.apply.Inventory;
import dev.jackdaw.controller.apply.Waves;
import dev.jackdaw.controller.queue.Retries;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.plan.Orphans;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.Pruned;
import dev.jackdaw.kube.rest.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes the children that the graph no longer wants, and then their inventory entries. */
final class Pruning {
  private final InstanceRecord instance;
  private final Children children;
  private final Retries retries;

  Pruning(InstanceRecord instance, Children children, Retries retries) {
    this.instance = instance;
    this.children = children;
    this.retries = retries;
  }

  Pruned run(Plan plan, ActiveRevision revision) {
    Pruned all = pruneAll(plan, revision);
    // Only a node that was not observed needs its members, to stand in for it in the status.
    List<Member> readable =
        all.members().stream()
            .filter(member -> !plan.observed().containsKey(member.nodeId()) && isReadable(member))
            .toList();
    return new Pruned(readable, all.lingering(), all.failures());
  }

  private boolean isReadable(Member member) {
    try {
      return children.identity().mayGet(member.ref());
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return false;
    }
  }

  private Pruned pruneAll(Plan plan, ActiveRevision revision) {
    var members = new ArrayList<Member>();
    var failures = new ArrayList<String>();
    for (GroupKind kind : instance.inventory().sortedKinds()) {
      try {
        members.addAll(children.members(kind));
      } catch (ApiException e) {
        failures.add("list orphans failed: " + retries.explain(e));
      }
    }
    // Without every member in view, we cannot tell what still depends on an orphan.
    if (!failures.isEmpty() || !instance.mayPrune(revision)) {
      return new Pruned(members, List.of(), failures);
    }
    try {
      List<Member> lingering = prune(plan, members);
      if (lingering.isEmpty() && plan.isDecided()) {
        forgetAllBut(plan.wanted());
      }
      return new Pruned(members, lingering, List.of());
    } catch (ApiException e) {
      if (e.isConflict()) {
        throw e;
      }
      return new Pruned(members, List.of(), List.of("prune failed: " + retries.explain(e)));
    }
  }

  private List<Member> prune(Plan plan, List<Member> members) {
    Orphans orphans = plan.orphans(members);
    children.release(orphans);
    Set<String> nodes = plan.graph().nodes().stream().map(Node::id).collect(Collectors.toSet());
    // Nothing in the graph can depend on a node that has left it, so those go first.
    return Waves.delete(
        orphans.toDelete(),
        orphan -> orphan.wave() + (nodes.contains(orphan.nodeId()) ? 0L : Integer.MAX_VALUE),
        children);
  }

  private void forgetAllBut(Set<ObjectRef.Identity> wanted) {
    children.rememberOnly(wanted);
    Inventory remaining = Inventory.covering(wanted, instance.ref());
    if (!remaining.covers(instance.inventory())) {
      instance.writeInventory(remaining);
    }
  }
}
