package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class ConvergenceTest {
  @RegisterExtension final TestBed bed = new TestBed();

  static final String CHAIN =
      """
      schema:
        spec: {value: string | default=one, note: string | default=none}
        status: {last: "${c.data.value}"}
      resources:
        - id: a
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {value: "${schema.spec.value}"}}
        - id: b
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {value: "${a.data.value}"}}
        - id: c
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: c}
            data: {value: "${b.data.value}", note: "${schema.spec.note}"}
      """;

  @Test
  void aChainIsCreatedInOnePassWithOneRequestForEachChild() {
    bed.define(CHAIN);
    bed.awaitReady(bed.instance("demo", "{}"));

    TestBed.eventually(
        () ->
            assertThat(bed.requests())
                .containsExactly(
                    "patch instance/demo",
                    "patch configmaps/a",
                    "patch configmaps/b",
                    "patch configmaps/c",
                    "update instance/demo/status"));
  }

  @Test
  void everythingCarriesTheMarksThatKroWrites() {
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);

    Metadata instance = bed.metadata(demo);
    String id = instance.label("applyset.kubernetes.io/id");
    assertThat(instance.finalizers()).containsExactly("kro.run/finalizer");
    assertThat(instance.labels())
        .isEqualTo(
            TestBed.yaml(
                """
                applyset.kubernetes.io/id: %s
                kro.run/owned: "true"
                kro.run/kro-version: v0.9.4
                kro.run/resource-graph-definition-name: %s
                kro.run/resource-graph-definition-id: "%s"
                """
                    .formatted(id, bed.definition.name(), bed.metadata(bed.definition).uid())));
    assertThat(instance.json().path("managedFields").findValuesAsString("manager"))
        .containsExactlyInAnyOrder("a-person", "kro", "kro");

    Metadata child = bed.metadata(bed.configMap("b"));
    assertThat(child.labels())
        .isEqualTo(
            TestBed.yaml(
                """
                app.kubernetes.io/managed-by: kro
                applyset.kubernetes.io/part-of: %s
                kro.run/owned: "true"
                kro.run/kro-version: v0.9.4
                kro.run/instance-id: "%s"
                kro.run/instance-name: demo
                kro.run/instance-namespace: %s
                kro.run/instance-group: test.jackdaw.dev
                kro.run/instance-version: v1
                kro.run/instance-kind: %s
                kro.run/node-id: b
                """
                    .formatted(id, instance.uid(), bed.namespace, bed.kind.kind().kind())));
    assertThat(child.annotations()).isEqualTo(TestBed.yaml("internal.kro.run/apply-order: '2'"));
    assertThat(child.json().path("managedFields").findValuesAsString("manager"))
        .containsExactly("kro.run/applyset");
    assertThat(child.json().has("ownerReferences")).isFalse();
  }

  @Test
  void f19NoApplyOfKrosCanDropTheFinalizerOrTheInventory() {
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.stop();
    Metadata before = bed.metadata(demo);

    for (String manager : List.of("kro.run/labeller", "kro.run/applyset-parent")) {
      ObjectNode everything = Json.object();
      everything.set(
          "metadata", Json.fieldsOf(before.json()).retain("finalizers", "labels", "annotations"));
      bed.putAs(manager, demo, everything);
      Metadata after = Metadata.of(bed.putAs(manager, demo, Json.object()));

      assertThat(after.finalizers()).containsExactly("kro.run/finalizer");
      assertThat(after.labels()).isEqualTo(before.labels());
      assertThat(after.annotations()).isEqualTo(before.annotations());
    }
  }

  @Test
  void anInventoryStaysWholeWhenTheToolThatBroughtItStopsApplyingIt() {
    bed.define(CHAIN);
    ObjectRef demo = bed.ref(bed.kind, "demo");
    ObjectNode exported = Json.object();
    exported.putObject("spec");
    bed.put(
        demo, exported.set("metadata", Inventory.EMPTY.toMetadata(demo, Metadata.of(exported))));
    bed.awaitReady(demo);
    bed.stop();

    Metadata after = bed.metadata(bed.instance("demo", "{}"));

    assertThat(Inventory.flaw(demo, after)).isEmpty();
    assertThat(Inventory.listedOn(after).kinds())
        .containsExactly(TestBed.CONFIG_MAP.kind().groupKind());
  }

  @Test
  void theFinalizerStaysWhenTheToolThatBroughtItStopsApplyingIt() {
    bed.define(CHAIN);
    ObjectRef demo = bed.ref(bed.kind, "demo");
    bed.put(demo, "{metadata: {finalizers: [kro.run/finalizer]}, spec: {}}");
    bed.awaitReady(demo);
    bed.stop();

    Metadata after = bed.metadata(bed.instance("demo", "{}"));

    assertThat(after.finalizers()).containsExactly("kro.run/finalizer");
  }

  @Test
  void f11AHealthyEditWritesOneChildAndOneStatusThatStaysReady() {
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    TestBed.eventually(() -> assertThat(bed.requests()).hasSize(5));

    bed.instance("demo", "note: edited");
    bed.awaitReady(demo);

    TestBed.eventually(
        () ->
            assertThat(bed.requests().stream().skip(5))
                .containsExactly("patch configmaps/c", "update instance/demo/status"));
  }

  @Test
  void driftIsRepairedAndOtherFieldsAreLeft() {
    bed.define(CHAIN);
    bed.awaitReady(bed.instance("demo", "{}"));

    bed.patch(bed.configMap("a"), "data: {value: tampered, extra: theirs}");
    bed.await(bed.configMap("a"), "data: {value: one, extra: theirs}");

    bed.delete(bed.configMap("b"));
    bed.await(bed.configMap("b"), "data: {value: one}");
  }

  @Test
  void aRestartRewritesNothing() {
    bed.define(
        """
        schema: {spec: {tick: integer | default=0}}
        resources:
          - id: secret
            template: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}
          - id: service
            template:
              apiVersion: v1
              kind: Service
              metadata: {name: web}
              spec: {selector: {app: web}, ports: [{name: b, port: 81}, {name: a, port: 80}]}
          - id: deployment
            template:
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: web}
              spec:
                selector: {matchLabels: {app: web}}
                template:
                  metadata: {labels: {app: web}}
                  spec:
                    containers:
                      - {name: web, image: web, args: [x], resources: {}, env: [{name: B, value: b}, {name: A}]}
        """);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.stop();
    TestBed.eventually(() -> assertThat(bed.requests()).endsWith("update instance/demo/status"));
    int before = bed.requests().size();

    // The edit changes no child. Its status write shows that the pass is over.
    bed.instance("demo", "tick: 1");
    bed.restart();
    bed.awaitReady(demo);

    TestBed.eventually(
        () ->
            assertThat(bed.requests().stream().skip(before))
                .containsExactly("update instance/demo/status"));
    assertThat(bed.revisionNames()).hasSize(1);
  }

  @Test
  void aLongValueThatChildrenCopyCostsNoRequestAfterARestartAndItsDriftIsRepaired() {
    String half = "x".repeat(10_000);
    String value = "value: " + half + "a" + half;
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", value);
    bed.awaitReady(demo);
    bed.stop();
    TestBed.eventually(() -> assertThat(bed.requests()).endsWith("update instance/demo/status"));
    int before = bed.requests().size();

    bed.instance("demo", "{note: edited, %s}".formatted(value));
    bed.restart();
    bed.awaitReady(demo);

    TestBed.eventually(
        () ->
            assertThat(bed.requests().stream().skip(before))
                .containsExactly("patch configmaps/c", "update instance/demo/status"));

    bed.patch(bed.configMap("b"), "data: {value: %sb%s}".formatted(half, half));
    bed.await(bed.configMap("b"), "data: {%s}".formatted(value));
  }

  @Test
  void driftInASecretWrittenAsStringDataIsRepaired() {
    bed.define(
        """
        resources:
          - id: secret
            template: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: right}}
        """);
    bed.awaitReady(bed.instance("demo", "{}"));
    ObjectRef secret = bed.ref(TestBed.type("v1", "Secret", "secrets", true), "s");

    bed.patch(secret, "data: {key: d3Jvbmc=}");

    bed.await(secret, "data: {key: cmlnaHQ=}");
  }

  @Test
  void f14AnUpdateWaitsForItsDependencyAsACreationDoes() {
    bed.define(
        """
        schema: {spec: {version: string}}
        resources:
          - id: database
            readyWhen: ["${database.data.running == database.data.wanted}"]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: database}, data: {wanted: "${schema.spec.version}"}}
          - id: app
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: app}
              data: {version: "${schema.spec.version}", database: "${database.metadata.name}"}
        """);
    ObjectRef demo = bed.instance("demo", "version: v1");
    var waiting =
        bed.awaitCondition(
            demo,
            "Ready",
            "False",
            "ConfigMap " + bed.namespace + "/database",
            "database.data.running");
    assertThat(waiting.message()).doesNotContain("failed");
    assertThat(bed.exists(bed.configMap("app"))).isFalse();
    bed.patch(bed.configMap("database"), "data: {running: v1}");
    bed.awaitReady(demo);

    bed.instance("demo", "version: v2");
    bed.awaitCondition(demo, "Ready", "False", "readyWhen");
    bed.await(demo, "status: {state: IN_PROGRESS}");
    assertThat(bed.get(bed.configMap("app")).at("/data/version").asString()).isEqualTo("v1");

    bed.patch(bed.configMap("database"), "data: {running: v2}");
    bed.await(bed.configMap("app"), "data: {version: v2}");
  }

  @Test
  void f13AFailingOrTerminatingNodeStopsNoOtherAndErasesNoStatus() {
    bed.define(
        """
        schema:
          spec: {divisor: integer}
          status: {share: "${share.data.value}", other: "${other.data.value}"}
        resources:
          - id: share
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: share}, data: {value: "${string(6 / schema.spec.divisor)}"}}
          - id: slow
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: slow}}
          - id: other
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {value: right}}
        """);
    ObjectRef demo = bed.instance("demo", "divisor: 2");
    bed.awaitReady(demo);
    bed.hold(bed.configMap("slow"));
    bed.delete(bed.configMap("slow"));
    assertThat(
            bed.awaitCondition(
                    demo,
                    "ResourcesReady",
                    "False",
                    "resource \"" + bed.namespace + "/slow\"",
                    "is being deleted")
                .reason())
        .isEqualTo("ResourceDeleting");

    bed.instance("demo", "divisor: 0");
    bed.awaitCondition(demo, "Ready", "False", "resource \"share\"", "data.value", "zero");
    bed.patch(bed.configMap("other"), "data: {value: wrong}");

    bed.await(bed.configMap("other"), "data: {value: right}");
    bed.await(demo, "status: {state: ERROR, share: '3', other: right}");
    bed.unhold(bed.configMap("slow"));
    bed.instance("demo", "divisor: 3");
    bed.awaitReady(demo);
  }

  @Test
  void aRejectedApplyIsReportedInTheServersWords() {
    bed.define(
        """
        schema: {spec: {name: string}}
        resources:
          - {id: named, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.spec.name}"}}}
          - {id: other, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}}
        """);
    ObjectRef demo = bed.instance("demo", "name: Not_Valid");

    bed.awaitCondition(demo, "Ready", "False", "resource \"named\"", "RFC 1123");

    bed.await(demo, "status: {state: ERROR}");
    assertThat(bed.exists(bed.configMap("other"))).isTrue();
  }

  @Test
  void f21EditingAnInstancesLabelsReachesItsChildren() {
    bed.define(
        """
        resources:
          - id: copy
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: copy}, data: {team: "${schema.metadata.?labels.team.orValue('none')}"}}
        """);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);

    bed.patch(demo, "metadata: {labels: {team: blue}}");

    bed.await(bed.configMap("copy"), "data: {team: blue}");
  }

  @Test
  void f6DriftIsRepairedInCollectionItemsOfOtherNamespaces() {
    bed.define(
        """
        schema: {spec: {zones: "[]string"}}
        resources:
          - id: spaces
            forEach: [{zone: "${schema.spec.zones}"}]
            template: {apiVersion: v1, kind: Namespace, metadata: {name: "${zone}", labels: {tier: gold}}}
          - id: notes
            forEach: [{space: "${spaces}"}]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note, namespace: "${space.metadata.name}"}, data: {k: v}}
        """);
    String east = bed.namespace + "-east";
    String west = bed.namespace + "-west";
    ObjectRef demo = bed.instance("demo", "zones: [%s, %s]".formatted(west, east));
    bed.awaitReady(demo);
    assertThat(bed.metadata(demo).annotation("applyset.kubernetes.io/additional-namespaces"))
        .isEqualTo(east + "," + west);
    var note = new ObjectRef(TestBed.CONFIG_MAP, east, "note");
    ObjectRef space = bed.ref(TestBed.type("v1", "Namespace", "namespaces", false), west);

    bed.patch(note, "data: {k: wrong}");
    bed.patch(space, "metadata: {labels: {tier: tin}}");

    bed.await(
        note,
        "{data: {k: v}, metadata: {labels: {kro.run/collection-index: '1', kro.run/collection-size: '2'}}}");
    bed.await(space, "metadata: {labels: {tier: gold}}");
  }

  @Test
  void referencesByNameAndSelectorAreFollowed() {
    bed.define(
        """
        schema: {status: {peers: "${peers.map(p, p.metadata.name)}", region: "${site.data.region}"}}
        resources:
          - {id: site, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: site}}}
          - id: peers
            externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {selector: {matchLabels: {peer-of: "${schema.metadata.namespace}"}}}}
        """);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "ConfigMap " + bed.namespace + "/site not found");
    String labelled = "metadata: {labels: {peer-of: %s}}".formatted(bed.namespace);

    bed.put(bed.configMap("site"), "data: {region: north}");
    bed.put(bed.configMap("z"), labelled);
    bed.put(new ObjectRef(TestBed.CONFIG_MAP, "default", "y"), labelled);
    bed.await(demo, "status: {state: ACTIVE, region: north, peers: ['y', z]}");

    bed.patch(bed.configMap("z"), "metadata: {labels: null}");
    bed.delete(bed.configMap("site"));
    bed.await(demo, "status: {state: IN_PROGRESS, region: null, peers: ['y']}");
  }

  @Test
  void aClusterScopedInstanceRecordsEveryNamespace() {
    bed.kind = new ResourceType(bed.kind.kind(), bed.kind.plural(), false);
    bed.define(
        """
        schema: {spec: {home: string}}
        resources:
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note, namespace: "${schema.spec.home}"}}}
        """);
    ObjectRef demo = bed.instance("demo", "home: ''");
    bed.awaitCondition(demo, "Ready", "False", "metadata.namespace");

    bed.instance("demo", "home: " + bed.namespace);
    bed.awaitReady(demo);

    assertThat(bed.metadata(demo).annotation("applyset.kubernetes.io/additional-namespaces"))
        .isEqualTo(bed.namespace);
    assertThat(bed.metadata(bed.configMap("note")).labels().has("kro.run/instance-namespace"))
        .isFalse();
    bed.delete(demo);
    bed.awaitGone(demo);
    assertThat(bed.exists(bed.configMap("note"))).isFalse();
  }

  @Test
  void d11NestedInstancesConvergeAndCascadeEvenWhenMetadataIsCopied() {
    bed.define(CHAIN);
    var outerKind =
        TestBed.type(TestBed.GROUP + "/v1", "Outer" + bed.number, "outer" + bed.number + "s", true);
    var outerDefinition = new ObjectRef(bed.definition.type(), "", "outer" + bed.number);
    bed.submit(
        outerDefinition,
        outerKind,
        """
        schema: {status: {last: "${inner.status.last}"}}
        resources:
          - id: inner
            readyWhen: ["${inner.status.state == 'ACTIVE'}"]
            template:
              apiVersion: test.jackdaw.dev/v1
              kind: %s
              metadata: {name: inner, labels: "${schema.metadata.labels}", annotations: "${schema.metadata.annotations}"}
              spec: {value: nested}
        """
            .formatted(bed.kind.kind().kind()));
    bed.awaitReady(outerDefinition);
    ObjectRef outer = bed.ref(outerKind, "outer");

    bed.put(outer, "metadata: {labels: {team: blue}}");
    bed.await(outer, "status: {state: ACTIVE, last: nested}");

    Metadata inner = bed.metadata(bed.ref(bed.kind, "inner"));
    assertThat(inner.label("team")).isEqualTo("blue");
    assertThat(inner.label("kro.run/resource-graph-definition-name"))
        .isEqualTo(bed.definition.name());
    assertThat(inner.annotation("applyset.kubernetes.io/contains-group-kinds"))
        .isEqualTo("ConfigMap");
    assertThat(inner.label("applyset.kubernetes.io/part-of"))
        .isEqualTo(bed.metadata(outer).label("applyset.kubernetes.io/id"));
    bed.delete(outer);
    bed.awaitGone(outer);
    assertThat(List.of("a", "b", "c")).noneMatch(name -> bed.exists(bed.configMap(name)));
  }

  @Test
  void f18NamesTooLongForALabelAreHashedAndStayDistinct() {
    String id = "n".repeat(70);
    bed.define(
        """
        schema: {spec: {child: string}}
        resources:
          - {id: %s, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.spec.child}"}}}
        """
            .formatted(id));

    bed.awaitReady(bed.instance("x".repeat(70) + "1", "child: one"));
    bed.awaitReady(bed.instance("x".repeat(70) + "2", "child: two"));

    assertThat(bed.metadata(bed.configMap("one")).label("kro.run/instance-name"))
        .matches("h-[0-9a-f]{40}")
        .isNotEqualTo(bed.metadata(bed.configMap("two")).label("kro.run/instance-name"));
  }

  @Test
  void withAnApplyConcurrencyOfOneItemsAreCreatedOneAfterAnother() {
    bed.applyConcurrency = 1;
    bed.restartWithOptionsOn();
    bed.define(
        """
        schema: {spec: {}}
        resources:
          - id: configs
            forEach: [{i: "${lists.range(30)}"}]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "item-${string(100 + i)}"}}
        """);
    bed.awaitReady(bed.instance("demo", "{}"));

    assertThat(
            bed.list(
                ListOptions.all(TestBed.CONFIG_MAP)
                    .inNamespace(bed.namespace)
                    .labelled("kro.run/node-id")))
        .map(item -> Long.parseLong(Metadata.of(item).resourceVersion()))
        .hasSize(30)
        .isSorted();
  }

  @Test
  void theKroVersionFoundOnAChildIsKept() {
    bed.define(CHAIN);
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.stop();
    ObjectNode older = bed.get(bed.configMap("a")).retain("metadata", "data");
    older
        .withObjectProperty("metadata")
        .retain("labels", "annotations")
        .withObjectProperty("labels")
        .put("kro.run/kro-version", "v0.9.1");
    bed.putAs("kro.run/applyset", bed.configMap("a"), older);

    bed.restart();
    bed.instance("demo", "value: two");

    ObjectNode updated = bed.await(bed.configMap("a"), "data: {value: two}");
    assertThat(Json.text(updated.at("/metadata/labels/kro.run~1kro-version"))).isEqualTo("v0.9.1");
  }
}
