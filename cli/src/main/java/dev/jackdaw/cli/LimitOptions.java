package dev.jackdaw.cli;

import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.core.plan.Limits;
import picocli.CommandLine.Option;

/** The controller's limits on one instance, for commands that plan as it does. */
final class LimitOptions {
  @Option(
      names = "--rgd-max-collection-size",
      paramLabel = "N",
      description =
          "Limits how many objects one forEach may make. Give the same value as the controller has. The default is ${DEFAULT-VALUE}.")
  private int maxCollectionSize = Limits.DEFAULTS.maxCollectionSize();

  @Option(
      names = "--evaluation-budget",
      paramLabel = "N",
      description =
          "Limits the units of work that one instance's expressions may use. Give the same value as the controller has. The default is ${DEFAULT-VALUE}.")
  private long evaluationBudget = Limits.DEFAULTS.evaluationBudget();

  @Option(
      names = "--max-rendered-bytes",
      paramLabel = "N",
      description =
          "Limits the total size of one instance's objects, in bytes. Give the same value as the controller has. The default is ${DEFAULT-VALUE}.")
  private long maxRenderedBytes = Limits.DEFAULTS.maxRenderedBytes();

  @Option(
      names = "--cel-cost-limit",
      paramLabel = "N",
      description =
          "Limits the units of work that one expression may use. Give the same value as the controller has. The default, 0, leaves only --evaluation-budget.")
  private long expressionCost;

  Limits limits() {
    if (expressionCost < 0) {
      throw new CannotProceed("--cel-cost-limit must not be negative.");
    }
    if (maxCollectionSize < 1 || evaluationBudget < 1 || maxRenderedBytes < 1) {
      throw new CannotProceed(
          "--rgd-max-collection-size, --evaluation-budget and --max-rendered-bytes must be at least 1.");
    }
    return new Limits(maxCollectionSize, evaluationBudget, maxRenderedBytes)
        .withExpressionCost(expressionCost);
  }
}
