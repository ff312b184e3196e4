package dev.jackdaw.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The real kubectl, restricted to one kubeconfig. It never touches the user's own files. */
public record Kubectl(Path program, Path kubeconfig) {
  private static final int RETRIES = 10;

  /** How a run ended. */
  public record Result(List<String> arguments, int exitCode, String stdout, String stderr) {
    public boolean succeeded() {
      return exitCode == 0;
    }

    /** The output of a run that has to succeed. */
    public String orThrow() {
      if (!succeeded()) {
        throw new SandboxException(
            "`kubectl %s` failed: %s".formatted(String.join(" ", arguments), stderr.strip()));
      }
      return stdout;
    }
  }

  public Result run(String... arguments) {
    return runWithInput("", arguments);
  }

  public Result runWithInput(String stdin, String... arguments) {
    try {
      // Use files, because each pipe would need a thread to keep it from filling up.
      Path in = Files.writeString(scratchFile(), stdin);
      Path err = scratchFile();
      try {
        Process process =
            command(arguments).redirectInput(in.toFile()).redirectError(err.toFile()).start();
        try (var out = process.getInputStream()) {
          String stdout = new String(out.readAllBytes(), UTF_8);
          return new Result(List.of(arguments), process.waitFor(), stdout, Files.readString(err));
        } finally {
          process.destroyForcibly();
        }
      } finally {
        Files.deleteIfExists(in);
        Files.deleteIfExists(err);
      }
    } catch (IOException e) {
      throw new SandboxException("Could not run kubectl: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      throw SandboxException.interrupted(e);
    }
  }

  /**
   * Runs {@code kubectl replace}. That sends the version which it has just read, so it is run again
   * if a controller writes in between.
   */
  public void replace(String manifest, String... options) {
    String[] arguments =
        Stream.concat(Stream.of("replace", "-f", "-"), Stream.of(options)).toArray(String[]::new);
    Result result = runWithInput(manifest, arguments);
    for (int i = 0; i < RETRIES && result.stderr().contains("(Conflict)"); i++) {
      result = runWithInput(manifest, arguments);
    }
    result.orThrow();
  }

  /** A command that is ready to start, for one that streams, such as {@code get --watch}. */
  public ProcessBuilder command(String... arguments) {
    var builder = new ProcessBuilder(program.toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("KUBECONFIG", kubeconfig.toString());
    builder.environment().put("KUBECACHEDIR", kubeconfig.resolveSibling("cache").toString());
    builder.environment().put("KUBERC", "off");
    return builder;
  }

  private Path scratchFile() throws IOException {
    return Files.createTempFile(kubeconfig.resolveSibling(""), "kubectl-", "");
  }
}
