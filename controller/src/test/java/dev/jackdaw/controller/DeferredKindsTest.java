package dev.jackdaw.controller;

import static dev.jackdaw.controller.TestBed.CRD;
import static dev.jackdaw.controller.TestBed.GROUP;
import static dev.jackdaw.controller.TestBed.eventually;
import static dev.jackdaw.controller.TestBed.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.sandbox.Gateway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Resources with {@code deferSchemaResolution}, as their CRD comes, changes and goes. */
@Tag("cluster")
class DeferredKindsTest {
  private static final String KINDS = "applyset.kubernetes.io/contains-group-kinds";
  private static final String SCHEMA = "{type: object, properties: {port: {type: integer}}}";

  @RegisterExtension final TestBed bed = new TestBed();

  private final String name = "Probe" + bed.number;
  private final ResourceType probe = type(GROUP + "/v1", name, "probe" + bed.number + "s", true);
  private final ObjectRef crd = new ObjectRef(CRD, "", probe.resource());

  private String fleet(String version) {
    return """
        schema:
          spec: {monitored: boolean}
          status: {port: "${probe.spec.port}"}
        resources:
          - id: plain
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {version: %s}}
          - id: probe
            deferSchemaResolution: true
            includeWhen: ["${schema.spec.monitored}"]
            template: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {name: "${schema.metadata.name}"}, spec: {port: 80}}
          - id: note
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${probe.metadata.name}-note"}}
        """
        .formatted(version)
        .replace("KIND", name);
  }

  @Test
  void onlyTheResourceFollowsItsCrdThroughArrivalMismatchAndRemoval() {
    bed.define(fleet("one"));
    bed.await(bed.definition, "status: {state: Active, deferredResources: [probe]}");
    ObjectRef off = bed.instance("off", "{monitored: false}");
    ObjectRef pinned = bed.instance("pinned", "{monitored: true}");
    bed.annotate(pinned, "jackdaw.dev/pin-revision", "1");
    bed.awaitReady(off);
    assertThat(bed.metadata(off).annotation(KINDS)).isEqualTo("ConfigMap");
    awaitPending(pinned);
    bed.define(fleet("two"));
    ObjectRef on = bed.instance("on", "{monitored: true}");
    awaitPending(on);
    bed.await(bed.configMap("on"), "data: {version: two}");
    assertThat(bed.exists(bed.configMap("on-note"))).isFalse();
    assertThat(bed.requests()).noneMatch(request -> request.contains(probe.plural()));
    long generation = bed.metadata(bed.crd).generation();

    bed.installCrd(probe, SCHEMA);
    bed.await(on, "status: {state: ACTIVE, port: 80}");
    bed.await(pinned, "status: {state: ACTIVE, port: 80}");
    bed.await(bed.configMap("pinned"), "data: {version: one}");
    bed.await(bed.definition, "status: {state: Active, deferredResources: null}");
    String note = bed.metadata(bed.configMap("on-note")).uid();

    bed.installCrd(probe, SCHEMA.replace("integer", "string"));
    bed.awaitCondition(on, "ResourcesReady", "False", "\"probe\" failed", "must be of type string");
    assertThat(bed.awaitCondition(bed.definition, "GraphAccepted", "True", "spec.port").reason())
        .isEqualTo("SchemaMismatch");
    assertThat(bed.exists(bed.ref(probe, "on"))).isTrue();

    bed.delete(crd);
    awaitPending(on);
    awaitPending(pinned);
    bed.restart();
    assertThat(bed.metadata(pinned).annotation(KINDS)).contains(name);
    bed.delete(pinned);
    bed.awaitGone(pinned);
    assertThat(bed.exists(bed.configMap("pinned-note"))).isFalse();
    assertThat(bed.metadata(bed.configMap("on-note")).uid()).isEqualTo(note);
    bed.instance("on", "{monitored: false}");
    bed.awaitReady(on);
    bed.awaitGone(bed.configMap("on-note"));
    eventually(() -> assertThat(bed.metadata(on).annotation(KINDS)).isEqualTo("ConfigMap"));
    bed.awaitReady(off);
    assertThat(bed.revisionNames()).hasSize(2);
    assertThat(bed.metadata(bed.crd).generation()).isEqualTo(generation);
  }

  @Test
  void aGraphInstallsACrdAndThenWritesAndReadsItsKind() {
    bed.define(
        """
        schema:
          status: {port: "${first.spec.port}", count: "${size(all)}"}
        resources:
          - id: crd
            template:
              apiVersion: apiextensions.k8s.io/v1
              kind: CustomResourceDefinition
              metadata: {name: %s}
              spec:
                group: test.jackdaw.dev
                names: {kind: KIND, plural: %s}
                scope: Namespaced
                versions:
                  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}
          - id: probes
            deferSchemaResolution: true
            dependsOn: [crd]
            forEach: [{port: "${[80, 443]}"}]
            readyWhen: ["${each.spec.port > 0}"]
            template: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {name: "p${string(port)}"}, spec: {port: "${port}"}}
          - id: first
            deferSchemaResolution: true
            dependsOn: [probes]
            externalRef: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {name: p80}}
          - id: all
            deferSchemaResolution: true
            dependsOn: [probes]
            externalRef: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {selector: {}}}
        """
            .formatted(crd.name(), probe.plural(), SCHEMA)
            .replace("KIND", name));
    ObjectRef app = bed.instance("app", "{}");
    bed.await(app, "status: {state: ACTIVE, port: 80, count: 2}");

    bed.delete(app);
    bed.awaitGone(app);
    assertThat(bed.exists(crd)).isFalse();
    bed.await(bed.definition, "status: {state: Active, deferredResources: [probes, first, all]}");
  }

  @Test
  void aFailedLookupIsNotTakenForAnAbsentKind() {
    Gateway gateway = bed.restartBehindGateway();
    bed.installCrd(probe, SCHEMA);
    bed.put(bed.ref(probe, "shared"), "spec: {port: 80}");
    bed.define(
        """
        resources:
          - id: probe
            deferSchemaResolution: true
            externalRef: {apiVersion: test.jackdaw.dev/v1, kind: %s, metadata: {name: shared}, optional: true}
          - id: key
            template: {apiVersion: v1, kind: Secret, metadata: {name: "${probe.metadata.name}"}}
        """
            .formatted(name));
    ObjectRef app = bed.instance("app", "{}");
    bed.awaitReady(app);

    var refusal =
        new Gateway.Action.Reply(
            403, "{\"kind\": \"Status\", \"code\": 403, \"reason\": \"Forbidden\"}");
    gateway.decide(call -> call.target().contains(crd.name()) ? refusal : Gateway.Action.FORWARD);
    bed.restart();
    bed.awaitCondition(bed.definition, "GraphAccepted", "False", "cannot read a schema");
    bed.awaitCondition(app, "GraphResolved", "False");
    assertThat(bed.get(bed.definition).path("status").has("deferredResources")).isFalse();
    assertThat(bed.metadata(app).annotations().has(Holds.ANNOTATION)).isFalse();

    gateway.forwardAll();
    bed.delete(crd);
    bed.await(bed.definition, "status: {state: Active, deferredResources: [probe]}");
    bed.awaitHold(app, bed.ref(TestBed.SECRET, "shared"));
    bed.awaitReady(app);
  }

  @Test
  void anEditThatBringsATypeErrorIsRefusedUntilTheCrdFits() {
    bed.installCrd(probe, SCHEMA);
    bed.define(fleet("one"));
    ObjectRef app = bed.instance("app", "{monitored: true}");
    bed.awaitReady(app);

    bed.submit(fleet("two").replace("{port: 80}", "{port: 80, path: /up}"));
    bed.awaitCondition(bed.definition, "GraphAccepted", "False", "spec.path");
    assertThat(bed.revisionNames()).hasSize(1);
    bed.awaitReady(bed.instance("later", "{monitored: true}"));
    bed.await(bed.configMap("later"), "data: {version: one}");

    bed.installCrd(probe, SCHEMA.replace("{port:", "{path: {type: string}, port:"));
    bed.await(bed.ref(probe, "app"), "spec: {path: /up}");
    bed.awaitReady(bed.definition);
  }

  @Test
  void aRestoreKeepsWhatNeedsAnOptionalReferenceUntilItsCrdAndObjectAreBack() {
    bed.installCrd(probe, SCHEMA);
    ObjectRef shared = bed.ref(probe, "shared");
    bed.put(shared, "spec: {port: 80}");
    bed.define(
        """
        schema:
          status: {port: "${probe.spec.port}", probes: "${size(all)}"}
        resources:
          - id: probe
            deferSchemaResolution: true
            externalRef: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {name: shared}, optional: true}
          - id: note
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {of: "${probe.metadata.name}"}}
          - id: own
            deferSchemaResolution: true
            template: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {name: own}, spec: {port: 1}}
          - id: all
            deferSchemaResolution: true
            dependsOn: [own]
            externalRef: {apiVersion: test.jackdaw.dev/v1, kind: KIND, metadata: {selector: {}}}
        """
            .replace("KIND", name));
    ObjectRef app = bed.instance("app", "{}");
    bed.awaitReady(app);
    ObjectRef note = bed.configMap("note");
    Backup backup = Backup.of(bed, note, app);
    backup.destroy(crd);
    backup.restore(Backup.Tool.VELERO);
    String restored = bed.metadata(note).uid();

    bed.restart();
    awaitPending(app);
    assertThat(bed.awaitHold(app, note).cause()).contains("has not been restored yet");
    bed.installCrd(probe, SCHEMA);
    bed.await(app, "status: {state: ACTIVE, probes: 1}");
    bed.put(shared, "spec: {port: 80}");
    bed.await(app, "status: {state: ACTIVE, port: 80}");
    eventually(() -> assertThat(bed.metadata(app).annotations().has(Holds.ANNOTATION)).isFalse());
    assertThat(bed.metadata(note).uid()).isEqualTo(restored);

    // The instance has now written the child itself, so a missing reference is no longer in doubt.
    bed.delete(shared);
    bed.awaitGone(note);
  }

  private void awaitPending(ObjectRef instance) {
    String words = "the kind %s is not installed".formatted(probe.kind());
    assertThat(bed.awaitCondition(instance, "ResourcesReady", "False", words).reason())
        .isEqualTo("SchemaPending");
  }
}
