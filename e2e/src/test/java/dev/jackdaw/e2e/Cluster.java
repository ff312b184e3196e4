package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;

/**
 * The sandbox that these tests share, with a controller process on it: ours, or with {@code
 * -Djackdaw.controller=kro} the program in {@code JACKDAW_KRO_BIN}.
 */
final class Cluster {
  private static final String CONTROLLER_USER = "system:serviceaccount:default:controller";
  private static Cluster shared;

  private final Sandbox sandbox = Sandbox.shared();
  private final Path kubeconfig;
  private Program controller;

  static synchronized Cluster shared() {
    if (shared == null) {
      shared = new Cluster();
    }
    return shared;
  }

  private Cluster() {
    Program crds = Program.start("crds", Program.jackdaw("crds"));
    assertThat(crds.awaitExit()).isZero();
    sandbox.install(crds.stdout());
    sandbox.kubectl("create", "serviceaccount", "controller").orThrow();
    sandbox
        .kubectl(
            "create",
            "clusterrolebinding",
            "controller",
            "--clusterrole=cluster-admin",
            "--user=" + CONTROLLER_USER)
        .orThrow();
    kubeconfig = sandbox.kubeconfigFor("default", "controller");
    startController();
  }

  Namespace newNamespace() {
    return new Namespace(sandbox.kubectl(), sandbox.newNamespace("e2e"));
  }

  void startController() {
    ProcessBuilder command = Program.jackdaw("controller", "--webhook-bind-address=127.0.0.1:0");
    if ("kro".equals(System.getProperty("jackdaw.controller"))) {
      String kro = System.getenv("JACKDAW_KRO_BIN");
      assumeTrue(kro != null, "JACKDAW_KRO_BIN is not set");
      command = new ProcessBuilder(kro);
    }
    controller = Program.start("controller", against(kubeconfig, command));
  }

  /** Points a controller's command line at one cluster, with no listener of its own. */
  static ProcessBuilder against(Path kubeconfig, ProcessBuilder controller) {
    controller.command().add("--kubeconfig=" + kubeconfig);
    controller.command().add("--metrics-bind-address=0");
    controller.command().add("--health-probe-bind-address=0");
    return controller;
  }

  void stopController() {
    assertThat(controller.process().isAlive()).as("running; see %s", controller.errFile()).isTrue();
    controller.close();
  }

  void killController() {
    controller.process().destroyForcibly();
    controller.awaitExit();
  }

  void restartController() {
    stopController();
    startController();
  }

  /** What the controller has asked of the API server in a namespace, oldest first. */
  List<AuditRecord> controllerRequests(Namespace namespace) {
    return sandbox.auditLog().stream()
        .filter(request -> request.user().equals(CONTROLLER_USER))
        .filter(request -> request.namespace().equals(namespace.name()))
        .toList();
  }
}
