package dev.jackdaw.controller.lifecycle;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jackdaw.controller.Controller;
import dev.jackdaw.controller.memory.HeapLimits;
import dev.jackdaw.controller.telemetry.Endpoint;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.controller.webhook.ConversionWebhook;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller process: checks the cluster, waits for leadership, reconciles, and shuts down. */
public final class ControllerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerProcess.class);

  /** How often a leader checks whether it must stop. The write gate does not wait for this. */
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

  private static final Duration HAND_OVER = Duration.ofSeconds(5);
  private static final String UNSYNCED = "cannot watch definitions, revisions or CRDs";

  private final ProcessOptions options;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final Metrics metrics = new Metrics();
  private volatile Supplier<Optional<String>> unreadiness = () -> Optional.of("starting");

  public ControllerProcess(ProcessOptions options) {
    this.options = options;
  }

  /** Runs until {@link #stop}. */
  public void run() throws CannotRun {
    try (ApiServer server = connect()) {
      listen("--health-probe-bind-address", options.probeAddress(), this::serveProbes);
      listen("--metrics-bind-address", options.metricsAddress(), metrics::serve);
      metrics.identify(options.connection().userAgent());
      metrics.measureRequests(server);
      requireOwnCrds(server);
      Optional<ProcessOptions.LeaderElection> sharded =
          options.election().filter(election -> election.shards() > 1);
      // The first to start and the last to stop, since instances cannot be read without it.
      try (var webhook = ConversionWebhook.start(server, options.webhook(), metrics)) {
        if (sharded.isPresent()) {
          runSharded(server, webhook, sharded.get());
        } else {
          runUnsharded(server, webhook);
        }
      }
      LOG.info("Stopped");
    } catch (ApiException e) {
      throw CannotRun.after(e);
    } finally {
      endpoints.forEach(Endpoint::close);
      ended.countDown();
    }
  }

  /** Asks {@link #run} to end, and returns whether it did within the shutdown timeout. */
  public boolean stop() {
    stopping.countDown();
    Duration toRelease =
        options.election().map(e -> e.timing().renewDeadline()).orElse(Duration.ofSeconds(1));
    return await(ended, options.settings().shutdownTimeout().plus(toRelease));
  }

  /** Whether the readiness probe would pass. */
  public boolean isReady() {
    return unreadiness.get().isEmpty();
  }

  private ApiServer connect() throws CannotRun {
    try {
      return ApiServer.connect(options.connection());
    } catch (ApiException e) {
      throw new CannotRun(e.getMessage());
    }
  }

  /** A standby checks too, so that it does not look healthy and then fail when it is needed. */
  private void requireOwnCrds(ApiServer server) throws CannotRun {
    require(server, "crds", List.of(KroKinds.DEFINITION, KroKinds.REVISION));
    if (options.settings().crossplane().isPresent()) {
      require(
          server,
          "crds --crossplane",
          List.of(CrossplaneKinds.XRD, CrossplaneKinds.COMPOSITION, CrossplaneKinds.REVISION));
    }
  }

  private static void require(ApiServer server, String command, List<ResourceType> types)
      throws CannotRun {
    for (ResourceType type : types) {
      try {
        server.list(ListOptions.all(type).named("any"));
      } catch (ApiException e) {
        if (!e.isNotFound()) {
          throw e;
        }
        throw new CannotRun(
            "the cluster at %s has no %s: run `jackdaw %s | kubectl apply --server-side -f -`"
                .formatted(server.address(), type.resource(), command));
      }
    }
  }

  private void runUnsharded(ApiServer server, ConversionWebhook webhook) throws CannotRun {
    try (var leadership = new Leadership(server, options.election())) {
      server.guardWrites(leadership);
      if (options.election().isPresent()) {
        metrics.measureLeadership(Leadership.LEASE, () -> leadership.leaseRefusal().isEmpty());
      }
      Optional<Leadership.Attempt> previous = Optional.empty();
      do {
        Leadership.Attempt attempt = leadership.tryToLead();
        boolean hasChanged = !previous.equals(Optional.of(attempt));
        previous = Optional.of(attempt);
        switch (attempt) {
          case Leadership.Won() -> lead(server, webhook, leadership);
          case Leadership.Standby() -> {
            unreadiness = Optional::empty;
            if (hasChanged) {
              LOG.info("Standing by: {}", leadership.leaseRefusal().orElse(""));
            }
          }
          case Leadership.Blocked(var why) -> {
            unreadiness = () -> Optional.of(why);
            if (hasChanged) {
              LOG.error("Not reconciling: {}", why);
            }
          }
        }
      } while (!await(stopping, leadership.pause()));
    }
  }

  /** Returns when told to stop, or to give way to a leader in another namespace. */
  private void lead(ApiServer server, ConversionWebhook webhook, Leadership leadership)
      throws CannotRun {
    try (Controller controller = startController(server, webhook, ShardAssignment.WHOLE)) {
      LOG.atInfo().addKeyValue("server", server.address()).log("Reconciling");
      unreadiness = () -> controller.isSynced() ? leadership.refusal() : Optional.of(UNSYNCED);
      while (!await(stopping, CHECK_INTERVAL)) {
        Optional<String> lost = leadership.leaseRefusal();
        if (lost.isPresent()) {
          server.close(); // Abandons requests in flight, which could outlast the Lease.
          throw new CannotRun("leadership was lost (%s): start again".formatted(lost.get()));
        }
        if (leadership.foreignLeader().isPresent()) {
          return;
        }
      }
      LOG.info("Stopping once the running reconciles have ended");
    } finally {
      leadership.resign();
    }
  }

  /** Restarts the controller for each new assignment, so that each starts from fresh lists. */
  private void runSharded(
      ApiServer server, ConversionWebhook webhook, ProcessOptions.LeaderElection election)
      throws CannotRun {
    try (var coordinator = new ShardCoordinator(server, election)) {
      server.guardWrites(coordinator);
      metrics.measureLeadership(Leadership.LEASE, coordinator::isLeader);
      do {
        unreadiness = coordinator::obstacle;
        try {
          coordinator
              .beginWork()
              .ifPresent(assignment -> workOn(assignment, server, webhook, coordinator));
        } finally {
          coordinator.endWork();
        }
      } while (!await(stopping, CHECK_INTERVAL));
    }
  }

  private void workOn(
      ShardAssignment assignment,
      ApiServer server,
      ConversionWebhook webhook,
      ShardCoordinator coordinator) {
    try (Controller controller = startController(server, webhook, assignment)) {
      LOG.atInfo()
          .addKeyValue("shards", new TreeSet<>(assignment.held()))
          .addKeyValue("leader", assignment.leads())
          .log("Reconciling");
      unreadiness = () -> controller.isSynced() ? coordinator.obstacle() : Optional.of(UNSYNCED);
      while (coordinator.isCurrent()) {
        if (await(stopping, CHECK_INTERVAL)) {
          return;
        }
      }
      LOG.atInfo()
          .addKeyValue("cause", coordinator.refusal().orElse("the shards have been reassigned"))
          .log("Pausing");
      // One hanging reconcile must not hold up all of this replica's shards.
      controller.stopWithin(HAND_OVER);
    } catch (ApiException e) {
      if (!e.isOutage() && !e.outcomeUnknown()) {
        throw e;
      }
      LOG.atWarn().addKeyValue("error", e.getMessage()).log("Could not start, and will try again");
    }
  }

  private Controller startController(
      ApiServer server, ConversionWebhook webhook, ShardAssignment assignment) {
    return Controller.start(
        server, options.settings(), metrics, assignment, HeapLimits.ofThisProcess(), webhook);
  }

  private Endpoint serveProbes(InetSocketAddress address) throws IOException {
    return Endpoint.probes(
        address, () -> stopping.getCount() == 0 ? Optional.of("stopping") : unreadiness.get());
  }

  private interface Service {
    Endpoint serve(InetSocketAddress address) throws IOException;
  }

  private void listen(String flag, Optional<InetSocketAddress> address, Service service)
      throws CannotRun {
    if (address.isEmpty()) {
      return;
    }
    try {
      endpoints.add(service.serve(address.get()));
    } catch (IOException e) {
      throw new CannotRun(
          "cannot listen on %s:%d (%s): give %s another address, or 0 to go without"
              .formatted(
                  address.get().getHostString(), address.get().getPort(), e.getMessage(), flag));
    }
  }

  /** An interrupt counts as the end of the wait. */
  private static boolean await(CountDownLatch latch, Duration limit) {
    try {
      return latch.await(limit.toNanos(), NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return true;
    }
  }
}
