package dev.jackdaw.e2e.faults;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Plays rounds against controllers in a sandbox of its own, and checks the cluster after each. */
final class Harness implements AutoCloseable {
  /** Twice the longest wait between two retries of a pass. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  /** Far longer than a broken watch waits before it is opened again. */
  private static final Duration GIVEN_UP = Duration.ofSeconds(20);

  private static final Duration LONGEST_STEP = Duration.ofMillis(1500);

  private final Rig rig;
  private final Model model = new Model();
  private final Traps traps = new Traps();
  private final Outsiders outsiders;
  private final Fleet fleet;
  private final Users users;
  private final Safety safety;
  private final List<Witness> witnesses;
  private final Replicas replicas;
  private int rounds;

  Harness(History history) {
    rig = Rig.start(history);
    outsiders = new Outsiders(rig);
    fleet = new Fleet(history);
    users = new Users(rig, model, outsiders, fleet);
    safety = new Safety(model, outsiders::deleted, history);
    witnesses =
        Stream.concat(
                Kind.CHILDREN.stream().map(kind -> new Witness(kind, rig, safety)),
                Stream.of(new Witness(Kind.UNIT, rig, fleet)))
            .toList();
    replicas = new Replicas(rig, traps, outsiders);
    Kind.INSTANCES.forEach(users::install);
  }

  void tamper(UnaryOperator<Call> tampering) {
    replicas.injector().tamper(tampering);
  }

  /**
   * Returns when all is well again.
   *
   * @throws Violation if it is not
   */
  void play(Round round) {
    rig.history().beginRound("round %d, %s".formatted(++rounds, round.deployment()));
    replicas.deploy(round.deployment());
    await(
        () ->
            replicas.leader().isPresent()
                && Kind.INSTANCES.stream().allMatch(kind -> rig.admin().list(kind).isPresent()));
    if (round.deployment() == Replicas.Deployment.SHARDED) {
      await(() -> isAtRest(QUIET) && rig.shardHolders() == round.deployment().replicas);
    }
    if (round.hasRollout() && rig.admin().get(Fleet.DEFINITION).isEmpty()) {
      users.launchFleet();
      settle();
    }
    replicas.injector().setLeaderAtRisk(round.hasGraveFault());
    round.steps().forEach(this::take);
    // Traps stay set through the recovery, and go only when there is nothing left for them to hit.
    await(() -> isAtRest(QUIET.dividedBy(2)));
    traps.clear();
    settle();
    safety.caughtUp();
    rig.history().count("rounds");
  }

  private void take(Round.Step step) {
    rig.history().throwIfBroken();
    step.traps().forEach(traps::set);
    users.make(step.change());
    step.race().ifPresent(this::race);
    Waits.until(
        LONGEST_STEP, () -> rig.traffic().hasLulledFor(Duration.ofMillis(step.lullMillis())));
  }

  /** The second change is made exactly once, whether or not the trap gets a write to hold. */
  private void race(Round.Race race) {
    var second = new FutureTask<Void>(() -> users.make(race.change()), null);
    traps.setFirst(race.trap(), second);
    if (Waits.until(LONGEST_STEP, second::isDone)) {
      rig.history().count("changes made while a write was held");
    }
    second.run();
    await(second::isDone);
    if (second.state() == FutureTask.State.FAILED) {
      throw (RuntimeException) second.exceptionNow();
    }
  }

  /** Passes at the first quiet in which all is well, and fails at a long one in which it is not. */
  private void settle() {
    await(() -> isAtRest(QUIET) && isInOrder() && isAtRest(QUIET));
    rig.history().throwIfBroken();
  }

  private boolean isInOrder() {
    boolean givenUp = isAtRest(GIVEN_UP);
    Map<Key, JsonNode> cluster = rig.admin().objects(List.of(Kind.values()));
    List<Violation> violations =
        Stream.concat(
                Convergence.violations(model, outsiders.strangers(), cluster).stream(),
                fleet.violationIn(cluster).stream())
            .toList();
    if (violations.isEmpty()) {
      return witnesses.stream().allMatch(witness -> witness.hasSeen(cluster));
    }
    if (givenUp && isAtRest(GIVEN_UP)) {
      violations.forEach(violation -> rig.history().add("check", violation.getMessage()));
      throw violations.getFirst();
    }
    Waits.pause(500);
    return false;
  }

  private boolean isAtRest(Duration time) {
    return replicas.leader().isPresent() && rig.traffic().isQuietFor(time);
  }

  private void await(BooleanSupplier condition) {
    BooleanSupplier unlessBroken =
        () -> {
          rig.history().throwIfBroken();
          return condition.getAsBoolean();
        };
    if (!Waits.until(Waits.PATIENCE, unlessBroken)) {
      throw unrest();
    }
  }

  private Violation unrest() {
    return replicas.leader().isPresent()
        ? new Violation(Violation.Rule.GOES_QUIET, rig.traffic().toString())
        : new Violation(Violation.Rule.CONVERGES, "no replica is serving instances");
  }

  @Override
  public void close() {
    replicas.close();
    witnesses.forEach(Witness::close);
    rig.close();
  }
}
