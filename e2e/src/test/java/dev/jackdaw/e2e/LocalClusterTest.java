package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jackdaw demo} and {@code jackdaw sandbox}, and what they leave behind. */
class LocalClusterTest {
  private static final Path BINARIES = Sandbox.Options.defaults().binaries().toAbsolutePath();

  @TempDir Path temporary;

  @Test
  void theDemoSeesEveryStepSucceedAndIsPlainWhenPiped() {
    try (Program demo = start(Program.jackdaw("demo", "--exit"))) {
      assertThat(demo.awaitExit()).as(demo.stdout() + demo.stderr()).isZero();
      assertThat(demo.stdout())
          .containsSubsequence(
              "pods are only marked ready",
              "deployment → service → ingress",
              "ok NginxApp hello is Ready",
              "ok The edit is undone",
              "https://hello.default.apps.example.com",
              "ok The deletion of orders-data waits for approval",
              "prune: PersistentVolumeClaim default/orders-data",
              "ok It is the same claim as before",
              "prune: PersistentVolumeClaim default/orders-dtaa",
              "1 approved.",
              "ok The NginxApp is gone")
          .doesNotContain("\033", "\r");
      assertThat(demo.stderr()).isEmpty();
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @ParameterizedTest(name = "SIG{0}")
  @ValueSource(strings = {"INT", "TERM", "KILL"})
  void aSignalLeavesNothingBehind(String signal) throws IOException {
    var probe = new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " $$");
    assumeTrue(Program.start("probe", probe).awaitExit() != 0, "This run ignores SIG" + signal);

    try (Program sandbox =
        start(Program.jackdaw("sandbox", "--", "--enable-crossplane", "-zap-encoder", "json"))) {
      eventually(() -> assertThat(sandbox.stdout()).as(sandbox.stderr()).endsWith("\n"));
      var kubectl = new Kubectl(BINARIES.resolve("kubectl"), Path.of(sandbox.stdout().strip()));
      assertThat(kubectl.run("get", "rgd,compositions").exitCode()).isZero();
      String log = sandbox.stderr().replaceFirst("(?s).*logs to ([^\n]*).*", "$1");
      assertThat(Files.readString(Path.of(log))).startsWith("{").contains("Reconciling");
      List<ProcessHandle> started = sandbox.process().descendants().toList();
      assertThat(started).hasSizeGreaterThanOrEqualTo(3);

      sandbox.signal(signal);
      sandbox.awaitExit();

      eventually(
          () -> {
            // An orphan that nobody reaps counts as alive, but it no longer has a command.
            assertThat(started).noneMatch(p -> p.isAlive() && p.info().command().isPresent());
            assertThat(temporary).isEmptyDirectory();
          });
    }
  }

  @Test
  void aFailedStartSaysWhyAndLeavesNothingBehind(@TempDir Path binaries) throws IOException {
    Path pids = binaries.resolve("pids");
    for (String name : List.of("etcd", "kube-apiserver", "kubectl")) {
      String real = BINARIES.resolve(name).toString();
      script(binaries.resolve(name), "echo $$ >>'%s'; exec '%s' \"$@\"".formatted(pids, real));
    }
    script(binaries.resolve("kube-controller-manager"), "echo out of order; exit 3");
    ProcessBuilder command = Program.jackdaw("demo", "--exit");
    command.environment().put("JACKDAW_K8S_BIN", binaries.toString());

    try (Program demo = start(command)) {
      assertThat(demo.awaitExit()).isEqualTo(2);
      assertThat(demo.stderr())
          .contains("kube-controller-manager ended with status 3", "out of order")
          .doesNotContain("\tat ");
    }
    assertThat(Files.readAllLines(pids))
        .hasSize(2)
        .allMatch(pid -> ProcessHandle.of(Long.parseLong(pid)).isEmpty());
    assertThat(temporary).isEmptyDirectory();
  }

  private Program start(ProcessBuilder jackdaw) {
    jackdaw.command().add(1, "-Djava.io.tmpdir=" + temporary);
    return Program.start("local-cluster", jackdaw);
  }

  private static void script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }
}
