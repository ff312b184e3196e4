package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Status and UIDs do not survive a restore, and metadata does not survive {@code kubectl replace}.
 */
@Tag("cluster")
class RestoreTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String DATABASE =
      """
      schema: {spec: {note: string | default=one, spare: boolean | default=true}}
      resources:
        - id: volume
          updatePolicy: Recreate
          template:
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: volume}
            spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        - id: login
          template:
            apiVersion: v1
            kind: Secret
            metadata:
              name: login
              labels: {tier: data}
              ownerReferences: [{apiVersion: "${schema.apiVersion}", kind: "${schema.kind}", name: "${schema.metadata.name}", uid: "${schema.metadata.uid}"}]
            stringData: {password: "${random.seededString(16, schema.metadata.uid)}", note: "${schema.spec.note}"}
        - id: spare
          includeWhen: ["${schema.spec.spare}"]
          template: {apiVersion: v1, kind: Secret, metadata: {name: spare}}
        - id: migrate
          updatePolicy: CreateOnly
          template:
            apiVersion: batch/v1
            kind: Job
            metadata: {name: migrate}
            spec: {managedBy: example.com/test, template: {spec: {restartPolicy: Never, containers: [{name: main, image: migrate}]}}}
      """;

  private final ObjectRef volume = bed.ref(TestBed.CLAIM, "volume");
  private final ObjectRef login = bed.ref(TestBed.SECRET, "login");
  private final ObjectRef spare = bed.ref(TestBed.SECRET, "spare");
  private final ObjectRef migrate = bed.ref(TestBed.JOB, "migrate");
  private final ObjectRef demo = bed.ref(bed.kind, "demo");
  private JsonNode password;

  @BeforeEach
  void converge() {
    bed.define(DATABASE);
    bed.awaitReady(bed.instance("demo", "{}"));
    password = passwordIn(login);
    bed.completeJob(demo, migrate);
    bed.delete(migrate); // As its time to live would.
  }

  private JsonNode passwordIn(ObjectRef secret) {
    return bed.get(secret).at("/data/password");
  }

  private Backup backup() {
    return Backup.of(bed, volume, spare, login, demo);
  }

  @ParameterizedTest
  @EnumSource
  void theDrillLosesNothingAndRunsNothingAgain(Backup.Tool tool) {
    Backup backup = backup();
    backup.destroy();
    backup.restore(tool);
    List<String> uids =
        Stream.of(volume, login, spare).map(ref -> bed.metadata(ref).uid()).toList();

    bed.restart();

    bed.awaitReady(demo);
    Hold overwrite = bed.awaitHold(demo, login);
    assertThat(overwrite.reason()).isEqualTo(Hold.Reason.OVERWRITE);
    bed.awaitReady(bed.instance("demo", "note: two"));
    bed.await(login, "data: {note: dHdv, password: %s}".formatted(password));
    assertThat(bed.get(login).at("/metadata/ownerReferences/0/uid").stringValue())
        .isEqualTo(bed.metadata(demo).uid());
    assertThat(Stream.of(volume, login, spare).map(ref -> bed.metadata(ref).uid())).isEqualTo(uids);
    assertThat(bed.exists(migrate)).isFalse();

    bed.annotate(demo, Approvals.APPROVE, overwrite.token());
    bed.await(login, "metadata: {annotations: {jackdaw.dev/seed-uid: null}}");
    assertThat(passwordIn(login)).isNotEqualTo(password);

    bed.delete(demo);
    bed.awaitGone(demo);
    assertThat(Stream.of(volume, login, spare)).noneMatch(bed::exists);
  }

  @Test
  void aPasswordThatIsReleasedStaysThroughTheNextRestoreWithNothingToApprove() {
    Backup first = backup();
    first.destroy();
    first.restore(Backup.Tool.VELERO);
    bed.restart();
    bed.annotate(demo, Approvals.RELEASE, bed.awaitHold(demo, login).token());
    bed.await(demo, "metadata: {annotations: {jackdaw.dev/held-deletions: null}}");

    Backup second = backup();
    second.destroy();
    second.restore(Backup.Tool.VELERO);
    bed.restart();

    bed.awaitReady(demo);
    assertThat(passwordIn(login)).isEqualTo(password);
    assertThat(Holds.on(bed.metadata(demo)).listed()).isEmpty();
  }

  @Test
  void anInstanceThatIsDeletedBeforeItsFirstReconcileTakesOnlyWhatItsGraphNames() {
    ObjectNode copy = Json.object();
    copy.putObject("metadata").set("labels", bed.metadata(spare).labels());
    ObjectNode lookalike = bed.put(bed.ref(TestBed.SECRET, "lookalike"), copy);
    Backup backup = backup();
    backup.destroy();
    backup.restore(Backup.Tool.KUBECTL);
    bed.delete(demo);

    bed.restart();

    bed.awaitGone(demo);
    assertThat(Stream.of(volume, login, spare)).noneMatch(bed::exists);
    assertThat(bed.get(bed.ref(TestBed.SECRET, "lookalike"))).isEqualTo(lookalike);
  }

  @ParameterizedTest
  @EnumSource
  void aRestoredChildLosesWhatItsTemplateDropsAndKeepsWhatOthersSet(Backup.Tool tool) {
    bed.patch(login, "stringData: {added: x}");
    Backup backup = backup();
    backup.destroy();
    backup.restore(tool);
    bed.restart();
    bed.awaitReady(demo);

    bed.define(DATABASE.replace("labels: {tier: data}", "labels: {}"));

    bed.await(login, "{metadata: {labels: {tier: null}}, data: {added: eA==}}");
  }

  @ParameterizedTest
  @EnumSource
  void aClaimInAnotherStorageClassIsNotReplacedNotEvenByALaterEdit(Backup.Tool tool) {
    Backup backup =
        backup()
            .editing(
                volume, claim -> claim.withObjectProperty("spec").put("storageClassName", "slow"));
    backup.destroy();
    backup.restore(tool);
    String uid = bed.metadata(volume).uid();

    bed.restart();

    bed.awaitReady(demo);
    bed.await(
        volume,
        "metadata: {uid: '%s', labels: {kro.run/instance-id: '%s'}}"
            .formatted(uid, bed.metadata(demo).uid()));
    bed.define(DATABASE.replace("1Gi", "2Gi"));
    assertThat(bed.awaitHold(demo, volume).reason()).isEqualTo(Hold.Reason.REPLACE);
  }

  @Test
  void aCopyInAnotherNamespaceIsLeftAloneAndAdoptedWithConsent() {
    String elsewhere = bed.namespace + "-copy";
    bed.put(bed.ref(TestBed.NAMESPACE, elsewhere), "{}");
    List<ObjectRef> copies =
        Stream.of(volume, spare, login)
            .map(ref -> new ObjectRef(ref.type(), elsewhere, ref.name()))
            .toList();
    var copy = new ObjectRef(bed.kind, elsewhere, "demo");

    backup().restore(Backup.Tool.VELERO, elsewhere);

    List<String> uids = copies.stream().map(ref -> bed.metadata(ref).uid()).toList();
    bed.awaitCondition(
        copy,
        "Ready",
        "False",
        "a copy restored from",
        "cannot be told whether it was made before");
    bed.awaitReady(bed.instance("demo", "spare: false"));
    bed.awaitGone(spare);
    copies.forEach(ref -> bed.annotate(ref, ApplySetLabels.ADOPTABLE, "true"));
    bed.annotate(
        copy,
        CreatedOnce.KEY,
        bed.metadata(copy).annotation(CreatedOnce.KEY).replace("unknown ", "done "));
    bed.awaitReady(copy);
    bed.delete(demo);
    bed.awaitGone(demo);
    assertThat(copies.stream().map(ref -> bed.metadata(ref).uid())).isEqualTo(uids);
    assertThat(passwordIn(copies.getLast())).isEqualTo(password);
    assertThat(bed.exists(new ObjectRef(TestBed.JOB, elsewhere, "migrate"))).isFalse();
  }

  @Test
  void aRunningControllerPutsBackWhatAReplaceWiped() {
    bed.replace(demo, "spec: {spare: false}");

    bed.awaitReady(demo);
    bed.awaitGone(spare);
    assertThat(bed.exists(migrate)).isFalse();
  }

  @Test
  void afterAReplaceThatNoControllerSawNothingRunsAgainOrLeaks() {
    bed.stop();
    bed.replace(demo, "spec: {}");
    bed.restart();

    bed.await(demo, "metadata: {finalizers: [kro.run/finalizer]}");
    bed.awaitReady(bed.instance("demo", "note: two"));
    assertThat(bed.exists(migrate)).isFalse();
  }

  @Test
  void anEditInSuchAReplaceCountsAsIndirect() {
    bed.stop();
    bed.replace(demo, "spec: {spare: false}");
    bed.restart();

    bed.awaitHold(demo, spare);
    bed.awaitCondition(demo, "Ready", "False", "cannot be told whether it was made before");
    assertThat(bed.exists(migrate)).isFalse();

    bed.annotate(demo, CreatedOnce.KEY, "");
    bed.await(migrate, "{}");
  }
}
