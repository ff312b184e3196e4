package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Looks out for children of one instance that are stored late: by a create that got no answer, or
 * by one that the previous leader sent. No precondition can stop those, and by then the inventory
 * may have dropped their kind or namespace. One that outlives its instance is left alone, since it
 * cannot be told from a child that is being restored.
 */
final class LateCreateTracker {
  /** Twice the time that an API server gives a request. */
  static final Duration LATENESS = Duration.ofMinutes(2);

  private final InstantSource clock;
  private final Consumer<Duration> wakeAfter;
  private Inventory recent = Inventory.EMPTY;
  private Instant until;
  private Instant alarm = Instant.MIN;

  /** {@code wakeAfter} schedules the reconcile in which the tracking ends. */
  LateCreateTracker(InstantSource clock, Instant leadingSince, Consumer<Duration> wakeAfter) {
    this.clock = clock;
    this.wakeAfter = wakeAfter;
    until = leadingSince.plus(LATENESS);
  }

  /** Begins a reconcile. */
  void beginReconcile(Inventory inventory, boolean writeWentUnanswered) {
    if (writeWentUnanswered) {
      until = clock.instant().plus(LATENESS);
    }
    recent = areExpected() ? recent.with(inventory) : Inventory.EMPTY;
  }

  /** The kinds to go on looking at, in places that the inventory does not list. */
  List<GroupKind> kindsOutside(Inventory inventory) {
    if (!areExpected()) {
      return List.of();
    }
    boolean lostNamespace = !inventory.namespaces().containsAll(recent.namespaces());
    List<GroupKind> outside =
        recent.sortedKinds().stream()
            .filter(kind -> lostNamespace || !inventory.kinds().contains(kind))
            .toList();
    Instant now = clock.instant();
    if (!outside.isEmpty() && !now.isBefore(alarm)) {
      alarm = until;
      wakeAfter.accept(Duration.between(now, until).plusSeconds(1));
    }
    return outside;
  }

  /** Puts any that have appeared back in the inventory, where pruning and deletion find them. */
  void record(InstanceClient instance, ChildFinder childFinder, RequeuePolicy requeue) {
    // A write would make an edited inventory look valid.
    if (recent.kinds().isEmpty() || instance.inventoryFlaw().isPresent()) {
      return;
    }
    var found = new ArrayList<ObjectRef.Identity>();
    for (GroupKind kind : kindsOutside(instance.inventory())) {
      try {
        childFinder.within(recent, kind).forEach(child -> found.add(child.ref().identity()));
      } catch (ApiException e) {
        // The instance has no more use for the kind, so this is nothing to report.
        var _ = requeue.explain(e);
      }
    }
    Inventory needed = Inventory.covering(found, instance.ref());
    if (!instance.inventory().covers(needed)) {
      instance.widenInventory(needed);
    }
  }

  private boolean areExpected() {
    return clock.instant().isBefore(until);
  }
}
