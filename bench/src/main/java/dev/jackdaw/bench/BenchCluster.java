package dev.jackdaw.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Gateway;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A fresh sandbox with one contender in it. Every contender has the same account and priority. */
final class BenchCluster implements AutoCloseable {
  private static final String USER = "system:serviceaccount:default:contender";
  private static final ResourceType NAMESPACE =
      new ResourceType(ApiKind.of("v1", "Namespace"), "namespaces", false);

  private static final double IDLE_CPU_SECONDS = 0.1;

  private final Contender contender;
  private final Path log;
  private final Sandbox sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
  private final ApiServer admin = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
  private Path kubeconfig;
  private @Nullable DelayRelay relay;
  private final List<Replica> replicas = new ArrayList<>();

  private final Set<String> namespaces = new HashSet<>();

  private record Replica(Process process, int metricsPort) {}

  BenchCluster(Contender contender, Path log) {
    this.contender = contender;
    this.log = log;
    sandbox.install(OwnCrds.yaml());
    sandbox.kubectl("create", "serviceaccount", "contender").orThrow();
    String role = "--clusterrole=cluster-admin";
    sandbox.kubectl("create", "clusterrolebinding", "contender", role, "--user=" + USER).orThrow();
    kubeconfig = sandbox.kubeconfigFor("default", "contender");
    if (contender.program() == Contender.Program.FLOOR) {
      sandbox.install(
          Floor.SAMPLES.stream()
              .map(sample -> sample.compile().crd().toString())
              .collect(Collectors.joining("\n")));
    }
  }

  Path kubeconfig() {
    return kubeconfig;
  }

  Sandbox sandbox() {
    return sandbox;
  }

  ApiServer admin() {
    return admin;
  }

  /** Puts this round trip between the API server and the processes that are started later. */
  void moveAway(Duration roundTrip) {
    if (roundTrip.isPositive()) {
      relay = new DelayRelay(sandbox.server().getPort(), roundTrip);
      kubeconfig = sandbox.kubeconfigVia(kubeconfig, relay.port());
    }
  }

  /** Starts one more process of the contender. */
  void start(String... flags) throws IOException {
    start(kubeconfig, flags);
  }

  void startBehind(Gateway gateway, String... flags) throws IOException {
    start(gateway.kubeconfig(kubeconfig), flags);
  }

  private void start(Path kubeconfig, String... flags) throws IOException {
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    var command = new ProcessBuilder(new ArrayList<>(contender.command(kubeconfig, port)));
    command.command().addAll(List.of(flags));
    command
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    Process process = command.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    replicas.add(new Replica(process, port));
  }

  /** Lets the newest process shut down in good order. */
  void terminateLast() {
    Process process = replicas.removeLast().process();
    process.destroy();
    process.onExit().join();
  }

  void stop() {
    replicas.forEach(replica -> replica.process().destroyForcibly().onExit().join());
    replicas.clear();
  }

  /** Returns once the definitions' kinds are served. The floor's CRDs are already installed. */
  void define(List<SampleDefinition> samples) {
    if (contender.program() != Contender.Program.FLOOR) {
      try (var definitions = WatchCounter.ready(admin, KroKinds.DEFINITION)) {
        createAll(KroKinds.DEFINITION, samples.size(), i -> samples.get(i).definition());
        definitions.await(samples.size());
      }
    }
  }

  void createNamespaces(List<String> names) {
    List<String> missing = names.stream().filter(namespaces::add).toList();
    createAll(
        NAMESPACE,
        missing.size(),
        i -> new ObjectRef(NAMESPACE, "", missing.get(i)).named(Json.object()));
  }

  /** Creates numbered objects side by side. */
  void createAll(ResourceType type, int count, IntFunction<ObjectNode> object) {
    var _ =
        Concurrently.map(
            IntStream.range(0, count).boxed().toList(), i -> admin.create(type, object.apply(i)));
  }

  /** Waits until the contender makes no requests and uses almost no CPU. */
  void settle() {
    Path audit = sandbox.folder().resolve("audit.log");
    while (true) {
      long logged = audit.toFile().length();
      double cpu = controller().cpuSeconds();
      LockSupport.parkNanos(contender.quietPeriod().toNanos());
      if (audit.toFile().length() == logged && controller().cpuSeconds() - cpu < IDLE_CPU_SECONDS) {
        return;
      }
    }
  }

  /** Starts a phase, by a request that marks the place in the audit log. */
  void begin(String phase) {
    admin.get(new ObjectRef(NAMESPACE, "", Requests.MARK + phase));
  }

  Requests requests() {
    return Requests.byPhase(sandbox.auditLog(), USER);
  }

  /** The usage of the first process. */
  ProcessUsage controller() {
    return replicas().getFirst();
  }

  List<ProcessUsage> replicas() {
    if (!replicas.stream().allMatch(replica -> replica.process().isAlive())) {
      throw new IllegalStateException("%s has ended: see %s".formatted(contender.name(), log));
    }
    return replicas.stream().map(replica -> ProcessUsage.of(replica.process().toHandle())).toList();
  }

  ProcessUsage apiServer() {
    return ProcessUsage.of(
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().command().orElse("").endsWith("kube-apiserver"))
            .findFirst()
            .orElseThrow());
  }

  /** The time that kro's requests have spent in its client's rate limiter. */
  double secondsThrottled() throws IOException {
    URI metrics =
        URI.create("http://127.0.0.1:%s/metrics".formatted(replicas.getFirst().metricsPort()));
    try (InputStream page = metrics.toURL().openStream()) {
      String text = new String(page.readAllBytes(), UTF_8);
      // With no limiter, its metric is absent. So check that the client reports metrics at all.
      if (sum(text, "rest_client_requests_total") == 0) {
        throw new IllegalStateException(metrics + " says nothing of the client's requests");
      }
      return sum(text, "rest_client_rate_limiter_duration_seconds_sum");
    }
  }

  /** The time that service accounts' requests have waited for a seat in the API server. */
  double secondsQueued() {
    String text = new String(admin.document("metrics", "text/plain").orElseThrow(), UTF_8);
    String ours = "apiserver_flowcontrol_request_wait_duration_seconds_%s.*\"service-accounts\"";
    if (sum(text, ours.formatted("count")) == 0) {
      throw new IllegalStateException("the API server reports no request of a service account");
    }
    return sum(text, ours.formatted("sum"));
  }

  private static double sum(String metrics, String linesStarting) {
    return metrics
        .lines()
        .filter(Pattern.compile("^" + linesStarting).asPredicate())
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** The largest heap among the processes, after a full collection. */
  double liveMegabytes() {
    return replicas.stream()
        .mapToDouble(replica -> ProcessUsage.liveMegabytes(replica.process().toHandle()))
        .max()
        .orElseThrow();
  }

  @Override
  public void close() {
    stop();
    if (relay != null) {
      relay.close();
    }
    admin.close();
    sandbox.close();
  }
}
