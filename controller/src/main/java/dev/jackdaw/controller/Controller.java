package dev.jackdaw.controller;

import dev.jackdaw.controller.definition.DefinitionController;
import dev.jackdaw.controller.instance.InstanceController;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** The running controller: definitions become APIs, and their instances are kept converged. */
public final class Controller implements AutoCloseable {
  private final DefinitionController definitions;
  private final InstanceController instances;
  private final Duration shutdownTimeout;

  private Controller(
      DefinitionController definitions, InstanceController instances, Duration shutdownTimeout) {
    this.definitions = definitions;
    this.instances = instances;
    this.shutdownTimeout = shutdownTimeout;
  }

  /**
   * Returns once the definitions have been listed.
   *
   * @throws ApiException if definitions, revisions or CRDs cannot be listed and watched
   */
  public static Controller start(ApiServer api, Settings settings) {
    var discovery = new Discovery(api);
    Clock clock = Clock.systemUTC();
    var instances = new InstanceController(api, discovery, clock, settings);
    var definitions = new DefinitionController(api, discovery, instances, clock, settings);
    var controller = new Controller(definitions, instances, settings.shutdownTimeout());
    try {
      definitions.start();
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

  /** Takes no more work, and waits for the passes in flight until the shutdown timeout. */
  @Override
  public void close() {
    Instant deadline = Instant.now().plus(shutdownTimeout);
    definitions.stop(deadline);
    instances.stop(deadline);
  }
}
