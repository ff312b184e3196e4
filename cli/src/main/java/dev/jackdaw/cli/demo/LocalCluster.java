package dev.jackdaw.cli.demo;

import dev.jackdaw.authoring.rbac.Roles;
import dev.jackdaw.authoring.report.Shell;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.console.Console;
import dev.jackdaw.controller.Controller;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.Logs;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Jackdaw's CRDs and its controller, running in this process, on a sandbox. */
record LocalCluster(Sandbox sandbox, ApiServer api, Controller controller, Path log)
    implements AutoCloseable {
  static final String NO_CONTAINERS = "No container runs here: pods are only marked ready.";

  static LocalCluster on(Sandbox sandbox) {
    return on(sandbox, sandbox.kubeconfig());
  }

  /**
   * The controller has no rights but those of this ClusterRole, and those that it needs whatever
   * the definitions are.
   */
  static LocalCluster confinedTo(JsonNode role, Sandbox sandbox) {
    sandbox.kubectl("create", "serviceaccount", "jackdaw").orThrow();
    for (JsonNode granted : List.of(Roles.base(), role)) {
      String name = Metadata.of(granted).name();
      sandbox.kubectl().runWithInput(granted.toString(), "apply", "-f", "-").orThrow();
      sandbox
          .kubectl(
              "create",
              "clusterrolebinding",
              name,
              "--clusterrole=" + name,
              "--serviceaccount=default:jackdaw")
          .orThrow();
    }
    return on(sandbox, sandbox.kubeconfigFor("default", "jackdaw"));
  }

  private static LocalCluster on(Sandbox sandbox, Path kubeconfig) {
    Path log = startLog(sandbox, LogSettings.DEFAULTS);
    sandbox.install(OwnCrds.yaml());
    ApiServer api = ApiServer.connect(Connection.to(kubeconfig));
    return new LocalCluster(sandbox, api, Controller.start(api, Settings.defaults()), log);
  }

  /** Sends the controller's log to a file in the sandbox's folder, and returns that file. */
  static Path startLog(Sandbox sandbox, LogSettings settings) {
    Path log = sandbox.folder().resolve("controller.log");
    try {
      Logs.sendTo(log, settings);
    } catch (IOException e) {
      throw new CannotProceed("cannot write the controller's log to " + log, e);
    }
    return log;
  }

  /** Whether the object is Ready as it is now, and not merely as it was before the last edit. */
  static boolean isReady(JsonNode object) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(one -> one.path("observedGeneration").asLong(0) == Metadata.of(object).generation())
        .map(Condition::from)
        .anyMatch(condition -> condition.type().equals("Ready") && condition.isMet());
  }

  /** The lines that point a shell at this cluster, and at a kubectl that suits it. */
  static List<String> shellSetUp(Sandbox sandbox) {
    Path binaries = sandbox.kubectl().program().resolveSibling("");
    return List.of(
        "export KUBECONFIG=" + Shell.quote(sandbox.kubeconfig().toString()),
        "export PATH=" + Shell.quote(binaries.toString()) + ":\"$PATH\"");
  }

  /** Tells the user how to go on alone. */
  void handOver(DemoDisplay display, List<String> suggestions) {
    display.scene("Watch it live in the console:");
    display.suggestion(serveConsole().toString());
    display.scene("Now try it yourself, in another terminal:");
    Stream.concat(shellSetUp(sandbox).stream(), suggestions.stream()).forEach(display::suggestion);
    display.aside("\nThe controller logs to " + log);
    display.aside("Ctrl-C stops the sandbox and removes its data.");
  }

  /** With the administrator's rights, which the controller may lack. It ends with the process. */
  private URI serveConsole() {
    Path kubeconfig = sandbox.kubeconfig();
    var options = new Console.Options(0, "default", Optional.of(kubeconfig), Limits.DEFAULTS);
    try {
      return new Console(ApiServer.connect(Connection.to(kubeconfig)), options).link();
    } catch (IOException e) {
      throw new CannotProceed("the console could not start: " + e.getMessage(), e);
    }
  }

  /** Returns only if the sandbox fails, because a signal ends the whole JVM. */
  CannotProceed awaitFailure() {
    return new CannotProceed(sandbox.failure().join());
  }

  @Override
  public void close() {
    controller.close();
    api.close();
  }
}
