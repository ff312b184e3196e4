package dev.jackdaw.cli;

import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.gate.judge.ChangeSet;
import dev.jackdaw.gate.judge.ChangedFiles;
import dev.jackdaw.gate.policy.GateFileFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the gate's three commands have in common. */
final class GateOptions {
  @Option(
      names = "--policy",
      paramLabel = "FILE",
      required = true,
      description = "Reads the policy from this file.")
  private Path policy = Path.of("");

  @Option(
      names = "--definitions",
      paramLabel = "PATH",
      description =
          "Reads trusted definitions, which the change cannot replace. You can repeat this option. To take them from a cluster, use --kubeconfig.")
  private List<Path> trusted = new ArrayList<>();

  @Option(
      names = "--observed",
      paramLabel = "PATH",
      description =
          "Reads live objects and external references from these files, for rules that look at an instance's objects. You can repeat this option.")
  private List<Path> observedPaths = new ArrayList<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description =
          "Puts objects that have no namespace in this namespace. The default is `default`.")
  private @Nullable String namespace;

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();
  @Mixin private LimitOptions limits = new LimitOptions();

  Path policyFile() {
    return policy;
  }

  String namespace() {
    return WorkspaceOptions.namespace(namespace);
  }

  Document policy(Terminal terminal) {
    return GateFileFormat.POLICY.check(
        policy.toString(), WorkspaceOptions.reading(policy, terminal));
  }

  static Document context(Path file, Terminal terminal) {
    return GateFileFormat.only(file.toString(), WorkspaceOptions.reading(file, terminal));
  }

  /** For the commands that reach no verdict, and so must stop if a definition has errors. */
  ChangeSet validChangeSet(Terminal terminal) {
    ChangeSet first = changeSets(List.of(), terminal).getFirst();
    BadInput.checkSchemas(first.newer(), false);
    return first;
  }

  List<ChangeSet> changeSets(List<Path> from, Terminal terminal) {
    Inputs fixed = read(trusted, terminal).onlySchemas().and(files.clusterDefinitions(terminal));
    Inputs newer = read(files.paths(), terminal);
    Optional<Inputs> older = from.isEmpty() ? Optional.empty() : Optional.of(read(from, terminal));
    Observed observed = WorkspaceOptions.observed(observedPaths, terminal, false);
    return new ChangedFiles(newer, older)
        .under(fixed, inputs -> load(inputs, terminal), namespace(), observed, limits.limits());
  }

  private Workspace load(Inputs inputs, Terminal terminal) {
    Workspace workspace = files.load(inputs, terminal);
    BadInput.check(workspace.failures(), List.of(), false);
    return workspace;
  }

  private static Inputs read(List<Path> paths, Terminal terminal) {
    return Inputs.readAll(paths, terminal.workingDirectory(), terminal.in());
  }
}
