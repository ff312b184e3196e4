package dev.jackdaw.cli;

import picocli.CommandLine.Command;

@Command(
    name = "prune",
    description =
        "Lists the deletions that are waiting for approval, and lets you approve them or keep the objects.",
    subcommands = {
      PruneListCommand.class,
      PruneDecisionCommand.Approve.class,
      PruneDecisionCommand.Release.class
    },
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExample: jackdaw prune list")
final class PruneCommand {}
