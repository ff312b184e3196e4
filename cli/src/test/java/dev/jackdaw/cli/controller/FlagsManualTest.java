package dev.jackdaw.cli.controller;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.cli.support.GoFlags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the tables of docs/reference/controller.md to the flags that there are. */
class FlagsManualTest {
  private static final Pattern SPAN = Pattern.compile("`([^`]+)`");

  private final CommandSpec command = new CommandLine(new ControllerCommand()).getCommandSpec();

  /** {@code second} is the next cell: the default, or why the flag has no effect. */
  private record Row(String name, String second) {}

  @Test
  void theFlagsThatWorkAreListed() throws IOException {
    assertThat(rows("| Flag | Default |")).map(Row::name).hasSameElementsAs(names(false));
  }

  @Test
  void theFlagsWithNoEffectAreListedApart() throws IOException {
    assertThat(rows("| Flag | Why |")).map(Row::name).hasSameElementsAs(names(true));
  }

  @Test
  void theGatesAreListed() throws IOException {
    assertThat(
            rows("| Gate |").stream()
                .map(Row::name)
                .filter(name -> !name.startsWith("All"))
                .collect(toSet()))
        .isEqualTo(FeatureGates.parse("AllAlpha=true").enabled());
  }

  @Test
  void theDefaultsAreTheRealOnes() throws IOException {
    assertThat(rows("| Flag | Default |"))
        .allSatisfy(
            row -> {
              String written = row.second().replace("`", "");
              switch (Optional.ofNullable(command.findOption(row.name()).initialValue())
                  .filter(value -> !value.equals("") && !value.equals(List.of()))
                  .orElse(null)) {
                // It has no value of its own, so the cell may say in words what stands in.
                case null -> assertThat(written).as(row.name()).doesNotMatch(".*\\d.*|true|false");
                case Duration time ->
                    assertThat(GoFlags.duration(written)).as(row.name()).isEqualTo(time);
                case Object value ->
                    assertThat(written).as(row.name()).isEqualToIgnoringCase(value.toString());
              }
            });
  }

  @Test
  void theHelpGivesTheRealDurations() {
    assertThat(command.options())
        .filteredOn(option -> option.type() == Duration.class && !option.hidden())
        .isNotEmpty()
        .allSatisfy(
            option -> {
              String written =
                  option.description()[0].replaceFirst(".*The default is (\\w+)\\.", "$1");
              assertThat(GoFlags.duration(written))
                  .as(option.longestName())
                  .isEqualTo(option.initialValue());
            });
  }

  private List<String> names(boolean hidden) {
    return command.options().stream()
        .filter(option -> option.hidden() == hidden)
        .map(OptionSpec::names)
        .flatMap(Stream::of)
        .toList();
  }

  private static List<Row> rows(String header) throws IOException {
    String page =
        Files.readString(
            Path.of(System.getProperty("jackdaw.root"), "docs/reference/controller.md"));
    return Stream.of(page.split("\n\n", -1))
        .filter(block -> block.startsWith(header))
        .flatMap(table -> table.lines().skip(2))
        .map(line -> line.split("\\|", -1))
        .flatMap(
            cells ->
                SPAN.matcher(cells[1])
                    .results()
                    .map(name -> new Row(name.group(1), cells[2].strip())))
        .toList();
  }
}
