package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.DATA;
import static dev.jackdaw.cli.StoreCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.kube.lease.ShardAssignment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What {@code diff} says would be held, beside what a real controller then does. */
@Tag("cluster")
class HeldDiffTest {
  private static final String OPTIONAL =
      DATA.replace("template", "includeWhen: [\"${schema.spec.persist}\"], template");

  @RegisterExtension final StoreCluster cluster = new StoreCluster();
  @TempDir Path folder;

  @Test
  void aRenameIsHeldUnlessTheFilesApproveIt() throws IOException {
    String instance = "---\n" + cluster.instance("a", "");
    String older = cluster.definition("", DATA);
    String newer = cluster.definition("", DATA.replace("-data", "-dtaa"));
    cluster.define(older);
    cluster.create("a");

    JsonNode predicted = diff(older + instance, newer + instance);
    assertThat(actions(predicted)).containsExactly("held delete a-data", "create a-dtaa");
    String value = Json.text(predicted.at("/changes/0/approvals/0"));
    assertThat(actions(live(newer, "--prune-policy=Automatic"))).contains("delete a-data");
    assertThat(
            actions(diff(older + instance, annotated(newer, Approvals.APPROVE, value) + instance)))
        .contains("delete a-data");
    assertThat(
            actions(diff(older + instance, annotated(newer, Approvals.RELEASE, value) + instance)))
        .contains("release a-data");

    cluster.define(newer);
    cluster.awaitHeld(1);
    assertThat(cluster.jackdaw("prune", "list", cluster.name).stdout()).contains('"' + value + '"');
    assertThat(actions(live(newer))).isEmpty();
    assertThat(live(newer).path("notes").toString()).contains("held, before and after", value);
    assertThat(actions(live(annotated(newer, Approvals.APPROVE, value))))
        .containsExactly("delete a-data");

    cluster.define(annotated(newer, Approvals.APPROVE, value));
    eventually(() -> assertThat(cluster.exists("secret/a-data")).isFalse());
  }

  @Test
  void anInstancesOwnEditIsNotHeld() throws IOException {
    String definition = cluster.definition("persist: boolean | default=true", OPTIONAL);
    cluster.define(definition);
    cluster.create("a");
    String edited = cluster.instance("a", "persist: false");

    assertThat(
            actions(
                diff(
                    definition + "---\n" + cluster.instance("a", ""),
                    definition + "---\n" + edited)))
        .containsExactly("delete a-data");
    cluster.apply(edited);
    eventually(() -> assertThat(cluster.exists("secret/a-data")).isFalse());
  }

  @Test
  void aReplacementIsHeldUnlessTheInstanceAsksForIt() throws IOException {
    String sealed =
        DATA.replace("template", "updatePolicy: Recreate, template")
            .replace(
                "kind: Secret,",
                "kind: Secret, immutable: true, stringData: {key: \"one-${schema.spec.key}\"},");
    String older = cluster.definition("key: string | default=x", sealed);
    String newer = older.replace("one-", "two-");
    String instance = "---\n" + cluster.instance("a", "");
    cluster.define(older);
    cluster.create("a");

    assertThat(
            actions(diff(older + instance, older + "---\n" + cluster.instance("a", "key: other"))))
        .containsExactly("replace a-data");
    JsonNode predicted = diff(older + instance, newer + instance);
    assertThat(actions(predicted)).containsExactly("held replace a-data");

    cluster.define(newer);
    cluster.awaitHeld(1);
    assertThat(cluster.jackdaw("prune", "list", cluster.name).stdout())
        .contains("replace: Secret", predicted.at("/changes/0/approvals/0").toString());
  }

  @Test
  void aChangedDefaultReachesOnlyAnInstanceThatNeverStoredIt() throws IOException {
    String config = DATA.replace("Secret", "ConfigMap");
    cluster.define(cluster.definition("", config));
    cluster.create("older");
    String added =
        cluster.definition(
            "persist: boolean | default=true", OPTIONAL.replace("Secret", "ConfigMap"));
    cluster.define(added);
    eventually(
        () ->
            assertThat(cluster.get(cluster.name + "/older").path("spec").has("persist")).isTrue());
    cluster.create("newer");
    String changed = added.replace("default=true", "default=false");

    assertThat(actions(live(changed))).containsExactly("delete older-data");
    cluster.define(changed);
    eventually(() -> assertThat(cluster.exists("configmap/older-data")).isFalse());
    assertThat(cluster.exists("configmap/newer-data")).isTrue();
  }

  @Test
  void theLabelsOfAShardedControllerAreNoChangeAndLeaveWithAReleasedChild() throws IOException {
    cluster.stop();
    cluster.start(new ShardAssignment(2, Set.of(0, 1), true));
    String copies =
        """
        {id: copies, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: copies, labels: "${schema.metadata.labels}"}, data: "${ {'count': string(size(data.metadata.labels))} }"}}""";
    String once =
        DATA.replace("id: data", "id: once")
            .replace("-data", "-once")
            .replace("template", "updatePolicy: CreateOnly, template");
    String older = cluster.definition("", DATA, once, copies);
    String newer = older.replace("-data", "-dtaa");
    cluster.define(older);
    cluster.create("a");
    assertThat(Metadata.of(cluster.get("secret/a-data")).label(Buckets.CHILD_LABEL)).isNotEmpty();

    assertThat(actions(live(older + "---\n" + cluster.instance("a", ""), "--server-dry-run")))
        .isEmpty();
    assertThat(live(newer).toString()).contains("a-dtaa").doesNotContain("bucket");
    Transcript explained = cluster.jackdaw("explain", cluster.name + "/a", "-n", cluster.namespace);
    assertThat(explained.exitCode()).as(explained.stdout()).isZero();
    assertThat(explained.stdout()).contains("a-data", "a-once").doesNotContain("bucket");

    cluster.define(newer);
    cluster.awaitHeld(1);
    assertThat(cluster.listed("prune", "release", cluster.name)).containsExactly("prune a-data");
    eventually(() -> assertThat(Metadata.of(cluster.get("secret/a-data")).labels()).isEmpty());
    assertThat(cluster.exists("secret/a-data")).isTrue();
  }

  private String annotated(String definition, String key, String value) {
    return definition.replace(
        "{name: %s}".formatted(cluster.name),
        "{name: %s, annotations: {%s: '%s'}}".formatted(cluster.name, key, value));
  }

  /** Against the cluster, having checked that the older files give the same. */
  private JsonNode diff(String older, String newer) throws IOException {
    JsonNode live = live(newer);
    Path from = Files.writeString(folder.resolve("older.yaml"), older);
    JsonNode offline =
        Json.parse(
            Transcript.of(
                    "diff", folder.resolve("newer.yaml").toString(), "--from=" + from, "-o", "json")
                .stdout());
    assertThat(actions(offline)).isEqualTo(actions(live));
    assertThat(offline.findValues("approvals")).isEqualTo(live.findValues("approvals"));
    return live;
  }

  private JsonNode live(String files, String... flags) throws IOException {
    Path newer = Files.writeString(folder.resolve("newer.yaml"), files);
    Transcript run =
        cluster.jackdaw(
            Stream.concat(Stream.of("diff", newer.toString(), "-o", "json"), Stream.of(flags))
                .toArray(String[]::new));
    assertThat(run.stdout()).as(run.stderr()).contains("\"changes\"");
    return Json.parse(run.stdout());
  }

  private static List<String> actions(JsonNode diff) {
    var actions = new ArrayList<String>();
    for (JsonNode change : diff.path("changes")) {
      String action = (change.has("held") ? "held " : "") + Json.text(change.path("action"));
      change
          .path("targets")
          .forEach(target -> actions.add(action + " " + Json.text(target.at("/object/name"))));
    }
    return actions;
  }
}
