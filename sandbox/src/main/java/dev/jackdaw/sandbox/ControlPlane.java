package dev.jackdaw.sandbox;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** Starts etcd, the API server and the controller manager, each once the previous one is ready. */
record ControlPlane(SandboxDirectory directory, Binaries binaries, Credentials credentials) {
  static final String AUDIT_LOG = "audit.log";

  private static final String ETCD = "etcd";
  private static final String API_SERVER = "kube-apiserver";
  private static final String SECOND_API_SERVER = "kube-apiserver-2";
  private static final String MANAGER = "kube-controller-manager";
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration PROBE_INTERVAL = Duration.ofMillis(50);

  // etcd checks no credentials, so it listens on Unix sockets in the private folder, where other
  // users cannot reach it. It insists on the form host:port, and takes that as the file's name.
  static final String ETCD_SOCKET = "etcd.sock:0";
  private static final String ETCD_URL = "unix://" + ETCD_SOCKET;
  private static final String ETCD_PEER_SOCKET = "etcd-peer.sock:0";
  private static final String ETCD_PEER_URL = "unix://" + ETCD_PEER_SOCKET;

  private static final List<String> CONTROLLERS =
      List.of(
          "clusterrole-aggregation-controller",
          "deployment-controller",
          "garbage-collector-controller",
          "horizontal-pod-autoscaler-controller",
          "job-controller",
          "namespace-controller",
          "persistentvolumeclaim-protection-controller",
          "replicaset-controller",
          "resourcequota-controller",
          "serviceaccount-controller");

  private static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules:
        - level: None
          users: ["system:apiserver"]
        - level: Metadata
      """;

  AdminClient start(boolean audit) throws IOException {
    startEtcd();
    credentials.writeServiceAccountKey();
    await(ETCD, () -> Files.exists(directory.folder().resolve(ETCD_SOCKET)));

    URI server = startApiServer(API_SERVER, ETCD_SOCKET, audit);
    // The key is written after the certificate, so the certificate is whole by then.
    await(API_SERVER, () -> Files.exists(directory.folder().resolve("apiserver.key")));
    var client = new AdminClient(server, credentials);
    await(API_SERVER, () -> client.answers("/readyz"));

    startControllerManager(server);
    await(MANAGER, () -> client.answers("/api/v1/namespaces/default/serviceaccounts/default"));
    return client;
  }

  void restartApiServer(AdminClient client) throws IOException {
    directory.relaunch(API_SERVER);
    await(API_SERVER, () -> client.answers("/readyz"));
  }

  void restartEtcd(AdminClient client) throws IOException {
    // A killed etcd leaves its sockets behind, and the next one would find their names taken.
    Files.delete(directory.folder().resolve(ETCD_SOCKET));
    Files.delete(directory.folder().resolve(ETCD_PEER_SOCKET));
    directory.relaunch(ETCD);
    // A list with no resourceVersion really reaches etcd, whereas /readyz caches its last probe.
    await(ETCD, () -> client.answers("/api/v1/namespaces?limit=1") && client.answers("/readyz"));
  }

  /** Polls, because {@code kubectl wait} fails at once on a CRD that has no conditions yet. */
  void awaitServed(AdminClient client, String crd) {
    String path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + crd;
    await("CRD " + crd, () -> isServed(client, client.read(path)));
  }

  /** kubectl and the tools find a kind through discovery, which follows a moment later. */
  private static boolean isServed(AdminClient client, JsonNode crd) {
    String group = "/apis/" + crd.at("/spec/group").asString("") + "/";
    JsonNode plural = crd.at("/spec/names/plural");
    return crd.at("/status/conditions")
            .valueStream()
            .filter(condition -> condition.path("type").asString("").equals("Established"))
            .anyMatch(condition -> condition.path("status").asString("").equals("True"))
        && crd.at("/spec/versions")
            .valueStream()
            .filter(version -> version.path("served").asBoolean(false))
            .map(version -> client.read(group + version.path("name").asString()))
            .allMatch(served -> served.path("resources").findValues("name").contains(plural));
  }

  /** The second server finds the first one's certificate in the folder, and serves it too. */
  URI startSecondApiServer(String etcdSocket) throws IOException {
    URI server = startApiServer(SECOND_API_SERVER, etcdSocket, false);
    try (var client = new AdminClient(server, credentials)) {
      await(SECOND_API_SERVER, () -> client.answers("/readyz"));
    }
    return server;
  }

  private void startEtcd() throws IOException {
    directory.launch(
        ETCD,
        binaries.etcd(),
        List.of(
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            "--listen-client-urls=" + ETCD_URL,
            "--advertise-client-urls=" + ETCD_URL,
            "--listen-peer-urls=" + ETCD_PEER_URL,
            "--initial-advertise-peer-urls=" + ETCD_PEER_URL,
            "--initial-cluster=default=" + ETCD_PEER_URL,
            "--enable-grpc-gateway=false",
            // Even a lone member waits out an election before it serves.
            "--heartbeat-interval=20",
            "--election-timeout=100"));
  }

  private URI startApiServer(String name, String etcdSocket, boolean audit) throws IOException {
    Path signingKey = credentials.serviceAccountKey();
    int port = Ports.reserve();
    var arguments =
        new ArrayList<>(
            List.of(
                "--etcd-servers=unix://" + etcdSocket,
                "--bind-address=" + LOOPBACK,
                "--secure-port=" + port,
                "--advertise-address=" + LOOPBACK,
                // The Service `kubernetes` cannot have a loopback endpoint.
                "--endpoint-reconciler-type=none",
                "--cert-dir=.",
                "--token-auth-file=" + credentials.writeTokenFile(),
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + signingKey,
                "--service-account-signing-key-file=" + signingKey,
                "--service-cluster-ip-range=10.96.0.0/16",
                "--disable-admission-plugins=ServiceAccount",
                "--allow-privileged"));
    if (audit) {
      Path policy = Files.writeString(directory.folder().resolve("audit.yaml"), AUDIT_POLICY);
      arguments.add("--audit-policy-file=" + policy);
      arguments.add("--audit-log-path=" + AUDIT_LOG);
      arguments.add("--audit-log-maxsize=100000"); // In megabytes: never rotate.
    }
    directory.launch(name, binaries.apiServer(), arguments);
    return URI.create("https://" + LOOPBACK + ":" + port);
  }

  private void startControllerManager(URI server) throws IOException {
    directory.launch(
        MANAGER,
        binaries.controllerManager(),
        List.of(
            "--kubeconfig=" + credentials.managerKubeconfig(server),
            "--controllers=" + String.join(",", CONTROLLERS),
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=500",
            "--kube-api-burst=1000"));
  }

  private void await(String program, BooleanSupplier ready) {
    long started = System.nanoTime();
    while (!ready.getAsBoolean()) {
      if (directory.failure().isDone()) {
        throw new SandboxException(directory.failure().join());
      }
      if (System.nanoTime() - started > START_TIMEOUT.toNanos()) {
        throw new SandboxException(
            "The sandbox's %s was not ready after %d s."
                .formatted(program, START_TIMEOUT.toSeconds()));
      }
      try {
        Thread.sleep(PROBE_INTERVAL);
      } catch (InterruptedException e) {
        throw SandboxException.interrupted(e);
      }
    }
  }
}
