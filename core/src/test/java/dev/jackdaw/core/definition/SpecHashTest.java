package dev.jackdaw.core.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SpecHashTest {
  private static final String SPEC =
      """
      resources:
        - includeWhen: ["${schema.spec.%s > 0}"]
          readyWhen: []
          template: {metadata: {name: "%s"}, kind: ConfigMap, apiVersion: v1}
          id: cm
      schema: {apiVersion: %s, kind: %s, spec: {"%1$s": integer}}
      """;

  @Test
  void selectorsThatDifferOnlyInAMistakeHaveDifferentHashes() {
    assertThat(Stream.of("{}", "{tier: db}", "{matchLabels: ''}", "''", "'${a}'", "'${b}'"))
        .map("resources: [{id: a, externalRef: {metadata: {selector: %s}}}]"::formatted)
        .map(spec -> SpecHash.of(Yaml.parse(spec).getFirst()))
        .doesNotHaveDuplicates();
  }

  @Test
  void matchesKnownValues() {
    assertThat(hash(SPEC.formatted("size", "${schema.metadata.name}", "v1", "Nest")))
        .isEqualTo("883a861398f4f079");
    assertThat(hash(SPEC.formatted("n", "demo", "v1alpha1", "Demo"))).isEqualTo("0a31e523391d9ea1");
  }

  @Test
  void writesEachPartAsGoWould() {
    JsonNode spec =
        parse(
            """
            schema:
              metadata: {labels: {}}
              additionalPrinterColumns: [{jsonPath: .a, priority: 0, type: string, name: A}]
              status: {}
              apiVersion: v1
              kind: K
            resources:
              - {id: b, template: {metadata: {z: 1.0, a: "", e: 1e21}, B: "<\\t\\x01é"}}
              - {id: a, externalRef: {metadata: {selector: {}, namespace: ""}, kind: Pod, apiVersion: v1}}
            """);
    assertThat(SpecHash.canonical(spec))
        .isEqualTo(
            """
            {"schema":{"kind":"K","apiVersion":"v1","group":"kro.run","spec":null,"types":null,\
            "status":{},"scope":"Namespaced","additionalPrinterColumns":[{"name":"A",\
            "type":"string","jsonPath":".a"}],"metadata":{}},"resources":[{"id":"a",\
            "template":null,"externalRef":{"apiVersion":"v1","kind":"Pod",\
            "metadata":{"selector":{}}}},{"id":"b","template":{"B":"\\u003c\\t\\u0001é",\
            "metadata":{"a":"","e":1e+21,"z":1}}}]}\
            """);
  }

  @Test
  void d6OnlyTheOrderOfDimensionsCounts() {
    assertThat(hash("resources: [{id: a, includeWhen: [p, q], readyWhen: [r, s]}, {id: b}]"))
        .isEqualTo(hash("resources: [{id: b}, {id: a, includeWhen: [q, p], readyWhen: [s, r]}]"));
    assertThat(hash("resources: [{id: a, forEach: [{p: l}, {q: l}]}]"))
        .isNotEqualTo(hash("resources: [{id: a, forEach: [{q: l}, {p: l}]}]"));
  }

  @Test
  void everyAdditionCounts() {
    assertThat(
            Stream.of(
                    "resources: [{id: a}]",
                    "{serviceAccountName: x, resources: [{id: a}]}",
                    "{serviceAccountNamespace: x, resources: [{id: a}]}",
                    "resources: [{id: a, adoptionPolicy: Adopt}]",
                    "resources: [{id: a, updatePolicy: Recreate}]",
                    "resources: [{id: a, deletionPolicy: Orphan}]",
                    "resources: [{id: a, ignoreFields: [data]}]",
                    "resources: [{id: a, dependsOn: [b]}]",
                    "resources: [{id: a, readiness: Auto}]",
                    "resources: [{id: a, failWhen: []}]",
                    "resources: [{id: a, failWhen: [{when: b}]}]",
                    "resources: [{id: a, failWhen: [{when: b, message: c}]}]",
                    "resources: [{id: a, def: {b: 1}}]",
                    "resources: [{id: a, def: {b: 2}}]",
                    "resources: [{id: a, externalRef: {}}]",
                    "resources: [{id: a, externalRef: {optional: true}}]",
                    "{schema: {}, resources: [{id: a}]}",
                    "{schema: {validations: [{rule: x}]}, resources: [{id: a}]}")
                .map(SpecHashTest::hash))
        .doesNotHaveDuplicates();
  }

  private static String hash(String spec) {
    return SpecHash.of(parse(spec));
  }

  private static JsonNode parse(String spec) {
    return Yaml.parse(spec).getFirst();
  }

  @Test
  void neitherARolloutNorTheOrderOfDependsOnMakesARevision() {
    assertThat(hash("{rollout: {batch: 3}, resources: [{id: a, dependsOn: [b, c]}]}"))
        .isEqualTo(hash("resources: [{id: a, dependsOn: [c, b]}]"));
  }
}
