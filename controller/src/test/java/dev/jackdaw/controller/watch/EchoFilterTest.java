package dev.jackdaw.controller.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jackdaw.core.document.Json;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class EchoFilterTest {
  private final AtomicInteger wakes = new AtomicInteger();
  private final EchoFilter filter = new EchoFilter(wakes::incrementAndGet);

  @ParameterizedTest
  @CsvSource({
    "children, a, 7, 0",
    "children, a, 6, 1",
    "children, a, 8, 1",
    "children, b, 7, 1",
    "references, a, 7, 1"
  })
  void onlyTheEventOfAWriteIsDropped(String cache, String uid, String version, int expected) {
    filter.during(
        () -> {
          filter.changed(cache, object(uid, version));
          filter.wrote("children", object("a", "7"));
          filter.changed(cache, object(uid, version));
          return "done";
        });

    assertThat(wakes).hasValue(expected);
  }

  @Test
  void anEventBetweenReconcilesWakesAtOnce() {
    filter.wrote("children", object("a", "7"));
    filter.changed("children", object("a", "7"));

    assertThat(wakes).hasValue(1);
  }

  @Test
  void aWriteThatIsStoredButNotAnsweredWakes() {
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                filter.during(
                    () -> {
                      filter.changed("children", object("a", "7"));
                      throw new IllegalStateException("no answer");
                    }));

    assertThat(wakes).hasValue(1);
  }

  private static ObjectNode object(String uid, String version) {
    ObjectNode object = Json.object();
    object.putObject("metadata").put("uid", uid).put("resourceVersion", version);
    return object;
  }
}
