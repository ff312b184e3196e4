package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.ApplySet;
import dev.jackdaw.controller.apply.Children;
import dev.jackdaw.controller.apply.Waves;
import dev.jackdaw.controller.queue.Next;
import dev.jackdaw.controller.queue.Retries;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.plan.Orphans;
import dev.jackdaw.core.status.Report;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.Selection;
import java.util.List;
import java.util.Optional;

/**
 * Deletes a terminating instance's children, and then lets it go. It works from the inventory and
 * the children's own marks, so a broken definition or a vanished reference cannot stop it.
 */
final class Teardown {
  private final InstanceRecord instance;
  private final Children children;
  private final StatusWriter status;
  private final Retries retries;
  private final Stragglers stragglers;

  Teardown(
      InstanceRecord instance,
      Children children,
      StatusWriter status,
      Retries retries,
      Stragglers stragglers) {
    this.instance = instance;
    this.children = children;
    this.status = status;
    this.retries = retries;
    this.stragglers = stragglers;
  }

  Next run() {
    if (!instance.hasFinalizer()) {
      return Next.ON_EVENT;
    }
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      return status.write(Report.deletionBlocked(obstacle.get()));
    }
    try {
      stragglers.record(instance, children, retries);
      List<Member> lingering = remove(members(), children, instance.kind().nodes());
      if (!lingering.isEmpty()) {
        return status.write(Report.deleting(lingering));
      }
      // First, since the finalizer may go even if the request fails.
      stragglers.tornDown(children, instance.kind().nodes());
      instance.letGo();
      return Next.ON_EVENT;
    } catch (ApiException e) {
      if (e.isConflict()) {
        throw e;
      }
      return status.write(Report.deletionBlocked(retries.explain(e)));
    }
  }

  private Optional<String> obstacle() {
    if (instance.hasInventory()) {
      return instance.inventoryFlaw().map("invalid ApplySet inventory: "::concat);
    }
    return instance.kind().revision().isPresent()
        ? Optional.empty()
        : Optional.of("there is no ApplySet inventory, and no usable revision to stand in for it");
  }

  /** Returns those that are still terminating. */
  static List<Member> remove(List<Member> members, Children children, List<Node> nodes) {
    // With nothing left the account is not needed, so a namespace that takes it along can go.
    if (!members.isEmpty()) {
      children.identity().confirmAfresh();
    }
    Orphans orphans = Orphans.all(members, nodes);
    children.release(orphans);
    return Waves.delete(orphans.toDelete(), Member::wave, children);
  }

  private List<Member> members() {
    if (instance.hasInventory()) {
      return instance.inventory().sortedKinds().stream()
          .flatMap(kind -> children.members(kind).stream())
          .toList();
    }
    // An older kro left no inventory, and its children may lack the label that we watch.
    retries.poll();
    String selector = ApplySet.childrenSelector(instance.metadata().uid());
    return instance.kind().nodes().stream()
        .filter(node -> node.form().isWritten())
        .map(Node::type)
        .distinct()
        .flatMap(type -> children.search(Selection.all(type).labelled(selector)).stream())
        .toList();
  }
}
