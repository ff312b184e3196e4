package dev.jackdaw.e2e.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/**
 * Deals rounds from a seed. It never looks at the cluster, so a seed always gives the same ones.
 */
final class Workload {
  private static final int STEPS = 10;
  private static final List<Fault> KILLS =
      List.of(Fault.KILL_AFTER, Fault.KILL_BEFORE, Fault.KILL_ANY_TIME);

  private final Random random;
  private final Map<Kind, Blueprint> blueprints = new EnumMap<>(Kind.class);
  private final Map<Key, Spec> specs = new TreeMap<>();
  private int rounds;

  Workload(long seed) {
    random = new Random(seed);
    Kind.INSTANCES.forEach(kind -> blueprints.put(kind, Blueprint.FIRST));
  }

  /** In every ten rounds, seven have two replicas and three have one. Each has one grave fault. */
  Round next() {
    int place = rounds++ % 10;
    Fault grave =
        switch (place) {
          case 1, 4 -> Fault.LEADER_PAUSED;
          case 2, 5 -> Fault.LEADER_PARTITIONED;
          case 6, 8 -> Fault.SERVER_RESTARTED;
          case 9 -> rounds % 20 == 10 ? Fault.SILENCE_AFTER : pick(KILLS);
          default -> pick(KILLS);
        };
    Round round =
        round(place < 7 ? Replicas.Deployment.PAIR : Replicas.Deployment.SINGLE, STEPS, grave);
    return withRollout(round, random.nextBoolean());
  }

  /**
   * It starts just before the grave fault is set, so that the fault is likely to strike in
   * mid-batch.
   */
  Round withRollout(Round round, boolean good) {
    var steps = new ArrayList<Round.Step>();
    for (Round.Step step : round.steps()) {
      if (step.hasGraveFault()) {
        var roll = new Change.Roll(good);
        steps.add(new Round.Step(roll, trapsFor(roll), Optional.empty(), 100));
      }
      steps.add(step);
    }
    return new Round(round.deployment(), steps);
  }

  Round round(Replicas.Deployment deployment, int length, Fault grave) {
    var steps = new ArrayList<>(List.of(Round.Step.of(new Change.StrangersLeave(3))));
    int graveStep = random.nextInt(length * 2 / 3);
    for (int i = 0; i < length; i++) {
      Change change = change();
      var traps = new ArrayList<Trap>();
      if (i == graveStep) {
        traps.add(trap(grave, pick(List.of(Trap.Target.CHILD_WRITE, Trap.Target.ANY_WRITE))));
      }
      traps.addAll(trapsFor(change));
      steps.add(new Round.Step(change, traps, race(change), pick(List.of(0, 100, 300, 300))));
    }
    return new Round(deployment, steps);
  }

  /** Everyone goes home, after which nothing may be left. */
  Round last(Replicas.Deployment deployment) {
    var steps = new ArrayList<>(List.of(Round.Step.of(new Change.StrangersLeave(4))));
    for (Key instance : List.copyOf(specs.keySet())) {
      Change change = delete(instance);
      steps.add(new Round.Step(change, trapsFor(change), Optional.empty(), 100));
    }
    return new Round(deployment, steps);
  }

  private Change change() {
    Key instance = pick(Model.INSTANCES);
    int roll = random.nextInt(100);
    if (roll < 8) {
      return new Change.Squat(instance, Spec.random(random), dice());
    } else if (!specs.containsKey(instance)) {
      specs.put(instance, Spec.random(random));
      return new Change.Create(instance, specs.get(instance));
    } else if (roll < 44) {
      return edit(instance);
    } else if (roll < 61) {
      return new Change.Redefine(
          instance.kind(), blueprints.compute(instance.kind(), (_, old) -> old.edited(random)));
    } else if (roll < 74) {
      return delete(instance);
    } else if (roll < 76) {
      specs.keySet().removeIf(key -> key.kind() == instance.kind());
      return new Change.Reinstall(instance.kind());
    } else if (roll < 87) {
      return new Change.Tune(instance);
    }
    return roll < 93
        ? new Change.DeleteChild(instance, dice())
        : new Change.EditChild(instance, dice());
  }

  private Change edit(Key instance) {
    return new Change.Edit(instance, specs.compute(instance, (_, old) -> old.edited(random)));
  }

  private Change delete(Key instance) {
    specs.remove(instance);
    return new Change.Delete(instance);
  }

  /** A change of mind while a child is being written is where leaks come from. */
  private Optional<Round.Race> race(Change first) {
    Key instance =
        switch (first) {
          case Change.Create create -> create.instance();
          case Change.Edit edit -> edit.instance();
          default -> null;
        };
    if (instance == null || random.nextInt(3) > 0) {
      return Optional.empty();
    }
    Fault fault = random.nextInt(3) == 0 ? Fault.NONE : pick(Fault.OF_WRITES);
    Trap trap =
        trap(fault, random.nextBoolean() ? Trap.Target.CHILD_CREATE : Trap.Target.CHILD_WRITE);
    Change second =
        switch (random.nextInt(5)) {
          case 0, 1 -> delete(instance);
          case 2, 3 -> edit(instance);
          default -> new Change.Tune(instance);
        };
    return Optional.of(new Round.Race(trap, second));
  }

  private List<Trap> trapsFor(Change change) {
    boolean ofDefinition =
        change instanceof Change.Redefine
            || change instanceof Change.Reinstall
            || change instanceof Change.Roll;
    var traps = new ArrayList<Trap>();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      int roll = random.nextInt(100);
      if (roll < 35) {
        traps.add(trap(pick(Fault.OF_WRITES), Trap.Target.CHILD_WRITE));
      } else if (roll < 57) {
        traps.add(
            trap(
                pick(Fault.OF_WRITES),
                ofDefinition ? Trap.Target.DEFINITION_WRITE : Trap.Target.INSTANCE_WRITE));
      } else if (roll < 59) {
        traps.add(trap(pick(Fault.OF_WRITES), Trap.Target.LEASE_WRITE));
      } else if (roll < 67) {
        traps.add(trap(pick(Fault.OF_READS), Trap.Target.READ));
      } else if (roll < 87) {
        traps.add(trap(pick(Fault.OF_WATCHES), Trap.Target.CHILD_EVENT));
      } else {
        traps.add(
            trap(
                pick(Fault.OF_WATCHES),
                ofDefinition ? Trap.Target.DEFINITION_EVENT : Trap.Target.INSTANCE_EVENT));
      }
    }
    if (random.nextInt(5) == 0) {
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
    return new Trap(fault, target, random.nextInt(3), dice());
  }

  private int dice() {
    return random.nextInt(1000);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
