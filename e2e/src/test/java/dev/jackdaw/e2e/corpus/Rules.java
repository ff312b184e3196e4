package dev.jackdaw.e2e.corpus;

import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The cases with which the compiler's own tests pin each rule. */
final class Rules {
  private static final JsonNode FILE =
      Corpus.objectsIn(
              Corpus.CHECKOUT.resolve(
                  "core/src/test/resources/dev/jackdaw/core/definition/rules.yaml"))
          .getFirst();

  private Rules() {}

  static JsonNode named(String name) {
    return FILE.path("cases").path(name);
  }

  static Batch batch() {
    Map<String, JsonNode> specs = new LinkedHashMap<>();
    FILE.path("cases").forEachEntry((name, rule) -> specs.put(name, rule.path("spec")));
    return Batch.of("rules", specs, FILE.path("crds").valueStream().toList());
  }
}
