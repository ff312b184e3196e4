package dev.jackdaw.controller.lifecycle;

import dev.jackdaw.kube.lease.ForeignLeaderDetector;
import dev.jackdaw.kube.lease.LeaseTiming;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.lease.Shards;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.WriteGate;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The write gate of one replica of a sharded controller. Negotiates shards in the background. */
final class ShardCoordinator implements WriteGate, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShardCoordinator.class);

  private final Shards shards;
  private final ForeignLeaderDetector foreignLeaders;
  private final LeaseTiming timing;
  private final Thread negotiator;
  private volatile Optional<String> fault = Optional.empty();
  private volatile boolean closed;

  ShardCoordinator(ApiServer server, ProcessOptions.LeaderElection options) throws CannotRun {
    String namespace = Leadership.namespaceOf(options);
    timing = options.timing();
    shards = new Shards(server, namespace, Leadership.LEASE, options.shards(), timing);
    try {
      shards.negotiate();
    } catch (ApiException e) {
      if (!Leadership.isTransient(e)) {
        shards.leave();
        throw Leadership.misconfigured(e);
      }
    }
    foreignLeaders = ForeignLeaderDetector.watch(server, Leadership.LEASE, Optional.of(namespace));
    // A platform thread, because CPU-bound reconciles could starve a virtual one.
    negotiator = Thread.ofPlatform().daemon().name("shards").start(this::keepNegotiating);
  }

  /** The shards to work on now. Empty if there is nothing to work on. */
  Optional<ShardAssignment> beginWork() {
    return foreignLeader().isPresent()
        ? Optional.empty()
        : Optional.of(shards.beginWork()).filter(assignment -> !assignment.isEmpty());
  }

  boolean isCurrent() {
    return shards.isCurrent() && foreignLeader().isEmpty();
  }

  void endWork() {
    shards.endWork();
  }

  boolean isLeader() {
    return shards.isLeader();
  }

  /** Why this replica could not work even if it were assigned shards. */
  Optional<String> obstacle() {
    return foreignLeader().or(() -> fault);
  }

  @Override
  public Optional<String> refusal() {
    return shards.refusal().or(this::foreignLeader);
  }

  private Optional<String> foreignLeader() {
    return foreignLeaders.any().map(Leadership::describe);
  }

  private void keepNegotiating() {
    long period = timing.retryPeriod().toNanos();
    long negotiatedAt = System.nanoTime();
    for (LockSupport.parkNanos(period); !closed; LockSupport.parkNanos(period)) {
      try {
        shards.negotiate();
        negotiatedAt = System.nanoTime();
        fault = Optional.empty();
      } catch (RuntimeException e) {
        String error = e instanceof ApiException refusal ? refusal.getMessage() : e.toString();
        fault = Optional.of("cannot use the Leases: " + error);
        LOG.atWarn().addKeyValue("error", error).log("Could not use the Leases");
        // Our replica Lease may still be renewing, which would keep others from taking our shards.
        if (System.nanoTime() - negotiatedAt > timing.duration().toNanos()) {
          shards.releaseAll();
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(negotiator);
    try {
      negotiator.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    shards.leave();
    foreignLeaders.close();
  }
}
