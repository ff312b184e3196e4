package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The tools say what the controller does. Each case is run through both. */
class ContractTest {
  @AutoClose private final Contract contract = new Contract();
  private final SteppedCluster cluster = contract.cluster;

  @Test
  void anEmptyMapIsDroppedOfflineAsItIsOnACluster() {
    String definition =
        definition(
            "Emptied",
            "{keys: '[]string'}",
            configMap(
                "config", "", "data: '${schema.spec.keys.transformMapEntry(i, key, {key: key})}'"),
            configMap("unsafe", "", "data: {all: '${json.marshal(config.data)}'}"),
            configMap("safe", "", "data: {all: '${json.marshal(config.?data.orValue({}))}'}"));
    String empty = instance("Emptied", "{keys: []}");
    contract.given(definition);

    assertThat(contract.edit(definition, empty))
        .containsExactly("create ConfigMap config", "create ConfigMap safe");
    assertThat(rendered(definition, empty))
        .map(SteppedCluster::keyOf)
        .containsExactly("ConfigMap config", "ConfigMap safe");
    assertThat(contract.edit(definition, instance("Emptied", "{keys: [a]}")))
        .containsExactly(
            "create ConfigMap unsafe", "update ConfigMap config", "update ConfigMap safe");
    assertThat(contract.edit(definition, empty))
        .containsExactly("update ConfigMap config", "update ConfigMap safe");
  }

  @Test
  void aComputedDeletionPolicyKeepsAnObjectThatTheSameEditExcludes() {
    String resource =
        """
        {id: %s, updatePolicy: %s, includeWhen: ['${schema.spec.wanted}'], template: {apiVersion: v1, kind: ConfigMap,
          metadata: {name: %1$s, annotations: {kro.run/deletion-policy: '${schema.spec.%1$s}'}}}}""";
    String definition =
        definition(
            "Annotated",
            "{wanted: boolean, once: string, late: string}",
            resource.formatted("once", "CreateOnly"),
            resource.formatted("late", "Apply"));
    contract.given(
        definition, instance("Annotated", "{wanted: true, once: Orphaned, late: Orphaned}"));

    assertThat(
            contract.edit(
                definition, instance("Annotated", "{wanted: true, once: Delete, late: Delete}")))
        .containsExactly("relabel ConfigMap late", "relabel ConfigMap once");
    assertThat(
            contract.edit(
                definition, instance("Annotated", "{wanted: false, once: Delete, late: Orphaned}")))
        .containsExactly("delete ConfigMap once", "release ConfigMap late");
  }

  @Test
  void whatDependsOnTheUidIsRenderedAndTheLiveUidIsUsedOnACluster() {
    String definition =
        definition(
            "Seeded",
            "{suffix: string}",
            configMap("seed", "", "data: {id: '${schema.metadata.uid}-${schema.spec.suffix}'}"),
            configMap("copy", "", "data: {id: '${seed.data.id}'}"));
    String instance = instance("Seeded", "{suffix: one}");
    contract.given(definition);

    assertThat(rendered(definition, instance)).hasSize(2);
    assertThat(contract.edit(definition, instance))
        .containsExactly("create ConfigMap copy", "create ConfigMap seed");
    assertThat(contract.edit(definition, instance("Seeded", "{suffix: two}")))
        .containsExactly("update ConfigMap copy", "update ConfigMap seed");
    assertThat(Json.text(cluster.get("ConfigMap copy").at("/data/id")))
        .isEqualTo(Metadata.of(cluster.get("Seeded a")).uid() + "-two");
  }

  @Test
  void aNullOrEmptyFieldIsAbsentOfflineJustWhenItIsOnACluster() {
    SteppedCluster.sandbox()
        .install(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: holders.contract.example.com}
            spec:
              group: contract.example.com
              scope: Namespaced
              names: {kind: Holder, plural: holders}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
                    maybe: {type: string, nullable: true},
                    map: {type: object, additionalProperties: {type: string}},
                    list: {type: array, items: {type: string}},
                    free: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}
            """);
    String before =
        definition(
            "Nulled",
            "{}",
            configMap(
                "config", "", "immutable: null, binaryData: {}, data: {blank: '', none: null}"),
            """
            {id: pod, template: {apiVersion: v1, kind: PodTemplate, metadata: {name: pod, finalizers: []}, template: {spec: {
              nodeSelector: {}, securityContext: {runAsUser: 0}, volumes: [{name: v, emptyDir: {}}], containers: [{name: c, image: i, args: []}]}}}}""",
            """
            {id: holder, template: {apiVersion: contract.example.com/v1, kind: Holder, metadata: {name: holder, finalizers: []},
              spec: {maybe: null, map: {}, list: [], free: {none: null, list: []}}}}""",
            configMap("seen", "", "data: {all: 'unknown'}"));
    String after =
        before.replace(
            "all: 'unknown'",
            """
            config: '${json.marshal([has(config.immutable), has(config.binaryData), config.data])}',
            pod: '${json.marshal([has(pod.metadata.finalizers), has(pod.template.spec.nodeSelector), has(pod.template.spec.containers[0].args), pod.template.spec.volumes, pod.template.spec.securityContext])}',
            holder: '${json.marshal([has(holder.metadata.finalizers), holder.spec])}'"""
                .replace("\n", " "));
    contract.given(
        definition("Nulled", "{}", configMap("seen", "", "data: {all: 'unknown'}")),
        instance("Nulled", "{}"));

    // The comparison holds the values that diff computed from simulated objects to the real ones.
    assertThat(contract.edit(after))
        .containsExactly(
            "create ConfigMap config",
            "create Holder holder",
            "create PodTemplate pod",
            "update ConfigMap seen");
    assertThat(cluster.get("Holder holder").at("/spec/maybe").isNull()).isTrue();
    assertThat(cluster.get("ConfigMap config").has("immutable")).isFalse();
  }

  @Test
  void aFieldThatIsLeftOutIsRemovedUnlessItIsTheCountOfAScaleTarget() {
    SteppedCluster.sandbox()
        .install(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: pools.contract.example.com}
            spec:
              group: contract.example.com
              scope: Namespaced
              names: {kind: Pool, plural: pools}
              versions:
                - name: v1
                  served: true
                  storage: true
                  subresources: {scale: {specReplicasPath: .spec.members, statusReplicasPath: .status.members}}
                  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
                    members: {type: integer}, replicas: {type: integer}}}}}}
            """);
    String definition =
        definition(
            "Pooled",
            "{members: integer, replicas: integer, note: string}",
            """
            {id: pool, template: {apiVersion: contract.example.com/v1, kind: Pool, metadata: {name: pool},
              spec: {members: '${schema.spec.?members}', replicas: '${schema.spec.?replicas}'}}}""");
    contract.given(definition, instance("Pooled", "{members: 3, replicas: 2}"));

    assertThat(contract.edit(definition, instance("Pooled", "{replicas: 2}"))).isEmpty();
    assertThat(contract.edit(definition, instance("Pooled", "{note: neither}")))
        .containsExactly("update Pool pool");
    assertThat(cluster.get("Pool pool").path("spec")).hasToString("{\"members\":3}");
    assertThat(contract.edit(definition, instance("Pooled", "{members: 4}")))
        .containsExactly("update Pool pool");
  }

  @Test
  void aMapOrListOfACustomResourceCanBeEmptiedWithoutReplacingTheObject() {
    SteppedCluster.sandbox()
        .install(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: routes.contract.example.com}
            spec:
              group: contract.example.com
              scope: Namespaced
              names: {kind: Route, plural: routes}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema: {openAPIV3Schema: {type: object, required: [spec], properties: {spec: {type: object, properties: {
                    host: {type: string},
                    tags: {type: array, x-kubernetes-list-type: set, items: {type: string}},
                    rules: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], items: {type: object, required: [id], properties: {
                      id: {type: string}, match: {type: object, properties: {host: {type: string}}}}}}}}}}}
            """);
    String definition =
        definition(
            "Routed",
            "{host: string, tags: '[]string'}",
            """
            {id: whole, updatePolicy: Recreate, template: {apiVersion: contract.example.com/v1, kind: Route, metadata: {name: whole},
              spec: {host: '${schema.spec.?host}'}}}""",
            """
            {id: parts, template: {apiVersion: contract.example.com/v1, kind: Route, metadata: {name: parts},
              spec: {tags: '${schema.spec.tags}', rules: [{id: a, match: {host: '${schema.spec.?host}'}}, {id: b, match: {host: b}}]}}}""");
    contract.given(definition, instance("Routed", "{host: a, tags: [a]}"));
    String emptied = instance("Routed", "{tags: []}");

    Ran checked = contract.jackdaw("diff", Contract.file(definition, emptied), "--server-dry-run");
    assertThat(checked.stdout() + checked.stderr())
        .contains("it takes two writes")
        .doesNotContain("Replaced", "Invalid value");
    assertThat(contract.edit(definition, emptied))
        .containsExactly("update Route parts", "update Route whole");
    assertThat(cluster.get("Route whole").path("spec")).hasToString("{}");
    assertThat(cluster.get("Route parts").path("spec"))
        .isEqualTo(
            Yaml.parse("{tags: [], rules: [{id: a, match: {}}, {id: b, match: {host: b}}]}")
                .getFirst());
    assertThat(contract.edit(definition, emptied)).isEmpty();
  }

  @Test
  void aNewFieldThatIsIgnoredIsNotWrittenToAnExistingChild() {
    String ignoring = "ignoreFields: [data.free],";
    contract.given(
        definition("Ignoring", "{}", configMap("config", ignoring, "data: {a: b}")),
        instance("Ignoring", "{}"));

    assertThat(
            contract.edit(
                definition(
                    "Ignoring", "{}", configMap("config", ignoring, "data: {a: b, free: c}"))))
        .isEmpty();
  }

  @Test
  void aCreateOnlyChildThatWasReadyStaysGoneWhileItTerminates() {
    String definition =
        definition("Once", "{}", configMap("job", "updatePolicy: CreateOnly,", "data: {a: b}"));
    contract.given(definition, instance("Once", "{}"));
    cluster.patch("ConfigMap job", "metadata: {finalizers: [example.com/hold]}");
    cluster.delete("ConfigMap job");

    assertThat(contract.diff(definition).json().path("changes")).isEmpty();
    assertThat(contract.edit(definition)).isEmpty();
    cluster.patch("ConfigMap job", "metadata: {finalizers: null}");
    assertThat(contract.edit(definition)).isEmpty();
    assertThat(cluster.get("ConfigMap job").isMissingNode()).isTrue();
  }

  @Test
  void anAdoptableObjectThatIsTerminatingIsAwaitedAndThenCreated() {
    String definition = definition("Adopting", "{}", configMap("config", "", "data: {a: b}"));
    String instance = instance("Adopting", "{}");
    contract.given(definition);
    cluster.create(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: config, finalizers: [example.com/hold], annotations: {jackdaw.dev/adoptable: 'true'}}}");
    cluster.delete("ConfigMap config");

    assertThat(contract.edit(definition, instance)).isEmpty();
    cluster.patch("ConfigMap config", "metadata: {finalizers: null}");
    assertThat(contract.edit(definition, instance)).containsExactly("create ConfigMap config");
  }

  @Test
  void noAnnotationAllowsAChangeThatTheApiServerRefuses() {
    String definition = definition("Versioned", "{}", configMap("config", "", "data: {a: b}"));
    contract.given(definition, instance("Versioned", "{}"));
    String edited =
        definition
            .replace("{apiVersion: v1, kind: Versioned", "{apiVersion: v2, kind: Versioned")
            .replace("a: b", "a: c")
            .replace(
                "versioned}", "versioned, annotations: {kro.run/allow-breaking-changes: 'true'}}");

    assertThat(contract.diff(edited).stdout()).contains("immutable").doesNotContain("allowed by");
    assertThat(contract.edit(edited)).containsExactly("invalid ResourceGraphDefinition versioned");
  }

  @Test
  void aReferenceThatChangesHasItsObjectsCreatedAndItsDeletionsHeld() {
    String definition =
        definition(
            "Following",
            "{}",
            "{id: given, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: given}}}",
            "{id: login, template: {apiVersion: v1, kind: Secret, metadata: {name: '${given.data.name}'}}}");
    contract.given(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: given}, data: {name: one}}",
        definition,
        instance("Following", "{}"));
    cluster.patch("ConfigMap given", "data: {name: two}");

    assertThat(contract.edit(definition))
        .containsExactly("create Secret two", "hold delete Secret one");
  }

  @Test
  void aGeneratedValueChangesOnlyWhenItIsRotatedAndIsNeverShown() {
    String definition =
        definition(
            "Generating",
            "{note: string}",
            "{id: login, generate: {password: {}}, template: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {note: '${schema.spec.note}'}}}",
            configMap(
                "sum",
                "",
                "data: {sum: '${base64.encode(hash.sha256(string(login.data.password)))}'}"));
    String instance = instance("Generating", "{note: one}");
    contract.given(definition);
    assertThat(contract.edit(definition, instance))
        .containsExactly("create ConfigMap sum", "create Secret login");
    String stored = Json.text(cluster.get("Secret login").at("/data/password"));
    var backup = Json.object();
    backup.putObject("data").put("password", stored);
    backup
        .putObject("metadata")
        .set("annotations", cluster.get("Secret login").at("/metadata/annotations"));

    assertThat(contract.edit(definition, instance)).isEmpty();
    assertThat(contract.edit(definition, instance.replace("one", "two")))
        .containsExactly("update Secret login");
    String rotated =
        instance.replace("{name: a}", "{name: a, annotations: {jackdaw.dev/rotate: login=1}}");
    assertThat(contract.diff(definition, rotated).stdout())
        .contains("password")
        .doesNotContain(stored);
    assertThat(contract.edit(definition, rotated))
        .containsExactly("update ConfigMap sum", "update Secret login");
    assertThat(contract.edit(definition, rotated)).isEmpty();

    cluster.patch("Secret login", backup.toString());
    assertThat(contract.diff(definition, rotated).stdout()).doesNotContain("password");
    contract.given(definition, rotated);
    assertThat(Json.text(cluster.get("Secret login").at("/data/password"))).isEqualTo(stored);
  }

  @Test
  void aResourceThatHasFailedIsStillUpdatedAndItsDependentIsNot() {
    String definition =
        definition(
            "Failing",
            "{}",
            configMap("first", "failWhen: [{when: '${first.data.a == \"c\"}'}],", "data: {a: b}"),
            configMap("second", "dependsOn: [first],", "data: {a: b}"));
    contract.given(definition, instance("Failing", "{}"));

    assertThat(contract.edit(definition.replace("a: b", "a: c")))
        .containsExactly("update ConfigMap first");
  }

  @Test
  void aDeferredKindIsWrittenOnlyOnceItIsInstalled() {
    String crd =
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gauges.contract.example.com},
          spec: {group: contract.example.com, scope: Namespaced, names: {kind: Gauge, plural: gauges},
            versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}""";
    String gauge =
        """
        {id: gauge, deferSchemaResolution: true, includeWhen: ['${schema.spec.wanted}'],
          template: {apiVersion: contract.example.com/v1, kind: Gauge, metadata: {name: gauge}}}""";
    String config = configMap("config", "", "data: {a: b}");
    String definition = definition("Deferring", "{wanted: boolean}", config, gauge);
    String installing =
        definition(
            "Deferring", "{wanted: boolean}", "{id: crd, template: %s}".formatted(crd), gauge);
    String wanted = instance("Deferring", "{wanted: true}");
    contract.given(definition);

    assertThat(contract.edit(definition, instance("Deferring", "{wanted: false}")))
        .containsExactly("create ConfigMap config");
    assertThat(contract.diff(installing, wanted).json().path("changes"))
        .map(change -> Json.text(change.path("action")) + " " + Json.text(change.path("kind")))
        .contains("create CustomResourceDefinition", "create Gauge");
    contract.given(wanted);
    assertThat(contract.jackdaw("explain", "deferring/a").stdout())
        .contains("the kind contract.example.com/v1 Gauge is not installed");

    SteppedCluster.sandbox().install(crd);
    // The tools read the published schema, which follows the CRD after a moment.
    eventually(() -> assertThat(contract.diff(definition).stderr()).doesNotContain("no schema"));
    assertThat(contract.edit(definition, wanted)).containsExactly("create Gauge gauge");
  }

  @Test
  void anUpdateOfAnImmutableChildFails() {
    String definition =
        definition("Frozen", "{size: integer}", configMap("config", "", "data: {a: b}"));
    contract.given(definition, instance("Frozen", "{size: 1}"));
    cluster.patch("ConfigMap config", "immutable: true");

    assertThat(contract.edit(definition.replace("a: b", "a: c")))
        .containsExactly("fail ConfigMap config");
  }

  private static List<JsonNode> rendered(String... files) {
    Ran render = Contract.offline("render", Contract.file(files));
    assertThat(render.exitCode()).as(render.stderr()).isZero();
    return Yaml.parse(render.stdout());
  }

  static String definition(String kind, String spec, String... resources) {
    return """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: %s}
        spec:
          schema: {apiVersion: v1, kind: %s, spec: %s}
          resources:
        %s"""
        .formatted(
            kind.toLowerCase(Locale.ROOT),
            kind,
            spec,
            ("- " + String.join("\n- ", resources)).indent(4));
  }

  /** Its name is {@code a}. */
  static String instance(String kind, String spec) {
    return "{apiVersion: kro.run/v1, kind: %s, metadata: {name: a}, spec: %s}"
        .formatted(kind, spec);
  }

  /** A resource whose object is named as its id. Any options end with a comma. */
  static String configMap(String id, String options, String content) {
    return "{id: %s, %s template: {apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, %s}}"
        .formatted(id, options, id, content);
  }
}
