package dev.jackdaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs every snippet of the guide to Helm's idioms. */
class HelmIdiomsTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```yaml\n(.*?)^```");
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(.*)` \\| `(.*)` \\| `(.*)` \\|$");
  private static final String INSTANCE =
      "{apiVersion: kro.run/v1, kind: App, metadata: {name: shop, namespace: team}, spec: %s}";

  @TempDir Path folder;
  private String page;
  private String values;
  private List<MatchResult> rows;

  @BeforeEach
  void readThePage() throws IOException {
    page = Files.readString(Golden.ROOT.resolve("docs/guides/helm-idioms.md"));
    values = blocks(page).getFirst();
    rows = ROW.matcher(page).results().toList();
    assertThat(rows).isNotEmpty().hasSize(page.split("\n\\| `\\{\\{", -1).length - 1);
  }

  @TestFactory
  Stream<DynamicTest> eachExamplePassesItsStepsAndLint() {
    List<String> sections =
        Stream.of(page.split("\n## ")).filter(section -> section.contains("\nschema:\n")).toList();
    assertThat(sections).isNotEmpty().hasSize(blocks(page).size() / 2);
    return sections.stream()
        .map(section -> dynamicTest(section.lines().findFirst().orElseThrow(), () -> run(section)));
  }

  private void run(String section) throws IOException {
    List<String> blocks = blocks(section);
    assertThat(blocks).hasSize(2);
    Path definition = Files.writeString(folder.resolve("app.yaml"), definition(blocks.getFirst()));
    Path tests =
        Files.writeString(
            folder.resolve("app.test.yaml"),
            "version: 1\ninstance: %s\ntests:\n- name: example\n%s"
                .formatted(INSTANCE.formatted("{}"), blocks.getLast().indent(2)));
    String nested = Golden.ROOT.resolve("examples/web-service/definition.yaml").toString();

    Transcript test = Transcript.of("test", definition.toString(), nested, tests.toString());
    Transcript lint =
        Transcript.of("lint", definition.toString(), nested, "--ignore=unchecked-kind");

    assertThat(test.stderr()).as(test.stdout()).contains("1 test passed");
    assertThat(lint.stdout()).isEmpty();
  }

  @Test
  void jackdawGivesTheResultsInTheTable() throws IOException {
    ObjectNode data = Json.object();
    IntStream.range(0, rows.size()).forEach(i -> data.put("row" + i, rows.get(i).group(2)));
    String spec =
        """
        schema:
          spec:
            branch: string
            tier: string
            port: integer
            debug: boolean
            hosts: "[]string"
            limits: map[string]integer
        resources:
          - id: results
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: results}, data: %s}
        """
            .formatted(data);
    Files.writeString(folder.resolve("app.yaml"), definition(spec));
    Files.writeString(folder.resolve("shop.yaml"), INSTANCE.formatted(values.strip()));

    Transcript render = Transcript.of("render", folder.toString());

    assertThat(render.exitCode()).as(render.stderr()).isZero();
    assertResults(render.stdout());
  }

  @Test
  void helmGivesThemToo() throws IOException, InterruptedException {
    String helm = System.getenv("JACKDAW_HELM_BIN");
    assumeTrue(helm != null, "JACKDAW_HELM_BIN is not set");
    var template = new StringBuilder("apiVersion: v1\nkind: ConfigMap\ndata:\n");
    for (int i = 0; i < rows.size(); i++) {
      template.append(
          "  row%1$d: {{ include \"%1$d\" . | toJson }}{{ define \"%1$d\" }}%2$s{{ end }}\n"
              .formatted(i, rows.get(i).group(1).replace("\\|", "|")));
    }
    Files.writeString(folder.resolve("Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}");
    Files.writeString(folder.resolve("values.yaml"), values);
    Files.writeString(
        Files.createDirectory(folder.resolve("templates")).resolve("results.yaml"), template);

    Process run =
        new ProcessBuilder(helm, "template", "shop", ".", "-n", "team", "--kubeconfig=none")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(run.getInputStream().readAllBytes(), UTF_8);

    assertThat(run.waitFor()).as(output).isZero();
    assertResults(output);
  }

  private void assertResults(String configMap) {
    JsonNode data = Yaml.parse(configMap).getLast().path("data");
    for (int i = 0; i < rows.size(); i++) {
      assertThat(data.path("row" + i).toString())
          .as(rows.get(i).group())
          .isEqualTo(rows.get(i).group(3));
    }
  }

  private static List<String> blocks(String text) {
    return BLOCK.matcher(text).results().map(block -> block.group(1)).toList();
  }

  private static String definition(String spec) {
    return "apiVersion: kro.run/v1alpha1\nkind: ResourceGraphDefinition\nmetadata: {name: app}\nspec:\n"
        + spec.replaceFirst("schema:\n", "schema:\n  apiVersion: v1\n  kind: App\n").indent(2);
  }
}
