package dev.jackdaw.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.console.view.GraphLayout.Arrow;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.TreeRow;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DrawingTest {
  private static TreeRow row(String resource, String name, State state, TreeRow... children) {
    var secret = new ObjectRef(new ResourceType(ApiKind.SECRET, "secrets", true), "shop", name);
    return new TreeRow(
        resource, "Secret", Optional.of(secret), state, List.of(), List.of(children));
  }

  @Test
  void objectsThatNoResourceWantsFoldByResourceAndState() {
    TreeRow tree =
        row(
            "",
            "owner",
            State.DELETING,
            row("keys", "a", State.WAITING),
            row("keys", "b", State.HELD),
            row("keys", "c", State.WAITING),
            row("", "d", State.UNKNOWN));

    assertThat(Box.allIn(tree, List.of()))
        .map(box -> box.key() + " " + box.items().size())
        .containsExactly(" 0", "keys 2", "keys~held 0", "~unknown 0");
  }

  @Test
  void eachBoxIsToTheRightOfWhatItReadsAndNoTwoOverlap() {
    List<Arrow> arrows =
        List.of(
            new Arrow("a", "b"),
            new Arrow("a", "c"),
            new Arrow("b", "d"),
            new Arrow("c", "d"),
            new Arrow("a", "d"));
    GraphLayout layout = GraphLayout.of(List.of("a", "b", "c", "d"), arrows);

    for (int i = 0; i < arrows.size(); i++) {
      int start = layout.boxes().get(arrows.get(i).from()).x() + layout.boxWidth();
      int end = layout.boxes().get(arrows.get(i).to()).x();
      assertThat(start).isLessThan(end);
      assertThat(layout.routes().get(i).getFirst().x()).isEqualTo(start);
      assertThat(layout.routes().get(i).getLast().x()).isEqualTo(end);
    }
    assertThat(Math.abs(layout.boxes().get("b").y() - layout.boxes().get("c").y()))
        .isGreaterThan(layout.boxHeight());
  }
}
