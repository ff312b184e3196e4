package dev.jackdaw.controller;

import dev.jackdaw.controller.composite.XrController;
import dev.jackdaw.controller.composite.XrSupervisor;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.controller.definition.DefinitionController;
import dev.jackdaw.controller.graph.GraphController;
import dev.jackdaw.controller.instance.InstanceController;
import dev.jackdaw.controller.memory.HeapLimits;
import dev.jackdaw.controller.memory.MemoryBudget;
import dev.jackdaw.controller.prune.HeldGauge;
import dev.jackdaw.controller.prune.LeftoverCounter;
import dev.jackdaw.controller.queue.QueueMetrics;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.controller.webhook.ConversionWebhook;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** The running controller: definitions become APIs, and their instances are kept converged. */
public final class Controller implements AutoCloseable {
  private final Meters meters;
  private final InstanceController instances;
  private final DefinitionController definitions;
  private final Optional<GraphController> graphs;
  private final LeftoverCounter leftovers;
  private final HeldGauge held;
  private final Optional<XrController.Parts> xrParts;
  private final ConversionWebhook webhook;
  private final Duration shutdownTimeout;
  private final AtomicBoolean stopped = new AtomicBoolean();

  private volatile Optional<XrSupervisor> crossplane = Optional.empty();
  private volatile boolean ownsWebhook;

  private Controller(
      ApiServer api,
      Settings settings,
      Meters meters,
      ShardAssignment assignment,
      HeapLimits heap,
      ConversionWebhook webhook) {
    this.meters = meters;
    this.webhook = webhook;
    var discovery = new Discovery(api);
    var queues = new QueueMetrics(meters);
    Clock clock = Clock.systemUTC();
    var budget = new MemoryBudget(heap);
    meters.sampled(
        "jackdaw_reconciles_waiting_for_memory",
        "Instances and XRs that are waiting for memory to reconcile.",
        gauge -> gauge.call(budget.waiting()));
    instances =
        new InstanceController(api, discovery, clock, settings, assignment, budget, meters, queues);
    definitions =
        new DefinitionController(
            api,
            discovery,
            instances.kinds(),
            clock,
            settings,
            assignment,
            webhook,
            meters,
            queues);

    leftovers =
        new LeftoverCounter(
            api, discovery, instances.watches(), clock, instances.kinds()::byDefinition);
    held = new HeldGauge(meters, leftovers);
    held.include(instances.kinds()::byDefinition);
    graphs =
        settings
            .graphs()
            .map(
                own ->
                    new GraphController(
                        new GraphController.Parts(
                            api,
                            discovery,
                            definitions.catalog(),
                            instances.repairResponses(),
                            instances.kinds()::namespacedChildKinds,
                            settings,
                            own,
                            clock),
                        instances.watches(),
                        assignment,
                        budget,
                        meters,
                        queues));
    graphs.ifPresent(
        running -> {
          definitions.onCrdChange(running::crdChanged);
          held.include(() -> Map.of(KroKinds.GRAPH.resource(), running.graphs()));
        });
    meters.sampled(
        "jackdaw_failing_graphs",
        "Graphs that are rejected or have failed.",
        gauge -> gauge.call(graphs.map(GraphController::countFailing).orElse(0L).doubleValue()));
    xrParts =
        settings
            .crossplane()
            .map(
                functions ->
                    new XrController.Parts(
                        api,
                        discovery,
                        instances.watches(),
                        instances.kinds()::namespacedChildKinds,
                        assignment,
                        settings,
                        functions,
                        clock,
                        budget,
                        queues.meter("composite")));
    shutdownTimeout = settings.shutdownTimeout();
  }

  /** Starts an unsharded controller whose metrics are not served. */
  public static Controller start(ApiServer api, Settings settings) {
    return start(api, settings, new Metrics(), ShardAssignment.WHOLE);
  }

  /**
   * Starts a controller with a conversion webhook of its own, for an API server on this machine.
   */
  public static Controller start(
      ApiServer api, Settings settings, Metrics metrics, ShardAssignment assignment) {
    return start(api, settings, metrics, assignment, HeapLimits.ofThisProcess());
  }

  /** Takes the heap size from the caller, to set the memory budget of reconciles. */
  static Controller start(
      ApiServer api,
      Settings settings,
      Metrics metrics,
      ShardAssignment assignment,
      HeapLimits heap) {
    var webhook = ConversionWebhook.start(api, WebhookSettings.onLoopback(), metrics);
    try {
      webhook.awaitSynced();
      Controller controller = start(api, settings, metrics, assignment, heap, webhook);
      controller.ownsWebhook = true;
      return controller;
    } catch (ApiException e) {
      webhook.close();
      throw e;
    }
  }

  /**
   * Returns once the definitions have been listed.
   *
   * @param webhook the process's, which outlives the controller
   * @throws ApiException if definitions, revisions or CRDs cannot be listed and watched
   */
  public static Controller start(
      ApiServer api,
      Settings settings,
      Metrics metrics,
      ShardAssignment assignment,
      HeapLimits heap,
      ConversionWebhook webhook) {
    var controller = new Controller(api, settings, metrics.newMeters(), assignment, heap, webhook);
    try {
      webhook.setLeading(assignment.leads());
      controller.definitions.start();
      controller.graphs.ifPresent(GraphController::start);
      controller.crossplane =
          controller.xrParts.map(parts -> new XrSupervisor(parts, controller.meters));
      controller.crossplane.ifPresent(
          supervisor -> controller.held.includeHolds(supervisor::holds));
      controller.crossplane.ifPresent(XrSupervisor::start);
    } catch (ApiException e) {
      controller.close();
      throw e;
    }
    return controller;
  }

  /** Whether the watches of definitions, revisions and CRDs are working. */
  public boolean isSynced() {
    return definitions.isSynced();
  }

  /** Takes no more work, and waits for running reconciles until the shutdown timeout. */
  @Override
  public void close() {
    stopWithin(shutdownTimeout);
  }

  /** Like {@link #close}, with its own timeout. Only the first call of either has any effect. */
  public void stopWithin(Duration limit) {
    if (!stopped.getAndSet(true)) {
      Instant deadline = Instant.now().plus(limit);
      webhook.setLeading(false);
      leftovers.close();
      graphs.ifPresent(running -> running.stop(deadline));
      definitions.stop(deadline);
      crossplane.ifPresent(supervisor -> supervisor.stop(deadline));
      instances.stop(deadline);
      meters.close();
      if (ownsWebhook) {
        webhook.close();
      }
    }
  }
}
