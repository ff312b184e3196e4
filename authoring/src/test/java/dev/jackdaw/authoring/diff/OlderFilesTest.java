package dev.jackdaw.authoring.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class OlderFilesTest {
  private static final ResourceType SHOP =
      new ResourceType(new ApiKind("example.com", "v1", "Shop"), "shops", true);

  @Test
  void theLastOfItsKindAndNameIsWhatWasWritten() {
    ObjectNode later = instance("Shop", "a").put("later", true);
    OlderFiles files = holding(List.of(instance("Shop", "a"), later, instance("Stall", "a")));

    assertThat(files.lastWritten(shop("a"))).isEqualTo(later);
    assertThat(files.lastWritten(shop("b"))).isEqualTo(Json.object());
  }

  @Test
  void lookingUpEveryInstanceReadsEachOnce() {
    var reads = new AtomicInteger();
    List<ObjectNode> written =
        new AbstractList<>() {
          @Override
          public ObjectNode get(int index) {
            reads.incrementAndGet();
            return instance("Shop", "s" + index);
          }

          @Override
          public int size() {
            return 100;
          }
        };
    OlderFiles files = holding(written);

    for (int i = 0; i < written.size(); i++) {
      assertThat(files.lastWritten(shop("s" + i))).isEqualTo(instance("Shop", "s" + i));
    }
    assertThat(reads).hasValue(written.size());
  }

  private static OlderFiles holding(List<ObjectNode> written) {
    return new OlderFiles(List.of(), written, null, null, null);
  }

  private static ObjectRef shop(String name) {
    return new ObjectRef(SHOP, "default", name);
  }

  private static ObjectNode instance(String kind, String name) {
    ObjectNode object = Json.object().put("apiVersion", "example.com/v1").put("kind", kind);
    object.putObject("metadata").put("namespace", "default").put("name", name);
    return object;
  }
}
