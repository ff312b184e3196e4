package dev.jackdaw.core.plan;

import static dev.jackdaw.core.plan.Pass.configMap;
import static dev.jackdaw.core.plan.Pass.resources;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.status.Pruned;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.core.status.ResourcesMessage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an object's failure does to its instance and to its dependents. */
class FailureTest {
  private static final String JOB = "{apiVersion: batch/v1, kind: Job, metadata: {name: m}}";
  private static final String AFTER = configMap("after", "after", "{}", "dependsOn: [job]");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          template    | ``                                 | ERROR       | true  | resource "job" has failed: Job shop/m reports Limit: too often
          template    | readyWhen: ['${job.status.succeeded > 0}'] | ERROR | false | resource "job" has failed: Job shop/m reports Limit: too often
          template    | readiness: Auto                    | ERROR       | false | resource "job" has failed: Job shop/m reports Limit: too often
          template    | failWhen: []                       | ACTIVE      | true  | all resources are created and ready
          template    | readiness: Auto, failWhen: []      | IN_PROGRESS | false | waiting for resource "job": Job shop/m is not ready: it has failed. It reports Limit: too often
          template    | failWhen: [], readyWhen: ['${job.status.succeeded > 0}'] | IN_PROGRESS | false | waiting for resource "job": Job shop/m is not ready: readyWhen ${job.status.succeeded > 0} reads job.status.succeeded, which is not set. It reports Limit: too often
          template    | failWhen: [{when: '${job.status.active > 0}'}] | ERROR | true | resource "job" has failed: Job shop/m reports Limit: too often
          template    | failWhen: [{when: '${job.status.failed > 1}', message: 'tried ${string(job.status.failed)} times'}] | ERROR | false | resource "job" has failed: Job shop/m: tried 2 times
          template    | failWhen: [{when: '${job.status.failed > 1}', message: plain}] | ERROR | false | resource "job" has failed: Job shop/m: plain
          template    | failWhen: [{when: '${job.status.failed > 1}', message: '${string(job.status.active)}'}] | ERROR | false | resource "job" has failed: Job shop/m: failWhen ${job.status.failed > 1} is true
          externalRef | ``                                 | ACTIVE      | true  | all resources are created and ready
          externalRef | readyWhen: ['${job.status.failed == 0}'] | IN_PROGRESS | false | waiting for resource "job": Job shop/m is not ready: readyWhen ${job.status.failed == 0} is false
          externalRef | readiness: Auto                    | ERROR       | false | resource "job" has failed: Job shop/m reports Limit: too often
          """)
  void aFailedJob(
      String form, String fields, ReconcileReport.State state, boolean goesAhead, String message) {
    Plan plan =
        new Pass(resources("{}", "{id: job, %s: %s, %s}".formatted(form, JOB, fields), AFTER))
            .observing("job", failedJob("too often"))
            .run("{}");

    assertThat(reportOf(plan).state()).isEqualTo(state);
    assertThat(messageOf(plan)).isEqualTo(message);
    assertThat(plan.outcome("after").isDone()).isEqualTo(goesAhead);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``              | Suspended | false | ACTIVE      | CREATED
          ``              | Complete  | false | ACTIVE      | COMPLETED
          ``              | Failed    | false | ERROR       | FAILED
          ``              | Failed    | true  | ERROR       | FAILED
          failWhen: []    | Suspended | false | ACTIVE      | READY
          readiness: Auto | Complete  | true  | ACTIVE      | COMPLETED
          readiness: Auto | Suspended | true  | IN_PROGRESS | CREATED
          """)
  void aCreateOnlyJobIsRecordedByItsLastStatus(
      String fields,
      String condition,
      boolean isTerminating,
      ReconcileReport.State state,
      Progress progress) {
    String job = "{id: job, updatePolicy: CreateOnly, template: %s, %s}".formatted(JOB, fields);
    String deletion = isTerminating ? "deletionTimestamp: '2026-01-01T00:00:00Z'" : "";
    Plan plan =
        new Pass(resources("{}", job))
            .observing(
                "job",
                "{metadata: {name: m, %s}, status: {conditions: [{type: %s, status: 'True'}]}}"
                    .formatted(deletion, condition))
            .run("{}");

    assertThat(reportOf(plan).state()).isEqualTo(state);
    assertThat(plan.createdOnce().values()).containsExactly(progress);
  }

  @Test
  void aFailureIsFoundBehindAnItemThatIsOnlyUnready() {
    String jobs =
        "{id: job, readiness: Auto, forEach: [{name: '${[\"a\"]}'}], template: %s}"
            .formatted(JOB.replace("name: m", "name: '${name}'"));
    Plan plan =
        new Pass(resources("{}", jobs))
            .observing("job", "{metadata: {name: a}}", failedJob("one"), failedJob("two"))
            .run("{}");

    assertThat(messageOf(plan)).endsWith("reports Limit: one (and 1 more)");
  }

  @Test
  void aChildsMessageCannotPassForItsParents() {
    Plan plan =
        new Pass(resources("{}", "{id: job, template: %s}".formatted(JOB), AFTER))
            .observing("job", failedJob("x; resource \"after\" failed: y"))
            .run("{}");

    ResourcesMessage read = ResourcesMessage.parse(messageOf(plan));
    assertThat(read.failedObjects()).containsOnlyKeys("job");
    assertThat(read.hasFailed("job")).isEqualTo(ResourcesMessage.Answer.NO);
    assertThat(read.hasFailed("after")).isEqualTo(ResourcesMessage.Answer.NO);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `` | reports Limit (its message is withheld, since it may quote a Secret)
          failWhen: [{when: '${job.status.failed > 1}', message: '${job.status.conditions[0].message}'}] | Job shop/m: bad [redacted]
          """)
  void aSecretsValueIsNotPassedOn(String fields, String ending) {
    String job = JOB.replace("name: m", "name: m, annotations: {k: '${string(login.data.key)}'}");
    Plan plan =
        new Pass(
                resources(
                    "{}",
                    "{id: login, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: login}}}",
                    "{id: job, template: %s, %s}".formatted(job, fields)))
            .observing("login", "{metadata: {name: login}, data: {key: aHVudGVyMjI=}}")
            .observing("job", failedJob("bad hunter22"))
            .run("{}");

    assertThat(messageOf(plan)).endsWith(ending).doesNotContain("hunter22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "readiness: Auto, failWhen: []"})
  void aGeneratedValueIsNotPassedOnByAChildThatOnlyNamesItsSecret(String fields) {
    String job = JOB.replace("name: m", "name: m, annotations: {k: '${login.metadata.name}'}");
    Plan plan =
        new Pass(
                resources(
                    "{}",
                    "{id: login, generate: {key: {}}, template: {apiVersion: v1, kind: Secret, metadata: {name: login}}}",
                    "{id: job, template: %s, %s}".formatted(job, fields)))
            .observing("login", "{metadata: {name: login}, data: {key: aHVudGVyMjI=}}")
            .observing("job", failedJob("bad hunter22"))
            .run("{}");

    assertThat(messageOf(plan)).endsWith("reports Limit: bad [redacted]");
  }

  @ParameterizedTest
  @CsvSource({
    "${login.metadata.name}, [redacted]",
    "${names.login}, [redacted]",
    "unrelated, hunter22"
  })
  void aChildsMessageHidesTheValuesOfOnlyTheSecretsThatItNames(String named, String shown) {
    // Masking what an unrelated child echoes would confirm a tenant's guess.
    String job = JOB.replace("name: m", "name: m, annotations: {k: '%s'}".formatted(named));
    Plan plan =
        new Pass(
                resources(
                    "{}",
                    "{id: login, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: login}}}",
                    "{id: names, def: {login: '${login.metadata.name}'}}",
                    "{id: job, template: %s}".formatted(job)))
            .observing("login", "{metadata: {name: login}, data: {key: aHVudGVyMjI=}}")
            .observing("job", failedJob("bad hunter22"))
            .run("{}");

    assertThat(messageOf(plan)).endsWith("reports Limit: bad " + shown);
  }

  private static String failedJob(String message) {
    return "{metadata: {name: m, namespace: shop}, status: {failed: 2, conditions: [{type: Failed, status: 'True', reason: Limit, message: '%s'}]}}"
        .formatted(message);
  }

  private static ReconcileReport reportOf(Plan plan) {
    return ReconcileReport.of(plan, new Pruned(List.of(), List.of(), List.of()));
  }

  private static String messageOf(Plan plan) {
    return reportOf(plan).conditions().getLast().message();
  }
}
