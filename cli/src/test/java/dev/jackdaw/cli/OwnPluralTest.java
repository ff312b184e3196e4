package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read a cluster, on a kind that has chosen its plural. */
@Tag("cluster")
class OwnPluralTest {
  @RegisterExtension final StoreCluster cluster = new StoreCluster();

  @Test
  void theToolsFindItsInstancesEvenAfterAnEditThatIsRefused(@TempDir Path folder)
      throws IOException {
    String plural = "own" + cluster.name;
    String derived =
        cluster.definition(
            "tag: integer", StoreCluster.DATA.replace("id: data", "id: graphengine"));
    String own = derived.replace("spec: {tag", "plural: %s, spec: {tag".formatted(plural));
    cluster.define(own);
    cluster.create("a");
    String hasPlural = "%s: plural: %s".formatted(cluster.name, plural);
    String hasReservedId = cluster.name + ": Versions of kro at spec.resources[0].id";
    assertThat(portability("0.9")).contains(hasPlural).doesNotContain(hasReservedId);
    assertThat(portability("0.10")).contains(hasReservedId).doesNotContain(hasPlural);

    String refusal = "the plural must stay `%s`".formatted(plural);
    Path edit = Files.writeString(folder.resolve("edit.yaml"), derived);
    assertThat(cluster.jackdaw("diff", edit.toString()).stdout()).contains(refusal);
    cluster.apply(derived);
    eventually(() -> assertThat(cluster.get("rgd/" + cluster.name).toString()).contains(refusal));
    assertThat(portability("0.9")).contains(cluster.name + ": it is not Ready");
    assertThat(cluster.jackdaw("explain", cluster.name + "/a", "-n", cluster.namespace).stdout())
        .contains("a-data");

    assertThat(cluster.jackdaw("diff", edit.toString()).stdout()).contains(refusal);
    Files.writeString(edit, own);
    assertThat(cluster.jackdaw("diff", edit.toString()).stdout()).doesNotContain("refused");
    cluster.define(own);
  }

  private String portability(String version) {
    return cluster
        .jackdaw("portability", "-n", cluster.namespace, "--kro-version", version)
        .stdout();
  }
}
