package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read a cluster, on a kind that changes its version. */
@Tag("cluster")
class VersionToolsTest {
  private static final String SETTINGS =
      """
      {id: settings, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {count: "${string(schema.spec.%s)}"}}}""";

  private static final String PREVIOUS =
      """
      previousVersions: [{apiVersion: v1alpha1, deprecated: true, spec: {size: integer, legacy: boolean}, conversion: {dropped: [spec.legacy], toHub: {spec: {replicas: "${schema.spec.size}"}}, fromHub: {spec: {size: "${schema.spec.replicas}"}}}}], spec: {replicas""";

  @RegisterExtension final StoreCluster cluster = new StoreCluster();
  @TempDir Path folder;

  /** A kind whose webhook has gone would stall the garbage collector for the other tests. */
  @AfterEach
  void removeTheKind() {
    cluster.kubectl("delete", cluster.name, "--all");
    cluster.kubectl("delete", "rgd/" + cluster.name);
    cluster.kubectl("delete", "crd/" + cluster.name + "s.kro.run", "--ignore-not-found");
  }

  @Test
  void theToolsFollowItsInstancesThroughAChangeOfVersion() throws IOException {
    String onlyNew = cluster.definition("replicas: integer", SETTINGS.formatted("replicas"));
    String both = onlyNew.replace("spec: {replicas", PREVIOUS);
    cluster.define(
        cluster
            .definition("size: integer, legacy: boolean", SETTINGS.formatted("size"))
            .replace("apiVersion: v1, kind: Store", "apiVersion: v1alpha1, kind: Store"));
    cluster.apply(old("free", "size: 2, legacy: true") + "---\n" + old("pinned", "size: 3"));
    assertThat(run("rollout", "pin", cluster.name + "/pinned", "1").exitCode()).isZero();
    eventually(
        () -> assertThat(cluster.get("rgd/" + cluster.name).toString()).contains("\"pinned\":1"));
    cluster.awaitReady(cluster.name + "/free");
    cluster.awaitReady(cluster.name + "/pinned");

    Transcript predicted = run("diff", file(both), "--server-dry-run");
    assertThat(predicted.stdout())
        .contains("converted from v1alpha1 and stored as v1")
        .doesNotContain("data.count", "would");
    assertThat(predicted.stderr()).contains("free keeps spec.legacy only in the annotation");
    assertThat(
            run("diff", file(both.replace("${schema.spec.size}", "${schema.spec.size + 1}")))
                .stdout())
        .contains("data.count");

    cluster.define(both);
    eventually(
        () ->
            assertThat(run("diff", file(both)))
                .returns("", Transcript::stdout)
                .returns(0, Transcript::exitCode));
    for (String name : new String[] {"free", "pinned"}) {
      eventually(() -> assertThat(run("explain", cluster.name + "/" + name).exitCode()).isZero());
    }
    assertThat(run("explain", cluster.name + "/pinned").stdout())
        .contains("pinned to revision 1", "ConfigMap");
    assertThat(run("diff", file(both + "---\n" + old("pinned", "size: 7"))).stdout())
        .contains("data.count", "\"3\"", "\"7\"");
    assertThat(run("diff", file(onlyNew)).stdout())
        .contains("v1alpha1 cannot be retired yet, because an instance is pinned to revision 1");
    assertThat(run("portability").stdout()).contains("depends on Jackdaw's conversion webhook");
    assertThat(cluster.jackdaw("rollout", "history", cluster.name).exitCode()).isZero();
    assertThat(cluster.listed("prune", "list", cluster.name)).isEmpty();

    String instance = file(old("free", "size: 2"));
    assertThat(cluster.jackdaw("validate", instance).stdout()).contains("[deprecated-version]");
    assertThat(cluster.jackdaw("convert", instance).exitCode()).isZero();
    assertThat(Path.of(instance)).hasContent(cluster.instance("free", "replicas: 2"));
  }

  private String old(String name, String spec) {
    return cluster.instance(name, spec).replace("kro.run/v1", "kro.run/v1alpha1");
  }

  private String file(String text) throws IOException {
    return Files.writeString(folder.resolve("edit.yaml"), text).toString();
  }

  private Transcript run(String... arguments) {
    return cluster.jackdaw(
        Stream.concat(Stream.of(arguments), Stream.of("-n", cluster.namespace))
            .toArray(String[]::new));
  }
}
