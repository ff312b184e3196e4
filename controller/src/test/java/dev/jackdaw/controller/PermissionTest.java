package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.queue.Backoff;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class PermissionTest {
  @RegisterExtension final TestBed bed = new TestBed();

  /** With a back-off of an hour, only the steady retry can pass these tests. */
  @BeforeEach
  void neverBackOff() {
    bed.restartWith(new Backoff(Duration.ofHours(1), Duration.ofHours(1)), false);
  }

  private final String group = "ungranted" + bed.number + ".example.com";

  @Test
  void f5AForbiddenInstanceKindIsNamedAndServedOnceGranted() {
    bed.kind = TestBed.type(group + "/v1", "Secretive", "secretives", true);
    bed.submit(ConvergenceTest.CHAIN);
    var refused =
        bed.awaitCondition(
            bed.definition,
            "ControllerReady",
            "False",
            TestBed.ACCOUNT,
            "cannot list",
            "secretives");
    assertThat(refused.reason()).isEqualTo("FailedToStart");
    ObjectRef demo = bed.instance("demo", "{}");

    bed.grant(group, "secretives", "list");
    bed.awaitCondition(bed.definition, "ControllerReady", "False", "cannot watch resource");
    bed.grant(group, "secretives", "get, watch, patch");
    bed.awaitCondition(
        bed.definition,
        "ControllerReady",
        "False",
        TestBed.ACCOUNT,
        "cannot update",
        "secretives/status");
    bed.grant(group, "secretives/status", "update");

    bed.awaitReady(bed.definition);
    bed.awaitReady(demo);
  }

  @Test
  void aRoleThatGrantsOnlyPatchOnTheStatusIsEnough() {
    bed.kind = TestBed.type(group + "/v1", "Patched", "patcheds", true);
    bed.grant(group, "patcheds", "get, list, watch, patch");
    bed.grant(group, "patcheds/status", "patch");
    bed.define(
        """
        schema: {spec: {data: "map[string]string"}, status: {data: "${config.data}"}}
        resources:
          - {id: config, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: "${schema.spec.data}"}}
        """);
    ObjectRef demo = bed.instance("demo", "data: {a: one, b: two}");
    bed.await(demo, "status: {state: ACTIVE, data: {a: one, b: two}}");

    bed.instance("demo", "data: {a: three}");
    bed.await(demo, "status: {state: ACTIVE, data: {a: three, b: null}}");
  }

  @Test
  void f4EachMissingVerbOnAChildIsNamedAndStallsNothingElse() {
    ResourceType widgets = defineWithWidget();
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", TestBed.ACCOUNT, "cannot list", "widgets");
    assertThat(bed.exists(bed.configMap("other"))).isTrue();

    bed.grant(group, "widgets", "get, list, watch");
    bed.awaitCondition(demo, "Ready", "False", TestBed.ACCOUNT, "cannot patch", "widgets");
    bed.grant(group, "widgets", "create, patch");
    bed.awaitReady(demo);

    bed.delete(demo);
    bed.awaitCondition(demo, "ResourcesReady", "Unknown", "deletion blocked", "cannot delete");
    bed.grant(group, "widgets", "delete");
    bed.awaitGone(demo);
    assertThat(bed.exists(bed.ref(widgets, "widget"))).isFalse();
  }

  @Test
  void aKindThatWasNeverPermittedDoesNotBlockDeletion() {
    defineWithWidget();
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "cannot list");

    bed.delete(demo);

    bed.awaitGone(demo);
    assertThat(bed.exists(bed.configMap("other"))).isFalse();
  }

  private ResourceType defineWithWidget() {
    ResourceType widgets =
        bed.installCrd(TestBed.type(group + "/v1", "Widget", "widgets", true), "{type: object}");
    bed.submit(
        """
        resources:
          - {id: widget, template: {apiVersion: %s/v1, kind: Widget, metadata: {name: widget}}}
          - {id: other, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}}
        """
            .formatted(group));
    bed.awaitReady(bed.definition);
    return widgets;
  }
}
