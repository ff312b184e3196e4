package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ValidateTest {
  private static final Path CASES = Golden.ROOT.resolve("cli/src/test/golden/validate");

  @TestFactory
  Stream<DynamicTest> reportsEachMistake() throws IOException {
    return Golden.casesUnder("validate").stream()
        .map(golden -> dynamicTest(golden.name(), golden.folder().toUri(), golden::check));
  }

  @Test
  void everyCodeHasACase() throws IOException {
    var transcripts = new StringBuilder();
    for (Golden golden : Golden.casesUnder("validate")) {
      transcripts.append(golden.expected());
    }
    for (Golden golden : Golden.casesUnder("authoring")) {
      transcripts.append(golden.expected());
    }

    assertThat(Code.values())
        .filteredOn(code -> !code.isWarning())
        .allMatch(code -> transcripts.indexOf("[" + code.id() + "]") >= 0);
  }

  @Test
  void theManualListsEveryCode() throws IOException {
    String page = Files.readString(Golden.ROOT.resolve("docs/guides/validate.md"));
    String section = page.split("\n## Codes\n", -1)[1].split("\n## ", -1)[0];

    assertThat(section.lines().filter(line -> line.startsWith("| `")))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Code.values())
                .filter(code -> !code.isWarning())
                .map(code -> "| `%s` | %s |".formatted(code.id(), code.summary()))
                .toList());
  }

  @Test
  void readsStdinAlongWithFiles() {
    String instance = "apiVersion: kro.run/v1alpha1\nkind: Shop\nmetadata: {name: s}\nspec: {x: 1}";

    Transcript run = Transcript.in(CASES.resolve("valid"), instance, "validate", "-", ".");

    assertThat(run.stdout()).startsWith("<stdin>:4:8: error[unknown-field]");
    assertThat(run.exitCode()).isEqualTo(Exit.BAD_INPUT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "sarif"})
  void controlCharactersNeverGetThrough(String format, @TempDir Path folder) throws IOException {
    String definition = Files.readString(CASES.resolve("valid/shop.yaml"));
    Files.writeString(
        folder.resolve("a\033[2J.yaml"), definition + "\"\\e[31m\\x9b\\u202e\\r\": 1");
    Files.writeString(folder.resolve("b.yaml"), "a: \033]0;title\007");

    Transcript run = Transcript.in(folder, "", "validate", ".", "gone\033", "-o", format);

    assertThat(run.stdout()).containsIgnoringCase("\\u001b[31m\\u009b\\u202e");
    assertThat(run.stdout() + run.stderr()).doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\n]]");
  }

  @Test
  void aCircleOfLinksAndAFileGivenTwiceAreReadOnce(@TempDir Path folder) throws IOException {
    Files.createSymbolicLink(folder.resolve("again"), folder);
    Files.copy(CASES.resolve("portable/graph.yaml"), folder.resolve("graph.yaml"));

    Transcript run = Transcript.in(folder, "", "validate", ".", "again/graph.yaml", "-o", "json");

    assertThat(Json.parse(run.stdout())).isEqualTo(Json.parse("{\"diagnostics\": []}"));
    assertThat(run.exitCode()).isEqualTo(Exit.OK);
  }

  @Test
  @Tag("cluster")
  void takesSchemasFromACluster() throws IOException {
    Path folder = CASES.resolve("crds");
    Kubectl kubectl = Sandbox.shared().kubectl();
    String crd = Files.readString(folder.resolve("crds/bucket.yaml"));
    Sandbox.shared().install(crd);
    JsonNode fromFiles = diagnostics(folder, "--crds=crds");

    assertThat(fromFiles.path(0).path("code").stringValue()).isEqualTo("unknown-field");
    // The schema is published a moment after the CRD is established.
    await()
        .atMost(Duration.ofSeconds(90))
        .untilAsserted(
            () ->
                assertThat(diagnostics(folder, "--kubeconfig=" + kubectl.kubeconfig()))
                    .isEqualTo(fromFiles));
  }

  @Test
  @Tag("cluster")
  void aClusterThatCannotBeFoundIsNotTheInputsFault() {
    String kubeconfig = "--kubeconfig=" + Sandbox.shared().kubeconfig();

    Transcript run =
        Transcript.in(CASES.resolve("valid"), "", "validate", ".", kubeconfig, "--context=absent");

    assertThat(run.exitCode()).isEqualTo(Exit.FAILED);
    assertThat(run.stderr()).contains("absent").doesNotContain("bug");
  }

  private static JsonNode diagnostics(Path folder, String option) {
    return Json.parse(
            Transcript.in(folder, "", "validate", "graph.yaml", "-ojson", option).stdout())
        .path("diagnostics");
  }
}
