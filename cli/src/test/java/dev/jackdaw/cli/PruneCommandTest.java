package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.DATA;
import static dev.jackdaw.cli.StoreCluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.cli.support.Exit;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.sandbox.Gateway;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The prune commands, and the other commands that tell of holds, against a real controller. */
@Tag("cluster")
class PruneCommandTest {
  @RegisterExtension final StoreCluster cluster = new StoreCluster();

  @Test
  void holdsAreListedExplainedApprovedAndReleased() {
    holdDataOf("a", "b");
    String b = cluster.name + "/b";
    cluster.kubectl("annotate", cluster.name + "/a", Approvals.APPROVE + "=stale");

    assertThat(cluster.jackdaw("prune", "list", "-n", cluster.namespace).stdout())
        .containsSubsequence(
            "%s: %s %s/a".formatted(cluster.name, cluster.kind, cluster.namespace),
            "  prune: Secret %s/a-data".formatted(cluster.namespace),
            "since an edit of the definition",
            Approvals.APPROVE + ": \"data@");
    assertThat(cluster.listed("prune", "list", "-n", "default")).isEmpty();
    assertThat(cluster.jackdaw("explain", b, "-n", cluster.namespace).stdout())
        .containsSubsequence(
            "data: Secret %s/b-data  held".formatted(cluster.namespace),
            "since an edit of the definition",
            "jackdaw prune approve %s --instance b -n %s"
                .formatted(cluster.name, cluster.namespace),
            "jackdaw prune release %s --instance b -n %s"
                .formatted(cluster.name, cluster.namespace))
        .doesNotContain("no longer wanted");
    assertThat(cluster.jackdaw("portability", "-n", cluster.namespace).stdout())
        .containsSubsequence(
            cluster.name + ": objects are held", "at once", cluster.namespace + "/b");

    assertThat(cluster.listed("prune", "approve", cluster.name, "--instance", "a"))
        .containsExactly("prune a-data");
    assertThat(cluster.exists("secret/a-data")).isFalse();
    assertThat(Metadata.of(cluster.get(cluster.name + "/a")).annotation(Approvals.APPROVE))
        .matches("[0-9a-f]{12}");

    assertThat(cluster.listed("prune", "release", "rgd/" + cluster.name))
        .containsExactly("prune b-data");
    assertThat(cluster.exists("secret/b-data")).isTrue();
    assertThat(Metadata.of(cluster.get("secret/b-data")).labels().has(ApplySetLabels.PART_OF))
        .isFalse();
    assertThat(cluster.listed("prune", "list", cluster.name)).isEmpty();
  }

  @Test
  void onATerminalOnlyAYesApprovesAndOnlyWhatWasShown() {
    holdDataOf("a");
    assertThat(answering("\n", () -> {}, "prune", "approve", cluster.name))
        .isEqualTo(Exit.BAD_INPUT);
    assertThat(Metadata.of(cluster.get(cluster.name + "/a")).annotations().has(Approvals.APPROVE))
        .isFalse();

    Runnable anotherEdit =
        () -> {
          cluster.define(cluster.definition("", DATA.replace("-data", "-third")));
          cluster.awaitHeld(2);
        };
    assertThat(answering("y\n", anotherEdit, "prune", "approve", cluster.name)).isZero();
    assertThat(cluster.listed("prune", "list", cluster.name)).containsExactly("prune a-dtaa");

    assertThat(answering("yes\n", () -> {}, "prune", "approve", cluster.name)).isZero();
    assertThat(cluster.kubectl("get", "secrets", "-o", "name").strip()).isEqualTo("secret/a-third");
  }

  @Test
  void aDecisionStandsUntilAControllerAnswers() {
    holdDataOf("a");
    cluster.stop();
    Transcript run = cluster.jackdaw("prune", "approve", cluster.name, "--timeout=300ms");
    assertThat(run.exitCode()).isEqualTo(Exit.BAD_INPUT);
    assertThat(run.stderr()).contains("no controller has answered");
    assertThat(cluster.exists("secret/a-data")).isTrue();

    cluster.start();
    eventually(() -> assertThat(cluster.exists("secret/a-data")).isFalse());
  }

  @Test
  void anEditedRecordDeletesNothingAndIsPrintedAsText() {
    holdDataOf("a");
    cluster.kubectl("create", "secret", "generic", "bystander");
    cluster.stop();
    String record =
        Metadata.of(cluster.get(cluster.name + "/a"))
            .annotation(Holds.ANNOTATION)
            .replace("a-data", "bystander")
            .replace(
                Metadata.of(cluster.get("secret/a-data")).uid(),
                Metadata.of(cluster.get("secret/bystander")).uid())
            .replace("no longer", "\\u001b[2J\\nno longer")
            .replaceAll("\"token\":\"\\w+\"", "\"token\":\"000000000000\"");
    cluster.kubectl(
        "annotate", "--overwrite", cluster.name + "/a", Holds.ANNOTATION + "=" + record);

    assertThat(cluster.jackdaw("prune", "approve", cluster.name, "--timeout=1ms").stdout())
        .contains("bystander", "\\u001b[2J\\nno longer")
        .doesNotContain("\033");
    cluster.start();
    eventually(
        () ->
            assertThat(cluster.listed("prune", "list", cluster.name))
                .containsExactly("prune a-data"));
    assertThat(cluster.exists("secret/bystander")).isTrue();
  }

  @Test
  void aMistakenNameIsRefused() {
    holdDataOf("a");
    Transcript misspelt = cluster.jackdaw("prune", "approve", "x" + cluster.name);
    assertThat(misspelt.exitCode()).isEqualTo(Exit.BAD_INPUT);
    assertThat(misspelt.stderr()).contains("did you mean `%s`".formatted(cluster.name));
    assertThat(cluster.jackdaw("prune", "approve", cluster.name, "--instance", "b").exitCode())
        .isEqualTo(Exit.BAD_INPUT);
    assertThat(cluster.jackdaw("prune", "approve", cluster.name, "--instance=").exitCode())
        .isEqualTo(Exit.FAILED);
    assertThat(cluster.jackdaw("prune", "approve", cluster.name, "-n", "").exitCode())
        .isEqualTo(Exit.FAILED);
    assertThat(cluster.exists("secret/a-data")).isTrue();
  }

  @Test
  void leftoversAreListedAndGoOnlyWhenAskedFor() {
    holdDataOf("a", "b", "c");
    vanish("b", "c");
    assertThat(cluster.listed("prune", "list", cluster.name))
        .containsExactly(
            "prune a-data",
            "leftover b-data",
            "leftover b-dtaa",
            "leftover c-data",
            "leftover c-dtaa");

    assertThat(cluster.listed("prune", "approve", cluster.name)).containsExactly("prune a-data");
    assertThat(cluster.listed("prune", "approve", cluster.name)).isEmpty();
    assertThat(cluster.jackdaw("prune", "approve", cluster.name, "--instance", "c").stderr())
        .contains("pass --leftovers");
    assertThat(cluster.listed("prune", "release", cluster.name, "--instance", "c", "--leftovers"))
        .hasSize(2);
    assertThat(cluster.listed("prune", "approve", cluster.name, "--leftovers"))
        .containsExactly("leftover b-data", "leftover b-dtaa");

    assertThat(cluster.kubectl("get", "secrets", "-o", "name").lines())
        .containsExactly("secret/a-dtaa", "secret/c-data", "secret/c-dtaa");
    assertThat(cluster.listed("prune", "list", cluster.name)).isEmpty();
  }

  @Test
  void aLeftoverWhoseInstanceReturnsWhileTheQuestionIsOpenStays() {
    cluster.define(cluster.definition("", DATA));
    cluster.create("a");
    vanish("a");
    cluster.stop();
    String uid = Metadata.of(cluster.get("secret/a-data")).uid();

    assertThat(
            answering(
                "y\n",
                () -> cluster.apply(cluster.instance("a", "")),
                "prune",
                "approve",
                cluster.name,
                "--leftovers"))
        .isEqualTo(Exit.BAD_INPUT);
    assertThat(Metadata.of(cluster.get("secret/a-data")).uid()).isEqualTo(uid);
  }

  @Test
  void neitherAnOrphanNorACopyIsDeletedAsALeftover() {
    cluster.define(
        cluster.definition(
            "",
            DATA,
            DATA.replace("data", "kept")
                .replace("metakept", "metadata")
                .replace("template", "deletionPolicy: Orphan, template")));
    cluster.create("a");
    String elsewhere = cluster.sandbox().newNamespace("restored");
    ObjectNode copy = (ObjectNode) cluster.get("secret/a-data");
    copy.withObjectProperty("metadata")
        .retain("name", "labels", "annotations")
        .put("namespace", elsewhere);
    cluster.sandbox().kubectl().runWithInput(copy.toString(), "create", "-f", "-").orThrow();
    assertThat(cluster.listed("prune", "list", cluster.name)).isEmpty();
    assertThat(cluster.listed("prune", "list", cluster.name, "-n", elsewhere)).isEmpty();

    vanish("a");
    Transcript run = cluster.jackdaw("prune", "approve", cluster.name, "--leftovers");
    assertThat(run.exitCode()).isEqualTo(Exit.BAD_INPUT);
    assertThat(run.stderr())
        .contains("deletionPolicy is Orphan", "may be a restored copy", "1 deleted.");
    assertThat(cluster.kubectl("get", "secrets", "-o", "name").strip()).isEqualTo("secret/a-kept");
    assertThat(cluster.sandbox().kubectl("get", "secret/a-data", "-n", elsewhere).exitCode())
        .isZero();
  }

  @Test
  void aLateCreateInANamespaceThatTheInventoryHasDroppedIsListed() {
    cluster.define(cluster.definition("", DATA));
    cluster.create("a");
    ObjectNode late = (ObjectNode) cluster.get("secret/a-data");
    late.withObjectProperty("metadata")
        .retain("name", "labels", "annotations")
        .put("namespace", cluster.sandbox().newNamespace("dropped"));

    cluster
        .sandbox()
        .kubectl()
        .runWithInput(
            late.toString(),
            "apply",
            "--server-side",
            "--field-manager=kro.run/applyset",
            "-f",
            "-")
        .orThrow();

    assertThat(cluster.listed("prune", "list", cluster.name)).containsExactly("leftover a-data");
  }

  @Test
  void aChildWithNoLabelsIsListedUnlessAnInstanceRecordsIt() {
    cluster.define(cluster.definition("", DATA));
    cluster.create("a");
    cluster.stop();
    // What the API server stores when a webhook takes the labels off a create.
    cluster.kubectl("create", "secret", "generic", "bare");
    cluster.kubectl(
        "patch",
        "secret/bare",
        "--type=merge",
        "-p",
        """
        metadata:
          managedFields:
            - {manager: kro.run/applyset, operation: Apply, apiVersion: v1, fieldsType: FieldsV1,
               fieldsV1: {"f:metadata": {"f:labels": {"f:applyset.kubernetes.io/part-of": {}}}}}
        """);
    cluster.kubectl("create", "secret", "generic", "bystander");
    String[] list = {"prune", "list", "-n", cluster.namespace};

    assertThat(cluster.listed(list)).containsExactly("leftover bare");
    assertThat(cluster.jackdaw(list).stdout()).contains("an unknown instance");

    String a = cluster.name + "/a";
    cluster.kubectl(
        "annotate",
        a,
        "%s=Secret %s/bare".formatted(RecordAnnotations.UNLABELLED, cluster.namespace));
    assertThat(cluster.listed(list)).isEmpty();
    cluster.kubectl("annotate", a, RecordAnnotations.UNLABELLED + "-");

    assertThat(cluster.jackdaw("prune", "approve", cluster.name, "--leftovers").stderr())
        .contains("bare is passed over, since nothing on it says which instance made it");
    assertThat(cluster.listed("prune", "release", cluster.name, "--leftovers"))
        .containsExactly("leftover bare");
    assertThat(cluster.listed(list)).isEmpty();
    assertThat(cluster.exists("secret/bare")).isTrue();
  }

  @Test
  void aLeftoverThatWasNeverRecordedLosesTheFinalizerThatWaitedForThat() {
    cluster.define(cluster.definition("", DATA));
    Stream.of("a", "b", "c").forEach(cluster::create);
    vanish("a", "b", "c");
    String finalizer = "metadata: {finalizers: [%s]}".formatted(CreatedOnce.FINALIZER);
    cluster.kubectl(
        "patch", "secret", "a-data", "b-data", "c-data", "--type=merge", "-p", finalizer);
    cluster.kubectl("delete", "secret/b-data", "--wait=false");

    cluster.listed("prune", "release", cluster.name, "--instance", "c", "--leftovers");
    assertThat(cluster.listed("prune", "approve", cluster.name, "--leftovers"))
        .containsExactly("leftover a-data", "leftover b-data");

    assertThat(cluster.kubectl("get", "secrets", "-o", "name").strip()).isEqualTo("secret/c-data");
    assertThat(Metadata.of(cluster.get("secret/c-data")).finalizers()).isEmpty();
  }

  @Test
  void aWriteToALeftoverThatLandsBehindA502CountsAsDone() {
    cluster.define(cluster.definition("", DATA));
    Stream.of("a", "b").forEach(cluster::create);
    vanish("a", "b");
    String finalizers =
        "metadata: {finalizers: [%s, example.com/slow]}".formatted(CreatedOnce.FINALIZER);
    cluster.kubectl("patch", "secret", "a-data", "b-data", "--type=merge", "-p", finalizers);

    try (var gateway = new Gateway(cluster.sandbox())) {
      var writes = new AtomicInteger();
      var lost = new Gateway.Action.Replace(new Gateway.Action.Reply(502, "upstream reset"));
      gateway.decide(
          call ->
              call.isWrite()
                      && call.target().contains("/secrets/")
                      && writes.getAndIncrement() % 2 == 0
                  ? lost
                  : Gateway.Action.FORWARD);
      String via = "--kubeconfig=" + gateway.kubeconfig(cluster.sandbox().kubeconfig());
      var printed = new StringWriter();
      var out = new PrintWriter(printed);
      var terminal =
          new Terminal(InputStream.nullInputStream(), out, out, Golden.ROOT, false, false);
      for (String decision : List.of("approve --instance a", "release --instance b")) {
        String line =
            "prune %s %s -n %s --leftovers %s"
                .formatted(decision, cluster.name, cluster.namespace, via);
        assertThat(Jackdaw.run(terminal, line.split(" "))).as(printed::toString).isZero();
      }
      assertThat(printed.toString()).contains("1 deleted.", "1 released.");
      assertThat(writes).hasValue(8);
    }
    assertThat(Metadata.of(cluster.get("secret/a-data")).isTerminating()).isTrue();
    assertThat(Metadata.of(cluster.get("secret/b-data")).labels().has(ApplySetLabels.PART_OF))
        .isFalse();
    cluster.kubectl(
        "patch",
        "secret",
        "a-data",
        "b-data",
        "--type=merge",
        "-p",
        "metadata: {finalizers: null}");
  }

  @Test
  void leftoversOutlastTheirDefinition() {
    cluster.define(cluster.definition("", DATA));
    cluster.create("a");
    vanish("a");

    cluster.kubectl("delete", "rgd", cluster.name);

    assertThat(cluster.listed("prune", "list", "-n", cluster.namespace))
        .containsExactly("leftover a-data");
    assertThat(cluster.listed("prune", "approve", cluster.name, "--leftovers"))
        .containsExactly("leftover a-data");
    assertThat(cluster.exists("secret/a-data")).isFalse();
  }

  @Test
  void aSeededPasswordOutlastsItsReleaseAsALeftoverAndIsNotPortable() {
    cluster.define(
        cluster.definition(
            "",
            DATA.replace(
                "kind: Secret,",
                "kind: Secret, stringData: {password: \"${schema.metadata.uid}\"},")));
    cluster.create("a");
    JsonNode password = cluster.get("secret/a-data").path("data");
    vanish("a");
    assertThat(cluster.listed("prune", "release", cluster.name, "--leftovers")).hasSize(1);

    cluster.create("a");
    cluster.awaitHeld(1);
    assertThat(cluster.listed("prune", "release", cluster.name))
        .containsExactly("overwrite a-data");
    assertThat(cluster.get("secret/a-data").path("data")).isEqualTo(password);
    assertThat(cluster.jackdaw("portability", "-n", cluster.namespace).stdout())
        .containsSubsequence(
            cluster.name + ": children keep values", "overwrite", cluster.namespace + "/a");
  }

  private void holdDataOf(String... instances) {
    cluster.define(cluster.definition("", DATA));
    Stream.of(instances).forEach(cluster::create);
    cluster.define(cluster.definition("", DATA.replace("-data", "-dtaa")));
    cluster.awaitHeld(instances.length);
  }

  /** The instances go, and no controller sees it. */
  private void vanish(String... instances) {
    cluster.stop();
    for (String instance : instances) {
      cluster.kubectl(
          "patch", cluster.name, instance, "--type=merge", "-p", "metadata: {finalizers: null}");
      cluster.kubectl("delete", cluster.name, instance);
    }
    cluster.start();
  }

  /** Runs the command on a terminal, whose user answers after {@code meanwhile}. */
  private int answering(String answer, Runnable meanwhile, String... arguments) {
    var in =
        new ByteArrayInputStream(answer.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            if (pos == 0) {
              meanwhile.run();
            }
            return super.read(buffer, offset, length);
          }
        };
    var printed = new StringWriter();
    var out = new PrintWriter(printed);
    int status =
        Jackdaw.run(
            new Terminal(in, out, out, Golden.ROOT, false, true),
            cluster.withKubeconfig(arguments));
    assertThat(printed.toString()).containsSubsequence(cluster.namespace + "/a-d", "? [y/N]");
    return status;
  }
}
