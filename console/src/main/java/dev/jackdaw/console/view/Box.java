package dev.jackdaw.console.view;

import dev.jackdaw.core.graph.Node;
import dev.jackdaw.inspect.live.TreeRow;
import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * One box of an instance's drawing.
 *
 * @param key names it in a link. It is the resource's id wherever that is unique
 * @param node empty for the instance itself, and for an object that its graph does not want
 */
record Box(String key, TreeRow row, Optional<Node> node) {
  /** The key of the instance itself. */
  static final String ROOT = "";

  /**
   * The instance, and then its resources in dependency order. The tree lists unwanted objects one
   * by one after the resources. Those of one resource and state fold into a box, as a collection.
   */
  static List<Box> allIn(TreeRow tree, List<Node> nodes) {
    var boxes = new LinkedHashMap<String, Box>();
    boxes.put(ROOT, new Box(ROOT, tree, Optional.empty()));
    var unclaimed = new HashMap<String, Node>();
    nodes.forEach(node -> unclaimed.put(node.id(), node));
    var others = new LinkedHashMap<List<Object>, List<TreeRow>>();
    for (TreeRow row : tree.children()) {
      Node node = row.state() == State.HELD ? null : unclaimed.remove(row.resource());
      if (node != null) {
        boxes.put(node.id(), new Box(node.id(), row, Optional.of(node)));
      } else {
        others
            .computeIfAbsent(
                List.of(row.resource(), row.kind(), row.state()), _ -> new ArrayList<>())
            .add(row);
      }
    }
    for (List<TreeRow> rows : others.values()) {
      TreeRow first = rows.getFirst();
      String key = first.resource();
      while (boxes.containsKey(key)) {
        key += "~" + first.state().id();
      }
      TreeRow folded =
          new TreeRow(
              first.resource(), first.kind(), Optional.empty(), first.state(), List.of(), rows);
      boxes.put(key, new Box(key, rows.size() == 1 ? first : folded, Optional.empty()));
    }
    return List.copyOf(boxes.values());
  }

  /** The objects of a collection. The children of a nested instance belong to its own drawing. */
  List<TreeRow> items() {
    return row.object().isEmpty() ? row.children() : List.of();
  }
}
