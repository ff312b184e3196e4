package dev.jackdaw.cli.controller;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.cli.Jackdaw;
import dev.jackdaw.sandbox.Ports;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A controller in a process of its own, listening on loopback and blind to the user's clusters. */
final class Running implements AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final int probePort = Ports.reserve();
  private final int metricsPort = Ports.reserve();
  private final Path log;
  private final Process process;

  static Running jackdaw(Path folder, String... flags) throws IOException {
    List<String> program =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "--sun-misc-unsafe-memory-access=allow",
            "-cp",
            System.getProperty("java.class.path"),
            Jackdaw.class.getName(),
            "controller");
    return new Running(program, folder, flags);
  }

  Running(List<String> program, Path folder, String... flags) throws IOException {
    log = Files.createTempFile(folder, "controller", ".log");
    List<String> command = new ArrayList<>(program);
    command.add("--health-probe-bind-address=127.0.0.1:" + probePort);
    command.add("--metrics-bind-address=127.0.0.1:" + metricsPort);
    command.addAll(List.of(flags));
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("KUBERNETES_.*|.*JAVA.*OPTIONS"));
    builder.environment().put("KUBECONFIG", folder.resolve("absent").toString());
    process = builder.start();
  }

  /** The status and the body, or the empty string while nothing listens. */
  String probe(String path) throws IOException, InterruptedException {
    return get(probePort, path);
  }

  String metrics() throws IOException, InterruptedException {
    return get(metricsPort, "/metrics");
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  /** Sends SIGTERM, and returns the exit status. */
  int terminate() throws IOException, InterruptedException {
    process.destroy();
    return awaitExit();
  }

  int awaitExit() throws IOException, InterruptedException {
    assertThat(process.waitFor(60, SECONDS)).as("has ended, after:%n%s", output()).isTrue();
    return process.exitValue();
  }

  private static String get(int port, String path) throws IOException, InterruptedException {
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      return response.statusCode() + " " + response.body();
    } catch (ConnectException _) {
      return "";
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
