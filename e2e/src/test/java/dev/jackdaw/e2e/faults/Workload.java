package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Deals rounds from a seed. It never looks at the cluster, so a seed always gives the same ones.
 */
final class Workload {
  private static final int STEPS = 10;
  private static final List<Fault> KILLS =
      List.of(Fault.KILL_AFTER, Fault.KILL_BEFORE, Fault.KILL_ANY_TIME);

  private final Dice dice;
  private final ShopDealer shops;
  private final Set<Scenario.Name> scenarios;
  private final List<Dealer> dealers;
  private FleetChange lastOfFleet = FleetChange.RESTORE;
  private boolean isPaused;
  private int rounds;

  Workload(long seed) {
    this(seed, EnumSet.allOf(Scenario.Name.class));
  }

  Workload(long seed, Set<Scenario.Name> scenarios) {
    this.scenarios = scenarios;
    dice = new Dice(new Random(seed));
    shops = new ShopDealer(dice);
    var all =
        new EnumMap<Scenario.Name, Dealer>(
            Map.of(
                Scenario.Name.SHOPS,
                shops,
                Scenario.Name.STORES,
                new StoreDealer(dice),
                Scenario.Name.CRATES,
                new CrateDealer(dice),
                Scenario.Name.GRAPHS,
                new GraphDealer(dice),
                Scenario.Name.KIOSKS,
                new KioskDealer(dice)));
    all.keySet().retainAll(scenarios);
    dealers = List.copyOf(all.values());
  }

  /** In every ten rounds, seven have two replicas and three have one. Each has one grave fault. */
  Round next() {
    int place = rounds++ % 10;
    Fault grave =
        switch (place) {
          case 1, 5 -> Fault.KILL_THEN_CREATE;
          case 2 -> Fault.LEADER_PAUSED;
          case 4 -> Fault.LEADER_PARTITIONED;
          case 3, 7 -> Fault.ETCD_RESTARTED;
          case 8 -> Fault.SERVER_RESTARTED;
          case 9 -> rounds % 40 == 20 ? Fault.SILENCE_AFTER : pick(KILLS);
          default -> pick(KILLS);
        };
    Replicas.Deployment deployment =
        place < 7 ? Replicas.Deployment.PAIR : Replicas.Deployment.SINGLE;
    return place % 3 == 0
        ? round(deployment, STEPS, nextOfFleet(), grave, Fault.SERVER_STALE)
        : round(deployment, STEPS, nextOfFleet(), grave);
  }

  /**
   * Each scenario's users make so many changes, while the fleet has one.
   *
   * @param great each of these faults is set once, and strikes whichever write comes
   */
  Round round(Replicas.Deployment deployment, int length, FleetChange ofFleet, Fault... great) {
    var steps = new ArrayList<Round.Step>();
    for (Dealer dealer : dealers) {
      dealer.opening().forEach(change -> steps.add(step(change)));
      for (int i = 0; i < length; i++) {
        steps.add(racing(step(dealer.next()), dealer));
      }
    }
    if (scenarios.contains(Scenario.Name.FLEET)) {
      steps.add(step(ofFleet).with(trapsFor(ofFleet)).with(trapsFor(ofFleet)));
    }
    for (Fault fault : great) {
      if (fault == Fault.KILL_THEN_CREATE && scenarios.contains(Scenario.Name.SHOPS)) {
        steps.addAll(lateCreate());
      } else if (fault != Fault.KILL_THEN_CREATE) {
        int place = dice.below(steps.size());
        Trap trap = trap(fault, pick(List.of(Trap.Target.CHILD_WRITE, Trap.Target.ANY_WRITE)));
        steps.set(place, steps.get(place).with(List.of(trap)));
      }
    }
    return new Round(deployment, steps);
  }

  /** Everyone goes home, after which nothing may be left. */
  Round last(Replicas.Deployment deployment) {
    return new Round(
        deployment,
        dealers.stream().flatMap(dealer -> dealer.farewell().stream()).map(this::step).toList());
  }

  /** A restore mostly follows something that only the status might have recorded. */
  private FleetChange nextOfFleet() {
    List<FleetChange> rolls =
        List.of(
            FleetChange.ROLL_GOOD,
            FleetChange.ROLL_BAD,
            FleetChange.ROLL_LOSSY,
            FleetChange.PAUSE_AND_ROLL);
    lastOfFleet =
        switch (lastOfFleet) {
          case ROLL_GOOD, RESUME -> dice.oneIn(2) ? FleetChange.UNDO : pick(rolls);
          case ROLL_LOSSY -> FleetChange.UNDO;
          case ROLL_BAD, UNDO -> dice.oneIn(2) ? FleetChange.RESTORE : pick(rolls);
          case PAUSE_AND_ROLL -> dice.oneIn(2) ? FleetChange.RESTORE : FleetChange.RESUME;
          case RESTORE -> isPaused ? FleetChange.RESUME : pick(rolls);
        };
    isPaused =
        lastOfFleet == FleetChange.PAUSE_AND_ROLL
            || (isPaused && lastOfFleet == FleetChange.RESTORE);
    return lastOfFleet;
  }

  /** An instance is deleted while a create is held, whose sender is killed. */
  private List<Round.Step> lateCreate() {
    var changes = new ArrayList<>(shops.briefLife());
    Change delete = changes.removeLast();
    Round.Step create =
        Round.Step.of(changes.removeLast())
            .racing(
                new Trap(Fault.KILL_THEN_CREATE, Trap.Target.CHILD_CREATE, 0, dice.roll()), delete);
    return Stream.concat(changes.stream().map(this::step), Stream.of(create)).toList();
  }

  private Round.Step step(Change change) {
    return new Round.Step(
        change, trapsFor(change), Optional.empty(), pick(List.of(0, 100, 300, 300)));
  }

  /** A change of mind while a child is being written is where leaks come from. */
  private Round.Step racing(Round.Step step, Dealer dealer) {
    if (!dice.oneIn(3)) {
      return step;
    }
    Fault fault = dice.oneIn(3) ? Fault.NONE : pick(Fault.OF_WRITES);
    Trap trap = trap(fault, dice.oneIn(2) ? Trap.Target.CHILD_CREATE : Trap.Target.CHILD_WRITE);
    return dealer.afterthought(step.change()).map(second -> step.racing(trap, second)).orElse(step);
  }

  private List<Trap> trapsFor(Change change) {
    Trap.Target writes =
        change.isOfDefinition() && dice.oneIn(2)
            ? Trap.Target.DEFINITION_WRITE
            : Trap.Target.INSTANCE_WRITE;
    Trap.Target events =
        change.isOfDefinition() ? Trap.Target.DEFINITION_EVENT : Trap.Target.INSTANCE_EVENT;
    var traps = new ArrayList<Trap>();
    for (int count = 3 + dice.below(5); count > 0; count--) {
      int roll = dice.below(100);
      if (roll < 38) {
        traps.add(trap(pick(Fault.OF_WRITES), Trap.Target.CHILD_WRITE));
      } else if (roll < 62) {
        traps.add(trap(pick(Fault.OF_WRITES), writes));
      } else if (roll < 63) {
        traps.add(trap(pick(Fault.OF_WRITES), Trap.Target.LEASE_WRITE));
      } else if (roll < 72) {
        traps.add(trap(pick(Fault.OF_READS), Trap.Target.READ));
      } else {
        traps.add(trap(pick(Fault.OF_WATCHES), roll < 90 ? Trap.Target.CHILD_EVENT : events));
      }
    }
    if (change instanceof ShopChange && dice.oneIn(5)) {
      traps.add(
          trap(
              Fault.AMBUSH,
              pick(
                  List.of(
                      Trap.Target.CHILD_CREATE,
                      Trap.Target.CHILD_UPDATE,
                      Trap.Target.CHILD_DELETE))));
    }
    return traps;
  }

  private Trap trap(Fault fault, Trap.Target target) {
    return new Trap(fault, target, dice.below(3), dice.roll());
  }

  private <T> T pick(List<T> choices) {
    return dice.pick(choices);
  }
}
