package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Plays rounds against controllers in a sandbox of its own, and checks the cluster after each. */
final class Harness implements AutoCloseable {
  /** Twice the longest wait between two retries of a pass. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  /** Longer than a broken watch waits before it is opened again, even on a loaded machine. */
  private static final Duration GIVEN_UP = Duration.ofSeconds(40);

  private static final Duration LONGEST_STEP = Duration.ofMillis(1500);

  private final Rig rig;
  private final Traps traps = new Traps();
  private final Shops shops;
  private final Stores stores;
  private final Crates crates;
  private final Fleet fleet;
  private final Graphs graphs;
  private final Kiosks kiosks;
  private final Set<Scenario> installed = new LinkedHashSet<>();
  private final Witnesses witnesses;
  private final Replicas replicas;
  private Findings findings;
  private int rounds;

  Harness(History history) {
    rig = Rig.start(history);
    var outsiders = new Outsiders(rig);
    shops = new Shops(rig, outsiders);
    stores = new Stores(rig);
    crates = new Crates(rig);
    fleet = new Fleet(rig);
    graphs = new Graphs(rig);
    kiosks = new Kiosks(rig);
    witnesses = new Witnesses(rig, List.of(shops, stores, crates, fleet, graphs, kiosks));
    replicas = new Replicas(rig, traps, outsiders);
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
    play(round, () -> true);
  }

  /** For traps that must spring, however long a starved controller is silent before that. */
  void playUntilSprung(Round round) {
    play(round, traps::haveAllSprung);
  }

  private void play(Round round, BooleanSupplier mayClearTraps) {
    rig.history().beginRound("round %d, %s".formatted(++rounds, round.deployment()));
    Map<Scenario, List<Round.Step>> tracks =
        round.steps().stream()
            .collect(groupingBy(step -> scenarioOf(step.change()), LinkedHashMap::new, toList()));
    prepare(round, tracks.keySet());
    concurrently(tracks.values(), steps -> steps.forEach(this::take));
    // Traps stay set through the recovery, and go only when there is nothing left for them to hit.
    await(() -> mayClearTraps.getAsBoolean() && isAtRest(QUIET.dividedBy(2)));
    traps.clear();
    settle();
    replicas.leaveSecondServer();
    tidyUp();
    installed.forEach(Scenario::caughtUp);
    rig.ledger().caughtUp();
    rig.history().count("rounds");
  }

  private void prepare(Round round, Set<Scenario> scenarios) {
    replicas.deploy(round.deployment());
    if (round.has(Fault.SERVER_STALE)) {
      rig.secondServer().start();
    }
    // The shops are always there, since a leader is known by its watching instances.
    List<Scenario> fresh =
        Stream.concat(Stream.of(shops), scenarios.stream()).filter(installed::add).toList();
    concurrently(fresh, Scenario::install);
    if (fresh.contains(stores)) {
      witnesses.follow(Kind.CELLAR);
    }
    await(() -> replicas.leader().isPresent());
    if (round.deployment() == Replicas.Deployment.SHARDED) {
      await(() -> isAtRest(QUIET) && rig.shardHolders() == round.deployment().replicas);
    }
    if (fresh.contains(fleet)) {
      settle();
    }
  }

  private Scenario scenarioOf(Change change) {
    return switch (change) {
      case ShopChange _ -> shops;
      case StoreChange _ -> stores;
      case CrateChange _ -> crates;
      case FleetChange _ -> fleet;
      case GraphChange _ -> graphs;
      case KioskChange _ -> kiosks;
    };
  }

  /** The first failure ends the others too, since each of their waits looks out for one. */
  private <T> void concurrently(Collection<T> items, Consumer<T> action) {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      items.forEach(item -> threads.execute(() -> rig.history().guard(() -> action.accept(item))));
    }
    rig.history().throwIfBroken();
  }

  private void take(Round.Step step) {
    rig.history().throwIfBroken();
    Set<String> namespaces = scenarioOf(step.change()).namespaces();
    step.traps().forEach(trap -> traps.set(trap, namespaces));
    step.race()
        .ifPresentOrElse(race -> race(step.change(), race, namespaces), () -> make(step.change()));
    Duration lull = Duration.ofMillis(step.lullMillis());
    Waits.until(LONGEST_STEP, () -> rig.traffic().hasLulledIn(namespaces, lull));
  }

  private void make(Change change) {
    rig.history().add("user", change);
    rig.history().count("changes by users and strangers");
    Scenario scenario = scenarioOf(change);
    scenario.make(change);
    rig.traffic().note("a user's change", scenario.namespaces());
  }

  /** The second change is made exactly once, whether or not the trap gets a write to hold. */
  private void race(Change first, Round.Race race, Set<String> namespaces) {
    make(first);
    var second = new FutureTask<Void>(() -> rig.history().guard(() -> make(race.change())), null);
    traps.setFirst(race.trap(), namespaces, second);
    Duration limit = race.trap().fault().isGreat() ? GIVEN_UP : LONGEST_STEP;
    if (Waits.until(limit, second::isDone)) {
      rig.history().count("changes made while a write was held");
    }
    second.run();
    await(second::isDone);
  }

  /** Passes at the first quiet in which all is well, and fails at a long one in which it is not. */
  private void settle() {
    await(() -> isAtRest(QUIET) && isInOrder() && isAtRest(QUIET));
    rig.history().throwIfBroken();
  }

  private boolean isInOrder() {
    boolean hasGivenUp = isAtRest(GIVEN_UP);
    Map<Key, JsonNode> cluster = rig.admin().objects(Kind.INSPECTED);
    findings = new Findings(cluster, rig.ledger());
    installed.forEach(scenario -> scenario.inspect(findings));
    // The command costs a process, so holds alone call for it only now and then.
    if (findings.violations().isEmpty() && (!findings.leftovers().isEmpty() || rounds % 5 == 0)) {
      PruneList.inspect(rig, findings);
    }
    List<Violation> violations = findings.violations();
    if (violations.isEmpty()) {
      return witnesses.haveSeen(cluster);
    }
    if (hasGivenUp && isAtRest(GIVEN_UP)) {
      violations.forEach(violation -> rig.history().add("check", violation.getMessage()));
      rig.history().attach(cluster.values());
      throw violations.getFirst();
    }
    Waits.pause(1000);
    return false;
  }

  private void tidyUp() {
    var users = new Users(rig);
    findings.held().forEach(_ -> rig.history().count("holds at the end of a round"));
    findings
        .leftovers()
        .forEach(_ -> rig.history().count("leftovers that remained, and were listed"));
    List<JsonNode> litter = findings.litter();
    litter.forEach(object -> rig.history().add("user", "removes " + Key.of(object)));
    litter.forEach(users::remove);
    litter.forEach(object -> users.awaitGone(Key.of(object)));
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
    if (!Waits.patiently(unlessBroken)) {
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
    witnesses.close();
    rig.close();
  }
}
