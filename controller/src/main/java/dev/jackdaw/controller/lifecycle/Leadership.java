package dev.jackdaw.controller.lifecycle;

import dev.jackdaw.kube.lease.Election;
import dev.jackdaw.kube.lease.ForeignLeaderDetector;
import dev.jackdaw.kube.lease.LeaseTiming;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.WriteGate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The write gate of an unsharded controller. Writing requires that we hold kro's Lease, if there is
 * an election, and that no controller leads outside that election.
 */
final class Leadership implements WriteGate, AutoCloseable {
  static final String LEASE = "controller.kro.run";

  private static final Path POD_NAMESPACE =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount/namespace");

  /** What came of an attempt to lead. */
  sealed interface Attempt {}

  record Won() implements Attempt {}

  /** Another candidate leads, and we could take over. */
  record Standby() implements Attempt {}

  /** We could not lead even if no other candidate did. */
  record Blocked(String why) implements Attempt {}

  private final Optional<Election> election;
  private final ForeignLeaderDetector foreignLeaders;
  private final Duration retryPeriod;
  private boolean leaseHasAnswered;

  Leadership(ApiServer server, Optional<ProcessOptions.LeaderElection> options) throws CannotRun {
    Optional<String> namespace =
        options.isPresent() ? Optional.of(namespaceOf(options.get())) : Optional.empty();
    LeaseTiming timing =
        options.map(ProcessOptions.LeaderElection::timing).orElse(LeaseTiming.DEFAULTS);
    election = namespace.map(own -> new Election(server, own, LEASE, timing));
    foreignLeaders = ForeignLeaderDetector.watch(server, LEASE, namespace);
    retryPeriod = timing.retryPeriod();
  }

  static String namespaceOf(ProcessOptions.LeaderElection options) throws CannotRun {
    if (options.namespace().isPresent()) {
      return options.namespace().get();
    }
    try {
      return Files.readString(POD_NAMESPACE).strip();
    } catch (IOException _) {
      throw new CannotRun(
          "outside a pod, --leader-elect needs --leader-election-namespace: pass the namespace of"
              + " the Lease, usually kro-system");
    }
  }

  Attempt tryToLead() throws CannotRun {
    Optional<String> leader = foreignLeader();
    if (leader.isPresent()) {
      return new Blocked(leader.get());
    }
    try {
      boolean won = election.map(Election::tryToLead).orElse(true);
      leaseHasAnswered = true;
      return won ? new Won() : new Standby();
    } catch (ApiException e) {
      if (leaseHasAnswered || isTransient(e)) {
        return new Blocked("cannot use the Lease: " + e.getMessage());
      }
      throw misconfigured(e);
    }
  }

  /** Whether waiting may fix the failure. At startup, any other failure is a misconfiguration. */
  static boolean isTransient(ApiException e) {
    return e.outcomeUnknown() || e.code() == 429;
  }

  static CannotRun misconfigured(ApiException e) {
    return (e.isForbidden() || e.isOutage() || e.outcomeUnknown())
        ? CannotRun.after(e)
        : new CannotRun(e.getMessage() + "; check --leader-election-namespace");
  }

  /** Has jitter, so that two processes which yielded to each other do not retry in step. */
  Duration pause() {
    return retryPeriod.plusMillis(
        ThreadLocalRandom.current().nextLong(1 + retryPeriod.toMillis() / 5));
  }

  /** Why the Lease is not ours, if there is an election and it is not. */
  Optional<String> leaseRefusal() {
    return election.flatMap(Election::refusal);
  }

  @Override
  public Optional<String> refusal() {
    return leaseRefusal().or(this::foreignLeader);
  }

  /** Describes a leader outside our election, if there is one, and what to do about it. */
  Optional<String> foreignLeader() {
    return foreignLeaders.any().map(Leadership::describe);
  }

  static String describe(ForeignLeaderDetector.ForeignLeader leader) {
    return ("%s holds the Lease %s/%s, so nothing is written here: stop that controller, or take"
            + " turns with it by passing --leader-elect --leader-election-namespace=%s")
        .formatted(leader.holder(), leader.namespace(), LEASE, leader.namespace());
  }

  void resign() {
    election.ifPresent(Election::resign);
  }

  @Override
  public void close() {
    foreignLeaders.close();
  }
}
