package dev.jackdaw.authoring.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.plan.SecretValues;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ObjectRedactorTest {
  private final ObjectRedactor redactor =
      new ObjectRedactor(SecretValues.of(List.of(yaml("data: {password: aHVudGVyMjI=}"))));

  /** {@code X} stands for the mask. */
  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text.replaceAll("\\bX\\b", "'[redacted]'")).getFirst();
  }

  @Test
  void aSecretKeepsOnlyItsKeysWhateverIsKnownOfIt() {
    String secret =
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: key, annotations: {copy: %1$s%2$s}%3$s}
        data: {pin: %1$s}
        stringData: {pin: %1$s}
        """;
    String lastApplied = ", kubectl.kubernetes.io/last-applied-configuration: MQ==";
    ObjectNode live =
        yaml(secret.formatted("MQ==", lastApplied, ", managedFields: [{manager: kro}]"));
    ObjectNode before = live.deepCopy();

    assertThat(redactor.mask(live, List.of(), false))
        .isEqualTo(yaml(secret.formatted("X", "", "")));
    assertThat(live).isEqualTo(before);
  }

  @Test
  void aSecretInsideAnotherObjectIsMaskedToo() {
    String object =
        """
        kind: Object
        metadata: {annotations: {copy: %1$s}}
        spec: {manifests: [{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {pin: %1$s}}]}
        status: {manifest: {apiVersion: v1, kind: Secret, data: {pin: %1$s}}}
        """;

    assertThat(redactor.mask(yaml(object.formatted("MQ==")), List.of(), false))
        .isEqualTo(yaml(object.formatted("X")));
  }

  @Test
  void aKnownValueIsMaskedAnywhereInEitherEncoding() {
    assertThat(
            redactor.mask(
                yaml("data: {url: 'db://me:hunter22@host', raw: aHVudGVyMjI=, hunter22: a}"),
                List.of(),
                false))
        .isEqualTo(yaml("data: {url: 'db://me:[redacted]@host', raw: X, X: a}"));
  }

  @Test
  void aTracedFieldIsMaskedInEveryItemOfAListAndSoIsTheProseOfTheStatus() {
    String object =
        """
        spec: {image: web, env: [{name: A, value: %1$s}, {name: B, value: %1$s}]}
        status: {ready: 2, conditions: [{type: Ready, status: 'False', reason: Crash, message: %1$s}]}
        """;
    FieldPath place = FieldPath.of("spec", "env").index(1).key("value");

    assertThat(redactor.mask(yaml(object.formatted("pin")), List.of(place), true))
        .isEqualTo(yaml(object.formatted("X")));
  }

  @Test
  void anUntracedObjectKeepsOnlyItsIdentityAndItsShape() {
    String object =
        "kind: Thing\nmetadata: {name: one, labels: {a: %1$s}, annotations: {a: %1$s}}\nspec: {a: [%1$s]}";
    ObjectNode live = yaml(object.formatted("1234"));

    assertThat(redactor.mask(live, ObjectRedactor.everyPlaceIn(live), true))
        .isEqualTo(yaml(object.formatted("X")));
  }

  @Test
  void aGraphHidesItsNodesIfOneMayBeASecretAndAlwaysItsEarlierSpec() {
    String graph =
        "apiVersion: kro.run/v1alpha1\nkind: Graph\nmetadata: {annotations: {spec: %s}}\nstatus: {lastAcceptedSpec: %1$s}\nspec: {nodes: [{template: {kind: %s, data: %s}}]}";

    assertThat(redactor.mask(yaml(graph.formatted("old", "Secret", "pin")), List.of(), false))
        .isEqualTo(yaml(graph.formatted("X", "X", "X")));
    assertThat(redactor.mask(yaml(graph.formatted("old", "ConfigMap", "plain")), List.of(), false))
        .isEqualTo(yaml(graph.formatted("X", "ConfigMap", "plain")));
  }
}
