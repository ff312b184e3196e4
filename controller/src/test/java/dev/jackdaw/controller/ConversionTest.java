package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The conversion webhook over the life of a definition. */
@Tag("cluster")
class ConversionTest {
  private static final String FIRST =
      """
      schema: {spec: {size: integer}}
      resources:
        - id: map
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: "${schema.metadata.name}"}
            data: {count: "${string(schema.spec.size)}"}
      """;

  private static final String RENAMED =
      """
      schema:
        spec: {replicas: integer}
        previousVersions:
          - apiVersion: v1alpha1
            spec: {size: integer}
            conversion:
              toHub: {spec: {replicas: "${schema.spec.size}"}}
              fromHub: {spec: {size: "${schema.spec.replicas}"}}
      resources:
        - id: map
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: "${schema.metadata.name}"}
            data: {count: "${string(schema.spec.replicas)}", renamed: "yes"}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  private final ResourceType oldKind =
      TestBed.type(TestBed.GROUP + "/v1alpha1", bed.kind.kind().kind(), bed.kind.plural(), true);

  @Test
  void theControllerStartsFromColdWhenNoInstanceCanBeListedWithoutIt() {
    bed.submit(bed.definition, oldKind, FIRST);
    bed.awaitReady(bed.definition);
    ObjectRef old = bed.ref(oldKind, "shop");
    bed.put(old, "spec: {size: 2}");
    bed.awaitReady(old);
    assertThat(strategy()).isEqualTo("None");

    // The controller dies just after it has written the CRD, so the instance is stored as it was.
    bed.stopWritingOnce(() -> strategy().equals("Webhook"));
    bed.submit(RENAMED);
    TestBed.eventually(() -> assertThat(strategy()).isEqualTo("Webhook"));
    bed.stop();
    assertNeedsTheWebhook(bed.ref(bed.kind, "shop"));
    bed.await(bed.configMap("shop"), "data: {count: '2'}");
    bed.restart();

    bed.await(bed.configMap("shop"), "data: {count: '2', renamed: 'yes'}");
    bed.awaitReady(bed.definition);

    // Once it has been migrated, only the old version depends on the webhook.
    bed.awaitCondition(bed.definition, "StorageMigrated", "True");
    bed.stop();
    assertNeedsTheWebhook(old);
    assertThat(bed.get(bed.ref(bed.kind, "shop")).at("/spec/replicas").asInt()).isEqualTo(2);
    bed.restart();
    assertConverts(3);
  }

  @Test
  void aDefinitionSaysWhyItHasNoWebhookAndItsCrdIsConvertedWhateverBecomesOfIt() {
    var secret = new ObjectRef(TestBed.SECRET, "default", WebhookSettings.DEFAULT_SECRET);
    bed.put(secret, "stringData: {ca.crt: someone else's}");
    try {
      bed.submit(RENAMED);
      assertThat(
              bed.awaitCondition(bed.definition, "KindReady", "False", "delete the Secret")
                  .reason())
          .isEqualTo("WebhookUnavailable");
      assertThat(bed.exists(bed.crd)).isFalse();
      assertThat(bed.revisionNames()).isEmpty();
    } finally {
      bed.delete(secret);
    }
    bed.awaitReady(bed.definition);
    assertThat(strategy()).isEqualTo("Webhook");
    bed.define(
        RENAMED.replace("- apiVersion: v1alpha1", "- apiVersion: v1alpha1\n      served: false"));
    // The webhook stays until a last migration is done.
    TestBed.eventually(() -> assertThat(strategy()).isEqualTo("None"));
    bed.define(RENAMED);
    assertConverts(1);

    bed.submit(RENAMED.replace("schema.spec.size", "schema.spec.sise"));
    bed.awaitCondition(bed.definition, "GraphAccepted", "False");
    bed.restart();
    assertConverts(2);

    bed.annotate(bed.definition, "jackdaw.dev/abandon-instances", "true");
    bed.delete(bed.definition);
    bed.awaitGone(bed.definition);
    bed.restart();
    assertConverts(3);
  }

  private void assertNeedsTheWebhook(ObjectRef instance) {
    TestBed.eventually(
        () ->
            assertThatThrownBy(() -> bed.get(instance)).hasMessageContaining("conversion webhook"));
  }

  /** After a restart, it takes the API server a moment to learn of the new port. */
  private void assertConverts(int size) {
    TestBed.eventually(
        () -> {
          try {
            bed.put(bed.ref(oldKind, "shop"), "spec: {size: %s}".formatted(size));
            assertThat(bed.get(bed.ref(bed.kind, "shop")).at("/spec/replicas").asInt())
                .isEqualTo(size);
          } catch (ApiException e) {
            throw new AssertionError(e);
          }
        });
  }

  private String strategy() {
    return Json.text(bed.get(bed.crd).at("/spec/conversion/strategy"));
  }
}
