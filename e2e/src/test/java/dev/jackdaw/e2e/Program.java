package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A running program, whose output is kept under {@code e2e/target/logs}. */
public record Program(Process process, Path outFile, Path errFile) implements AutoCloseable {
  /** The packaged program, with the launcher's JVM options and this build's ahead-of-time cache. */
  public static ProcessBuilder jackdaw(String... arguments) {
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Checkout.path("cli/src/main/jvm.options"));
    String cache = System.getProperty("jackdaw.aot");
    if (cache != null) {
      command.command().add("-XX:AOTCache=" + cache);
    }
    command.command().addAll(List.of("-jar", Checkout.path("cli/target/jackdaw.jar").toString()));
    command.command().addAll(List.of(arguments));
    return command;
  }

  public static Program start(String logName, ProcessBuilder command) {
    try {
      Path logs = Files.createDirectories(Checkout.path("e2e/target/logs"));
      Path out = Files.createTempFile(logs, logName + "-", ".out");
      Path err = Path.of(out.toString().replaceFirst("out$", "err"));
      Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
      return new Program(process, out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String stdout() {
    return Checkout.read(outFile);
  }

  String stderr() {
    return Checkout.read(errFile);
  }

  public int awaitExit() {
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("ended; see %s", errFile).isTrue();
      return process.exitValue();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  void signal(String name) {
    var kill = new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + process.pid());
    assertThat(start("kill", kill).awaitExit()).isZero();
  }

  /** Stops it as Kubernetes would, with SIGTERM. */
  @Override
  public void close() {
    process.destroy();
    awaitExit();
  }
}
