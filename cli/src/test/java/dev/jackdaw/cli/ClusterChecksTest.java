package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code validate} and {@code diff} with a cluster's help, as an administrator and as a guest. */
@Tag("cluster")
class ClusterChecksTest {
  private static final String PAGE =
      """
      {id: page, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {a: b}}}""";

  @RegisterExtension final StoreCluster cluster = new StoreCluster();

  @Test
  void validateChecksInstancesAgainstTheClusterUnlessTheFilesDefineThem() {
    String fields = "size: 'integer | default=1 validation=\"self < 5\"'";
    cluster.define(cluster.definition(fields, PAGE));
    String good = cluster.instance("a", "size: 2");
    String big = cluster.instance("a", "size: 9");
    Path admin = cluster.sandbox().kubeconfig();
    eventually(
        () ->
            assertThat(run(admin, good + "---\n{apiVersion: v1, kind: Service}", "validate"))
                .returns(0, Transcript::exitCode)
                .extracting(Transcript::stderr)
                .asString()
                .contains("No errors in 0 definitions and 1 instance; skipped 1"));

    cluster.kubectl("create", "serviceaccount", "guest");
    for (Path user : List.of(admin, cluster.sandbox().kubeconfigFor(cluster.namespace, "guest"))) {
      String files =
          String.join(
              "---\n",
              big,
              good.replace("size", "sise"),
              good.replace("/v1", "/v2"),
              good.replace("kind: Store", "kind: Stire"));
      // The guest reads the published schema, which follows the CRD after a moment.
      eventually(
          () -> {
            Transcript run = run(user, files, "validate");

            assertThat(run.exitCode()).isOne();
            assertThat(run.stdout())
                .containsSubsequence(
                    "<stdin>:1:",
                    "self < 5",
                    "did you mean `size`?",
                    "write `apiVersion: kro.run/v1`",
                    "did you mean `%s`?".formatted(cluster.kind));
            assertThat(run.stderr().contains("You may not list")).isEqualTo(!user.equals(admin));
          });
    }
    String own = cluster.definition("size: integer", PAGE) + "---\n" + big;
    assertThat(run(admin, own, "validate").exitCode()).isZero();
    assertThat(Transcript.in(Golden.ROOT, good, "validate", "-").stdout())
        .contains("nothing-to-check");
  }

  @Test
  void aDryRunFindsWhatOnlyTheServerKnowsAndSaysWhatItCouldNotCheck() {
    String fields = "port: integer | default=80, word: string | default=fin";
    String service =
        """
        {id: door, template: {apiVersion: v1, kind: Service, metadata: {name: "${schema.metadata.name}"}, spec: {ports: [{port: "${schema.spec.port}"}]}}}""";
    String secret =
        """
        {id: key, template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}"}, stringData: {word: "${schema.spec.word}"}}},
        {id: tag, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-tag", labels: {word: "${base64.encode(key.data.word)}"}}}}""";
    String definition = cluster.definition(fields, service, secret, PAGE);
    cluster.define(definition);
    cluster.create("a");
    Path admin = cluster.sandbox().kubeconfig();
    String objects = "services,secrets,configmaps," + cluster.name;
    String before = cluster.kubectl("get", objects, "-o", "json");
    String valid = definition.replace("a: b", "a: c") + "---\n" + cluster.instance("b", "");
    String broken = definition + "---\n" + cluster.instance("a", "port: 70000, word: open sesame");

    // An object that the controller writes during the check counts as unchecked.
    eventually(
        () -> {
          Transcript accepted = dryRun(admin, valid);
          assertThat(accepted.exitCode()).as(accepted.stdout()).isZero();
          assertThat(notes(accepted))
              .containsExactly("The API server checked 7 of 7 changed objects.");
        });

    Transcript refused = dryRun(admin, broken);
    assertThat(refused.exitCode()).isOne();
    assertThat(rejections(refused))
        .satisfiesExactlyInAnyOrder(
            why -> assertThat(why).contains("Service is invalid", "70000"),
            why -> assertThat(why).contains("metadata.labels", "withheld"));
    assertThat(refused.stdout() + refused.stderr()).doesNotContain("sesame", "b3BlbiBzZXNhbWU");

    String home =
        "{id: home, template: {apiVersion: v1, kind: Namespace, metadata: {name: %s-new}}}"
            .formatted(cluster.name);
    String inside =
        "{id: inside, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: '${home.metadata.name}'}}}";
    String costly = ", names: '[]string | validation=\"self.all(a, self.all(b, a.contains(b)))\"'";
    Transcript partial =
        dryRun(
            admin,
            cluster.definition(fields + costly, service, secret, PAGE, home, inside)
                + "---\n"
                + cluster.instance("a", "port: 81"));
    assertThat(rejections(partial)).singleElement().asString().contains("cost");
    assertThat(notes(partial))
        .anyMatch(
            note -> note.contains("this change creates: ConfigMap " + cluster.name + "-new/a"))
        .anyMatch(note -> note.contains("new schema yet: " + cluster.kind));

    cluster.kubectl("create", "serviceaccount", "reader");
    cluster.apply(
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [get, list]}]}"
            .formatted(cluster.name));
    cluster.kubectl(
        "create",
        "clusterrolebinding",
        cluster.name,
        "--clusterrole=" + cluster.name,
        "--serviceaccount=" + cluster.namespace + ":reader");
    Path reader = cluster.sandbox().kubeconfigFor(cluster.namespace, "reader");
    eventually(
        () ->
            assertThat(dryRun(reader, broken))
                .returns(0, Transcript::exitCode)
                .extracting(Transcript::stderr)
                .asString()
                .contains("checked 0 of 4", "you lack the permission"));

    // A quota answers 403 too, but that is no missing permission.
    cluster.kubectl("create", "quota", "full", "--hard=services=1");
    eventually(
        () ->
            assertThat(rejections(dryRun(admin, valid)))
                .singleElement()
                .asString()
                .contains("exceeded quota"));

    assertThat(cluster.kubectl("get", objects, "-o", "json")).isEqualTo(before);
    assertThat(cluster.get("rgd/" + cluster.name).at("/metadata/generation").asInt()).isOne();
    assertThat(cluster.exists("namespace/" + cluster.name + "-new")).isFalse();
  }

  @Test
  void aDryRunFindsReplacementsAndUnknownFields() {
    String fields = "word: string | default=a, raw: 'object | default={}'";
    String pod =
        """
        {id: pod, updatePolicy: Recreate, template: {apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {containers: [{name: c, image: i, args: ["${schema.spec.word}"], resources: "${schema.spec.raw}"}]}}}""";
    String claim =
        """
        {id: claim, updatePolicy: Recreate, template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}}""";
    String definition = cluster.definition(fields, pod, claim);
    cluster.define(definition);
    cluster.create("a");
    Path admin = cluster.sandbox().kubeconfig();

    String reworded = definition + "---\n" + cluster.instance("a", "word: b");
    assertThat(run(admin, reworded, "diff", "--fail-on=replace").exitCode()).isZero();
    assertThat(run(admin, reworded, "diff", "--fail-on=replace", "--server-dry-run").exitCode())
        .isOne();
    assertThat(actions(dryRun(admin, reworded))).containsExactly("replace pod");
    assertThat(actions(dryRun(admin, definition.replace("2Gi", "1Gi"))))
        .containsExactly("held replace claim");
    assertThat(
            rejections(
                dryRun(admin, definition + "---\n" + cluster.instance("a", "raw: {limts: {}}"))))
        .singleElement()
        .asString()
        .contains("limts");
  }

  private static Stream<String> actions(Transcript diff) {
    return Json.parse(diff.stdout())
        .path("changes")
        .valueStream()
        .map(
            change ->
                "%s%s %s"
                    .formatted(
                        change.path("held").asBoolean(false) ? "held " : "",
                        Json.text(change.path("action")),
                        Json.text(change.path("resource"))));
  }

  private Transcript dryRun(Path user, String files) {
    return run(
        user,
        files,
        "diff",
        "--server-dry-run",
        "--fail-on=delete",
        "-n",
        cluster.namespace,
        "-o",
        "json");
  }

  private static Transcript run(Path user, String files, String... arguments) {
    return Transcript.in(
        Golden.ROOT,
        files,
        Stream.concat(Stream.of(arguments), Stream.of("-", "--kubeconfig=" + user))
            .toArray(String[]::new));
  }

  private static List<String> notes(Transcript diff) {
    return Json.texts(Json.parse(diff.stdout()).path("notes"));
  }

  private static Stream<String> rejections(Transcript diff) {
    return Json.parse(diff.stdout())
        .path("changes")
        .valueStream()
        .filter(change -> Json.text(change.path("action")).equals("reject"))
        .map(change -> Json.text(change.path("reason")));
  }
}
