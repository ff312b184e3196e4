package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Runs each folder of {@code src/test/cases}, whose README gives the format. */
class CasesTest {
  private static final Path CASES = Checkout.path("e2e/src/test/cases");

  private final Namespace namespace = Cluster.shared().newNamespace();

  static List<String> cases() throws IOException {
    try (var entries = Files.list(CASES)) {
      return entries.filter(Files::isDirectory).map(f -> "" + f.getFileName()).sorted().toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  @Execution(ExecutionMode.CONCURRENT)
  void passes(String name) {
    Path folder = CASES.resolve(name);
    JsonNode expect = Yaml.parse(Checkout.read(folder.resolve("expect.yaml"))).getFirst();
    if (Files.exists(folder.resolve("existing.yaml"))) {
      namespace.apply(Checkout.read(folder.resolve("existing.yaml")));
    }
    String definition = namespace.apply(Checkout.read(folder.resolve("rgd.yaml"))).getFirst();

    if (expect.required("definition").asString().equals("rejected")) {
      String message = namespace.awaitCondition(definition, "GraphAccepted", "False");
      for (String word : Json.texts(expect.required("message"))) {
        assertThat(message).containsIgnoringCase(word);
      }
      return;
    }
    namespace.awaitReady(definition);
    namespace.apply(Checkout.read(folder.resolve("instance.yaml")));
    eventually(() -> new Step(expect).check(namespace));
    for (Step step : Step.listedIn(expect)) {
      step.act(namespace);
      eventually(() -> step.check(namespace));
    }
    eventually(() -> Rerender.assertAgrees(namespace, List.of(definition)));
  }
}
