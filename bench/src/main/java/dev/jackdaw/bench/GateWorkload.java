package dev.jackdaw.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The gate's own time, from launch to exit, against a stand-in for the model that takes a fixed
 * time to answer.
 */
record GateWorkload(Trial trial) {
  private static final Duration MODEL = Duration.ofSeconds(3);
  private static final String CRDS =
      System.getenv().getOrDefault("JACKDAW_CRDS", "../shared/corpus/crds");
  private static final int MANY = 50;
  private static final byte[] ANSWER =
"""
{"model": "jev-1.14.0", "answers": {
  "sizing": {"type": "choice", "probabilities": {"right": 1, "over": 0, "under": 0}},
  "exemption": {"type": "score", "probabilities": {"0": 0, "1": 0, "2": 1}},
  "second-look": {"type": "noul", "noul": 0}}}
"""
          .getBytes(UTF_8);

  void measure() throws IOException {
    if (!Files.isDirectory(Contender.root().resolve(CRDS))) {
      System.err.println("  Left out: set JACKDAW_CRDS to a folder with the example's CRDs.");
      return;
    }
    var arrivals = new CopyOnWriteArrayList<Long>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext(
        "/",
        exchange -> {
          arrivals.add(System.nanoTime());
          LockSupport.parkNanos(MODEL.toNanos());
          exchange.sendResponseHeaders(200, ANSWER.length);
          exchange.getResponseBody().write(ANSWER);
          exchange.close();
        });
    server.start();
    try {
      int port = server.getAddress().getPort();
      var _ = judge(1, port); // The stand-in's own warm-up.
      trial.note("Gate: beyond the model's time, one instance (s)", judge(1, port));
      arrivals.clear();
      trial.note("Gate: beyond the model's time, 50 instances (s)", judge(MANY, port));
      trial.note("Gate: most requests in flight", mostWithin(arrivals, MODEL));
      trial.note("Gate: most requests in a second", mostWithin(arrivals, Duration.ofSeconds(1)));
    } finally {
      server.stop(0);
    }
  }

  private double judge(int instances, int port) throws IOException {
    Path root = Contender.root();
    String one = Files.readString(root.resolve("examples/gate/modest.yaml"));
    Path file =
        Files.writeString(
            trial.logs().resolve("gated.yaml"),
            IntStream.range(0, instances)
                .mapToObj(i -> one.replace("faq", "faq" + i))
                .collect(Collectors.joining("---\n")));
    var command =
        new ProcessBuilder(
                root.resolve("jackdaw").toString(),
                "gate",
                "--policy=examples/gate/policy.yaml",
                "--context-file=examples/gate/context.yaml",
                "--definitions=examples/disaggregated-llm-service/definition.yaml",
                "--crds=" + CRDS,
                file.toAbsolutePath().toString())
            .directory(root.toFile())
            .redirectErrorStream(true)
            .redirectOutput(trial.logs().resolve("gate.log").toFile());
    command.environment().put("TYPESAFE_BASE_URL", "http://127.0.0.1:" + port);
    command.environment().put("TYPESAFE_API_KEY", "none");
    long start = System.nanoTime();
    if (command.start().onExit().join().exitValue() != 0) {
      throw new IllegalStateException(
          "the gate did not allow the change: see " + trial.logs().resolve("gate.log"));
    }
    return (System.nanoTime() - start - MODEL.toNanos()) / 1e9;
  }

  private static double mostWithin(List<Long> times, Duration span) {
    return (double)
        times.stream()
            .mapToLong(
                from ->
                    times.stream()
                        .filter(time -> time >= from && time - from < span.toNanos())
                        .count())
            .max()
            .orElseThrow();
  }
}
