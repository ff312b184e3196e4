package dev.jackdaw.controller;

import static dev.jackdaw.controller.TestBed.eventually;
import static dev.jackdaw.controller.TestBed.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.revision.RolloutRequest;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** A kind goes from v1alpha1, with {@code size} and {@code disk}, to v1, which converts both. */
@Tag("cluster")
class VersionChangeTest {
  private static final String RESOURCES =
      """
      resources:
        - id: config
          template:
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: ${schema.metadata.name}
              ownerReferences:
                - {apiVersion: test.jackdaw.dev/v1alpha1, kind: "${schema.kind}", name: "${schema.metadata.name}", uid: "${schema.metadata.uid}"}
            data: {size: "${string(schema.spec.SIZE)}"}
        - id: secret
          template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}-${schema.spec.disk}"}}
      """;
  private static final String ALPHA =
      """
      schema:
        spec: {size: integer | default=1, disk: string, legacy: string}
        status: {shown: "${config.data.size}"}
      """
          + RESOURCES.replace("SIZE", "size");
  private static final String HUB =
      """
      schema:
        spec: {scale: {replicas: integer | default=1}, disk: string, tier: string | default=basic, note: string}
        status: {scale: {shown: "${config.data.size}"}}
      """;
  private static final String PREVIOUS =
      """
        previousVersions:
          - apiVersion: v1alpha1
            spec: {size: integer | default=1, disk: string, legacy: string}
            status: {shown: string}
            conversion:
              dropped: [spec.legacy]
              toHub:
                spec: {scale: {replicas: "${schema.spec.size}"}, disk: "${schema.spec.disk.lowerAscii().replace('old', 'new')}"}
                status: {scale: {shown: "${schema.status.shown}"}}
              fromHub:
                spec: {size: "${schema.spec.scale.replicas}"}
                status: {shown: "${schema.status.scale.shown}"}
      """;
  private static final String RETIRED = HUB + RESOURCES.replace("SIZE", "scale.replicas");
  private static final String BOTH = HUB + PREVIOUS + RESOURCES.replace("SIZE", "scale.replicas");

  @RegisterExtension final TestBed bed = new TestBed();

  private final ResourceType hub = bed.kind;
  private final ResourceType alpha =
      TestBed.type(TestBed.GROUP + "/v1alpha1", hub.kind().kind(), hub.plural(), true);

  @Test
  void aKindMovesToANewVersionAndRetiresTheOldOneWithNothingLostOrReplaced() {
    define(alpha, ALPHA);
    bed.awaitReady(write(alpha, "a", "{size: 2, disk: d, legacy: kept}"));
    bed.awaitReady(write(alpha, "pinned", "{size: 3, disk: d}"));
    bed.awaitReady(write(alpha, "renamed", "{disk: old}"));
    // The generation is then past that of the guard's record, as if a request had been made.
    bed.awaitReady(write(alpha, "renamed", "{size: 2, disk: old}"));
    bed.annotate(bed.ref(alpha, "pinned"), RevisionAnnotations.PIN, "1");
    ObjectNode backup = bed.get(bed.ref(alpha, "pinned"));
    String child = bed.metadata(bed.configMap("a")).uid();

    bed.stop();
    bed.submit(bed.definition, hub, BOTH);
    bed.restart();
    bed.awaitCondition(bed.definition, "StorageMigrated", "True", "stored as v1");

    ObjectRef a = bed.ref(hub, "a");
    bed.await(bed.crd, "status: {storedVersions: [v1]}");
    bed.await(a, "{spec: {scale: {replicas: 2}, tier: basic}, status: {scale: {shown: '2'}}}");
    bed.await(bed.ref(alpha, "a"), "{spec: {size: 2, legacy: kept}, status: {shown: '2'}}");
    assertThat(versionsInManagedFields(a)).containsOnly(hub.kind().apiVersion());
    ObjectNode config =
        bed.await(bed.configMap("a"), "metadata: {labels: {kro.run/instance-version: v1}}");
    assertThat(Metadata.of(config).uid()).isEqualTo(child);
    assertThat(Json.text(config.at("/metadata/ownerReferences/0/apiVersion")))
        .isEqualTo(hub.kind().apiVersion());
    bed.awaitHold(bed.ref(hub, "renamed"), bed.ref(TestBed.SECRET, "renamed-old"));

    // Restored from before the move, it runs its revision, which reads and reports at v1alpha1.
    bed.delete(bed.ref(hub, "pinned"));
    bed.awaitGone(bed.ref(hub, "pinned"));
    backup.withObjectProperty("metadata").remove(List.of("uid", "resourceVersion"));
    bed.create(alpha, backup.without("status"));
    bed.await(bed.ref(hub, "pinned"), "status: {scale: {shown: '3'}}");
    bed.patch(bed.ref(hub, "pinned"), "spec: {scale: {replicas: 4}}");
    bed.await(
        bed.configMap("pinned"),
        "{data: {size: '4'}, metadata: {labels: {kro.run/instance-version: v1alpha1}}}");
    bed.await(bed.ref(hub, "pinned"), "status: {scale: {shown: '4'}}");

    // An old client still owns its fields, and its edits are requests again.
    bed.patch(a, "spec: {tier: gold}");
    bed.awaitReady(a);
    write(alpha, "a", "{disk: e}");
    bed.await(a, "spec: {scale: {replicas: 1}, disk: e, tier: gold}");
    bed.awaitGone(bed.ref(TestBed.SECRET, "a-d"));

    // A manager at v1 can remove a field that v1alpha1 lacks, though another is at v1alpha1.
    bed.putAs("new", a, (ObjectNode) yaml("spec: {note: a}"));
    bed.await(a, "spec: {note: a}");
    bed.putAs("new", a, Json.object());
    bed.await(a, "spec: {note: null, tier: gold}");

    bed.submit(bed.definition, alpha, ALPHA);
    assertThat(awaitRefusal("cannot go back to v1alpha1")).isEqualTo("VersionMovedBack");
    bed.submit(bed.definition, hub, BOTH.replace("legacy: string}", "legacy: integer}"));
    assertThat(awaitRefusal("in v1alpha1, spec.legacy changed type"))
        .isEqualTo("SpokeSchemaMismatch");
    bed.submit(bed.definition, hub, RETIRED);
    assertThat(awaitRefusal("pinned to revision 1")).isEqualTo("VersionRemovalBlocked");
    assertThat(versionsInManagedFields(a)).contains(alpha.kind().apiVersion());

    bed.patch(
        bed.ref(hub, "pinned"),
        "metadata: {annotations: {%s: null}}".formatted(RevisionAnnotations.PIN));
    bed.awaitReady(bed.definition);

    assertThat(new CrdVersions(bed.get(bed.crd)).names()).containsExactly("v1");
    bed.await(bed.crd, "spec: {conversion: {strategy: None}}");
    assertThat(versionsInManagedFields(a)).containsOnly(hub.kind().apiVersion());
    write(hub, "a", "{scale: {replicas: 5}, disk: e}");
    bed.await(a, "{spec: {tier: gold}, status: {scale: {shown: '5'}}}");
    assertThat(bed.metadata(bed.configMap("a")).uid()).isEqualTo(child);
    assertThatThrownBy(() -> bed.submit(bed.definition, alpha, ALPHA))
        .hasMessageContaining("apiVersion is immutable");
  }

  @Test
  void aRolloutAndAParentGoOnUsingTheOldVersionAndAMigrationSurvivesACrash() {
    String rollout = "rollout: {batch: 1}\n";
    ResourceType parent =
        TestBed.type(
            TestBed.GROUP + "/v1", "Parent" + bed.number, "parent" + bed.number + "s", true);
    var parentDefinition = new ObjectRef(KroKinds.DEFINITION, "", "parent" + bed.number);
    define(alpha, rollout + ALPHA);
    bed.submit(
        parentDefinition,
        parent,
        """
        schema: {spec: {size: integer}}
        resources:
          - id: edited
            template: {apiVersion: %1$s, kind: %2$s, metadata: {name: edited}, spec: {size: "${schema.spec.size}", disk: d}}
          - id: once
            updatePolicy: CreateOnly
            template: {apiVersion: %1$s, kind: %2$s, metadata: {name: once}, spec: {size: 7, disk: d}}
        """
            .formatted(alpha.kind().apiVersion(), alpha.kind().kind()));
    bed.awaitReady(parentDefinition);
    write(parent, "p", "{size: 2}");
    bed.await(bed.configMap("edited"), "data: {size: '2'}");
    bed.await(bed.configMap("once"), "data: {size: '7'}");

    // The controller dies after the first write of the migration.
    ObjectRef once = bed.ref(hub, "once");
    var writes = new AtomicInteger();
    bed.stopWritingOnce(
        () -> writes.addAndGet(Thread.currentThread().getName().equals("migration") ? 1 : 0) > 1);
    bed.submit(bed.definition, hub, rollout + BOTH);
    eventually(() -> assertThat(writes).hasValueGreaterThan(1));
    bed.stop();
    assertThat(new CrdVersions(bed.get(bed.crd)).isStored("v1alpha1")).isTrue();
    bed.restart();
    bed.awaitCondition(bed.definition, "StorageMigrated", "True");
    bed.await(bed.definition, "status: {rollout: {phase: Complete, stable: 2}}");

    bed.annotate(bed.definition, RolloutRequest.ANNOTATION, "undo=1");
    bed.await(bed.configMap("edited"), "metadata: {labels: {kro.run/instance-version: v1alpha1}}");
    write(parent, "p", "{size: 3}");
    bed.await(
        bed.ref(hub, "edited"), "{spec: {scale: {replicas: 3}}, status: {scale: {shown: '3'}}}");

    // Putting a label back repeats what was applied, which managedFields now has in v1's terms.
    bed.patch(once, "metadata: {labels: {kro.run/node-id: null}}");
    bed.await(once, "{metadata: {labels: {kro.run/node-id: once}}, spec: {scale: {replicas: 7}}}");

    bed.submit(bed.definition, hub, rollout + RETIRED);
    awaitRefusal("the rollout has not left revision 1");
    bed.submit(
        bed.definition,
        hub,
        rollout
            + BOTH.replace(
                "- apiVersion: v1alpha1", "- served: false\n      apiVersion: v1alpha1"));
    awaitRefusal("the definition " + parentDefinition.name());
  }

  @Test
  void aVersionStaysServedForAGraphAndARefusedEditStartsNoMigration() {
    String unserved =
        BOTH.replace("- apiVersion: v1alpha1", "- served: false\n      apiVersion: v1alpha1");
    bed.grant("kro.run", "graphs", "list, watch");
    bed.restartWithGraphs();
    define(hub, BOTH);
    ObjectRef graph = bed.ref(KroKinds.GRAPH, "reader");
    bed.put(
        graph,
        "spec: {nodes: [{id: a, ref: {apiVersion: %s, kind: %s, metadata: {name: a}}}]}"
            .formatted(alpha.kind().apiVersion(), alpha.kind().kind()));
    bed.submit(bed.definition, hub, unserved);
    awaitRefusal("the Graph %s has a node".formatted(graph.qualifiedName()));

    ObjectRef binding =
        enforce(
            "{apiGroups: [apiextensions.k8s.io], apiVersions: [v1], resources: [customresourcedefinitions], resourceNames: [%s]}"
                .formatted(hub.resource()),
            "!('probe' in object.metadata.labels) && object.spec.versions.all(v, v.served)");
    var probes = new AtomicInteger();
    eventually(
        () ->
            assertThatThrownBy(
                    () ->
                        bed.patch(
                            bed.crd,
                            "metadata: {labels: {probe: p%s}}".formatted(probes.incrementAndGet())))
                .hasMessageContaining(binding.name()));
    bed.patch(bed.crd, "metadata: {labels: {probe: null}}");
    bed.stop();
    bed.unhold(graph);
    bed.delete(graph);
    bed.restartWithGraphs();
    awaitRefusal(binding.name());
    assertThat(new CrdVersions(bed.get(bed.crd)).isStored("v1alpha1")).isFalse();
    bed.delete(binding);
  }

  @Test
  void aRestoreThatBringsTheRevisionsLastKeepsAnOldPinAndAPolicyGuardsKeptValues() {
    define(alpha, ALPHA);
    bed.awaitReady(write(alpha, "a", "{size: 3, disk: d, legacy: kept}"));
    bed.annotate(bed.ref(alpha, "a"), RevisionAnnotations.PIN, "1");
    bed.stop();
    bed.submit(bed.definition, hub, BOTH);
    bed.restart();
    bed.awaitCondition(bed.definition, "StorageMigrated", "True");
    bed.awaitReady(bed.definition);
    ObjectRef a = bed.ref(hub, "a");
    bed.patch(a, "spec: {tier: gold}");
    List<ObjectRef> revisions =
        bed.revisionNames().stream()
            .map(name -> new ObjectRef(KroKinds.REVISION, "", name))
            .toList();
    assertThat(revisions).hasSize(2);

    bed.stop();
    var backup = new LinkedHashMap<ObjectRef, ObjectNode>();
    Stream.concat(Stream.of(bed.definition, a), revisions.stream())
        .forEach(ref -> backup.put(ref, bed.get(ref)));
    for (ObjectRef ref : List.copyOf(backup.keySet()).reversed()) {
      bed.patch(ref, "metadata: {finalizers: null}");
      bed.delete(ref);
      bed.awaitGone(ref);
    }
    bed.delete(bed.crd);
    bed.awaitGone(bed.crd);
    bed.restart();
    restore(bed.definition, backup.remove(bed.definition));
    bed.awaitCondition(bed.definition, "KindReady", "True");
    backup.forEach(this::restore);

    bed.patch(a, "spec: {scale: {replicas: 4}}");
    bed.await(
        bed.configMap("a"),
        "{data: {size: '4'}, metadata: {labels: {kro.run/instance-version: v1alpha1}}}");
    bed.await(a, "{spec: {tier: gold}, status: {scale: {shown: '4'}}}");
    ObjectRef old = bed.ref(alpha, "a");
    bed.await(old, "spec: {size: 4, legacy: kept}");

    // The manual's policy, for a value that was stored before it was forbidden.
    ObjectRef binding =
        enforce(
            "{apiGroups: [%s], apiVersions: [v1], resources: [%s]}"
                .formatted(TestBed.GROUP, hub.plural()),
            "object.?spec.?tier.orValue('basic') in ['basic', 'silver'] || (oldObject != null && object.?spec.?tier == oldObject.?spec.?tier)");
    String kept = bed.metadata(old).annotation(Converter.DATA);
    var tries = new AtomicInteger();
    eventually(
        () -> {
          String edited = kept.replace("gold", "gold" + tries.incrementAndGet());
          assertThatThrownBy(() -> bed.annotate(old, Converter.DATA, edited))
              .hasMessageContaining(binding.name());
        });
    bed.patch(old, "spec: {size: 5}");
    bed.await(a, "status: {scale: {shown: '5'}}");
    bed.delete(binding);
  }

  @Test
  void aMigrationIsNotCompleteWhileAWebhookPutsTheOldVersionBackInManagedFields()
      throws IOException {
    define(alpha, ALPHA);
    bed.awaitReady(write(alpha, "a", "{disk: d}"));
    try (var _ =
        new MutatingWebhook(
            bed,
            List.of(hub, TestBed.CONFIG_MAP),
            "CREATE, UPDATE",
            "[{op: replace, path: /metadata/managedFields/0/apiVersion, value: %s}]"
                .formatted(alpha.kind().apiVersion()),
            "configmap probe --from-literal=k=v")) {
      bed.submit(bed.definition, hub, BOTH);
      bed.awaitCondition(
          bed.definition, "StorageMigrated", "False", "still name a previous version");
      assertThat(new CrdVersions(bed.get(bed.crd)).isStored("v1alpha1")).isTrue();
    }

    bed.awaitCondition(bed.definition, "StorageMigrated", "True");
    assertThat(versionsInManagedFields(bed.ref(hub, "a"))).containsOnly(hub.kind().apiVersion());
  }

  /** As kubectl does. A new CRD is not served at once. */
  private void restore(ObjectRef ref, ObjectNode saved) {
    saved
        .withObjectProperty("metadata")
        .remove(List.of("uid", "resourceVersion", "managedFields", "ownerReferences"));
    eventually(
        () ->
            assertThatCode(() -> bed.create(ref.type(), saved.without("status")))
                .doesNotThrowAnyException());
  }

  /** Makes an admission policy for the writes that the rule matches, and returns its binding. */
  private ObjectRef enforce(String rule, String expression) {
    String group = "admissionregistration.k8s.io/v1";
    String name = "guard-" + hub.plural();
    ObjectNode matched = (ObjectNode) yaml(rule);
    matched.putArray("operations").add("CREATE").add("UPDATE");
    bed.put(
        new ObjectRef(
            TestBed.type(group, "ValidatingAdmissionPolicy", "validatingadmissionpolicies", false),
            "",
            name),
        "spec: {matchConstraints: {resourceRules: [%s]}, validations: [{expression: \"%s\"}]}"
            .formatted(matched, expression));
    var binding =
        new ObjectRef(
            TestBed.type(
                group,
                "ValidatingAdmissionPolicyBinding",
                "validatingadmissionpolicybindings",
                false),
            "",
            name);
    bed.put(binding, "spec: {policyName: %s, validationActions: [Deny]}".formatted(name));
    return binding;
  }

  private void define(ResourceType version, String spec) {
    bed.submit(bed.definition, version, spec);
    bed.awaitReady(bed.definition);
  }

  private ObjectRef write(ResourceType version, String name, String spec) {
    ObjectRef ref = bed.ref(version, name);
    bed.put(ref, Json.object().set("spec", yaml(spec)));
    return ref;
  }

  private String awaitRefusal(String words) {
    return bed.awaitCondition(bed.definition, "KindReady", "False", words).reason();
  }

  private List<String> versionsInManagedFields(ObjectRef instance) {
    return bed.get(instance)
        .at("/metadata/managedFields")
        .valueStream()
        .map(entry -> Json.text(entry.path("apiVersion")))
        .toList();
  }
}
