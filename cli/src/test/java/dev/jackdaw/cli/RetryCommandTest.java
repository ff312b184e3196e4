package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs that run once for each name, and `retry`, against a real controller. */
@Tag("cluster")
class RetryCommandTest {
  @RegisterExtension final StoreCluster cluster = new StoreCluster();

  private static final String LOGIN =
      "{id: login, generate: {password: {}}, template: {apiVersion: v1, kind: Secret, metadata: {name: login}}}";
  // Kubernetes' Job controller leaves a Job that another manages alone, so the test sets its
  // status.
  private static final String MIGRATE =
      """
      {id: migrate, updatePolicy: CreateOnly, readyWhen: ["${migrate.status.succeeded > 0}"], template: {
        apiVersion: batch/v1, kind: Job, metadata: {name: "m${string(schema.spec.tag)}"},
        spec: {managedBy: example.com/test, template: {spec: {restartPolicy: Never, containers: [{name: m, image: m}]}}}}}"""
          .replace("\n", " ");
  private static final String COMPLETE =
      """
      {"status": {"succeeded": 1, "startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:00:01Z", "conditions": [
        {"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}""";
  private static final String FAILED =
      """
      {"status": {"failed": 1, "startTime": "2026-01-01T00:00:00Z", "conditions": [
        {"type": "FailureTarget", "status": "True"}, {"type": "Failed", "status": "True"}]}}""";

  private final String app = cluster.name + "/a";

  @Test
  void aJobRunsOnceForEachNameUnlessItIsRetried() {
    cluster.define(cluster.definition("tag: integer", LOGIN, MIGRATE, StoreCluster.DATA));
    tag(1);
    String first = awaitJob("m1", "");
    assertRefused("migrat", "did you mean `migrate`?");
    assertRefused("data", "needs no retry");
    assertRefused("migrate", "has neither failed nor completed");
    assertRefused("login", "jackdaw.dev/rotate=login=TOKEN");

    end("m1", FAILED);
    List<Transcript> racing = Stream.of(1, 2).parallel().map(_ -> retry("migrate")).toList();
    assertThat(racing).anyMatch(run -> run.stdout().contains("will be created again"));
    awaitJob("m1", first);
    assertRefused("migrate", "has neither failed nor completed");

    // The controller never sees it complete while it is wanted.
    cluster.stop();
    end("m1", COMPLETE);
    tag(2);
    cluster.start();
    awaitJob("m2", "");
    end("m2", COMPLETE);
    cluster.awaitReady(app);
    eventually(() -> assertThat(cluster.exists("job/m1")).isFalse());
    for (int tag : List.of(1, 2)) {
      tag(tag);
      cluster.awaitReady(app);
      eventually(() -> assertThat(cluster.kubectl("get", "jobs", "-o", "name")).isBlank());
    }

    assertThat(Json.parse(retry("migrate", "-o", "json").stdout()).at("/objects/0/name").asString())
        .isEqualTo("m2");
    awaitJob("m2", "");
    String password = cluster.get("secret/login").at("/data/password").asString();
    cluster.kubectl("delete", "secret/login");
    eventually(
        () -> assertThat(cluster.kubectl("describe", app)).contains("login has been deleted"));
    assertThat(retry("login").stdout()).contains("login will be created again");
    eventually(
        () ->
            assertThat(Json.text(cluster.get("secret/login").at("/data/password")))
                .isNotIn("", password));
  }

  @Test
  void portabilityFindsAKeyThatHasLeftGenerate() {
    cluster.define(cluster.definition("tag: integer", LOGIN));
    tag(1);
    cluster.awaitReady(app);
    String password = cluster.get("secret/login").at("/data/password").asString();
    cluster.define(
        cluster.definition("tag: integer", LOGIN.replace("generate: {password: {}},", "")));
    tag(2);
    cluster.awaitReady(app);

    assertThat(cluster.jackdaw("portability", "-n", cluster.namespace).stdout())
        .contains(cluster.name + ": Secrets keep keys that have left `generate`")
        .doesNotContain(password);
  }

  private void tag(int tag) {
    cluster.apply(cluster.instance("a", "tag: " + tag));
  }

  /** Waits for a recorded Job with another UID than this, and returns its UID. */
  private String awaitJob(String name, String earlierUid) {
    eventually(
        () -> {
          Metadata job = Metadata.of(cluster.get("job/" + name));
          assertThat(job.uid()).isNotIn("", earlierUid);
          assertThat(job.finalizers()).doesNotContain(CreatedOnce.FINALIZER);
        });
    return Metadata.of(cluster.get("job/" + name)).uid();
  }

  private void end(String job, String status) {
    cluster.kubectl("patch", "job/" + job, "--subresource=status", "--type=merge", "-p", status);
  }

  private Transcript retry(String... arguments) {
    return cluster.jackdaw(
        Stream.concat(Stream.of("retry", app, "-n", cluster.namespace), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private void assertRefused(String resource, String words) {
    Transcript run = retry(resource);
    assertThat(run.stderr()).contains(words);
    assertThat(run.exitCode()).isEqualTo(Exit.BAD_INPUT);
  }
}
