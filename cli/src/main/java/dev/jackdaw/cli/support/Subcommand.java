package dev.jackdaw.cli.support;

import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** One of the program's commands. It returns an {@link Exit} status. */
public abstract class Subcommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // It is set before the command can run, as its options are.
  protected Terminal terminal;

  /** Prepares a command, or a group of commands such as {@code rollout}, to run in a terminal. */
  public static CommandLine parser(Object command, Terminal terminal) {
    var parser =
        new CommandLine(command)
            .registerConverter(Duration.class, GoFlags::duration)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true);
    attach(parser, terminal);
    return parser;
  }

  private static void attach(CommandLine parser, Terminal terminal) {
    if (parser.getCommand() instanceof Subcommand command) {
      command.terminal = terminal;
    }
    parser.getSubcommands().values().forEach(inner -> attach(inner, terminal));
  }
}
