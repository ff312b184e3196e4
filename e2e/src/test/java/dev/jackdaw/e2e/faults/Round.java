package dev.jackdaw.e2e.faults;

import java.util.List;
import java.util.Optional;

/** A storm of changes and faults, after which the controller must set everything right. */
record Round(Replicas.Deployment deployment, List<Step> steps) {
  boolean hasRollout() {
    return steps.stream().anyMatch(step -> step.change() instanceof Change.Roll);
  }

  boolean hasGraveFault() {
    return steps.stream().anyMatch(Step::hasGraveFault);
  }

  /**
   * A change, and the traps that are set just before it.
   *
   * @param lullMillis how long the controller must have paused before the next step is taken
   */
  record Step(Change change, List<Trap> traps, Optional<Race> race, int lullMillis) {
    static Step of(Change change, Trap... traps) {
      return new Step(change, List.of(traps), Optional.empty(), 300);
    }

    boolean hasGraveFault() {
      return traps.stream().anyMatch(trap -> trap.fault().isGrave());
    }

    Step racing(Trap trap, Change second) {
      return new Step(change, traps, Optional.of(new Race(trap, second)), lullMillis);
    }
  }

  /** A second change, made while a trap holds one of the writes that the first has caused. */
  record Race(Trap trap, Change change) {}
}
