package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Gateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A replica lists only its own buckets, and no label can make it lose an object. */
@Tag("cluster")
class ShardBucketTest {
  private static final String NOTES =
      """
      schema: {spec: {names: "[]string", note: string | default=one, secret: boolean | default=false}}
      resources:
        - id: notes
          forEach: [{name: "${schema.spec.names}"}]
          template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${name}"}, data: {note: "${schema.spec.note}"}}
        - id: login
          includeWhen: ["${schema.spec.secret}"]
          prunePolicy: Automatic
          template: {apiVersion: v1, kind: Secret, metadata: {name: login}}
      """;

  @RegisterExtension final TestBed bed = new TestBed();

  private final ObjectRef demo = bed.ref(bed.kind, "demo");
  private final String own = bucketOf(demo);
  private final String foreign = String.valueOf((Integer.parseInt(own) + 128) % Buckets.COUNT);

  @Test
  void turningShardingOnAndOffChangesOnlyTheLabels() {
    bed.define(
        """
        schema: {spec: {note: string | default=one}}
        resources:
          - id: once
            updatePolicy: CreateOnly
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: once}}
          - id: fixed
            updatePolicy: Recreate
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: fixed}, immutable: true}
          - id: kept
            deletionPolicy: Orphan
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}, data: {note: "${schema.spec.note}"}}
          - id: web
            template:
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: web}
              spec:
                selector: {matchLabels: {kro.run/owned: "true"}}
                template:
                  metadata: {labels: "${schema.metadata.labels}", annotations: "${kept.metadata.labels}"}
                  spec: {containers: [{name: main, image: web}]}
        """);
    bed.awaitReady(bed.instance("demo", "{}"));
    ObjectRef web = bed.ref(TestBed.type("apps/v1", "Deployment", "deployments", true), "web");
    ObjectRef kept = bed.configMap("kept");
    List<ObjectRef> children = List.of(bed.configMap("once"), bed.configMap("fixed"), kept, web);
    List<String> uids = children.stream().map(child -> bed.metadata(child).uid()).toList();
    assertThat(bed.get(demo).toString() + bed.get(web)).doesNotContain("bucket");

    restartAs(holderOf(demo, 2, true));
    awaitLabel(demo, Buckets.INSTANCE_LABEL, own);
    children.forEach(child -> awaitLabel(child, Buckets.CHILD_LABEL, own));
    String version = bed.metadata(bed.configMap("fixed")).resourceVersion();
    String spec = bed.get(web).path("spec").toString();
    assertThat(spec).contains("kro.run/node-id").doesNotContain("bucket");

    restartAs(holderOf(demo, 7, true));
    bed.awaitReady(bed.instance("demo", "note: two"));
    assertThat(bed.metadata(bed.configMap("fixed")).resourceVersion()).isEqualTo(version);

    restartAs(ShardAssignment.WHOLE);
    awaitLabel(demo, Buckets.INSTANCE_LABEL, "");
    children.forEach(child -> awaitLabel(child, Buckets.CHILD_LABEL, ""));
    assertThat(children.stream().map(child -> bed.metadata(child).uid())).isEqualTo(uids);
    assertThat(bed.metadata(web).generation()).isEqualTo(1);

    restartAs(holderOf(demo, 2, true));
    awaitLabel(kept, Buckets.CHILD_LABEL, own);
    bed.delete(demo);
    bed.awaitGone(demo);
    assertThat(bed.metadata(kept).labels()).isEmpty();
  }

  @Test
  void withNoOtherReplicaTheOwnerStillRepairsPrunesAndDeletesMislabelledChildren() {
    restartAs(holderOf(demo, 2, true));
    bed.define(NOTES);
    bed.awaitReady(bed.instance("demo", "{names: [a, b], secret: true}"));
    ObjectRef a = bed.configMap("a");
    ObjectRef login = bed.ref(TestBed.SECRET, "login");
    String uid = bed.metadata(a).uid();
    for (String wrong : List.of("'" + foreign + "'", "text", "null")) {
      bed.patch(a, "metadata: {labels: {%s: %s}}".formatted(Buckets.CHILD_LABEL, wrong));
      awaitLabel(a, Buckets.CHILD_LABEL, own);
    }

    bed.stop();
    bed.patch(a, "metadata: {managedFields: [{}]}"); // As a restore leaves it.
    mislabel(a, Buckets.CHILD_LABEL);
    mislabel(login, Buckets.CHILD_LABEL);
    bed.instance("demo", "names: [a, b]");
    bed.restart();
    bed.awaitGone(login);
    awaitLabel(a, Buckets.CHILD_LABEL, own);
    assertThat(bed.metadata(a).uid()).isEqualTo(uid);

    bed.stop();
    mislabel(a, Buckets.CHILD_LABEL);
    bed.instance("demo", "names: []");
    bed.delete(demo);
    bed.restart();
    bed.awaitGone(demo);
    assertThat(List.of(a, bed.configMap("b"))).noneMatch(bed::exists);
  }

  @Test
  void aMislabelledDependentStillHoldsTheReplacementOfItsOwner() {
    restartAs(holderOf(demo, 2, true));
    bed.define(
        """
        resources:
          - id: owner
            updatePolicy: Recreate
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: owner}, immutable: true, data: {k: "${schema.metadata.annotations.k}"}}
          - id: login
            updatePolicy: CreateOnly
            template:
              apiVersion: v1
              kind: Secret
              metadata: {name: login, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "${owner.metadata.uid}"}]}
        """);
    bed.put(demo, "{metadata: {annotations: {k: one}}, spec: {}}");
    bed.awaitReady(demo);

    bed.stop();
    mislabel(bed.ref(TestBed.SECRET, "login"), Buckets.CHILD_LABEL);
    bed.annotate(demo, "k", "two");
    bed.restart();

    assertThat(bed.awaitHold(demo, bed.configMap("owner")).reason()).isEqualTo(Hold.Reason.REPLACE);
  }

  @Test
  void aDeletionPolicyIsStillComputedFromAMislabelledChild() {
    restartAs(holderOf(demo, 2, true));
    bed.define(
        """
        schema: {spec: {keep: boolean}}
        resources:
          - {id: source, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: source}}}
          - id: kept
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: kept
                annotations: {kro.run/deletion-policy: "${schema.spec.keep && has(source.metadata.uid) ? 'Orphaned' : 'Delete'}"}
        """);
    bed.awaitReady(bed.instance("demo", "keep: false"));

    bed.stop();
    mislabel(bed.configMap("source"), Buckets.CHILD_LABEL);
    bed.instance("demo", "keep: true");
    bed.delete(demo);
    bed.restart();

    bed.awaitGone(demo);
    assertThat(bed.exists(bed.configMap("kept"))).isTrue();
  }

  @Test
  void aMislabelledRestoredChildStillStopsValuesFromBeingMadeAgain() {
    restartAs(holderOf(demo, 2, true));
    bed.define(
        """
        resources:
          - {id: login, generate: {password: {}}, template: {apiVersion: v1, kind: Secret, metadata: {name: login}}}
          - {id: seeded, template: {apiVersion: v1, kind: Secret, metadata: {name: "key-${schema.metadata.uid}"}}}
        """);
    bed.awaitReady(bed.instance("demo", "{}"));
    ObjectRef seeded = bed.ref(TestBed.SECRET, "key-" + bed.metadata(demo).uid());
    Backup backup = Backup.of(bed, seeded);
    backup.destroy(demo, bed.ref(TestBed.SECRET, "login"));
    backup.restore(Backup.Tool.VELERO);
    mislabel(seeded, Buckets.CHILD_LABEL);

    bed.instance("demo", "{}");
    bed.restart();

    bed.awaitCondition(demo, "Ready", "False", "may have been generated before");
    assertThat(bed.list(ListOptions.all(TestBed.SECRET).inNamespace(bed.namespace)))
        .map(secret -> ObjectRef.of(TestBed.SECRET, secret))
        .containsExactly(seeded);
  }

  @Test
  void aChildThatStandsInForAFailedResourceShowsNoBucketInTheStatus() {
    restartAs(holderOf(demo, 2, true));
    bed.define(
        """
        schema:
          spec: {parts: integer}
          status: {labels: "${note.metadata.labels}"}
        resources:
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {each: "${string(6 / schema.spec.parts)}"}}}
        """);
    bed.awaitReady(bed.instance("demo", "parts: 1"));
    JsonNode labels = bed.get(demo).at("/status/labels");

    bed.awaitCondition(bed.instance("demo", "parts: 0"), "Ready", "False");

    assertThat(bed.get(demo).at("/status/labels")).isNotEmpty().isEqualTo(labels);
  }

  @Test
  void anInstanceWhoseBucketIsRefusedIsReconciledAllTheSame() {
    bed.define(NOTES);
    bed.awaitReady(bed.instance("demo", "names: [a]"));
    bed.restartBehindGateway()
        .decide(
            call ->
                call.method().equals("PATCH") && call.body().contains(Buckets.INSTANCE_LABEL)
                    ? new Gateway.Action.Reply(
                        403, "{\"kind\": \"Status\", \"code\": 403, \"message\": \"frozen\"}")
                    : Gateway.Action.FORWARD);

    restartAs(holderOf(demo, 2, true));
    bed.awaitReady(bed.instance("demo", "names: [b]"));

    assertThat(bed.exists(bed.configMap("b"))).isTrue();
    assertThat(bed.metadata(demo).label(Buckets.INSTANCE_LABEL)).isEmpty();
  }

  @Test
  void theReplicaThatSeesAMislabelledObjectHandsItToItsOwner() {
    bed.define(NOTES);
    bed.awaitReady(bed.instance("demo", "names: [a, b]"));
    bed.stop();
    bed.instance("demo", "{names: [a], note: two}");
    mislabel(demo, Buckets.INSTANCE_LABEL);
    mislabel(bed.configMap("b"), Buckets.CHILD_LABEL);

    try (var owner = new Follower(holderOf(demo, 2, false))) {
      owner.awaitWatchOf(bed.kind);
      assertThat(owner.listsOf(bed.kind)).allMatch(one -> one.contains(Buckets.INSTANCE_LABEL));
      restartAs(otherThanHolderOf(demo));

      bed.await(bed.configMap("a"), "data: {note: two}");
      bed.awaitGone(bed.configMap("b"));
      awaitLabel(demo, Buckets.INSTANCE_LABEL, own);
      assertThat(owner.listsOf(TestBed.CONFIG_MAP).getFirst()).contains(Buckets.CHILD_LABEL);

      // A copied manifest wipes the records and brings a foreign bucket, in one write.
      bed.replace(
          demo,
          "{metadata: {labels: {%s: '%s'}}, spec: {names: [c]}}"
              .formatted(Buckets.INSTANCE_LABEL, foreign));
      bed.awaitGone(bed.configMap("a"));
      awaitLabel(demo, Buckets.INSTANCE_LABEL, own);
    }
  }

  @Test
  void aWebhookThatForcesForeignBucketsHidesNothingForGood(@TempDir Path folder) throws Exception {
    bed.define(NOTES);
    bed.stop();
    Path probe =
        Files.writeString(
            folder.resolve("probe.yaml"),
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: probe, labels: {a: b}}");
    try (var _ =
        new MutatingWebhook(
            bed,
            List.of(TestBed.CONFIG_MAP, bed.kind),
            "CREATE, UPDATE",
            """
            - {op: add, path: /metadata/labels/jackdaw.dev~1bucket, value: '%s'}
            - {op: add, path: /metadata/labels/jackdaw.dev~1owner-bucket, value: '%1$s'}
            """
                .formatted(foreign),
            "-f " + probe)) {
      bed.put(demo, "{metadata: {labels: {a: b}}, spec: {names: [a, b]}}");
      try (var owner = new Follower(holderOf(demo, 2, false))) {
        owner.awaitWatchOf(bed.kind);
        restartAs(otherThanHolderOf(demo));
        bed.awaitReady(demo);
        TestBed.eventually(
            () ->
                assertThat(bed.metadata(demo).annotation(RecordAnnotations.MISLABELLED_AT))
                    .isNotEmpty());

        bed.patch(demo, "spec: {names: [a], note: two}");
        bed.await(bed.configMap("a"), "data: {note: two}");
        bed.awaitGone(bed.configMap("b"));
        bed.delete(demo);
        bed.awaitGone(demo);
        assertThat(bed.exists(bed.configMap("a"))).isFalse();
      }
    }
  }

  @Test
  void aNestedInstanceIsInItsOwnBucketAndInItsParents() {
    ResourceType inner =
        TestBed.type(TestBed.GROUP + "/v1", "Inner" + bed.number, "inner" + bed.number + "s", true);
    ShardAssignment ofParent = holderOf(demo, 2, true);
    ObjectRef nested =
        IntStream.range(0, 100)
            .mapToObj(i -> bed.ref(inner, "nested-" + i))
            .filter(ref -> !ofParent.covers(ApplySet.idOf(ref)))
            .findFirst()
            .orElseThrow();
    restartAs(ofParent);
    var definition = new ObjectRef(KroKinds.DEFINITION, "", "inner" + bed.number);
    bed.submit(definition, inner, NOTES);
    bed.awaitReady(definition);
    bed.define(
        """
        resources:
          - id: nested
            template:
              apiVersion: %s
              kind: %s
              metadata: {name: %s, labels: "${schema.metadata.labels}"}
              spec: {names: [a]}
        """
            .formatted(inner.kind().apiVersion(), inner.kind().kind(), nested.name()));

    try (var _ = new Follower(holderOf(nested, 2, false))) {
      bed.awaitReady(bed.instance("demo", "{}"));
      bed.awaitReady(nested);
      awaitLabel(nested, Buckets.CHILD_LABEL, own);
      awaitLabel(nested, Buckets.INSTANCE_LABEL, bucketOf(nested));
      awaitLabel(bed.configMap("a"), Buckets.CHILD_LABEL, bucketOf(nested));

      bed.delete(demo);
      bed.awaitGone(demo);
      assertThat(List.of(nested, bed.configMap("a"))).noneMatch(bed::exists);
    }
  }

  private static String bucketOf(ObjectRef instance) {
    return Buckets.labelFor(ApplySet.idOf(instance));
  }

  private static ShardAssignment holderOf(ObjectRef instance, int shards, boolean leads) {
    return IntStream.range(0, shards)
        .mapToObj(shard -> new ShardAssignment(shards, Set.of(shard), leads))
        .filter(share -> share.covers(ApplySet.idOf(instance)))
        .findFirst()
        .orElseThrow();
  }

  private static ShardAssignment otherThanHolderOf(ObjectRef instance) {
    return new ShardAssignment(
        2, Set.of(holderOf(instance, 2, true).held().contains(0) ? 1 : 0), true);
  }

  private void restartAs(ShardAssignment share) {
    bed.assignShards(share);
    bed.restart();
  }

  private void mislabel(ObjectRef object, String label) {
    bed.patch(object, "metadata: {labels: {%s: '%s'}}".formatted(label, foreign));
  }

  private void awaitLabel(ObjectRef object, String label, String value) {
    TestBed.eventually(
        () -> assertThat(bed.metadata(object).label(label)).as("%s", object).isEqualTo(value));
  }

  /** A second replica, whose requests can be read. */
  private static final class Follower implements AutoCloseable {
    private final Gateway gateway = new Gateway(TestBed.SANDBOX);
    private final ApiServer api =
        ApiServer.connect(
            Connection.to(
                gateway.kubeconfig(TestBed.SANDBOX.kubeconfigFor("default", "controller"))));
    private final Controller controller;

    Follower(ShardAssignment share) {
      controller = Controller.start(api, Settings.defaults(), new Metrics(), share);
    }

    void awaitWatchOf(ResourceType type) {
      TestBed.eventually(
          () -> assertThat(gateway.calls(call -> call.isWatch() && isOf(type, call))).isNotEmpty());
    }

    List<String> listsOf(ResourceType type) {
      return gateway.calls(call -> !call.isWatch() && isOf(type, call)).stream()
          .map(Gateway.Call::target)
          .toList();
    }

    private static boolean isOf(ResourceType type, Gateway.Call call) {
      return call.target().contains("/v1/" + type.plural() + "?");
    }

    @Override
    public void close() {
      controller.close();
      api.close();
      gateway.close();
    }
  }
}
