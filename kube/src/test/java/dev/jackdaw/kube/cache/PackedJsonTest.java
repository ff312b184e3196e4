package dev.jackdaw.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class PackedJsonTest {
  /** Holds what was packed, as a cache would. */
  private final List<PackedJson> kept = new ArrayList<>();

  @Test
  void childrenOfTemplatesThatLookAlikeEachFindTheirOwnSiblings() {
    for (int i = 0; i < 20; i++) {
      pack("left", i, text(1, 50_000));
      pack("right", i, text(2, 50_000));
    }

    assertThat(kept.stream().map(PackedJsonTest::base).distinct()).hasSize(2);
    assertThat(kept.subList(2, 40)).map(PackedJson::ownLength).allMatch(length -> length < 200);
  }

  @Test
  void aBaseFromBeforeTheTemplateChangedIsReplaced() {
    pack("edited", 0, text(3, 40_000) + text(4, 10_000));

    for (int i = 1; i < 40; i++) {
      pack("edited", i, text(3, 40_000) + text(5, 10_000));
    }

    assertThat(kept.stream().map(PackedJsonTest::base).distinct()).hasSize(2);
    assertThat(kept.subList(25, 40)).map(PackedJson::ownLength).allMatch(length -> length < 200);
  }

  @Test
  void aSmallObjectKeepsNoLargeOneAlive() {
    pack("shrunk", 0, text(6, 1000) + text(7, 100_000));

    pack("shrunk", 1, text(6, 1000));

    assertThat(base(kept.getLast()).ownLength()).isLessThan(2000);
  }

  @Test
  void aSecretKeepsNoOtherSecretsValuesAlive() {
    for (int i = 0; i < 2; i++) {
      ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
      secret.putObject("data").put("ca.crt", text(8, 1000)).put("password", "password" + i);
      kept.add(PackedJson.of(secret, Json.mapper().writeValueAsBytes(secret)));
    }

    assertThat(base(kept.getLast()).json()).asString().doesNotContain("password0");
  }

  private static PackedJson base(PackedJson packed) {
    return packed.pieces().getLast();
  }

  private void pack(String resource, int number, String file) {
    ObjectNode object = Json.object().put("kind", "ConfigMap");
    object
        .putObject("metadata")
        .put("name", "app-" + number)
        .put("uid", text(100 + number, 36))
        .putObject("labels")
        .put("kro.run/node-id", resource);
    object.putObject("data").put("file", "# For app-" + number + "\n" + file);
    kept.add(PackedJson.of(object, Json.mapper().writeValueAsBytes(object)));
    assertThat(Json.parse(kept.getLast().json())).isEqualTo(object);
  }

  /** Has nothing in common with the text of another seed. */
  static String text(int seed, int length) {
    byte[] bytes = new byte[length / 2];
    new Random(seed).nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
