package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.inspect.live.LiveInstance;
import dev.jackdaw.inspect.live.TreeRow;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description =
        "Shows a live instance, Graph or Crossplane composite resource (XR) as a tree of its objects, and says what keeps it from being ready.",
    footer = {
      "%nExample: jackdaw explain nginxapp/hello -n shop --watch",
      "%nThe exit status is 0 if the tree was printed, whatever state the instance is in, 1 if there is no such kind or instance, and 2 if the cluster could not be read."
    })
final class ExplainCommand extends Subcommand {
  private static final Duration REFRESH = Duration.ofSeconds(1);

  @Mixin private InstanceSubject subject = new InstanceSubject();

  @Option(
      names = {"-w", "--watch"},
      description = "Prints the tree again whenever it changes, until the instance is deleted.")
  private boolean watch;

  @Mixin private TextOrJson output = new TextOrJson();

  @Mixin private LimitOptions limits = new LimitOptions();

  @Override
  public Integer call() {
    try (ApiServer server = subject.connect(terminal)) {
      LiveInstance instance = subject.resolve(server);
      TreeRow tree = instance.explain(limits.limits()).orElseThrow(instance::notFound);
      print(tree);
      if (watch) {
        follow(instance, tree);
      }
      return Exit.OK;
    }
  }

  private void follow(LiveInstance instance, TreeRow first) {
    TreeRow shown = first;
    while (!terminal.out().checkError() && terminal.pause(REFRESH)) {
      try {
        Optional<TreeRow> now = instance.explain(limits.limits());
        if (now.isEmpty()) {
          terminal.remark(instance.ref() + " has gone.");
          return;
        }
        if (!now.get().equals(shown)) {
          shown = now.get();
          terminal.clear();
          print(shown);
        }
      } catch (ApiException e) {
        if (!e.isOutage() && !e.outcomeUnknown()) {
          throw e;
        }
        terminal.remark("jackdaw: " + e.getMessage());
      }
    }
  }

  private void print(TreeRow tree) {
    terminal.print(
        output.isJson()
            ? JsonReport.print(tree.toJson())
            : String.join("\n", tree.lines(this::word)) + "\n");
  }

  private String word(TreeRow.State state) {
    Terminal.Style style =
        switch (state) {
          case READY -> Terminal.Style.GREEN;
          case WAITING, HELD, DELETING -> Terminal.Style.YELLOW;
          case BLOCKED, EXCLUDED, UNKNOWN -> Terminal.Style.DIM;
          case FAILED -> Terminal.Style.RED;
        };
    return terminal.paint(style, state.id());
  }
}
