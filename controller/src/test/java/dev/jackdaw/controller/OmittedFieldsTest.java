package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.Watch;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class OmittedFieldsTest {
  /** The server normalises the quantity, so the object alone never shows that it is up to date. */
  private static final String WEB =
      """
      schema:
        spec: {replicas: integer, history: integer, pull: string, host: string, idle: string, image: string | default=one}
      resources:
        - id: web
          updatePolicy: Recreate
          template:
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: ${schema.spec.?replicas}
              revisionHistoryLimit: ${schema.spec.?history}
              paused: true
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  hostname: ${schema.spec.?host}
                  containers:
                    - name: app
                      image: ${schema.spec.image}
                      imagePullPolicy: ${schema.spec.?pull}
                      resources: {limits: {cpu: "0.5"}}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  private final ObjectRef web =
      bed.ref(TestBed.type("apps/v1", "Deployment", "deployments", true), "web");

  @Test
  void turningAutoscalingOnAndOffNeverDropsTheReplicasEvenAcrossACrash() {
    bed.define(WEB);
    bed.awaitReady(bed.instance("demo", "{replicas: 4, history: 3, host: a}"));

    try (Watch watch = bed.watchAfter(web)) {
      bed.stopWritingOnce(() -> isHandedOver(web));
      ObjectRef demo = bed.instance("demo", "{image: two}");
      TestBed.eventually(() -> assertThat(isHandedOver(web)).isTrue());
      bed.stop();
      assertThat(bed.get(web).at("/spec/revisionHistoryLimit").asInt()).isEqualTo(3);
      bed.restart();
      bed.awaitReady(demo);
      bed.await(web, "spec: {revisionHistoryLimit: 10, template: {spec: {hostname: null}}}");

      scale(web, 6);
      bed.patch(web, "spec: {revisionHistoryLimit: 7}");
      bed.restart();
      bed.awaitReady(bed.instance("demo", "{image: three}"));
      bed.await(web, "spec: {revisionHistoryLimit: 7}");

      bed.awaitReady(bed.instance("demo", "{replicas: 5}"));
      bed.awaitReady(bed.instance("demo", "{}"));
      bed.awaitReady(bed.instance("demo", "{image: four}"));

      assertThat(countsSeenBy(watch)).containsExactly(4, 6, 5);
    }
  }

  @Test
  void aCustomResourceKeepsTheFieldThatItsScaleSubresourceSets() {
    ResourceType type =
        bed.installCrd(
            TestBed.type(TestBed.GROUP + "/v1", "Scaled", "scaleds", true),
            "{type: object, properties: {size: {type: integer, default: 1}, replicas: {type: integer}}}");
    var crd = new ObjectRef(TestBed.CRD, "", type.resource());
    ObjectNode spec = (ObjectNode) bed.get(crd).path("spec");
    spec.withObject("/versions/0/subresources/scale")
        .put("specReplicasPath", ".spec.size")
        .put("statusReplicasPath", ".status.size");
    bed.put(crd, Json.object().set("spec", spec));
    bed.define(
        """
        schema: {spec: {auto: boolean}}
        resources:
          - id: pool
            template:
              apiVersion: test.jackdaw.dev/v1
              kind: Scaled
              metadata: {name: pool}
              spec: {size: "${schema.spec.auto ? omit() : 4}", replicas: "${schema.spec.auto ? omit() : 2}"}
        """);
    ObjectRef pool = bed.ref(type, "pool");
    bed.awaitReady(bed.instance("demo", "{auto: false}"));
    bed.awaitReady(bed.instance("demo", "{auto: true}"));

    assertThat(bed.get(pool).path("spec")).isEqualTo(TestBed.yaml("{size: 4}"));
  }

  @Test
  void aChildThatWasAppliedWithNullsIsNotRewrittenAndNoLongerReset() {
    // This renders what kro and earlier releases apply for the empty optionals.
    bed.define(WEB.replaceAll("schema.spec.\\?(\\w+)", "dyn(null)"));
    bed.awaitReady(bed.instance("demo", "{}"));
    String applied = appliedByUs();
    assertThat(applied).contains("f:replicas", "f:imagePullPolicy", "f:hostname");

    bed.define(WEB);
    // An edit that changes no manifest shows when the new revision has been reconciled.
    bed.awaitReady(bed.instance("demo", "{idle: a}"));
    bed.restart();
    bed.awaitReady(bed.instance("demo", "{idle: b}"));
    assertThat(appliedByUs()).isEqualTo(applied);

    scale(web, 6);
    bed.awaitReady(bed.instance("demo", "{image: two}"));
    bed.await(web, "spec: {replicas: 6}");
    assertThat(appliedByUs()).doesNotContain("f:replicas", "f:imagePullPolicy", "f:hostname");
  }

  /** With the annotations that we set, since the Deployment's controller writes the object too. */
  private String appliedByUs() {
    ObjectNode object = bed.get(web);
    return Metadata.of(object).annotation("jackdaw.dev/rendered")
        + object
            .at("/metadata/managedFields")
            .valueStream()
            .filter(entry -> Json.text(entry.path("operation")).equals("Apply"))
            .toList();
  }

  private boolean isHandedOver(ObjectRef ref) {
    return bed.get(ref).at("/metadata/managedFields").toString().contains("jackdaw.dev/ignored-");
  }

  private static void scale(ObjectRef ref, int count) {
    TestBed.SANDBOX
        .kubectl("scale", "-n", ref.namespace(), "deployment", ref.name(), "--replicas=" + count)
        .orThrow();
  }

  /** Each count that the Deployment has had, up to now. */
  private List<Integer> countsSeenBy(Watch watch) {
    bed.annotate(web, "end", "true");
    var counts = new ArrayList<Integer>();
    ObjectNode seen;
    do {
      seen = watch.next().orElseThrow().object();
      int count = seen.at("/spec/replicas").asInt(-1);
      if (seen.has("spec") && (counts.isEmpty() || counts.getLast() != count)) {
        counts.add(count);
      }
    } while (!Metadata.of(seen).annotations().has("end"));
    return counts;
  }
}
