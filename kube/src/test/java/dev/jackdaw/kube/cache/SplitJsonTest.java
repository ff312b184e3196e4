package dev.jackdaw.kube.cache;

import static dev.jackdaw.kube.cache.PackedJsonTest.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SplitJsonTest {
  /** Holds what was packed, as a cache would. */
  private final List<StoredJson> kept = new ArrayList<>();

  @Test
  void aChildThatCopiesAFileAddsOnlyItsOtherFields() {
    for (int i = 0; i < 20; i++) {
      pack(object("App", "app-" + i, text(1000 + i, 50_000)));
    }
    long instances = bytesKept();

    for (int i = 0; i < 20; i++) {
      pack(object("ConfigMap", "app-" + i, "short", text(1000 + i, 50_000)));
    }

    assertThat(instances).isGreaterThan(20 * 50_000);
    assertThat(bytesKept() - instances).isLessThan(20 * 200);
  }

  @Test
  void eachFileOfATemplateIsHeldAsItsDifferencesFromTheSameFileOfASibling() {
    for (int i = 0; i < 20; i++) {
      pack(object("Templated", "app-" + i, i + text(1100, 10_000), i + text(1101, 10_000)));
    }

    assertThat(bytesKept()).isLessThan(2 * 10_000 + 20 * 200);
  }

  @Test
  void stringsThatDifferInOneCharacterStayApart() {
    String half = text(1200, 25_000);

    pack(object("App", "a", half + "a" + half));
    pack(object("ConfigMap", "a", half + "b" + half));

    assertThat(kept.getFirst().json()).asString(UTF_8).contains(half + "a" + half);
    assertThat(kept.getLast().json()).asString(UTF_8).contains(half + "b" + half);
  }

  @Test
  void anyTextComesBackExactly() {
    for (String odd : List.of("\"", "\\", "\\\"", "\0", "\n", "é", "🐦", "\",\"")) {
      String file = odd + text(1300, 3000) + odd;
      ObjectNode object = object("Odd", odd, odd, file, file, "", odd.repeat(3000), odd);
      pack(object.put(file, file));
    }

    assertThat(kept).allMatch(SplitJson.class::isInstance);
  }

  @Test
  void aSecretKeepsNoOtherSecretsLongValuesAlive() {
    String certificates = text(1400, 10_000);
    pack(object("Secret", "old", certificates + "first-key"));
    pack(object("Secret", "new", certificates + "second-key"));

    assertThat(kept.getLast().pieces())
        .map(piece -> new String(piece.json(), UTF_8))
        .noneMatch(piece -> piece.contains("first-key"));
  }

  private long bytesKept() {
    return kept.stream()
        .flatMap(one -> one.pieces().stream())
        .distinct()
        .mapToLong(PackedJson::ownLength)
        .sum();
  }

  private void pack(ObjectNode object) {
    byte[] json = Json.mapper().writeValueAsBytes(object);
    kept.add(SplitJson.of(object, json.clone()));
    assertThat(kept.getLast().json()).isEqualTo(json);
  }

  private static ObjectNode object(String kind, String name, String... files) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", kind);
    object.putObject("metadata").put("name", name);
    List.of(files).forEach(object.putArray("files")::add);
    return object;
  }
}
