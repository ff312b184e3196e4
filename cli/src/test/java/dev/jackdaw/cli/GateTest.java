package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate with hard rules alone. Each case edits the files of the golden case {@code rules}. */
class GateTest {
  private static final Path BASE = Golden.ROOT.resolve("cli/src/test/golden/gate/rules");
  private static final String APP =
      "{apiVersion: kro.run/v1, kind: App, metadata: {name: %s}, spec: {%s}}\n";

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> printsWhatIsExpected() throws IOException {
    return Golden.casesUnder("gate").stream()
        .map(golden -> dynamicTest(golden.name(), golden.folder().toUri(), golden::check));
  }

  @Test
  void onlyWhatChangedIsJudgedUnlessTheDefinitionDid() throws IOException {
    write("apps.yaml", APP.formatted("big", "gpus: 9"));
    write("edited.yaml", definition().replace("default=1", "default=2"));

    assertThat(
            gate("definition.yaml", "apps.yaml", "--from=definition.yaml", "--from=apps.yaml")
                .stdout())
        .startsWith("Allowed: 0 instances");
    assertThat(
            gate("edited.yaml", "apps.yaml", "--from=definition.yaml", "--from=apps.yaml")
                .exitCode())
        .isOne();
  }

  @ParameterizedTest
  @CsvSource({"definition.yaml, lavish.yaml", "lavish.yaml, definition.yaml"})
  void aChangeMustPassUnderTheTrustedDefinitionAndItsOwn(String trusted, String own)
      throws IOException {
    write("lavish.yaml", definition().replace("default=1", "default=9"));
    write("apps.yaml", APP.formatted("plain", ""));

    assertThat(gate("apps.yaml", own, "--definitions=" + trusted).stdout())
        .startsWith("Blocked")
        .contains("9 GPUs");
    assertThat(gate("apps.yaml", "--definitions=definition.yaml").exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"kro.run/v1|kro.run/v2", "App|app", "gpus|gpu", "{apiVersion|{{apiVersion"})
  void anInstanceThatCannotBeCheckedIsNotPassedOver(String right, String wrong) throws IOException {
    write("apps.yaml", APP.formatted("one", "gpus: 1").replace(right, wrong));

    assertThat(gate("definition.yaml", "apps.yaml").stdout()).contains("error[", "Blocked");
  }

  @Test
  void aGuardedKindWithNoDefinitionOrAPathThatIsMissingDecidesNothing() throws IOException {
    write("apps.yaml", APP.formatted("one", ""));

    for (Transcript run :
        List.of(
            gate("apps.yaml", "-ojson"),
            gate("definition.yaml", "absent", "-ojson"),
            gate("definition.yaml", "--from=absent", "-ojson"))) {
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(Json.parse(run.stdout()).path("allowed").asBoolean()).isFalse();
    }
  }

  @Test
  void anInstanceInsideAnotherIsJudged() throws IOException {
    write(
        "outer.yaml",
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: outer}
spec:
  schema: {apiVersion: v1, kind: Outer}
  resources: [{id: app, template: {apiVersion: kro.run/v1, kind: App, metadata: {name: inner}, spec: {gpus: 9}}}]
---
{apiVersion: kro.run/v1, kind: Outer, metadata: {name: wrapper}, spec: {}}
""");

    assertThat(gate("definition.yaml", "outer.yaml").stdout())
        .contains("App default/inner: team-total: 9 GPUs");
  }

  @Test
  void aChildThatWaitsIsNotTakenForOneThatIsLeftOut() throws IOException {
    write(
        "policy.yaml",
        policy().replace("children.settings.data.tier != \"gold\"", "\"!has(children.late)\""));
    write("apps.yaml", APP.formatted("one", ""));
    write(
        "live.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: platform}, data: {zone: north}}");

    assertThat(gate("definition.yaml", "apps.yaml").stdout())
        .contains("[undecided]", "`children.late` cannot be rendered");
    assertThat(gate("definition.yaml", "apps.yaml", "--observed=live.yaml").stdout())
        .startsWith("Blocked");
  }

  @Test
  void noSecretIsSent() throws IOException {
    write(
        "policy.yaml",
        policy()
            +
"""
context: {description: string}
model: {api: systemone, name: jev-1.14.0}
questions: [{name: odd, type: noul, instructions: "Odd?", flag: [true], review: 0.5, message: odd, reviewers: [platform]}]
""");
    write("old.yaml", APP.formatted("one", "licence: old-hidden, tier: visible"));
    write(
        "apps.yaml",
        APP.formatted("one", "licence: new-hidden, apiToken: named-hidden, tier: visible")
            + "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: beside-hidden}}");
    write("context.yaml", "description: I set new-hidden and beside-hidden");

    Transcript run =
        gate(
            "--definitions=definition.yaml",
            "apps.yaml",
            "--from=old.yaml",
            "--context-file=context.yaml",
            "--print-requests");

    assertThat(run.stdout())
        .contains("previousSpec", "visible", "I set [redacted] and [redacted]")
        .doesNotContain("hidden");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".hidden.yaml|kind: App, metadata: {name: big}, spec: {gpus: 9}",
        "a.yaml|kind: App, items: [{metadata: {name: big}, spec: {gpus: 9}}]",
        "a.yaml|kind: AppList, items: [{kind: \"\", metadata: {name: big}, spec: {gpus: 9}}]"
      })
  void whateverKubectlWouldApplyIsJudged(String file, String fields) throws IOException {
    Files.createDirectory(folder.resolve("apps"));
    write("apps/" + file, "{apiVersion: kro.run/v1, %s}".formatted(fields));

    assertThat(gate("definition.yaml", "apps").stdout()).contains("App default/big: team-total");
  }

  @ParameterizedTest
  @CsvSource({"ConfigMap, cannot be rendered", "Unheard, does not compile"})
  void aWrapperThatCannotBeLookedIntoDecidesNothing(String kind, String words) throws IOException {
    write(
        "outer.yaml",
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: outer}
spec:
  schema: {apiVersion: v1, kind: Outer}
  resources:
    - {id: site, externalRef: {apiVersion: v1, kind: %s, optional: true, metadata: {name: site}}}
    - {id: app, template: {apiVersion: kro.run/v1, kind: App, metadata: {name: inner}, spec: {gpus: 9, tier: "${site.data.tier}"}}}
"""
            .formatted(kind));
    write(
        "apps.yaml", "{apiVersion: kro.run/v1, kind: Outer, metadata: {name: wrapper}, spec: {}}");

    assertThat(
            gate(
                    "--definitions=definition.yaml",
                    "--definitions=outer.yaml",
                    "apps.yaml",
                    "--from=definition.yaml")
                .stdout())
        .contains("[undecided]", words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "oldObject == null || variables.total < 2; 0",
        "variables.total < 2; 2",
        "!has(variables.total); 2",
        "variables.?total.orValue(0) < 2; 2"
      })
  void aVariableThatFailsMattersOnlyWhereItIsNeededAndIsNeverAbsent(String rule, int status)
      throws IOException {
    write(
        "policy.yaml",
        policy()
            .replace("instances.map(one, one.spec.gpus).sum()", "oldObject.spec.gpus")
            .replace("variables.total <= 8", '"' + rule + '"'));
    write("apps.yaml", APP.formatted("one", ""));

    assertThat(gate("definition.yaml", "apps.yaml").exitCode()).isEqualTo(status);
  }

  @Test
  void anErrorHidesNoBrokenRuleAndQuotesNoLine() throws IOException {
    write(
        "apps.yaml",
        APP.formatted("big", "gpus: 9")
            + "---\n"
            + APP.formatted("typo", "apiToken: hidden, gpu: 1")
            + "---\n"
            + definition()
                .replace("name: app}", "name: other}")
                .replace("App", "Other")
                .replace("held.licence", "held.none"));

    assertThat(gate("definition.yaml", "apps.yaml").stdout())
        .contains("2 errors", "9 GPUs")
        .doesNotContain("hidden");
  }

  private Transcript gate(String... arguments) throws IOException {
    write("definition.yaml", definition());
    if (!Files.exists(folder.resolve("policy.yaml"))) {
      write("policy.yaml", policy());
    }
    return Transcript.in(
        folder,
        "",
        Stream.concat(Stream.of("gate", "--policy=policy.yaml"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }

  private static String definition() throws IOException {
    return Files.readString(BASE.resolve("definition.yaml"));
  }

  private static String policy() throws IOException {
    return Files.readString(BASE.resolve("policy.yaml"));
  }
}
