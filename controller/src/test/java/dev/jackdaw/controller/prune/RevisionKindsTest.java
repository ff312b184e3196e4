package dev.jackdaw.controller.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class RevisionKindsTest {
  private static final ApiKind OLD = ApiKind.of("example.com/v1", "Widget");
  private static final ApiKind NEW = ApiKind.of("example.com/v2", "Widget");

  private final RevisionKinds kinds = new RevisionKinds();

  @Test
  void theNewestRevisionDecidesTheVersionInWhateverOrderTheyArrive() {
    kinds.changed(null, revision("shop", 2, NEW));
    kinds.changed(null, revision("shop", 1, OLD));
    assertThat(kinds.all()).containsExactly(NEW);

    kinds.changed(revision("shop", 2, NEW), null);
    assertThat(kinds.all()).containsExactly(OLD);
    assertThat(kinds.of("shop").values()).containsExactly(OLD);
  }

  @Test
  void aKindStaysUntilItsLastDefinitionHasGone() {
    kinds.changed(null, revision("shop", 1, OLD));
    kinds.changed(null, revision("blog", 1, OLD));
    kinds.changed(revision("blog", 1, OLD), revision("blog", 1, OLD));

    kinds.changed(revision("shop", 1, OLD), null);
    assertThat(kinds.of("shop")).isEmpty();
    assertThat(kinds.all()).containsExactly(OLD);
    kinds.changed(revision("blog", 1, OLD), null);
    assertThat(kinds.all()).isEmpty();
  }

  @Test
  void theCopyOfARestoredRevisionOutlivesTheOriginal() {
    kinds.changed(null, revision("shop", 1, OLD));
    kinds.changed(null, revision("shop", 1, OLD));
    kinds.changed(revision("shop", 1, OLD), null);

    assertThat(kinds.all()).containsExactly(OLD);
  }

  private static ObjectNode revision(String definition, int number, ApiKind kind) {
    String yaml =
        """
        spec:
          revision: %s
          snapshot: {name: %s, spec: {resources: [{template: {apiVersion: %s, kind: %s}}]}}
        """
            .formatted(number, definition, kind.apiVersion(), kind.kind());
    return (ObjectNode) Yaml.parse(yaml).getFirst();
  }
}
