package dev.jackdaw.authoring.lint;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.authoring.Workspaces;
import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class LinterTest {
  private static final Path ROOT = Path.of(System.getProperty("jackdaw.root"));
  private static final String ENVELOPE =
      "apiVersion: kro.run/v1alpha1\nkind: ResourceGraphDefinition\nmetadata: {name: app}\nspec:\n";
  private static final Pattern CUSTOM_KIND =
      Pattern.compile("apiVersion: (\\S+\\.\\S+)/(\\w+),?\\s+kind: (\\w+)");

  @Test
  void theManualHasASectionForEachRuleAndNoOther() throws IOException {
    assertThat(Files.readAllLines(ROOT.resolve("docs/reference/lint.md")))
        .filteredOn(line -> line.matches("## [a-z].*"))
        .containsExactlyInAnyOrderElementsOf(
            Code.warnings().stream().map(rule -> "## " + rule.id()).toList());
  }

  /** The others have golden cases, since they need more than a definition to show. */
  static Stream<Code> rulesOfGraphs() {
    return Code.warnings().stream()
        .filter(
            rule ->
                rule != Code.DOUBTFUL_COMPOSITION
                    && rule != Code.UNCHECKED_KIND
                    && rule != Code.DEPRECATED_VERSION);
  }

  @ParameterizedTest
  @MethodSource("rulesOfGraphs")
  void theManualHasAFaultAndItsFixForEachRule(Code rule) throws IOException {
    String section =
        Files.readString(ROOT.resolve("docs/reference/lint.md"))
            .split("\n## " + rule.id() + "\n", -1)[1];
    String diff = section.split("```(diff)?\n", -1)[1];
    Function<String, String> without =
        sign ->
            diff.lines()
                .filter(line -> !line.startsWith(sign))
                .map(line -> line.substring(1))
                .collect(joining("\n"));

    assertThat(lint(definitionOf(without.apply("+"))))
        .map(found -> found.path("code").asString())
        .containsExactly(rule.id());
    assertThat(lint(definitionOf(without.apply("-")))).isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> warnsAtJustTheMarkedLines() throws IOException {
    String cases = Files.readString(ROOT.resolve("authoring/src/test/resources/lint-cases.yaml"));
    return Stream.of(cases.split("--- # ", -1))
        .skip(1)
        .map(text -> text.split("\n", 2))
        .map(
            parts ->
                dynamicTest(
                    parts[0],
                    () -> {
                      String definition =
                          definitionOf(
                              parts[1]
                                  .replace("NAME", "${schema.metadata.name}")
                                  .replace("SPACE", "${schema.metadata.namespace}"));
                      List<String> lines = definition.lines().toList();
                      Stream<String> marked =
                          IntStream.range(0, lines.size())
                              .filter(i -> lines.get(i).contains(" # "))
                              .boxed()
                              .flatMap(
                                  i ->
                                      Stream.of(lines.get(i).split(" # ", -1)[1].split(" ", -1))
                                          .map(code -> (i + 1) + " " + code));

                      List<JsonNode> found = lint(definition);

                      assertThat(found)
                          .as("%s", found)
                          .map(one -> one.path("line") + " " + one.path("code").asString())
                          .containsExactlyInAnyOrderElementsOf(marked.toList());
                    }));
  }

  @Test
  void namesThatDoubleAtEachStepAreNotWrittenOut() {
    String chain =
        IntStream.range(0, 200)
            .mapToObj(
                i -> "  - {id: d%s, def: {v: \"${d%2$s.v}-${d%2$s.v}\"}}\n".formatted(i + 1, i))
            .collect(joining());

    assertThat(
            lint(
                definitionOf(
                    "schema: {spec: {idle: string}}\nresources:\n  - {id: d0, def: {v: \"${schema.metadata.name}\"}}\n"
                        + chain)))
        .map(found -> found.path("code").asString())
        .containsExactly("unused-input");
  }

  @ParameterizedTest
  @CsvSource({
    "unused-input, 0",
    "unused-input:spec.idle, 1",
    "'unused-input:spec.idle,unused-input:spec.spare', 0",
    "unused-input:spec.other, 2"
  })
  void aSuppressionCoversItsRuleOrOnlyOneSubject(String ignored, int left) {
    String definition =
        definitionOf(
            "schema: {spec: {idle: string, spare: string}}\nresources:\n  - {id: a, def: {v: x}}\n");
    assertThat(
            lint(
                definition.replace(
                    "{name: app}",
                    "{name: app, annotations: {jackdaw.dev/lint-ignore: '%s'}}"
                        .formatted(ignored))))
        .filteredOn(found -> found.path("code").asString().equals("unused-input"))
        .hasSize(left);
  }

  private static String definitionOf(String spec) {
    String named = spec.contains("schema:") ? spec : "schema:\n" + spec;
    return ENVELOPE
        + named
            .replaceFirst("schema: \\{", "schema: {apiVersion: v1, kind: App, ")
            .replaceFirst("schema:\n", "schema:\n  apiVersion: v1\n  kind: App\n")
            .indent(2);
  }

  /** Each custom kind that it uses takes any field. */
  private static List<JsonNode> lint(String definition) {
    String crds =
        CUSTOM_KIND
            .matcher(definition)
            .results()
            .skip(1)
            .filter(
                kind ->
                    new BuiltInKinds()
                        .find(new ApiKind(kind.group(1), kind.group(2), kind.group(3)))
                        .isEmpty())
            .map(
                kind ->
                    """
            ---
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            spec:
              group: %s
              scope: Namespaced
              versions: [{name: %s, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {x-kubernetes-preserve-unknown-fields: true}}}}}]
              names: {kind: %s, plural: %3$ss}
            """
                        .formatted(kind.group(1), kind.group(2), kind.group(3)))
            .collect(joining());
    return JsonReport.diagnostics(Workspaces.findingsIn(Workspaces.of(definition, crds)))
        .valueStream()
        .toList();
  }
}
