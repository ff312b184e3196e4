package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.sandbox.Gateway;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A restored object has a new UID and no status. Children stay, as if they had come first. */
class RolloutRestoreTest extends RolloutFixture {
  private static final String STATE = "jackdaw.dev/rollout-state";

  @ParameterizedTest
  @ValueSource(strings = {"RDI", "DRI", "DIR", "IDR"})
  void anUndoneRevisionDoesNotRunAgainInAnyOrderOfRestore(String order) {
    // Even a moment on the undone revision would leave its Orphan behind.
    undoSecondRevision(
        "", EXTRA.formatted("scar").replace("template:", "deletionPolicy: Orphan, template:"));
    loseCluster();
    bed.delete(bed.configMap("a-scar"));
    bed.restart();

    restore(order);

    awaitPasses();
    assertThat(bed.exists(bed.configMap("a-scar"))).isFalse();
    assertThat(editions()).isEqualTo("11111");
    bed.awaitCondition(bed.definition, "RolledOut", "False", "was undone");
  }

  @ParameterizedTest
  @CsvSource({"resume, 22222", "edit, 33333"})
  void withoutItsRevisionsARolledBackSpecWaitsForAResumeOrAnEdit(String wayOut, String after) {
    start(graph(ROLLS_BACK, 1, "good"));
    String bad = graph(ROLLS_BACK, 2, "bad");
    bed.define(bad);
    missDeadline(bad, "a", "b");
    awaitRolledBack();
    bed.define(bad);
    awaitPhase("RolledBack");
    loseCluster();

    bed.restart();
    restore("DI");

    NAMES.forEach(
        name -> bed.awaitCondition(instance(name), "GraphResolved", "False", "does not exist"));
    bed.awaitCondition(
        bed.definition, "RolledOut", "False", "Restore the GraphRevisions", "rollout resume");
    assertThat(editions()).isEqualTo("11111");

    if (wayOut.equals("resume")) {
      excuse("a", "b", "c", "d", "e");
      request("resume");
    } else {
      bed.define(graph(PATIENT, 3, "good"));
    }
    awaitEditions(after);
  }

  @Test
  void revisionsThatTheGarbageCollectorTookForTheirStaleOwnerAreSaved() {
    undoSecondRevision("", "");
    loseCluster();
    bed.restart();

    restore("R");
    ObjectRef first = new ObjectRef(KroKinds.REVISION, "", bed.definition.name() + "-r00001");
    // The collector itself may take half a minute to learn of a new kind.
    bed.revisionNames().forEach(name -> bed.delete(new ObjectRef(KroKinds.REVISION, "", name)));
    // Until it has been copied, the newest revision must not be taken for missing.
    bed.restartBehindGateway()
        .once(
            call -> call.method().equals("POST") && call.target().contains("/graphrevisions"),
            new Gateway.Action.Reply(403, "{}"));
    restore("DI");

    awaitPasses();
    assertThat(editions()).isEqualTo("11111");
    bed.awaitGone(first);
    assertThat(bed.revisionNames()).hasSize(2);
  }

  @Test
  void restoredRevisionsThatWereTakenUpGoWithTheirDefinition() {
    undoSecondRevision("", "");
    loseCluster();
    bed.restart();
    restore("DRI");
    awaitPasses();
    List<ObjectRef> revisions =
        bed.revisionNames().stream()
            .map(name -> new ObjectRef(KroKinds.REVISION, "", name))
            .toList();
    revisions.forEach(revision -> bed.awaitCondition(revision, "GraphVerified", "True"));

    bed.annotate(bed.definition, "jackdaw.dev/abandon-instances", "true");
    bed.delete(bed.definition);
    bed.awaitGone(bed.definition);
    // The garbage collector may take half a minute to learn of a new kind.
    revisions.forEach(
        revision -> bed.find(revision).ifPresent(found -> bed.delete(revision, found)));

    revisions.forEach(bed::awaitGone);
  }

  @Test
  void aDefinitionThatComesFromGitFindsItsStateOnTheRestoredRevisions() {
    undoSecondRevision(PATIENT, "");
    loseCluster();
    bed.restart();

    restore("R");
    bed.define(graph(PATIENT, 2, "good"));
    restore("I");

    awaitPasses();
    assertThat(editions()).isEqualTo("11111");
  }

  @Test
  void withNoStateAtAllInstancesStayOffASpecThatTheyNeverRan() {
    undoSecondRevision(PATIENT, "");
    loseCluster();
    bed.restart();

    bed.define(graph(PATIENT, 2, "good"));
    awaitPhase("Complete");
    restore("I");

    NAMES.forEach(
        name -> bed.awaitCondition(instance(name), "GraphResolved", "False", "rollout resume"));
    assertThat(editions()).isEqualTo("11111");
    request("resume");
    awaitEditions("22222");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", PATIENT})
  void aDefinitionThatComesFromGitBeforeItsRevisionsRunsNoUndoneSpec(String rollout) {
    start(graph(rollout, 1, "good"));
    bed.define(graph(rollout, 2, "good"));
    awaitEditions("22222");
    if (!rollout.isEmpty()) {
      awaitPhase("Complete");
    }
    bed.define(graph(rollout, 3, "good"));
    awaitEditions("33333");
    request("undo=2");
    awaitEditions("22222");
    awaitPasses();
    loseCluster();
    bed.restart();

    bed.define(graph(rollout, 3, "good"));
    backup
        .values()
        .forEach(object -> object.withObjectProperty("metadata").remove("ownerReferences"));
    // The controller would issue a revision of this name itself, and a restore then skips it.
    backup.remove(new ObjectRef(KroKinds.REVISION, "", bed.definition.name() + "-r00003"));
    restore("R");
    bed.await(bed.definition, "status: {lastIssuedRevision: 3}");
    restore("I");

    NAMES.forEach(
        name -> bed.awaitCondition(instance(name), "GraphResolved", "False", "rollout undo"));
    assertThat(editions()).isEqualTo("22222");
    request("undo=2");
    awaitPasses();
    assertThat(editions()).isEqualTo("22222");
    request("undo=3");
    awaitEditions("33333");
  }

  @Test
  void anOldExportOfTheDefinitionDoesNotRepeatItsRequest() {
    undoSecondRevision("", "");
    request("resume");
    awaitEditions("22222");
    ObjectNode export = bed.get(bed.definition).without("status");
    export.withObjectProperty("metadata").retain("labels", "annotations", "finalizers");
    request("undo=1");
    awaitEditions("11111");
    // This edit issues no revision, and shows when the controller has seen the export.
    export.withObjectProperty("spec").set("rollout", TestBed.yaml(PATIENT));

    bed.replace(bed.definition, export.toString());

    bed.awaitReady(bed.definition);
    bed.awaitCondition(bed.definition, "RolledOut", "False", "revision 2 was undone");
    assertThat(editions()).isEqualTo("11111");
    request("resume");
    awaitEditions("22222");
  }

  @Test
  void aPauseOutlastsAReplaceOfTheDefinitionAndThenARestore() {
    start(graph(PATIENT, 1, "good"));
    request("pause");
    bed.define(graph(PATIENT, 2, "good"));
    awaitPhase("Paused");

    // This is also all that a definition has which the first release has stored.
    bed.stop();
    bed.patch(bed.definition, "{metadata: {annotations: null, finalizers: null}}");
    bed.revisionNames()
        .forEach(
            name ->
                bed.patch(
                    new ObjectRef(KroKinds.REVISION, "", name), "metadata: {annotations: null}"));
    bed.restart();
    TestBed.eventually(
        () -> assertThat(bed.metadata(bed.definition).annotation(STATE)).isNotEmpty());
    loseCluster();
    bed.restart();
    restore("DRI");

    awaitPasses();
    awaitPhase("Paused");
    assertThat(editions()).isEqualTo("11111");
    request("resume");
    awaitEditions("22222");
  }

  @Test
  void aRolloutInProgressWaitsForItsInstancesAndJudgesTheSameBatchAgain() {
    start(graph(PATIENT, 1, "good"));
    bed.define(graph(PATIENT, 2, "slow"));
    awaitEditions("22111");
    loseCluster();
    bed.restart();

    restore("DR");
    bed.awaitCondition(bed.definition, "RolledOut", "False", "0 of the 5 instances");
    restore("I");

    awaitPhase("Progressing");
    bed.awaitReady(bed.instance("e", "note: seen"));
    assertThat(editions()).isEqualTo("22111");
    excuse("a", "b", "c", "d", "e");
    awaitEditions("22222");
  }

  @Test
  void aPinKeepsItsRevisionThoughTheInstanceIsRestoredLast() {
    start(graph("", 1, "good"));
    bed.patch(instance("c"), PIN.formatted("'1'"));
    int last = Settings.defaults().maxRevisions() + 2;
    IntStream.rangeClosed(2, last).forEach(edition -> bed.define(graph("", edition, "good")));
    String expected = "%1$s%1$s1%1$s%1$s".formatted(last);
    awaitEditions(expected);
    loseCluster();
    bed.restart();

    restore("DRI");

    awaitPasses();
    assertThat(editions()).isEqualTo(expected);
  }

  @Test
  void aPinWhoseNumberNowMeansAnotherSpecFollowsItsSpecOrChangesNothing() {
    start(graph("", 1, "good"));
    bed.patch(instance("c"), PIN.formatted("'1'"));
    bed.define(graph("", 2, "good"));
    awaitEditions("22122");
    bed.awaitReady(bed.instance("c", "note: seen"));
    loseCluster();
    bed.restart();

    bed.define(graph("", 2, "good"));
    restore("I");

    bed.awaitCondition(instance("c"), "GraphResolved", "False", "now another spec");
    assertThat(editions()).isEqualTo("22122");

    bed.define(graph("", 1, "good"));
    bed.define(graph("", 3, "good"));
    awaitEditions("33133");
    bed.awaitReady(instance("c"));
  }

  @Test
  void aRejectedSpecIsKnownByItsHashThroughEditsThatIssueNoRevision() {
    undoSecondRevision(PATIENT, "");

    bed.submit(graph(PATIENT, 2, "good").replace("spec.note", "spec.typo"));
    bed.awaitCondition(bed.definition, "GraphAccepted", "False");
    bed.define(graph(ROLLS_BACK, 2, "good"));
    bed.define(graph("", 2, "good"));

    bed.awaitCondition(bed.definition, "RolledOut", "False", "revision 2 was undone");
    assertThat(editions()).isEqualTo("11111");
    request("resume");
    awaitEditions("22222");
  }

  @Test
  void aSavedStateThatMakesNoSenseIsReplaced() {
    start(graph(PATIENT, 1, "good"));
    loseCluster();
    backup.get(bed.definition).withObject("/metadata/annotations").put(STATE, "{phase: [");
    bed.restart();

    restore("DI");

    awaitPasses();
    awaitPhase("Complete");
    assertThat(bed.metadata(bed.definition).jsonAnnotation(STATE).has("rollout")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RD", "DR"})
  void aCrdThatIsGeneratedAfreshHasTheFieldsOfAPinnedRevision(String order) {
    start(graph("", 1, "good"));
    bed.awaitReady(bed.instance("c", "note: mine"));
    bed.patch(instance("c"), PIN.formatted("'1'"));
    bed.await(
        bed.definition, "status: {revisions: [{revision: 1, instances: 5, ready: 5, pinned: 1}]}");
    bed.annotate(bed.definition, "kro.run/allow-breaking-changes", "true");
    bed.define(
        graph("", 2, "good")
            .replace("note: string", "remark: string")
            .replace("spec.note", "spec.remark"));
    awaitEditions("22122");
    loseCluster();
    bed.delete(bed.crd);
    bed.awaitGone(bed.crd);
    bed.restart();

    restore(order);
    // The server takes a moment to go by a changed CRD, and refuses an unknown field until then.
    Awaitility.await()
        .ignoreExceptions()
        .atMost(Duration.ofSeconds(90))
        .untilAsserted(() -> restore("I"));

    awaitPasses();
    bed.await(bed.configMap("c"), "data: {edition: '1', note: mine}");
  }

  @Test
  void aReplicaDoesNotTakeARestoredOlderRevisionForTheLatest() {
    start(graph("", 1, "good"));
    bed.define(graph("", 2, "good"));
    bed.define(graph("", 3, "good"));
    awaitEditions("33333");
    loseCluster();
    bed.restart();
    restore("DI");
    awaitPasses();
    bed.stop();

    backup.remove(new ObjectRef(KroKinds.REVISION, "", bed.definition.name() + "-r00003"));
    backup
        .values()
        .forEach(object -> object.withObjectProperty("metadata").remove("ownerReferences"));
    restore("R");

    underReplica(
        new ShardAssignment(1, Set.of(0), false),
        () -> {
          bed.awaitReady(bed.instance("a", "note: seen"));
          assertThat(editions()).isEqualTo("33333");
        });
  }

  private void undoSecondRevision(String rollout, String added) {
    start(graph(rollout, 1, "good"));
    bed.define(graph(rollout, 2, "good") + added);
    awaitEditions("22222");
    if (!rollout.isEmpty()) {
      awaitPhase("Complete");
    }
    request("undo=1");
    awaitEditions("11111");
    awaitPhase(rollout.isEmpty() ? "RolledBack" : "Complete");
  }

  private void awaitPasses() {
    NAMES.forEach(name -> bed.awaitReady(instance(name)));
  }
}
