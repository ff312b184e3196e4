package dev.jackdaw.cli;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.gate.judge.Decision;
import dev.jackdaw.gate.judge.DecisionReport;
import dev.jackdaw.gate.judge.Gate;
import dev.jackdaw.gate.model.Model;
import dev.jackdaw.gate.policy.CannotDecide;
import dev.jackdaw.kube.rest.ApiException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "gate",
    description =
        "Checks a change against a policy, and decides whether it may be merged. See also `gate calibrate` and `gate export`.",
    footer = {
      "%nExample: jackdaw gate --policy policy.yaml --context-file pr.json apps/ --from ../main/apps/",
      "%nThe exit status is 0 if the change is allowed, 1 if it is blocked or needs a review, and 2 if the gate could not decide. Never treat 2 as an approval."
    })
final class GateCommand extends Subcommand {
  enum Output {
    TEXT,
    JSON,
    MARKDOWN
  }

  @Mixin private GateOptions options = new GateOptions();
  @Mixin private ModelOptions models = new ModelOptions();

  @Option(
      names = "--context-file",
      paramLabel = "FILE",
      description =
          "Reads facts about the pull request from this YAML or JSON file, for the policy's rules to use.")
  private @Nullable Path context;

  @Option(
      names = "--from",
      paramLabel = "PATH",
      description =
          "Reads the files as they were before the change. The gate then checks only what changed, including deletions. You can repeat this option.")
  private List<Path> from = new ArrayList<>();

  @Option(
      names = "--approved-by",
      paramLabel = "REVIEWER",
      description =
          "Records that this reviewer has approved the change, so the gate no longer asks for their review. You can repeat this option.")
  private Set<String> approvals = new HashSet<>();

  @Option(
      names = "--print-requests",
      description =
          "Prints the requests that would be sent to the model, one on each line. The gate then makes no decision, and exits with status 2.")
  private boolean printsRequests;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "Sets the output format to text (the default), json or markdown.")
  private Output output = Output.TEXT;

  @Override
  public Integer call() {
    Decision decision;
    try {
      Document policy = options.policy(terminal);
      Gate gate =
          Gate.open(
              policy,
              Optional.ofNullable(context).map(file -> GateOptions.context(file, terminal)),
              options.changeSets(from, terminal));
      try (Model model = models.open(policy)) {
        if (printsRequests) {
          return print(gate.requestsTo(model));
        }
        decision =
            gate.decide(model, models.calibration(options.policyFile(), terminal), approvals);
      }
    } catch (CannotDecide e) {
      decision = Decision.undecided(e.getMessage(), e.problems());
    } catch (BadInput e) {
      decision = Decision.undecided("the observed files have errors", e.problems());
    } catch (CannotProceed | ApiException e) {
      decision = Decision.undecided(String.valueOf(e.getMessage()), List.of());
    }
    var report = new DecisionReport(decision);
    terminal.print(
        switch (output) {
          case TEXT -> report.text();
          case JSON -> JsonReport.print(report.json());
          case MARKDOWN -> report.markdown();
        });
    return switch (decision.verdict()) {
      case ALLOW -> Exit.OK;
      case REVIEW, BLOCK -> Exit.BAD_INPUT;
      case UNDECIDED -> Exit.FAILED;
    };
  }

  /** Never returns 0, so that a flag left in a workflow by mistake approves nothing. */
  private int print(List<ObjectNode> requests) {
    requests.forEach(request -> terminal.out().println(Printable.of(request.toString())));
    terminal.remark(
        Words.count(requests.size(), "request")
            + " would be sent. None was, so nothing is decided.");
    return Exit.FAILED;
  }
}
