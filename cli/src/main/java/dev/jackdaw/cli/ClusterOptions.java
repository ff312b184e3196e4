package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments of every command that works on a live cluster, which it finds as kubectl does. */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description =
          "Reads this kubeconfig file. The default is the file that KUBECONFIG names, or else ~/.kube/config.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "Uses this kubeconfig context. The default is the current context.")
  private @Nullable String context;

  /** The file that was named, if any, as an absolute path. */
  Optional<Path> kubeconfig(Terminal terminal) {
    return Optional.ofNullable(kubeconfig)
        .map(file -> terminal.workingDirectory().resolve(file).toAbsolutePath());
  }

  ApiServer connect(Terminal terminal) {
    return connect(terminal, kubeconfig, context);
  }

  static ApiServer connect(Terminal terminal, @Nullable Path kubeconfig, @Nullable String context) {
    return ApiServer.connect(
            new Connection(
                Optional.ofNullable(kubeconfig).map(terminal.workingDirectory()::resolve),
                Optional.ofNullable(context),
                "jackdaw",
                Connection.DEFAULT_MAX_IN_FLIGHT))
        .repeatingWrites();
  }
}
