package dev.jackdaw.cli;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash or zsh.",
    footer = "%nExample: source <(jackdaw completion bash)")
final class CompletionCommand extends Subcommand {
  /** The same script works in both shells. */
  enum Shell {
    BASH,
    ZSH
  }

  @SuppressWarnings("UnusedVariable") // It refuses the shells that the script does not suit.
  @Parameters(
      paramLabel = "SHELL",
      arity = "0..1",
      description = "Names the shell, which is bash or zsh.")
  private Shell shell = Shell.BASH;

  @Override
  public Integer call() {
    CommandLine program = Jackdaw.withEveryCommand(terminal);
    // The script completes one word at a time, so it must see these as subcommands.
    Objects.requireNonNull(program.getSubcommands().get("gate"))
        .addSubcommand("calibrate", new GateCalibrateCommand())
        .addSubcommand("export", new GateExportCommand());
    offerLowerCase(program.getCommandSpec());
    terminal.print(AutoComplete.bash("jackdaw", program));
    return Exit.OK;
  }

  /** Offers the values of --output in lower case, as the help writes them. */
  private static void offerLowerCase(CommandLine.Model.CommandSpec command) {
    command.subcommands().values().forEach(inner -> offerLowerCase(inner.getCommandSpec()));
    for (CommandLine.Model.OptionSpec option : List.copyOf(command.options())) {
      if (option.longestName().equals("--output")) {
        var names = new ArrayList<String>();
        option.completionCandidates().forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
        command.remove(option);
        command.addOption(option.toBuilder().completionCandidates(names).build());
      }
    }
  }
}
