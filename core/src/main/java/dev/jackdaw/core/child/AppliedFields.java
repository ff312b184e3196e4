package dev.jackdaw.core.child;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The part of a live object that one manager applied, as the API server records it: a tree of
 * {@code f:name} for a field, {@code k:{...}} for a list item by key and {@code v:...} for one by
 * value. A place with nothing below it is owned whole.
 */
public final class AppliedFields {

  private final JsonNode fields;
  private final ObjectNode stored;
  private final ObjectNode live;

  /** A list item that the manager owns some of. */
  private record Item(JsonNode selector, boolean byKey, JsonNode fields) {
    boolean isLive(JsonNode item) {
      return selects(item, _ -> false);
    }

    JsonNode withKeys(JsonNode values) {
      return byKey
          ? Json.object().setAll((ObjectNode) selector).setAll((ObjectNode) values)
          : values;
    }

    /** The server fills in a defaulted key, such as a port's protocol, which we may not send. */
    boolean isWanted(JsonNode item) {
      return selects(item, key -> !item.has(key));
    }

    private boolean selects(JsonNode item, Predicate<String> isSkipped) {
      if (!byKey) {
        return Json.same(selector, item);
      }
      // No stream, since this runs for each pair of items in a list.
      for (String key : selector.propertyNames()) {
        if (!isSkipped.test(key) && !Json.same(selector.path(key), item.path(key))) {
          return false;
        }
      }
      return true;
    }
  }

  /** A place in the live object, whose lists may be in another order, and what is owned there. */
  private record Location(FieldPath path, JsonNode fields) {}

  public AppliedFields(String manager, ObjectNode live) {
    this.fields = ManagedFields.appliedAtItsVersionBy(manager, live);
    this.stored = live;
    this.live = ApiKind.of(live).isSecret() ? withStringData(live) : live;
  }

  /** The object with none but the manager's fields: applying it would change nothing. */
  public ObjectNode values() {
    return fields.isEmpty() ? Json.object() : (ObjectNode) extract(fields, stored);
  }

  private static JsonNode extract(JsonNode fields, JsonNode live) {
    if (fields.isEmpty() || !live.isContainer()) {
      return live;
    }
    if (live.isArray()) {
      List<Item> owned = items(fields);
      ArrayNode items = Json.array();
      for (JsonNode item : live) {
        owned.stream()
            .filter(candidate -> candidate.isLive(item))
            .forEach(match -> items.add(match.withKeys(extract(match.fields(), item))));
      }
      return items;
    }
    ObjectNode object = Json.object();
    live.forEachEntry(
        (key, value) -> {
          if (fields.has("f:" + key)) {
            object.set(key, extract(fields.path("f:" + key), value));
          }
        });
    return object;
  }

  /** Whether the manager may have applied a null at this place of the manifest. */
  boolean mayBeNull(FieldPath path, ObjectNode manifest) {
    JsonNode owned = locate(path, manifest).fields();
    // Inside a value that is owned whole, only a null that was stored makes a difference.
    return (owned.isObject() && owned.isEmpty()) || path.in(stored).isNull();
  }

  /** Where the object has this place of the manifest, if the manager applied all that it holds. */
  Optional<FieldPath> whollyOwned(FieldPath path, ObjectNode manifest) {
    Location found = locate(path, manifest);
    JsonNode value = found.path().in(stored);
    return !found.fields().isEmpty() && Json.same(extract(found.fields(), value), value)
        ? Optional.of(found.path())
        : Optional.empty();
  }

  private Location locate(FieldPath path, ObjectNode manifest) {
    if (path.isRoot()) {
      return new Location(path, fields);
    }
    Location parent = locate(path.parent(), manifest);
    if (path.steps().getLast() instanceof FieldPath.Key(var key)) {
      return new Location(parent.path().key(key), parent.fields().path("f:" + key));
    }
    JsonNode list = parent.path().in(stored);
    for (Item item : items(parent.fields())) {
      for (int i = 0; item.isWanted(path.in(manifest)) && i < list.size(); i++) {
        if (item.isLive(list.path(i))) {
          return new Location(parent.path().index(i), item.fields());
        }
      }
    }
    return new Location(path, Json.NODES.missingNode());
  }

  /** Changes when a field is taken from the manager, or one of its values is edited. */
  public Digest digest() {
    return Digest.of(Json.array().add(fields).add(extract(fields, live)));
  }

  /**
   * Whether applying this manifest would surely change nothing. A value that the server has
   * normalised gives false, which costs one needless apply.
   */
  public boolean areExactly(ObjectNode manifest) {
    // What names the object is never recorded as a field.
    ObjectNode wanted = Json.object().setAll(manifest);
    wanted.remove(List.of("apiVersion", "kind"));
    if (manifest.get("metadata") instanceof ObjectNode metadata) {
      if (wanted
          .putObject("metadata")
          .setAll(metadata)
          .remove(List.of("name", "namespace"))
          .isEmpty()) {
        wanted.remove("metadata");
      }
    }
    return matches(fields, wanted, live);
  }

  private static boolean matches(JsonNode fields, JsonNode wanted, JsonNode live) {
    int owned = fields.size() - (fields.has(".") ? 1 : 0);
    if (owned == 0) {
      boolean nothing = wanted.isNull() || (wanted.isContainer() && wanted.isEmpty());
      return !fields.isMissingNode() && (live.isMissingNode() ? nothing : Json.same(wanted, live));
    }
    if (wanted.size() != owned) {
      return false;
    }
    if (wanted.isArray()) {
      return itemsMatch(items(fields), wanted, live);
    }
    return wanted.propertyNames().stream()
        .allMatch(key -> matches(fields.path("f:" + key), wanted.path(key), live.path(key)));
  }

  private static boolean itemsMatch(List<Item> owned, JsonNode wanted, JsonNode live) {
    int position = 0;
    for (JsonNode item : wanted) {
      Optional<Item> match =
          owned.stream().filter(candidate -> candidate.isWanted(item)).findFirst();
      if (match.isEmpty()) {
        return false;
      }
      // Order counts, though other managers' items may lie between ours.
      while (position < live.size() && !match.get().isLive(live.path(position))) {
        position++;
      }
      if (position == live.size() || !matches(match.get().fields(), item, live.path(position++))) {
        return false;
      }
    }
    return true;
  }

  private static List<Item> items(JsonNode fields) {
    return fields.propertyNames().stream()
        .filter(key -> key.startsWith("k:") || key.startsWith("v:"))
        .map(key -> new Item(Json.parse(key.substring(2)), key.startsWith("k:"), fields.path(key)))
        .toList();
  }

  /**
   * A Secret's manager owns {@code stringData}, but the server stores its values in {@code data}.
   */
  public static ObjectNode withStringData(ObjectNode secret) {
    ObjectNode readable = Json.object().setAll(secret);
    ObjectNode texts = readable.putObject("stringData");
    for (var entry : secret.path("data").properties()) {
      byte[] value = Base64.getDecoder().decode(Json.text(entry.getValue()));
      texts.put(entry.getKey(), new String(value, StandardCharsets.UTF_8));
    }
    return readable;
  }
}
