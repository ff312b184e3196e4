package dev.jackdaw.cli;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Makes docs/reference/cli.md from the commands. {@code -Dgolden.update} rewrites it, and still
 * fails.
 */
class CommandReferenceTest {
  private static final String OPENING =
      """
      # Commands

      <!-- Generated: scripts/test -Dquick -pl cli -am test -Dtest=CommandReferenceTest -Dsurefire.failIfNoSpecifiedTests=false -Dgolden.update -->

      This page lists every `jackdaw` command and its arguments. You can read the same text, with an example and the exit statuses, in a terminal:

      ```sh
      jackdaw validate --help
      ```

      Every command takes `--help` and `--version`. You can repeat an argument that is shown with `...`.

      | Command | What it does |
      |---|---|
      """;

  private static final int SHARED_BY = 3;

  private record Row(String name, String form, String meaning) {}

  @Test
  void theManualHasEveryCommandAndOption() throws IOException {
    var nowhere = new PrintWriter(Writer.nullWriter());
    var terminal =
        new Terminal(InputStream.nullInputStream(), nowhere, nowhere, Golden.ROOT, false);
    List<CommandSpec> commands =
        Jackdaw.commands().stream()
            .flatMap(command -> leaves(Subcommand.parser(command, terminal)))
            .filter(command -> !command.usageMessage().hidden())
            .toList();
    List<Row> shared = shared(commands);
    String generated =
        OPENING
            + commands.stream().map(CommandReferenceTest::summary).collect(joining())
            + commands.stream().map(command -> section(command, shared)).collect(joining())
            + "\n## Shared arguments\n"
            + table(shared);

    Path page = Golden.ROOT.resolve("docs/reference/cli.md");
    String committed = Files.readString(page);
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(page, generated);
    }
    assertThat(committed).as("%s, which -Dgolden.update rewrites", page).isEqualTo(generated);
  }

  private static Stream<CommandSpec> leaves(CommandLine command) {
    return command.getSubcommands().isEmpty()
        ? Stream.of(command.getCommandSpec())
        : command.getSubcommands().values().stream().flatMap(CommandReferenceTest::leaves);
  }

  private static String summary(CommandSpec command) {
    String name = command.qualifiedName();
    return "| [`%s`](#%s) | %s |\n"
        .formatted(name, name.replace(' ', '-'), cell(command.usageMessage().description()));
  }

  /** Of an option that has several meanings, only the commonest is shared. */
  private static List<Row> shared(List<CommandSpec> commands) {
    Map<Row, Long> uses =
        commands.stream()
            .flatMap(CommandReferenceTest::rows)
            .collect(groupingBy(row -> row, LinkedHashMap::new, counting()));
    var byName = new TreeMap<String, Row>();
    uses.keySet().stream()
        .filter(row -> uses.get(row) >= SHARED_BY)
        .sorted(comparingLong(row -> -uses.get(row)))
        .forEach(row -> byName.putIfAbsent(row.name(), row));
    return List.copyOf(byName.values());
  }

  private static String section(CommandSpec command, List<Row> shared) {
    List<Row> own = rows(command).filter(row -> !shared.contains(row)).toList();
    String others =
        rows(command)
            .filter(shared::contains)
            .map(row -> "`" + row.name() + "`")
            .collect(joining(", "));
    return "\n## %s\n".formatted(command.qualifiedName())
        + (own.isEmpty() ? "" : table(own))
        + (others.isEmpty()
            ? ""
            : "\nIt takes these [shared arguments](#shared-arguments): " + others + ".\n")
        + (own.isEmpty() && others.isEmpty() ? "\nIt takes no arguments.\n" : "");
  }

  private static String table(List<Row> rows) {
    return rows.stream()
        .map(row -> "| `%s` | %s |\n".formatted(row.form().replace("|", "\\|"), row.meaning()))
        .collect(joining("", "\n| Argument | Meaning |\n|---|---|\n", ""));
  }

  private static Stream<Row> rows(CommandSpec command) {
    return Stream.<ArgSpec>concat(
            command.positionalParameters().stream(), command.options().stream())
        .filter(argument -> !argument.hidden())
        .map(CommandReferenceTest::row);
  }

  private static Row row(ArgSpec argument) {
    String value = argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
    String form =
        argument instanceof OptionSpec option
            ? String.join(", ", option.names()) + (option.arity().min() > 0 ? " " + value : "")
            : argument.required() ? value : "[" + value + "]";
    String required = argument.isOption() && argument.required() ? " This option is required." : "";
    String name = argument instanceof OptionSpec option ? option.longestName() : form;
    return new Row(name, form, cell(argument.description()) + required);
  }

  private static String cell(String[] lines) {
    return String.join(" ", lines)
        .replace("%n", " ")
        .replace("%%", "%")
        .replaceAll("\\s+", " ")
        .replaceAll("[|<*~]", "\\\\$0");
  }
}
