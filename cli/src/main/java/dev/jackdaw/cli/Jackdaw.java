package dev.jackdaw.cli;

import dev.jackdaw.cli.controller.ControllerCommand;
import dev.jackdaw.cli.demo.DemoCommand;
import dev.jackdaw.cli.demo.SandboxCommand;
import dev.jackdaw.cli.support.BadInput;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.gate.policy.CannotDecide;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.sandbox.SandboxException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The program: it picks a command, and turns however that ends into an exit status. */
@Command(
    name = "jackdaw",
    description = "Turns a ResourceGraphDefinition into a Kubernetes API, and runs it.",
    synopsisSubcommandLabel = "COMMAND",
    mixinStandardHelpOptions = true,
    versionProvider = Jackdaw.Version.class,
    scope = ScopeType.INHERIT)
public final class Jackdaw {
  private Jackdaw() {}

  /** In the order in which the help lists them. */
  static List<Object> commands() {
    return List.of(
        new DemoCommand(Jackdaw::run),
        new SandboxCommand(),
        new ControllerCommand(),
        new ValidateCommand(),
        new LintCommand(),
        new LspCommand(),
        new RenderCommand(),
        new TestCommand(),
        new DiffCommand(),
        new GateCommand(),
        new GateCalibrateCommand(),
        new GateExportCommand(),
        new GraphCommand(),
        new RbacCommand(),
        new SchemaCommand(),
        new ConvertCommand(),
        new ExplainCommand(),
        new ConsoleCommand(),
        new RetryCommand(),
        new RolloutCommand(),
        new PruneCommand(),
        new PortabilityCommand(),
        new CrdsCommand(),
        new CompletionCommand());
  }

  /** For completion, which knows only names of one word. */
  static CommandLine withEveryCommand(Terminal terminal) {
    return parser(commands().stream().filter(one -> !nameOf(one).contains(" ")).toList(), terminal);
  }

  public static void main(String[] arguments) {
    System.exit(run(Terminal.ofThisProcess(), arguments));
  }

  /** Runs one command line, and returns its exit status. */
  public static int run(Terminal terminal, String... words) {
    List<Object> commands = commands();
    String[] arguments = withCommandJoined(words, commands);
    CommandLine program = parser(neededBy(arguments, commands), terminal);
    program
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setColorScheme(Help.defaultColorScheme(terminal.colour() ? Help.Ansi.ON : Help.Ansi.OFF))
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((mistake, _) -> misused(mistake, terminal.err()))
        .setExecutionExceptionHandler(
            (failure, _, _) ->
                switch (failure) {
                  case BadInput mistakes -> mistakes.report(terminal);
                  case Refusal refusal -> {
                    terminal.remark("jackdaw: " + refusal.getMessage());
                    yield Exit.BAD_INPUT;
                  }
                  case CannotDecide undecided -> {
                    terminal.show(undecided.problems());
                    terminal.remark("jackdaw: " + undecided.getMessage());
                    yield Exit.FAILED;
                  }
                  default -> failed(failure, terminal.err());
                });
    try {
      int status = program.execute(arguments);
      return terminal.out().checkError() ? Exit.FAILED : status;
    } catch (Error e) {
      return failed(e, terminal.err()); // Left to the JVM it would be 1, which blames the input.
    } finally {
      terminal.err().flush();
    }
  }

  /**
   * A few commands have names of two words. As subcommands, they would need the options of the
   * first word's command too.
   */
  private static String[] withCommandJoined(String[] words, List<Object> commands) {
    String joined = words.length < 2 ? "" : words[0] + " " + words[1];
    return commands.stream().anyMatch(command -> nameOf(command).equals(joined))
        ? Stream.concat(Stream.of(joined), Stream.of(words).skip(2)).toArray(String[]::new)
        : words;
  }

  /** Reading a command's options takes time, so the others are left out once one is named. */
  private static List<Object> neededBy(String[] arguments, List<Object> commands) {
    String first = arguments.length == 0 ? "" : arguments[0];
    List<Object> named =
        commands.stream().filter(command -> nameOf(command).equals(first)).toList();
    return named.isEmpty() ? commands : named;
  }

  private static CommandLine parser(List<Object> commands, Terminal terminal) {
    var program = new CommandLine(new Jackdaw());
    commands.forEach(command -> program.addSubcommand(Subcommand.parser(command, terminal)));
    return program;
  }

  private static String nameOf(Object command) {
    return Objects.requireNonNull(command.getClass().getAnnotation(Command.class)).name();
  }

  private static int misused(ParameterException mistake, PrintWriter err) {
    CommandLine command = mistake.getCommandLine();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err, Help.Ansi.OFF);
      return Exit.FAILED;
    }
    err.println("jackdaw: " + mistake.getMessage());
    UnmatchedArgumentException.printSuggestions(mistake, err);
    err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    return Exit.FAILED;
  }

  private static int failed(Throwable failure, PrintWriter err) {
    switch (failure) {
      case CannotProceed _, SandboxException _, ApiException _ ->
          err.println("jackdaw: " + failure.getMessage());
      default -> {
        err.println("jackdaw: this is a bug in Jackdaw. Please report it, with the trace below.");
        failure.printStackTrace(err);
      }
    }
    return Exit.FAILED;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      var version =
          Optional.ofNullable(Jackdaw.class.getPackage()).map(Package::getImplementationVersion);
      return new String[] {"jackdaw " + version.orElse("(unpackaged)")};
    }
  }
}
