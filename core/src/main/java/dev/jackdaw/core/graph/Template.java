package dev.jackdaw.core.graph;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.FieldPath;
import java.util.List;
import java.util.SequencedMap;
import tools.jackson.databind.JsonNode;

/** A JSON value with holes. */
public sealed interface Template {
  /** A subtree with no expression in it. */
  record Literal(JsonNode value) implements Template {}

  /** A hole, with its path from the template's root. */
  record Computed(FieldPath path, Expression expression) implements Template {}

  record Mapping(SequencedMap<String, Template> entries) implements Template {}

  record Sequence(List<Template> items) implements Template {}

  /** The holes, in the order written. */
  default List<Computed> holes() {
    return switch (this) {
      case Literal _ -> List.of();
      case Computed hole -> List.of(hole);
      case Mapping(var entries) ->
          entries.values().stream().flatMap(value -> value.holes().stream()).toList();
      case Sequence(var items) -> items.stream().flatMap(item -> item.holes().stream()).toList();
    };
  }
}
