package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import dev.jackdaw.kube.lease.ForeignLeaderDetector;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the engine for as long as no Crossplane holds its Lease. Each restart lists everything
 * again.
 */
public final class XrSupervisor {
  private static final Logger LOG = LoggerFactory.getLogger(XrSupervisor.class);
  private static final String LEASE = "crossplane-leader-election-core";

  /** A Lease expires without an event, so it is polled. A check reads only the cache. */
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

  private final XrController.Parts parts;
  private final ForeignLeaderDetector foreignLeaders;
  private final Thread thread = Thread.ofVirtual().name("crossplane").unstarted(this::supervise);
  private volatile Optional<XrController> engine = Optional.empty();
  private Optional<String> obstacle = Optional.empty();
  private boolean stopped;

  public XrSupervisor(XrController.Parts parts, Meters meters) {
    this.parts = parts;
    foreignLeaders = ForeignLeaderDetector.watch(parts.api(), LEASE, Optional.empty());
    meters.sampled(
        "jackdaw_crossplane_standing_down",
        "1 while a Crossplane holds its Lease.",
        gauge ->
            gauge.call(foreignLeaders.any().isPresent() || foreignLeaders.isForbidden() ? 1 : 0));
  }

  public void start() {
    thread.start();
  }

  /** What this replica's XRs hold, by their XRD's name. Nothing while it stands down. */
  public Map<String, List<Holds>> holds() {
    return engine.map(XrController::holds).orElse(Map.of());
  }

  public void stop(Instant deadline) {
    thread.interrupt();
    synchronized (this) {
      stopped = true;
      engine.ifPresent(running -> running.stop(deadline));
    }
    foreignLeaders.close();
  }

  private void supervise() {
    try {
      while (true) {
        check();
        Thread.sleep(CHECK_INTERVAL);
      }
    } catch (InterruptedException _) {
      // It is being stopped.
    }
  }

  private synchronized void check() {
    if (stopped) {
      return;
    }
    Optional<String> reason =
        foreignLeaders
            .any()
            .map(
                one ->
                    "Crossplane (%s) holds the Lease %s/%s, so no XR is reconciled here: stop it, or drop --enable-crossplane"
                        .formatted(one.holder(), one.namespace(), LEASE));
    if (reason.isEmpty() && foreignLeaders.isForbidden()) {
      reason =
          Optional.of(
              "it cannot tell whether a Crossplane runs: let it list and watch leases in every namespace");
    }
    if (reason.isPresent()) {
      engine.ifPresent(running -> running.stop(Instant.now()));
      engine = Optional.empty();
      if (!reason.equals(obstacle)) {
        LOG.error("Standing down: {}", reason.get());
        announce(reason.get());
      }
    } else if (engine.isEmpty()) {
      LOG.info("Reconciling Crossplane's XRs");
      engine = Optional.of(new XrController(parts, () -> foreignLeaders.any().isEmpty()));
    }
    obstacle = reason;
  }

  /** Uses Events, since Crossplane would overwrite a status. */
  private void announce(String why) {
    try {
      for (ObjectNode xrd : parts.api().list(ListOptions.all(CrossplaneKinds.XRD)).items()) {
        var event = new PipelineEvent(true, "StandingDown", why);
        parts.sendEvent(ObjectRef.of(CrossplaneKinds.XRD, xrd), xrd, event);
      }
    } catch (ApiException e) {
      LOG.atWarn()
          .addKeyValue("error", e.getMessage())
          .log("Could not record the StandingDown event on the XRDs");
    }
  }
}
