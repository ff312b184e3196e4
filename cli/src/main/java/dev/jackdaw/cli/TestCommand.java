package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.test.Suite;
import dev.jackdaw.authoring.test.SuiteReport;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.controller.FunctionFlags;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "test",
    description = "Runs the tests in *.test.yaml files. It needs no cluster.",
    footer = {
      "%nExample: jackdaw test examples/nginx-app --junit report.xml",
      "%nThe exit status is 0 if all tests passed, 1 if a test failed or is invalid, or no test was found, and 2 if a file could not be read or written."
    })
final class TestCommand extends Subcommand {
  private static final Duration POLL = Duration.ofMillis(300);

  @Mixin private WorkspaceOptions files = new WorkspaceOptions();

  @Option(
      names = "--filter",
      paramLabel = "TEXT",
      description = "Runs only the tests whose names contain this text.")
  private String filter = "";

  @Option(
      names = "--update",
      description = "Rewrites the snapshots instead of comparing with them.")
  private boolean update;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also writes a JUnit XML report to this file.")
  private @Nullable Path junit;

  @Option(
      names = "--watch",
      description = "Runs the tests again whenever a file changes, until you press Ctrl-C.")
  private boolean watch;

  @Mixin private TextOrJson output = new TextOrJson();

  @Mixin private LimitOptions limits = new LimitOptions();

  @Mixin private FunctionFlags functions = new FunctionFlags();

  @Override
  public Integer call() {
    if (watch && files.readsStdin()) {
      throw new CannotProceed("--watch needs files or folders, not stdin.");
    }
    int status;
    var watched = new FileWatch(files.allPaths(), terminal.workingDirectory());
    do {
      status = run();
    } while (watch && awaitChange(watched));
    return status;
  }

  private boolean awaitChange(FileWatch watched) {
    terminal.remark("Watching for changes. Ctrl-C stops.");
    while (!watched.hasChanged()) {
      if (!terminal.pause(POLL)) {
        return false;
      }
    }
    terminal.clear();
    return true;
  }

  private int run() {
    Workspace workspace = files.loadWithNeighboursOf(Suite::isTestFile, terminal);
    Suite suite;
    try (var running = new RunningFunctions(functions, terminal)) {
      suite =
          Suite.run(
              workspace,
              terminal.workingDirectory(),
              name -> name.contains(filter),
              update,
              limits.limits(),
              running.composerOf(workspace));
    }
    var report = new SuiteReport(suite);
    terminal.print(
        output.isJson() ? JsonReport.print(report.json()) : report.text(terminal.colour()));
    if (junit != null) {
      terminal.write(junit, report.junit());
    }
    suite.rewritten().forEach(file -> terminal.remark("Updated " + file));
    suite.failures().forEach(why -> terminal.remark("jackdaw: " + why));
    if (!suite.failures().isEmpty()) {
      return Exit.FAILED;
    }
    terminal.remark(summary(suite));
    return suite.passed() ? Exit.OK : Exit.BAD_INPUT;
  }

  private String summary(Suite suite) {
    if (!suite.problems().isEmpty()) {
      return "No test was run: " + Words.count(suite.problems().size(), "error") + ".";
    }
    if (suite.verdicts().isEmpty()) {
      return filter.isEmpty()
          ? "No tests were found. Their files must end in .test.yaml."
          : "No test has `%s` in its name.".formatted(filter);
    }
    String tests = Words.count(suite.verdicts().size(), "test");
    return suite.passed()
        ? tests + " passed."
        : "%s of %s failed.".formatted(suite.failed(), tests);
  }
}
