package dev.jackdaw.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The scripts of the workflow in {@code examples/ci}, run as a runner would. */
class PullRequestWorkflowTest {
  private static final JsonNode WORKFLOW =
      Yaml.parse(Checkout.read("examples/ci/workflow.yaml")).getFirst();
  private static final String DEFINITION =
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: note}
spec:
  schema: {apiVersion: v1, kind: Note, spec: {text: string | required=true}}
  resources:
    - {id: page, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {text: "${schema.spec.text}"}}}
""";
  private static final String TEST =
      "{version: 1, instance: ../apps/note.yaml, tests: [{name: a, steps: [{expect: {objects: {page: {kind: ConfigMap}}}}]}]}";

  /** Keeps a pull request's comments in a file, and prints one page for each. */
  private static final String GH =
"""
#!/bin/bash
case "$*" in
  "api --paginate repos/o/r/issues/7/comments") jq -c '.[] | [.]' comments.json; exit ;;
  "api --silent --method POST repos/o/r/issues/7/comments --field body=@body.md")
    edit='. + [{id: length, user: {login: "github-actions[bot]"}, body: $body}]' ;;
  "api --silent --method PATCH repos/o/r/issues/comments/"*" --field body=@body.md")
    edit=".[${5##*/}].body = \\$body" ;;
  *) exit 1 ;;
esac
jq --rawfile body body.md "$edit" comments.json >edited.json && mv edited.json comments.json
""";

  @TempDir Path folder;
  private String log = "";

  @Test
  void eachPushUpdatesOneCommentInWhichTheFilesStayText() throws IOException {
    assumeTrue(bash("command -v jq curl sha256sum") == 0, "jq, curl or sha256sum is missing");
    install();
    String copied = "<!-- jackdaw-diff --> mine";
    write(
        "comments.json",
        "[{\"id\": 0, \"user\": {\"login\": \"a\"}, \"body\": \"" + copied + "\"}]");
    write("head/apis/note.yaml", DEFINITION);
    write("head/apis/note.test.yaml", TEST);
    write("head/apps/note.yaml", note("one", "plain"));
    write("head/apps/other.yaml", note("other", "plain"));
    assertThat(bash("git init -q head")).isZero();
    commit();

    write("head/apps/note.yaml", note("one", "``` @team $(touch ran)"));
    assertThat(push()).as(log).isZero();
    assertThat(comment())
        .contains(
            "Lint passed, tests passed, and diff passed",
            "````diff\n",
            "+   '``` @team $(touch ran)'\n````\n");
    assertThat(folder.resolve("ran")).doesNotExist();

    Files.delete(folder.resolve("head/apps/other.yaml"));
    write("head/apps/note.yaml", note("one", "語".repeat(30_000)));
    assertThat(push()).as(log).isOne();
    assertThat(comment())
        .contains("diff failed", "1 delete", "summary of the run")
        .hasSizeLessThan(1_000);
    assertThat(folder.resolve("summary.md")).content().contains("default/other", "語");

    write("head/apis/note.yaml", DEFINITION.replace("spec.text}", "spec.txet}"));
    assertThat(push()).isOne();
    assertThat(comment()).contains("Lint failed, tests failed", "could not be compared");
    assertThat(Json.text(comments().at("/0/body"))).isEqualTo(copied);
  }

  private void install() throws IOException {
    String program =
        Program.jackdaw().command().stream().map("'%s'"::formatted).collect(joining(" "));
    write("release/bin/jackdaw", "#!/bin/sh\nexec %s \"$@\"\n".formatted(program));
    write("release/bin/gh", GH);
    assertThat(bash("chmod +x release/bin/* && tar -czf release.tar.gz release")).isZero();
    String url = "export JACKDAW_URL=file://$PWD/release.tar.gz; ";

    assertThat(
            step(
                "Install Jackdaw", url + "JACKDAW_SHA256=$(sha256sum <release/bin/gh | cut -c-64)"))
        .isOne();
    assertThat(
            step(
                "Install Jackdaw", url + "JACKDAW_SHA256=$(sha256sum <release.tar.gz | cut -c-64)"))
        .as(log)
        .isZero();
  }

  /** Runs the checks on a new commit, and then comments. Returns the status of the checks. */
  private int push() {
    commit();
    assertThat(bash("rm -rf base ./*.md && git -C head worktree prune")).isZero();
    int status = step("Lint, test and diff", "PATH=$(cat path):$PATH");
    String checks = log;
    assertThat(checks).matches("(?s)::stop-commands::(\\w{32})\n.+\n::\\1::\n");
    assertThat(step("Comment", "PATH=$(cat path):$PATH NUMBER=7")).as(log).isZero();
    log = checks;
    return status;
  }

  private void commit() {
    String git = "git -C head -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false";
    assertThat(bash(git + " add -A && " + git + " commit -qm edit")).as(log).isZero();
  }

  private int step(String name, String setUp) {
    String script =
        WORKFLOW
            .at("/jobs/check/steps")
            .valueStream()
            .filter(step -> Json.text(step.path("name")).equals(name))
            .map(step -> Json.text(step.path("run")))
            .findFirst()
            .orElseThrow();
    assertThat(script).as("an expression would be pasted into the shell").doesNotContain("${{");
    return bash("set -eo pipefail; " + setUp + "\n" + script);
  }

  private int bash(String script) {
    var command = new ProcessBuilder("bash", "-c", script).directory(folder.toFile());
    Map<String, String> environment = command.environment();
    WORKFLOW.path("env").forEachEntry((name, value) -> environment.put(name, Json.text(value)));
    environment.putAll(
        Map.of(
            "GITHUB_PATH", "path",
            "GITHUB_STEP_SUMMARY", "summary.md",
            "GITHUB_SERVER_URL", "https://example.com",
            "GITHUB_REPOSITORY", "o/r",
            "GITHUB_RUN_ID", "1"));
    Program program = Program.start("workflow", command);
    int status = program.awaitExit();
    log = program.stdout() + program.stderr();
    return status;
  }

  private JsonNode comments() {
    return Json.parse(Checkout.read(folder.resolve("comments.json")));
  }

  private String comment() {
    assertThat(comments()).hasSize(2);
    return Json.text(comments().at("/1/body"));
  }

  private static String note(String name, String text) {
    return "{apiVersion: kro.run/v1, kind: Note, metadata: {name: %s}, spec: {text: '%s'}}\n"
        .formatted(name, text);
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
  }
}
