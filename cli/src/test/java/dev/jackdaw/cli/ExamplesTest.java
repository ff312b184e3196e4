package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The examples with no cluster, against the real CRDs where those are beside the checkout. */
class ExamplesTest {
  private static final Path CRDS = Golden.ROOT.resolveSibling("shared/corpus/crds");
  private static final JsonNode TRAPS =
      Yaml.parse(read("cli/src/test/resources/dev/jackdaw/cli/traps.yaml")).getFirst();

  static Collection<String> names() {
    return TRAPS.propertyNames();
  }

  @ParameterizedTest
  @MethodSource("names")
  void itIsCleanAndItsTestsReachEverything(String name) {
    Transcript lint = run(name, "", "lint", "examples/" + name, "--strict");
    Transcript test = run(name, "", "test", "examples/" + name);

    assertThat(lint.exitCode()).as(lint.stdout()).isZero();
    assertThat(test.exitCode()).as(test.stdout()).isZero();
    assertThat(test.stdout()).doesNotContain("Not reached");
  }

  @ParameterizedTest
  @MethodSource("names")
  void itsRoleAndItsReadmeAreCurrent(String name) {
    String folder = "examples/" + name;
    boolean isPortable = run(name, "", "validate", folder, "--portable").exitCode() == 0;

    assertThat(read(folder + "/role.yaml")).isEqualTo(run(name, "", "rbac", folder).stdout());
    String diagram = run(name, "", "graph", folder, "-o", "mermaid").stdout();
    // The definitions that it nests come first, and have their own READMEs.
    assertThat(read(folder + "/README.md"))
        .contains("flowchart TD\n" + diagram.substring(diagram.lastIndexOf("  subgraph")))
        .contains(isPortable ? "It also runs on kro" : "It does not run on kro");
  }

  @ParameterizedTest
  @ValueSource(strings = {"namespace-quotas", "restart-on-change"})
  void aGraphIsCleanAndTestedAndItsRolesAreCurrent(String name) {
    String folder = "examples/" + name;
    Transcript lint =
        Transcript.in(Golden.ROOT, "", "lint", folder, "--strict", "--kro-version=0.10");
    Transcript test = Transcript.in(Golden.ROOT, "", "test", folder);

    assertThat(lint.exitCode()).as(lint.stdout()).isZero();
    assertThat(test.exitCode()).as(test.stdout()).isZero();
    assertThat(test.stdout()).doesNotContain("Not reached");
    assertThat(read(folder + "/role.yaml"))
        .isEqualTo(Transcript.in(Golden.ROOT, "", "rbac", folder, "--service-account").stdout());
  }

  @Test
  void theWebServicesReadmeGivesItsLength() {
    long lines =
        read("examples/web-service/definition.yaml")
            .lines()
            .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
            .count();

    assertThat(read("examples/web-service/README.md"))
        .contains("definition has " + lines + " lines");
  }

  @TestFactory
  Stream<DynamicTest> eachTrapIsCaughtAtItsLine() {
    return TRAPS
        .propertyStream()
        .flatMap(
            example ->
                example
                    .getValue()
                    .valueStream()
                    .map(
                        trap ->
                            dynamicTest(
                                example.getKey() + ": " + trap.path("code").asString(),
                                () -> spring(example.getKey(), trap))));
  }

  private static void spring(String name, JsonNode trap) {
    String text = read("examples/" + name + "/definition.yaml");
    List<String> edits = Json.texts(trap.path("edits"));
    for (int i = 0; i < edits.size(); i += 2) {
      assertThat(text).contains(edits.get(i));
      text =
          text.replaceFirst(
              Pattern.quote(edits.get(i)), Matcher.quoteReplacement(edits.get(i + 1)));
    }
    long line = text.substring(0, text.indexOf(trap.path("at").asString()) + 1).lines().count();

    String report = run(name, text, "lint", "-").stdout();

    assertThat(report)
        .containsPattern(
            "<stdin>:%s:\\d+: \\w+\\[%s]".formatted(line, trap.path("code").asString()));
  }

  private static Transcript run(String example, String stdin, String... arguments) {
    boolean hasCrds = Files.isDirectory(CRDS);
    assumeTrue(hasCrds || example.equals("nginx-app"), CRDS + " is absent");
    var line = new ArrayList<>(List.of(arguments));
    if (example.equals("tenant")) {
      line.add("examples/web-service/definition.yaml");
    }
    if (hasCrds) {
      line.add("--crds=" + CRDS);
    }
    return Transcript.in(Golden.ROOT, stdin, line.toArray(String[]::new));
  }

  private static String read(String file) {
    try {
      return Files.readString(Golden.ROOT.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
