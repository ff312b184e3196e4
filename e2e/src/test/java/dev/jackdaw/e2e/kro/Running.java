package dev.jackdaw.e2e.kro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.e2e.Program;
import dev.jackdaw.sandbox.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A controller's process, and what its metrics say of it. */
record Running(Contender contender, Program program, URI metricsUrl) implements AutoCloseable {
  // kro's defaults are slow, and change only how soon it gets to the same result.
  private static final List<String> FLAGS =
      List.of(
          "--health-probe-bind-address=0",
          "--zap-log-level=info",
          "--feature-gates=InstanceConditionEvents=true,CELOmitFunction=true",
          "--dynamic-controller-concurrent-reconciles=16",
          "--resource-graph-definition-concurrent-reconciles=8",
          "--graph-revision-concurrent-reconciles=8",
          "--rgd-progress-requeue-delay=100ms",
          "--instance-requeue-interval=750ms");

  record Metrics(List<String> lines) {
    /** The sum of the series of this name whose labels hold the text. */
    double sum(String name, String labelText) {
      return lines.stream()
          .filter(line -> line.startsWith(name + "{") && line.contains(labelText))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
          .sum();
    }
  }

  static Running start(Contender contender, Path kubeconfig, String... flags) {
    String address = "127.0.0.1:" + Ports.reserve();
    ProcessBuilder command = contender.command();
    command.command().add("--kubeconfig=" + kubeconfig);
    command.command().add("--metrics-bind-address=" + address);
    command.command().addAll(FLAGS);
    command.command().addAll(Arrays.asList(flags));
    return new Running(
        contender,
        Program.start(contender.toString(), command),
        URI.create("http://" + address + "/metrics"));
  }

  /** Fails as an assertion does while nothing is listening, so that it can be waited for. */
  Metrics metrics() {
    try (InputStream in = metricsUrl.toURL().openStream()) {
      return new Metrics(new String(in.readAllBytes(), UTF_8).lines().toList());
    } catch (IOException e) {
      throw new AssertionError(
          "%s has no metrics; see %s".formatted(contender, program.errFile()), e);
    }
  }

  boolean leads() {
    return metrics().sum("leader_election_master_status", "controller.kro.run") == 1;
  }

  void assertIdle() {
    assertThat(metrics().sum("workqueue_depth", "")).as("%s's queued work", contender).isZero();
  }

  void kill() {
    program.process().destroyForcibly();
    program.awaitExit();
  }

  @Override
  public void close() {
    program.close();
  }
}
