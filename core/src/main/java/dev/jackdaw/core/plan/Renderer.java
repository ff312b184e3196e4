package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills a resource's template, once for each of its items. */
record Renderer(Bindings bindings, Budget budget, int maxCollectionSize) {

  /** One manifest for each item; a resource with no {@code forEach} has one item. */
  Attempt<List<JsonNode>> render(Node node) {
    Set<String> iterators =
        node.forEach().stream().map(Node.Dimension::iterator).collect(Collectors.toSet());
    var common = new ArrayList<Template.Computed>();
    var varying = new ArrayList<Template.Computed>();
    for (Template.Computed hole : node.template().computedFields()) {
      boolean same =
          iterators.isEmpty() || Collections.disjoint(hole.expression().references(), iterators);
      (same ? common : varying).add(hole);
    }
    return evaluate(common, bindings, Map.of())
        .then(shared -> items(node).then(items -> fillEach(node, items, varying, shared)));
  }

  /** Whether a {@code forEach} list is known to be empty. */
  boolean hasNoItems(Node node) {
    return items(node) instanceof Attempt.Got<List<Bindings>>(var items) && items.isEmpty();
  }

  private Attempt<List<JsonNode>> fillEach(
      Node node,
      List<Bindings> items,
      List<Template.Computed> holes,
      Map<FieldPath, JsonNode> shared) {
    return Attempt.each(
        items, item -> evaluate(holes, item, shared).map(values -> fill(node.template(), values)));
  }

  private Attempt<Map<FieldPath, JsonNode>> evaluate(
      List<Template.Computed> holes, Bindings scope, Map<FieldPath, JsonNode> known) {
    if (holes.isEmpty()) {
      return Attempt.of(known);
    }
    Map<FieldPath, JsonNode> values = new HashMap<>(known);
    for (Template.Computed hole : holes) {
      switch (Attempt.evaluate(hole.path(), hole.expression(), scope, budget)) {
        case Attempt.Got<JsonNode>(var value) -> values.put(hole.path(), value);
        case Attempt.Stopped<JsonNode>(var outcome) -> {
          return new Attempt.Stopped<>(outcome);
        }
      }
    }
    return Attempt.of(values);
  }

  /** The product of the dimensions, the last varying fastest. */
  private Attempt<List<Bindings>> items(Node node) {
    var lists = new ArrayList<JsonNode>();
    double size = 1; // Ten dimensions can overflow a long.
    for (Node.Dimension dimension : node.forEach()) {
      String where = "forEach " + dimension.iterator();
      switch (Attempt.evaluate(where, dimension.items(), bindings, budget)) {
        case Attempt.Stopped<JsonNode>(var outcome) -> {
          return new Attempt.Stopped<>(outcome);
        }
        case Attempt.Got<JsonNode>(var list) -> lists.add(list);
      }
      if (!lists.getLast().isArray()) {
        return Attempt.failed(
            "%s: %s did not give a list".formatted(where, dimension.items().source()));
      }
      if (lists.getLast().isEmpty()) {
        return Attempt.of(List.of());
      }
      size *= lists.getLast().size();
    }
    if (!lists.isEmpty() && size > maxCollectionSize) {
      return Attempt.failed(
          "forEach would make %s objects, and the limit is %s"
              .formatted((long) size, maxCollectionSize));
    }
    List<Bindings> items = List.of(bindings);
    for (int i = 0; i < lists.size(); i++) {
      String iterator = node.forEach().get(i).iterator();
      JsonNode list = lists.get(i);
      items =
          items.stream()
              .flatMap(outer -> list.valueStream().map(value -> bind(outer, iterator, value)))
              .toList();
    }
    return Attempt.of(items);
  }

  static Bindings bind(Bindings outer, String name, JsonNode value) {
    return variable -> variable.equals(name) ? value : outer.valueOf(variable);
  }

  static JsonNode fill(Template template, Map<FieldPath, JsonNode> values) {
    return switch (template) {
      case Template.Literal(var value) -> value;
      case Template.Computed(var path, _) -> values.getOrDefault(path, Json.NODES.missingNode());
      case Template.Mapping(var entries) -> {
        ObjectNode object = Json.object();
        entries.forEach((key, entry) -> object.set(key, fill(entry, values)));
        yield object.removeIf(JsonNode::isMissingNode);
      }
      case Template.Sequence(var items) -> {
        ArrayNode array = Json.array();
        items.forEach(item -> array.add(fill(item, values)));
        yield array.removeIf(JsonNode::isMissingNode);
      }
    };
  }
}
