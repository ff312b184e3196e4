package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.schema.ObjectRef;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The controller runs with no feature gate. */
@Tag("cluster")
class DeletionAnnotationTest {
  private static final String KEY = "kro.run/deletion-policy";
  private static final String RELEASED =
      """
      metadata:
        labels: {applyset.kubernetes.io/part-of: null}
        annotations: {kro.run/deletion-policy: null}
        deletionTimestamp: null
        ownerReferences: null
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  @Test
  void anObjectIsKeptIfItsLiveAnnotationOrItsLatestValueSaysSo() {
    bed.define(
        """
        schema: {spec: {policies: "map[string]string", extra: string}}
        resources:
          - id: configs
            forEach: [{name: "${schema.spec.policies.map(key, key)}"}]
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: ${name}
                annotations: {kro.run/deletion-policy: "${schema.spec.policies[name]}"}
                ownerReferences:
                  - {apiVersion: "${schema.apiVersion}", kind: "${schema.kind}", name: demo, uid: "${schema.metadata.uid}"}
          - id: extra
            includeWhen: ["${schema.spec.extra == 'Delete'}"]
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: extra, annotations: {kro.run/deletion-policy: "${schema.spec.extra}"}}
          - {id: plain, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}}
        """);
    ObjectRef demo =
        bed.instance(
            "demo",
            "{extra: Delete, policies: {kept: Orphaned, odd: Other, late: Delete, last: Delete}}");
    bed.awaitReady(demo);
    bed.await(bed.configMap("kept"), "metadata: {ownerReferences: null}");
    assertThat(bed.metadata(bed.configMap("late")).json().path("ownerReferences")).hasSize(1);

    // One edit both asks to keep `extra` and excludes it.
    bed.instance("demo", "{extra: Orphaned, policies: {late: Delete, last: Delete}}");
    bed.awaitGone(bed.configMap("odd"));
    bed.await(bed.configMap("kept"), RELEASED);
    bed.await(bed.configMap("extra"), RELEASED);

    // The last edit is never applied.
    bed.stop();
    bed.annotate(bed.configMap("plain"), KEY, "Orphaned");
    bed.instance("demo", "{extra: Orphaned, policies: {late: Orphaned, last: Delete}}");
    bed.delete(demo);
    bed.restart();
    bed.awaitGone(demo);
    assertThat(bed.exists(bed.configMap("last"))).isFalse();
    Stream.of("plain", "late").forEach(name -> bed.await(bed.configMap(name), RELEASED));
  }

  @Test
  void anEditThatAddsTheAnnotationCountsEvenIfItExcludesTheResourceOrDoesNotCompile() {
    String definition =
        """
        schema: {spec: {}}
        resources:
          - id: first
            includeWhen: ["${%s}"]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: first, annotations: {%s}}}
          - id: second
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: second, annotations: {%s}}}
        """;
    String orphaned = KEY + ": Orphaned";
    bed.define(definition.formatted("true", "", ""));
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);

    bed.define(definition.formatted("false", orphaned, ""));
    bed.await(bed.configMap("first"), RELEASED);

    bed.stop();
    bed.submit(definition.formatted("misspelt", orphaned, orphaned));
    bed.delete(demo);
    bed.restart();
    bed.awaitGone(demo);
    bed.await(bed.configMap("second"), RELEASED);
  }
}
