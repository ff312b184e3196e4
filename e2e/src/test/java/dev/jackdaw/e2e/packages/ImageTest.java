package dev.jackdaw.e2e.packages;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.e2e.Program;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The image, unpacked and run as a kubelet would run it, but by Bubblewrap. */
class ImageTest {
  private static final String ACCOUNT_MOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

  @TempDir static Path folder;
  private static JsonNode config;

  @BeforeAll
  static void unpack() {
    assumeTrue(Release.isLinux(), "Only Linux builds an image.");
    Sh.in(folder, "tar -xf \"$1\" && mkdir root", Release.file("*-image.tar"));
    JsonNode manifest = read(blob(read(folder.resolve("index.json")).at("/manifests/0")));
    config = read(blob(manifest.get("config"))).get("config");
    for (JsonNode layer : manifest.get("layers")) {
      Sh.in(folder, "tar -xpzf \"$1\" -C root", blob(layer));
    }
    Sh.in(folder, "mkdir -p root/{proc,dev,tmp} root\"$1\"", ACCOUNT_MOUNT);
  }

  @Test
  void anyUserButRootCanRunItAndNoneCanChangeIt() {
    assertThat(config.get("User").asString()).isEqualTo("65532:65532");
    // Bubblewrap's user owns the files, so that run says nothing of their modes.
    assertThat(
            Sh.in(folder, "find root/opt ! -perm -o=r -o -perm /go=w -o -perm -u=x ! -perm -o=x"))
        .isEmpty();
  }

  @Test
  void carriesItsLicence() {
    assertThat(config.get("Labels").path("org.opencontainers.image.licenses").asString())
        .isEqualTo("Apache-2.0");
    Release.assertLicenceIn(folder.resolve("root/opt/jackdaw"));
  }

  @Test
  void trustsOnlyThePublicRoots() {
    Roots.assertOnlyPublicIn(folder.resolve("root/opt/jackdaw/runtime"));
  }

  @Test
  void isTheImageThatThePackagedChartAndTheManifestsName() {
    String name =
        read(folder.resolve("index.json"))
            .at("/manifests/0/annotations/org.opencontainers.image.ref.name")
            .asString();
    String line = "image: \"" + name + "\"";

    assertThat(Sh.in(Release.dist(), "\"$JACKDAW_HELM_BIN\" template *.tgz")).contains(line);
    assertThat(Checkout.read(Release.file("*-install.yaml"))).contains(line);
  }

  @Test
  void hasANameWithAHostForContainerdSinceAKubeletFindsNoOther() {
    JsonNode names = read(folder.resolve("index.json")).at("/manifests/0/annotations");

    assertThat(names.path("io.containerd.image.name").asString())
        .isEqualTo("localhost/" + names.get("org.opencontainers.image.ref.name").asString());
  }

  @Test
  void holdsACacheThatFitsItsJarsForTheOtherCommands() {
    // This variable overrides the entry point, which uses no cache.
    String options = "-XX:AOTMode=on -XX:AOTCache=/opt/jackdaw/app/jackdaw.aot";
    Program help = run(Map.of("_JAVA_OPTIONS", options), folder, "--help");

    assertThat(help.awaitExit()).as(Checkout.read(help.errFile())).isZero();
  }

  @Test
  void takesItsHeapFromTheMemoryThatItIsGiven() {
    // MaxRAM is where the JVM puts a container's limit. A test has no cgroup of its own to set.
    String options = "-XX:MaxRAM=1000m -XX:+PrintCommandLineFlags";
    Program help = run(Map.of("JAVA_TOOL_OPTIONS", options), folder, "--help");

    assertThat(help.awaitExit()).as(Checkout.read(help.errFile())).isZero();
    assertThat(help.stdout()).contains("--leader-elect").doesNotContain("-XX:");
    assertThat(Checkout.read(help.errFile())).contains("-XX:MaxHeapSize=" + (700 << 20) + " ");
  }

  @Test
  void runsAnExampleAsItsServiceAccount(@TempDir Path account) {
    try (Sandbox sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit())) {
      Program crds = Program.start("crds", Program.jackdaw("crds"));
      assertThat(crds.awaitExit()).isZero();
      sandbox.install(crds.stdout());
      typed(
          sandbox,
          """
          kubectl create namespace kro-system
          kubectl -n kro-system create serviceaccount jackdaw
          kubectl create clusterrolebinding jackdaw --clusterrole cluster-admin --serviceaccount kro-system:jackdaw
          kubectl -n kro-system create token jackdaw | tr -d '\\n' >"$1/token"
          kubectl config view --raw -o 'jsonpath={..certificate-authority-data}' | base64 -d >"$1/ca.crt"
          printf kro-system >"$1/namespace"
          """,
          account);
      Map<String, String> service =
          Map.of(
              "KUBERNETES_SERVICE_HOST", sandbox.server().getHost(),
              "KUBERNETES_SERVICE_PORT", String.valueOf(sandbox.server().getPort()));

      Program pod =
          run(
              service,
              account,
              "--leader-elect",
              "--metrics-bind-address=127.0.0.1:0",
              "--health-probe-bind-address=127.0.0.1:0");
      try {
        typed(
            sandbox,
            """
            kubectl apply -f definition.yaml
            kubectl wait rgd/nginx-app --for=condition=Ready --timeout=2m
            kubectl apply -f instance.yaml
            kubectl wait nginxapp/hello --for=condition=Ready --timeout=2m
            kubectl delete nginxapp/hello --timeout=2m
            """,
            account);
        assertThat(leader(sandbox)).isNotEmpty();

        pod.process().children().forEach(ProcessHandle::destroy);
        assertThat(pod.awaitExit()).isZero();
      } finally {
        pod.process().destroyForcibly();
      }
      assertThat(leader(sandbox)).isEmpty();
      assertThat(Checkout.read(pod.errFile())).doesNotContain("WARN", "ERROR", "\tat ");
      eventually(
          () ->
              assertThat(sandbox.auditLog())
                  .filteredOn(request -> request.user().endsWith(":kro-system:jackdaw"))
                  .filteredOn(request -> request.resource().equals("deployments"))
                  .map(AuditRecord::verb)
                  .contains("patch", "delete"));
    }
  }

  private static String leader(Sandbox sandbox) {
    return sandbox
        .kubectl(
            "-nkro-system", "get", "lease/controller.kro.run", "-ojsonpath={.spec.holderIdentity}")
        .orThrow();
  }

  private static void typed(Sandbox sandbox, String script, Path account) {
    Sh.in(
        Checkout.path("examples/nginx-app"),
        "export KUBECONFIG=$2/kubeconfig KUBECACHEDIR=$2/cache PATH=$JACKDAW_K8S_BIN:$PATH\n"
            + script,
        account,
        sandbox.folder());
  }

  /** The image's own user, environment and entry point, on a root that cannot be written. */
  private static Program run(Map<String, String> environment, Path account, String... arguments) {
    String[] user = config.get("User").asString().split(":", -1);
    var command = new ProcessBuilder(System.getenv("JACKDAW_BWRAP_BIN"));
    List<String> words = command.command();
    words.addAll(List.of("--unshare-user", "--uid", user[0], "--gid", user[1]));
    words.addAll(List.of("--unshare-pid", "--as-pid-1", "--die-with-parent"));
    words.addAll(List.of("--ro-bind", folder.resolve("root").toString(), "/"));
    words.addAll(List.of("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"));
    words.addAll(List.of("--ro-bind", account.toString(), ACCOUNT_MOUNT));
    config.get("Entrypoint").forEach(word -> words.add(word.asString()));
    words.addAll(List.of(arguments));

    command.environment().clear();
    command.environment().putAll(environment);
    for (JsonNode variable : config.get("Env")) {
      String[] parts = variable.asString().split("=", 2);
      command.environment().put(parts[0], parts[1]);
    }
    return Program.start("image", command);
  }

  private static Path blob(JsonNode descriptor) {
    return folder.resolve("blobs").resolve(descriptor.get("digest").asString().replace(':', '/'));
  }

  private static JsonNode read(Path file) {
    return Json.parse(Checkout.read(file));
  }
}
