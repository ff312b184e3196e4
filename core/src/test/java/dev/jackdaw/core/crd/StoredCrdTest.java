package dev.jackdaw.core.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class StoredCrdTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          kro.run/owned: 'true' | shop | 1 | false | ``
          app.kubernetes.io/managed-by: kro | shop | 1 | false | ``
          a: b | shop | 1 | false | the CRD shops exists, and was not made by kro or Jackdaw
          kro.run/owned: 'false', app.kubernetes.io/managed-by: kro | shop | 1 | false | the CRD shops exists, and was not made by kro or Jackdaw
          kro.run/owned: 'true' | mall | 1 | false | the CRD shops belongs to the definition mall
          kro.run/owned: 'true' | shop | 1 | true | the CRD shops is being deleted, and will be created again once it has gone
          kro.run/owned: 'true' | shop | 2 | false | the CRD shops has more than one version, and the definition does not declare them all
          """)
  void aDefinitionUpdatesOnlyItsOwnCrdWithItsOwnVersions(
      String labels, String owner, int versions, boolean isTerminating, String obstacle) {
    String yaml =
        "metadata: {name: shops, labels: {%s, kro.run/resource-graph-definition-name: %s}}"
            .formatted(labels, owner);
    var crd = (ObjectNode) Yaml.parse(yaml).getFirst();
    for (int i = 1; i <= versions; i++) {
      crd.withArray("/spec/versions").addObject().put("name", "v" + i);
    }
    if (isTerminating) {
      crd.withObjectProperty("metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z");
    }

    assertThat(new StoredCrd(crd).obstacleTo("shop", Json.object()).orElse("")).isEqualTo(obstacle);
  }

  @Test
  void aTighteningNeedsTheAnnotationOnlyInANewSpec() {
    var update = new CrdUpdate(Json.object(), true, List.of("removed"), List.of("stricter"));

    assertThat(update.needingAnnotation(true)).containsExactly("removed", "stricter");
    assertThat(update.needingAnnotation(false)).containsExactly("removed");
  }
}
