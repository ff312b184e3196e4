package dev.jackdaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.authoring.lint.Linter;
import dev.jackdaw.authoring.lint.Suppression;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.ServedInstances;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.lsp.Server;
import dev.jackdaw.lsp.Settings;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "lsp",
    description =
        "Runs a language server on standard input and output, for an editor to start. It reports what `lint` does as you type, and completes, explains and renames.",
    footer = {
      "%nExample: jackdaw lsp --crds vendor/crds/",
      "%nThe exit status is 0 if the editor asked for a shutdown, 1 if it went away without one, and 2 if the server could not start."
    })
final class LspCommand extends Subcommand {
  @Mixin private CompileOptions compile = new CompileOptions();
  @Mixin private Checks checks = new Checks();
  @Mixin private IgnoreOption ignored = new IgnoreOption();

  @Option(names = "--stdio", description = "Does nothing. Some editors always add it.")
  @SuppressWarnings("UnusedVariable")
  private boolean stdio;

  @Override
  public Integer call() {
    if (!compile.namesCluster()) {
      return serve(new BuiltInKinds(), _ -> ServedInstances.NONE);
    }
    try (ApiServer server = compile.connect(terminal)) {
      Discovery discovery = Discovery.withDescriptions(server);
      return serve(discovery, new ClusterInstances(server, discovery, terminal)::in);
    }
  }

  private int serve(Catalog served, Function<Workspace, ServedInstances> instances) {
    List<Suppression> suppressions = ignored.suppressions();
    var settings =
        new Settings(
            compile.crds().stream().map(this::existing).toList(),
            served,
            compile.compilerOptions(),
            files ->
                checks.problems(
                    files, instances.apply(files), Linter.warnings(files, suppressions)));
    return Server.serve(terminal.in(), messages(), settings) ? Exit.OK : Exit.BAD_INPUT;
  }

  private Path existing(Path given) {
    Path path = terminal.workingDirectory().resolve(given).normalize();
    if (!Files.exists(path)) {
      throw new CannotProceed(Printable.of("--crds: there is no file or folder " + path));
    }
    return path;
  }

  /** The server flushes after each message, so no character is ever cut in two. */
  private OutputStream messages() {
    return new ByteArrayOutputStream() {
      @Override
      public synchronized void flush() {
        terminal.print(toString(UTF_8));
        reset();
      }
    };
  }
}
