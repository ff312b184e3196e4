package dev.jackdaw.cli;

import picocli.CommandLine.Command;

@Command(
    name = "rollout",
    description =
        "Follows and controls a rollout, which moves a definition's instances to a new revision.",
    subcommands = {
      RolloutStatusCommand.class,
      RolloutHistoryCommand.class,
      RolloutRequestCommand.Undo.class,
      RolloutRequestCommand.Pause.class,
      RolloutRequestCommand.Resume.class,
      RolloutPinCommand.Pin.class,
      RolloutPinCommand.Unpin.class
    },
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExample: jackdaw rollout status nginx-app")
final class RolloutCommand {}
