package dev.jackdaw.cli;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.diff.Action;
import dev.jackdaw.authoring.diff.Diff;
import dev.jackdaw.authoring.diff.DiffReport;
import dev.jackdaw.authoring.diff.FileComparison;
import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.controller.FunctionFlags;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.inspect.live.ClusterComparison;
import dev.jackdaw.inspect.live.LiveCluster;
import dev.jackdaw.inspect.live.ServerDryRun;
import dev.jackdaw.kube.rest.ApiServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "diff",
    description =
        "Shows what applying these files would change, compared with older files or with the cluster. It writes nothing.",
    footer = {
      "%nExample: jackdaw diff apis/ --from ../main/apis/ -o markdown",
      "%nThe exit status is 0 if nothing would change, 1 if something would change (see --fail-on) or the files have errors, and 2 if a path or the cluster could not be read."
    })
final class DiffCommand extends Subcommand {
  enum Format {
    TEXT,
    MARKDOWN,
    JSON
  }

  private static final int PROGRESS_STEP = 250;

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = "--from",
      paramLabel = "PATH",
      description =
          "Compares with these older files instead of the cluster. You can repeat this option.")
  private List<Path> from = new ArrayList<>();

  @Option(
      names = "--observed",
      paramLabel = "PATH",
      description =
          "With --from, reads live objects and external references from these files, and uses them for both the old and the new files. You can repeat this option.")
  private List<Path> observedPaths = new ArrayList<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description =
          "Compares only this namespace of the cluster. Instances that have no namespace are put in it.")
  private @Nullable String namespace;

  @Option(
      names = "--adoption-policy",
      paramLabel = "POLICY",
      description =
          "Gives the value of the controller's flag of the same name, which is Refuse (the default) or Adopt.")
  private Policies.Adoption adoption = Policies.Adoption.REFUSE;

  @Option(
      names = "--prune-policy",
      paramLabel = "POLICY",
      description =
          "Gives the value of the controller's flag of the same name, which is Confirm (the default) or Automatic.")
  private Policies.Prune prunePolicy = PruneGuard.DEFAULTS.byDefault();

  @Option(
      names = "--stateless-api-groups",
      paramLabel = "GROUP",
      split = ",",
      description =
          "Lists more API groups whose objects hold no data. Give the same value as the controller has.")
  private List<String> statelessGroups = new ArrayList<>();

  @Option(
      names = "--fail-on",
      paramLabel = "ACTION",
      split = ",",
      description =
          "Exits with 1 only for these kinds of change, such as delete,break, or for a mistake. By default, any change does.")
  private @Nullable List<String> failOn;

  @Option(
      names = "--server-dry-run",
      description =
          "Also has the API server check each changed object, in a dry run with your permissions.")
  private boolean serverDryRun;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "Sets the output format to text (the default), markdown or json.")
  private Format format = Format.TEXT;

  @Mixin private LimitOptions limits = new LimitOptions();

  @Mixin private FunctionFlags functions = new FunctionFlags();

  private boolean hasInvalidInstance;

  @Override
  public Integer call() {
    Optional<Set<String>> fatal = Optional.ofNullable(failOn).map(DiffCommand::fatalActions);
    Diff diff;
    try (var running = new RunningFunctions(functions, terminal)) {
      diff = from.isEmpty() ? againstCluster(running) : againstFiles(running);
    }
    var report = new DiffReport(diff);
    switch (format) {
      case TEXT -> report.lines().forEach(line -> terminal.out().println(painted(line)));
      case MARKDOWN -> terminal.print(report.markdown());
      case JSON -> terminal.print(JsonReport.print(report.json()));
    }
    terminal.out().flush();
    report.notes().forEach(terminal::remark);
    terminal.remark(report.summary());
    boolean fails =
        fatal.isEmpty() ? !diff.isEmpty() : (hasInvalidInstance || diff.hasAny(fatal.get()));
    return fails ? Exit.BAD_INPUT : Exit.OK;
  }

  /** What the API server rejects is a mistake, so it always counts. */
  private static Set<String> fatalActions(List<String> given) {
    List<String> known = Stream.of(Action.values()).map(Action::id).distinct().toList();
    for (String word : given.isEmpty() ? List.of("") : given) {
      if (!known.contains(word)) {
        String hint = Spelling.hint(word, known).map("; "::concat).orElse(".");
        throw new CannotProceed(
            "--fail-on takes %s, but not `%s`%s"
                .formatted(String.join(", ", known), Printable.of(word), hint));
      }
    }
    return Stream.concat(given.stream(), Stream.of(Action.REJECT.id())).collect(Collectors.toSet());
  }

  private Diff againstFiles(RunningFunctions running) {
    if (serverDryRun) {
      throw new CannotProceed("--server-dry-run compares with a cluster, so leave out --from.");
    }
    String home = WorkspaceOptions.namespace(namespace);
    Workspace newer = files.load(terminal);
    Workspace older = files.load(from, terminal);
    check(newer, Set.of(), !older.apisAndGraphs().isEmpty() || !older.composites().isEmpty());
    check(older, Set.of(), true);
    showInstanceProblems(newer);
    boolean json = format == Format.JSON;
    return new FileComparison(
            new FileComparison.Side(older, hasFolder(from)),
            new FileComparison.Side(newer, hasFolder(files.paths())),
            home,
            WorkspaceOptions.observed(observedPaths, terminal, json),
            limits.limits(),
            guard())
        .diff(
            running.areWantedBy(newer, json) ? Optional.of(running::composerOf) : Optional.empty());
  }

  private Diff againstCluster(RunningFunctions running) {
    if (!observedPaths.isEmpty()) {
      throw new CannotProceed("--observed needs --from: a cluster has its own live state.");
    }
    String only = namespace == null ? "" : WorkspaceOptions.namespace(namespace);
    try (ApiServer server = files.connect(terminal)) {
      terminal.remark("Reading " + server.address());
      var cluster =
          new ClusterComparison(server, new LiveCluster.Scope(only, adoption, limits.limits()));
      Workspace workspace = files.load(terminal, cluster.kinds(), cluster::withImporters);
      check(workspace, cluster.definedKinds(), false);
      showInstanceProblems(workspace);
      boolean hasFunctions = running.areWantedBy(workspace, format == Format.JSON);
      Optional<Composer> composer =
          hasFunctions ? Optional.of(running.composerOf(workspace)) : Optional.empty();
      ServerDryRun.Comparison comparison =
          refused -> cluster.diff(workspace, composer, guard(), refused, this::showProgress);
      return serverDryRun
          ? ServerDryRun.of(server, workspace, comparison)
          : comparison.given(Set.of());
    }
  }

  /** An instance's own mistakes do not stop the comparison: they are part of its answer. */
  private void check(Workspace workspace, Set<GroupKind> definedElsewhere, boolean mayBeEmpty) {
    var problems = new ArrayList<>(workspace.problemsWithUndefined(definedElsewhere));
    workspace.instances().forEach(instance -> problems.removeAll(instance.problems()));
    problems.removeIf(ClusterComparison::isOfImporter);
    problems.removeIf(problem -> mayBeEmpty && problem.code() == Code.NOTHING_TO_CHECK);
    BadInput.check(workspace.failures(), problems, format == Format.JSON);
  }

  private void showInstanceProblems(Workspace workspace) {
    List<Problem> problems =
        workspace.instances().stream().flatMap(instance -> instance.problems().stream()).toList();
    terminal.show(problems);
    hasInvalidInstance = !problems.isEmpty();
  }

  private PruneGuard guard() {
    return new PruneGuard(prunePolicy, Set.copyOf(statelessGroups));
  }

  private void showProgress(Api api, int done, int total) {
    if (done % PROGRESS_STEP == 0 || done == total) {
      terminal.remark(
          "%s: compared %s of %s".formatted(api.name(), done, Words.count(total, "instance")));
    }
  }

  private boolean hasFolder(List<Path> paths) {
    return paths.stream().map(terminal.workingDirectory()::resolve).anyMatch(Files::isDirectory);
  }

  private String painted(String line) {
    if (line.startsWith("-") || line.startsWith("+")) {
      return terminal.paint(line.startsWith("-") ? Terminal.Style.RED : Terminal.Style.GREEN, line);
    }
    return (line.isEmpty() || line.startsWith(" "))
        ? line
        : terminal.paint(Terminal.Style.BOLD, line);
  }
}
