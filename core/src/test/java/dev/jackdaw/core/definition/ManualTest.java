package dev.jackdaw.core.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation.Accepted;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compiles the definitions in the manual. */
class ManualTest {
  private static final Pattern EXAMPLE = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);

  @Test
  void everyExampleCompilesAndIsPortable() throws IOException {
    String page =
        Files.readString(
            Path.of(System.getProperty("jackdaw.root"), "docs/reference/definitions.md"));
    List<JsonNode> examples =
        EXAMPLE.matcher(page).results().map(m -> Yaml.parse(m.group(1)).getFirst()).toList();
    assertThat(examples).hasSizeGreaterThan(3);

    for (JsonNode example : examples) {
      Compilation result =
          new Compiler(Cases.CATALOG, Compiler.Options.DEFAULTS).compile(completed(example));
      assertThat(result).isInstanceOf(Accepted.class);
      boolean needsNewerKro = example.findValue("plural") != null;
      assertThat(result.refusedBy(KroVersion.V0_10)).isEmpty();
      assertThat(result.refusedBy(KroVersion.V0_9)).hasSize(needsNewerKro ? 2 : 0);
      List<String> order = ((Accepted) result).graph().nodes().stream().map(Node::id).toList();
      if (order.size() > 2) {
        assertThat(page).contains("The order is `%s`".formatted(String.join(", ", order)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "concepts/ownership.md",
        "concepts/pruning.md",
        "concepts/security.md",
        "guides/missing-kinds.md",
        "guides/rollouts.md"
      })
  void theExamplesOfAdditionsCompile(String name) throws IOException {
    String page = Files.readString(Path.of(System.getProperty("jackdaw.root"), "docs", name));

    assertThat(EXAMPLE.matcher(page).results())
        .isNotEmpty()
        .map(example -> Cases.COMPILER.compile(completed(Yaml.parse(example.group(1)).getFirst())))
        .hasOnlyElementsOfType(Accepted.class);
  }

  /** After the first, examples show only the content of {@code spec}, without the kind's name. */
  private static JsonNode completed(JsonNode example) {
    if (example.has("spec")) {
      return example;
    }
    ObjectNode rgd = Json.object().set("spec", example);
    rgd.withObject("/spec/schema").put("apiVersion", "v1").put("kind", "Example");
    return rgd;
  }
}
