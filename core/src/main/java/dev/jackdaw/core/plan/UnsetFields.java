package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.value.EmptyOptional;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The declared fields of a manifest whose value is an empty optional. They are left out, because an
 * applied null would reset whatever anyone else sets. A map's value and a list's item stay null, as
 * in kro.
 */
public record UnsetFields(List<FieldPath> paths) {
  public static final UnsetFields NONE = new UnsetFields(List.of());

  static UnsetFields in(JsonNode manifest, Optional<Schema> schema) {
    var paths = new ArrayList<FieldPath>();
    schema.ifPresent(root -> collect(manifest, root, FieldPath.ROOT, paths));
    return new UnsetFields(List.copyOf(paths));
  }

  /** The fields of a resource's template that would be left out if their optionals were empty. */
  public static UnsetFields possibleIn(Node node) {
    return in(withEmptyOptionals(node.template()), node.schema());
  }

  private static JsonNode withEmptyOptionals(Template template) {
    return switch (template) {
      case Template.Literal(var value) -> value;
      case Template.Computed(_, var expression) ->
          expression.type().isOptional() ? EmptyOptional.NODE : Json.NODES.nullNode();
      case Template.Sequence(var items) ->
          Json.array().addAll(items.stream().map(UnsetFields::withEmptyOptionals).toList());
      case Template.Mapping(var entries) -> {
        ObjectNode object = Json.object();
        entries.forEach((key, entry) -> object.set(key, withEmptyOptionals(entry)));
        yield object;
      }
    };
  }

  private static void collect(JsonNode value, Schema schema, FieldPath at, List<FieldPath> paths) {
    if (!holdsEmptyOptional(value)) {
      return;
    }
    value.forEachEntry(
        (key, entry) -> {
          if (entry instanceof EmptyOptional && schema.property(key).isPresent()) {
            paths.add(at.key(key));
          } else {
            schema.field(key).ifPresent(field -> collect(entry, field, at.key(key), paths));
          }
        });
    Optional<Schema> items = schema.items().filter(_ -> value.isArray());
    for (int i = 0; items.isPresent() && i < value.size(); i++) {
      collect(value.path(i), items.get(), at.index(i), paths);
    }
  }

  private static boolean holdsEmptyOptional(JsonNode value) {
    for (JsonNode part : value) {
      if (part instanceof EmptyOptional || holdsEmptyOptional(part)) {
        return true;
      }
    }
    return false;
  }

  ObjectNode removedFrom(ObjectNode manifest) {
    return edited(manifest, ObjectNode::remove);
  }

  /** The manifest as kro and earlier releases apply it, with a null in each of these fields. */
  public ObjectNode asNullsIn(ObjectNode manifest) {
    return edited(manifest, (holder, key) -> holder.putIfAbsent(key, holder.nullNode()));
  }

  private ObjectNode edited(ObjectNode manifest, BiConsumer<ObjectNode, String> edit) {
    ObjectNode copy = paths.isEmpty() ? manifest : manifest.deepCopy();
    for (FieldPath path : paths) {
      if (path.parent().in(copy) instanceof ObjectNode holder
          && path.steps().getLast() instanceof FieldPath.Key(var key)) {
        edit.accept(holder, key);
      }
    }
    return copy;
  }
}
