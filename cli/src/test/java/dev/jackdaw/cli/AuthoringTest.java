package dev.jackdaw.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.cli.support.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The commands that work on files. Most cases are folders under {@code src/test/golden}. */
class AuthoringTest {
  private static final Path SHOP = Golden.ROOT.resolve("cli/src/test/golden/shop");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> printsWhatIsExpected() throws IOException {
    return Golden.casesUnder("authoring").stream()
        .map(golden -> dynamicTest(golden.name(), golden.folder().toUri(), golden::check));
  }

  @Test
  void theManualShowsTheDefinitionsThatReuseTypes() throws IOException {
    Path types = SHOP.resolveSibling("types");

    assertThat(Files.readString(Golden.ROOT.resolve("docs/reference/types.md")))
        .contains(Files.readString(types.resolve("worker.yaml")))
        .contains(Files.readString(types.resolve("pipeline.yaml")));
  }

  @Test
  void failOnCountsOnlyTheGivenActionsAndMistakes() throws IOException {
    copyShop();
    String from = "--from=" + SHOP;
    write("definition.yaml", read("definition.yaml").replace("mode: plain", "mode: fancy"));

    assertThat(run("diff", ".", from).exitCode()).isOne();
    assertThat(run("diff", ".", from, "--fail-on=delete,break").exitCode()).isZero();
    assertThat(run("diff", ".", from, "--fail-on=delete", "--fail-on=update").exitCode()).isOne();
    assertThat(run("diff", ".", from, "--fail-on=delte"))
        .satisfies(run -> assertThat(run.stderr()).contains("did you mean `delete`?"))
        .returns(2, Transcript::exitCode);
    assertThat(run("diff", ".", from, "--fail-on=,").exitCode()).isEqualTo(2);
    assertThat(run("diff", ".", from, "--server-dry-run").stderr()).contains("leave out --from");

    write("instance.yaml", read("instance.yaml").replace("spec:", "spce:"));
    assertThat(run("diff", ".", from, "--fail-on=break").exitCode()).isOne();
  }

  @Test
  void aSnapshotIsRecordedComparedAndDroppedWithItsTest() throws IOException {
    String test =
        "version: 1\ninstance: instance.yaml\ntests:\n- {name: %s, steps: [{expect: {snapshot: true}}]}\n";
    copyShop();
    write(
        "a.test.yaml",
        test.formatted("first") + "- {name: other, steps: [{expect: {snapshot: true}}]}\n");
    assertThat(run("test", ".").stdout()).contains("no snapshot is recorded");
    assertThat(run("test", ".", "--update").stderr()).contains("Updated a.test.snap");
    assertThat(run("test", ".").exitCode()).isZero();

    write("definition.yaml", read("definition.yaml").replace("mode: plain", "mode: fancy"));
    assertThat(run("test", ".").stdout())
        .contains("a.test.yaml:4:", "settings.data.mode:\n -   plain\n +   fancy");
    run("test", ".", "--update", "--filter", "first");
    assertThat(run("test", ".").stdout())
        .contains("ok   a.test.yaml: first", "FAIL a.test.yaml: other");

    write("a.test.yaml", test.formatted("first"));
    run("test", "a.test.yaml", "--update");
    assertThat(read("a.test.snap")).contains("first").doesNotContain("other");
  }

  @Test
  void theJUnitReportIsXmlWhateverTheNames() throws Exception {
    copyShop();
    write(
        "a.test.yaml",
        "version: 1\ninstance: instance.yaml\ntests:\n- {name: \"<a> & \\x01 \\uFFFF\", steps: [{expect: {absent: [settings]}}]}\n- {name: b, steps: [{expect: {absent: [cache]}}]}\n");

    assertThat(run("test", ".", "--junit", "out/report.xml").exitCode()).isEqualTo(1);

    var report =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("out/report.xml").toFile());
    assertThat(report.getElementsByTagName("testcase").getLength()).isEqualTo(2);
    assertThat(report.getElementsByTagName("failure").getLength()).isEqualTo(1);
    assertThat(report.getElementsByTagName("failure").item(0).getTextContent())
        .contains("`settings` should be absent");

    assertThat(run("test", ".", "--filter", "nothing", "--junit", "out/report.xml").exitCode())
        .isEqualTo(1);
    assertThat(read("out/report.xml")).contains("errors=\"1\"");
  }

  @Test
  void watchingRunsAgainAfterAnEdit() throws Exception {
    copyShop();
    write(
        "a.test.yaml",
        "version: 1\ninstance: instance.yaml\ntests: [{name: a, steps: [{expect: {absent: [cache]}}]}]\n");
    var err = new StringWriter();
    var terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(new StringWriter()),
            new PrintWriter(err),
            folder,
            false);
    Thread watcher =
        Thread.ofPlatform().start(() -> Jackdaw.run(terminal, "test", "a.test.yaml", "--watch"));
    try {
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> err.toString().contains("1 test passed"));
      write("instance.yaml", read("instance.yaml") + "  cache: true\n");
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> err.toString().contains("1 of 1 test failed"));
    } finally {
      watcher.interrupt();
      watcher.join();
    }
  }

  @Test
  void aCommentStaysWithinAForgesLimit() throws IOException {
    copyShop();
    write(
        "many.yaml",
        IntStream.range(0, 900)
            .mapToObj(
                "---\n{apiVersion: example.com/v1, kind: Shop, metadata: {name: s%s}, spec: {owner: x}}\n"
                    ::formatted)
            .collect(joining()));
    Files.createDirectory(folder.resolve(".old"));
    write(
        ".old/definition.yaml",
        read("definition.yaml")
            .replace("mode: plain", "mode: \"${schema.metadata.name}\"")
            .replace("shop:1", "shop:0"));

    Transcript run =
        run(
            "diff",
            "definition.yaml",
            "many.yaml",
            "--from",
            ".old/definition.yaml",
            "-o",
            "markdown");

    assertThat(run.stdout())
        .hasSizeLessThan(65_536)
        .contains("900 instances: cannot yet apply", "Left out for length");
  }

  @Test
  void aDiffSaysWhereItStopsFollowingNestedInstances() throws IOException {
    Transcript whole = diffOfNesting(16);
    assertThat(whole.stdout()).contains("ConfigMap");
    assertThat(whole.stderr()).doesNotContain("not followed");

    Transcript cut = diffOfNesting(17);
    assertThat(cut.stdout()).doesNotContain("ConfigMap");
    assertThat(cut.stderr())
        .contains(
            "Level16 default/a is nested 16 deep, so the instances among its children are not followed");
  }

  /**
   * Of a new instance with so many levels of instances below it, the last of which makes a
   * ConfigMap.
   */
  private Transcript diffOfNesting(int depth) throws IOException {
    String definitions =
        IntStream.rangeClosed(0, depth)
            .mapToObj(
                i ->
                    level(
                        i,
                        i < depth
                            ? instanceOfLevel(i + 1)
                            : "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"))
            .collect(joining());
    Files.createDirectories(folder.resolve(".old"));
    write(".old/all.yaml", definitions);
    write("all.yaml", definitions + instanceOfLevel(0));
    return run("diff", "all.yaml", "--from", ".old");
  }

  private static String level(int number, String template) {
    return
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: level%s}
spec:
  schema: {apiVersion: v1, kind: Level%s, spec: {size: integer | default=1}}
  resources: [{id: inner, template: %s}]
---
"""
        .formatted(number, number, template);
  }

  private static String instanceOfLevel(int number) {
    return "{apiVersion: kro.run/v1, kind: Level%s, metadata: {name: a}, spec: {size: 1}}"
        .formatted(number);
  }

  @Test
  void everyCommandNamesTheKindWhoseDefinitionIsMissing() throws IOException {
    Files.copy(SHOP.resolve("instance.yaml"), folder.resolve("instance.yaml"));
    write(
        "a.test.yaml",
        "version: 1\ninstance: instance.yaml\ntests: [{name: a, steps: [{expect: {absent: [cache]}}]}]\n");

    for (String command :
        List.of("render .", "test .", "graph .", "rbac .", "schema .", "diff . --from .")) {
      Transcript run = run(command.split(" "));
      assertThat(run.exitCode()).as(command).isEqualTo(1);
      assertThat(run.stdout() + run.stderr())
          .as(command)
          .contains("error[no-definition]", "the kind Shop");
    }
  }

  @Test
  void aStarterIsAValidInstance() throws IOException {
    copyShop();
    write("instance.yaml", run("schema", ".", "-o", "instance").stdout());
    assertThat(run("validate", ".").stderr())
        .isEqualTo("No errors in 1 definition and 1 instance.\n");

    write("instance.yaml", read("instance.yaml").replaceAll("(?m)^( *)# ", "$1"));
    assertThat(run("validate", ".").stderr())
        .isEqualTo("No errors in 1 definition and 1 instance.\n");
  }

  @Test
  void everyCommandHasAnExampleAndIsCompleted() throws Exception {
    Set<String> commands =
        Jackdaw.withEveryCommand(
                new Terminal(InputStream.nullInputStream(), null, null, folder, false))
            .getSubcommands()
            .keySet();
    assertThat(commands)
        .allSatisfy(
            command ->
                assertThat(run(command, "--help").stdout())
                    .contains("Example: ")
                    .containsPattern("(?s)Example: .*jackdaw " + command));

    write("completion.sh", run("completion", "bash").stdout());
    assertThat(complete("jackdaw ''")).containsAll(commands);
    assertThat(complete("jackdaw render --obs"))
        .containsExactly("--observed", "--observed-resources");
    assertThat(complete("jackdaw graph -o me")).containsExactly("mermaid");
  }

  @Test
  void commandsOfTwoWordsAreCompleted() throws Exception {
    write("completion.sh", run("completion", "bash").stdout());

    assertThat(complete("jackdaw gate cal")).containsExactly("calibrate");
    assertThat(complete("jackdaw gate exp")).containsExactly("export");
    assertThat(complete("jackdaw gate calibrate --cha")).containsExactly("--changes");
    assertThat(complete("jackdaw gate export --pol")).containsExactly("--policy");
    assertThat(complete("jackdaw gate --appr")).containsExactly("--approved-by");
  }

  private List<String> complete(String words) throws Exception {
    String script =
        "source completion.sh; COMP_WORDS=(%s); COMP_LINE=\"${COMP_WORDS[*]}\"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_jackdaw 2>/dev/null; printf '%%s\\n' \"${COMPREPLY[@]}\""
            .formatted(words);
    try (var output =
        new ProcessBuilder("bash", "-c", script).directory(folder.toFile()).start().inputReader()) {
      return output.lines().map(String::strip).toList();
    }
  }

  private void copyShop() throws IOException {
    for (String file : List.of("definition.yaml", "instance.yaml")) {
      Files.copy(SHOP.resolve(file), folder.resolve(file));
    }
  }

  private Transcript run(String... arguments) {
    return Transcript.in(folder, "", arguments);
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }

  private String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }
}
