package dev.jackdaw.core.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.HoldReview.Verdict;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PruneRulesTest {
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: app}
      spec:
        schema:
          apiVersion: v1
          kind: App
          spec:
            note: string
            source: string
            gate: boolean | default=true
            db: {name: string, size: string}
        resources:
          - {id: names, def: {db: "${schema.spec.db.name}", salt: "${schema.metadata.uid}"}}
          - id: settings
            externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.spec.source}"}}
          - id: first
            includeWhen: ["${schema.spec.gate}"]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {k: "${schema.spec.note}"}}
          - id: login
            dependsOn: [first]
            template:
              apiVersion: v1
              kind: Secret
              metadata: {name: "${names.db}-${settings.data.suffix}"}
              stringData: {size: "${schema.spec.db.size}"}
          - id: token
            template: {apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {k: "${names.salt}"}}
      """;

  private final Compilation.Accepted compiled =
      (Compilation.Accepted)
          new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS).compile(yaml(DEFINITION));
  private final Schema schema =
      Schema.of(compiled.crd().at("/spec/versions/0/schema/openAPIV3Schema"));
  private final GuardedInputs inputs =
      GuardedInputs.of(compiled.graph(), PruneGuard.DEFAULTS, Set.of());

  @ParameterizedTest
  @CsvSource({
    "PersistentVolumeClaim, true",
    "StatefulSet.apps, true",
    "VolumeSnapshot.snapshot.storage.k8s.io, true",
    "Prometheus.monitoring.coreos.com, true",
    "Table.dynamodb.services.k8s.aws, true",
    "Deployment.apps, false",
    "ConfigMap, false",
    "HTTPRoute.gateway.networking.k8s.io, false",
    "ServiceMonitor.monitoring.coreos.com, false",
    "Rule.example.com, false"
  })
  void whatMayHoldDataIsGuardedUnlessAPolicySaysOtherwise(String name, boolean guarded) {
    GroupKind kind = GroupKind.parse(name);
    var guard = new PruneGuard(Policies.Prune.CONFIRM, Set.of("example.com"));
    var likeKro = new PruneGuard(Policies.Prune.AUTOMATIC, Set.of());

    assertThat(guard.guards(kind, Optional.empty())).isEqualTo(guarded);
    assertThat(guard.guards(kind, Optional.of(Policies.Prune.AUTOMATIC))).isFalse();
    assertThat(likeKro.guards(kind, Optional.empty())).isFalse();
    assertThat(likeKro.guards(kind, Optional.of(Policies.Prune.CONFIRM))).isTrue();
  }

  @Test
  void onlyTheValuesThatDecideAGuardedObjectAreRecorded() {
    assertThat(
            basisOf(instance(1, "{note: a, source: s, gate: false, db: {name: main, size: big}}"))
                .values())
        .isEqualTo(yaml("{/db/name: main, /gate: false, /source: s}"));
  }

  @Test
  void aResourceIsSeededOnlyByTheValueOfADefThatReadsTheUid() {
    assertThat(inputs.seeded()).containsExactly("token");
  }

  @Test
  void aGraphThatGuardsNothingRecordsNothing() {
    GuardedInputs none =
        GuardedInputs.of(
            compiled.graph(), new PruneGuard(Policies.Prune.AUTOMATIC, Set.of()), Set.of());

    assertThat(PruneBasis.of(instance(1, "{}"), schema, none, "r")).isEmpty();
  }

  @Test
  void anEditCountsOnlyIfItIsOfThisInstanceAndChangesARecordedValue() {
    PruneBasis basis = basisOf(instance(3, "{source: s, gate: true}"));
    ObjectNode edited = instance(4, "{source: t, gate: true, note: b, db: {name: x}}");
    ObjectNode restored = edited.deepCopy();
    restored.withObjectProperty("metadata").put("uid", "another");
    ObjectNode byOwner = edited.deepCopy();
    byOwner.withObject("/metadata/annotations").put(IndirectEdit.ANNOTATION, "u/4");

    assertThat(basis.beforeRequest(edited, schema).orElseThrow().path("spec"))
        .isEqualTo(yaml("{source: s, gate: true, note: b}"));
    assertThat(basis.beforeRequest(instance(4, "{source: s, gate: true, note: b}"), schema))
        .isEmpty();
    assertThat(basis.beforeRequest(instance(3, "{source: t, gate: true}"), schema)).isEmpty();
    assertThat(basis.beforeRequest(restored, schema)).isEmpty();
    assertThat(basis.beforeRequest(byOwner, schema)).isEmpty();
    // The owner has announced its next edit, and not yet made it.
    byOwner.withObject("/metadata/annotations").put(IndirectEdit.ANNOTATION, "u/5");
    assertThat(basis.beforeRequest(byOwner, schema)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "null",
        "{\"values\": {\"no pointer\": 1}}",
        "{\"objects\": [1, {\"reason\": 2}]}"
      })
  void aRecordThatSomeoneHasMangledCountsAsNone(String text) {
    ObjectNode instance = instance(1, "{}");
    instance
        .withObject("/metadata/annotations")
        .put(PruneBasis.ANNOTATION, text)
        .put(Holds.ANNOTATION, text);

    assertThat(PruneBasis.on(Metadata.of(instance))).isEmpty();
    assertThat(Holds.on(Metadata.of(instance))).isEqualTo(Holds.NONE);
  }

  @Test
  void anApprovalIsOfOneObjectUnderOneRevisionOrOfOneEdit() {
    Hold hold = ((Verdict.Held) judge("u1", "b", Optional.of("a"), Set.of())).hold();
    Set<String> token = Set.of(hold.token());
    Set<String> edit = Set.of(hold.edit().orElseThrow());

    assertThat(judge("u1", "b", Optional.empty(), token)).isInstanceOf(Verdict.Approved.class);
    assertThat(judge("u2", "b", Optional.of("a"), token)).isInstanceOf(Verdict.Held.class);
    assertThat(judge("u1", "c", Optional.of("b"), token)).isInstanceOf(Verdict.Held.class);
    assertThat(judge("u2", "b", Optional.of("a"), edit)).isInstanceOf(Verdict.Approved.class);
    assertThat(judge("u2", "b", Optional.empty(), edit)).isInstanceOf(Verdict.Held.class);
    assertThat(judge("u2", "c", Optional.of("b"), edit)).isInstanceOf(Verdict.Held.class);
  }

  @Test
  void manyHoldsFitInAnAnnotationAndTheRestAreCounted() {
    List<Hold> many =
        IntStream.range(0, 1000)
            .mapToObj(i -> ((Verdict.Held) judge("u" + i, "b", Optional.empty(), Set.of())).hold())
            .toList();
    ObjectNode instance = instance(1, "{}");
    String text = Holds.of(many).toAnnotation().orElseThrow();
    instance.withObject("/metadata/annotations").put(Holds.ANNOTATION, text);

    Holds read = Holds.on(Metadata.of(instance));

    assertThat(text).hasSizeLessThan(70_000);
    assertThat(many).containsAll(read.listed());
    assertThat(read.listed().size() + read.unlisted()).isEqualTo(1000);
  }

  private static Verdict judge(
      String uid, String revision, Optional<String> from, Set<String> approved) {
    var secrets = new ResourceType(ApiKind.of("v1", "Secret"), "secrets", true);
    var member =
        new ManagedChild(
            new ObjectRef(secrets, "shop", "login"),
            yaml("metadata: {uid: %s}".formatted(uid)),
            "login",
            1,
            0,
            Policies.Deletion.DELETE);
    return new HoldReview(
            revision,
            from.map(
                hash ->
                    new PruneBasis("u", 1, hash, Map.of(), Json.object(), Set.of(), Set.of(), "")),
            new Approvals(approved, Set.of()),
            Holds.NONE,
            0)
        .judge(member, Hold.Reason.PRUNE, "why");
  }

  private PruneBasis basisOf(JsonNode instance) {
    return PruneBasis.of(instance, schema, inputs, "r").orElseThrow();
  }

  private static ObjectNode instance(int generation, String spec) {
    return yaml("{metadata: {uid: u, generation: %s}, spec: %s}".formatted(generation, spec));
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }
}
