package dev.jackdaw.cli;

import dev.jackdaw.authoring.lint.Linter;
import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** The arguments of every command that works on definitions in files. */
final class WorkspaceOptions extends CompileOptions {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description =
          "Reads definitions, instances, Graphs and CRDs from these files or folders. Use - for standard input.")
  private List<Path> paths = new ArrayList<>();

  private final Set<String> warned = new HashSet<>();

  List<Path> paths() {
    return List.copyOf(paths);
  }

  List<Path> allPaths() {
    return Stream.concat(paths.stream(), crds().stream()).toList();
  }

  boolean readsStdin() {
    return allPaths().contains(Path.of("-"));
  }

  Workspace load(Terminal terminal) {
    return load(paths, terminal);
  }

  /** For a command that reports warnings itself. */
  Workspace loadWithoutWarnings(Terminal terminal) {
    return compile(read(paths, terminal), terminal);
  }

  Workspace loadWithoutWarnings(Terminal terminal, Catalog served) {
    return compile(read(paths, terminal), terminal, served);
  }

  /** Loads other paths with the same options. */
  Workspace load(List<Path> others, Terminal terminal) {
    return load(read(others, terminal), terminal);
  }

  Workspace load(Terminal terminal, Catalog served, UnaryOperator<Inputs> complete) {
    return warnAbout(compile(complete.apply(read(paths, terminal)), terminal, served), terminal);
  }

  Workspace loadWithNeighboursOf(Predicate<Path> test, Terminal terminal) {
    return load(
        Inputs.readWithNeighbours(paths, test, terminal.workingDirectory(), terminal.in()),
        terminal);
  }

  static Observed observed(List<Path> paths, Terminal terminal, boolean asJson) {
    Inputs inputs = read(paths, terminal);
    var observed = new Observed(inputs);
    BadInput.check(inputs.failures(), observed.problems(), asJson);
    return observed;
  }

  /** Parses a file that need not hold Kubernetes objects. */
  static ParsedFile reading(Path file, Terminal terminal) {
    try (InputStream text = Files.newInputStream(terminal.workingDirectory().resolve(file))) {
      return ParsedFile.of(file.toString(), text, _ -> true);
    } catch (IOException e) {
      throw new CannotProceed(Printable.of(Inputs.failure(file.toString(), e)), e);
    }
  }

  /** The value of {@code -n}. */
  static String namespace(@Nullable String given) {
    if (given != null && !DnsNames.isLabel(given)) {
      throw new CannotProceed("--namespace must be a DNS label of at most 63 characters.");
    }
    return Objects.requireNonNullElse(given, "default");
  }

  private static Inputs read(List<Path> paths, Terminal terminal) {
    return Inputs.read(paths, terminal.workingDirectory(), terminal.in());
  }

  /**
   * The active definitions in the cluster that supplies the schemas, if there is such a cluster.
   */
  Inputs clusterDefinitions(Terminal terminal) {
    if (!namesCluster()) {
      return Inputs.NONE;
    }
    try (ApiServer server = connect(terminal)) {
      return Inputs.of("<cluster>", Manifests.yaml(LiveDefinitions.activeIn(server)));
    }
  }

  Workspace load(Inputs inputs, Terminal terminal) {
    return warnAbout(compile(inputs, terminal), terminal);
  }

  /** Gives each warning once, though {@code diff} and {@code gate} load two sets of files. */
  private Workspace warnAbout(Workspace workspace, Terminal terminal) {
    for (Problem problem : Linter.uncheckedKinds(workspace)) {
      String warning = problem.message() + problem.hint().map(" (%s)"::formatted).orElse("");
      if (warned.add(warning)) {
        terminal.remark("warning: " + warning);
      }
    }
    return workspace;
  }

  private Workspace compile(Inputs inputs, Terminal terminal) {
    if (!namesCluster()) {
      return compile(inputs, terminal, new BuiltInKinds());
    }
    try (ApiServer server = connect(terminal)) {
      return compile(inputs, terminal, new Discovery(server));
    }
  }

  private Workspace compile(Inputs inputs, Terminal terminal, Catalog served) {
    return Workspace.load(
        inputs,
        inputs.readCrds(crds(), terminal.workingDirectory(), terminal.in()),
        served,
        compilerOptions());
  }
}
