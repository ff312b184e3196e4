package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.apply.Children;
import dev.jackdaw.controller.apply.Inventory;
import dev.jackdaw.controller.queue.Retries;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Looks out for children of one instance that are stored late: by a create that got no answer, or
 * by one that the previous leader sent. No precondition can stop those, and by then the inventory
 * may have dropped their kind, or the instance may have gone.
 */
final class Stragglers {
  /** Twice the time that an API server gives a request. */
  static final Duration LATENESS = Duration.ofMinutes(2);

  private final InstantSource clock;
  private final Consumer<Duration> wakeAfter;
  private final Set<GroupKind> kinds = new HashSet<>();
  private Instant until;
  private Instant alarm = Instant.MIN;
  private Optional<Departed> departed = Optional.empty();

  private record Departed(Children children, List<Node> nodes) {}

  /** {@code wakeAfter} asks for the pass in which the look-out ends. */
  Stragglers(InstantSource clock, Instant leadingSince, Consumer<Duration> wakeAfter) {
    this.clock = clock;
    this.wakeAfter = wakeAfter;
    until = leadingSince.plus(LATENESS);
  }

  /** Begins a pass over an instance that exists. */
  void notice(Inventory inventory, boolean writeWentUnanswered) {
    departed = Optional.empty();
    if (writeWentUnanswered) {
      until = clock.instant().plus(LATENESS);
    }
    if (areExpected()) {
      kinds.addAll(inventory.kinds());
    } else {
      kinds.clear();
    }
  }

  /** The kinds to go on watching, though the inventory does not list them. */
  List<GroupKind> kindsOutside(Inventory inventory) {
    List<GroupKind> outside =
        kinds.stream().filter(kind -> areExpected() && !inventory.kinds().contains(kind)).toList();
    if (!outside.isEmpty()) {
      setAlarm();
    }
    return outside;
  }

  /** Puts any that have appeared back in the inventory, where pruning and deletion find them. */
  void record(InstanceRecord instance, Children children, Retries retries) {
    // A write would pass an edited inventory off as sound.
    if (kinds.isEmpty() || instance.inventoryFlaw().isPresent()) {
      return;
    }
    List<Member> found = find(instance.inventory(), children, retries);
    if (!found.isEmpty()) {
      instance.widenInventory(
          Inventory.covering(
              found.stream().map(member -> member.ref().identity()).toList(), instance.ref()));
    }
  }

  /**
   * Notes that the last child has gone. Only then is anything swept up, since children that outlive
   * a finalizer which was removed by hand are meant to stay.
   */
  void tornDown(Children children, List<Node> nodes) {
    departed = Optional.of(new Departed(children, nodes));
  }

  /** Whether there is still something to do for an instance that has gone. */
  boolean outliveInstance() {
    return departed.isPresent() && !kindsOutside(Inventory.EMPTY).isEmpty();
  }

  /** A pass over an instance that has gone. */
  void sweep(Retries retries) {
    departed.ifPresent(
        gone ->
            Teardown.remove(
                find(Inventory.EMPTY, gone.children(), retries), gone.children(), gone.nodes()));
  }

  private List<Member> find(Inventory inventory, Children children, Retries retries) {
    var found = new ArrayList<Member>();
    for (GroupKind kind : kindsOutside(inventory)) {
      try {
        found.addAll(children.members(kind));
      } catch (ApiException e) {
        // The instance has no more use for the kind, so this is nothing to report.
        var _ = retries.explain(e);
      }
    }
    return found;
  }

  private boolean areExpected() {
    return clock.instant().isBefore(until);
  }

  private void setAlarm() {
    Instant now = clock.instant();
    if (!now.isBefore(alarm)) {
      alarm = until;
      wakeAfter.accept(Duration.between(now, until).plusSeconds(1));
    }
  }
}
