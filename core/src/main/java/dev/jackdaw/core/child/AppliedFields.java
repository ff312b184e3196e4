package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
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
      return byKey
          ? selector
              .propertyStream()
              .allMatch(key -> Json.same(key.getValue(), item.path(key.getKey())))
          : Json.same(selector, item);
    }

    JsonNode withKeys(JsonNode values) {
      return byKey
          ? Json.object().setAll((ObjectNode) selector).setAll((ObjectNode) values)
          : values;
    }

    /** The server fills in a defaulted key, such as a port's protocol, which we may not send. */
    boolean isWanted(JsonNode item) {
      return byKey
          ? selector
              .propertyStream()
              .allMatch(
                  key ->
                      !item.has(key.getKey()) || Json.same(key.getValue(), item.path(key.getKey())))
          : Json.same(selector, item);
    }
  }

  public AppliedFields(String manager, ObjectNode live) {
    this.fields = ManagedFields.appliedBy(manager, live);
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

  /** Changes when a field is taken from the manager, or one of its values is edited. */
  public Digest digest() {
    ArrayNode values = Json.array().add(fields);
    collect(fields, live, values);
    return Digest.of(values);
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
      wanted.putObject("metadata").setAll(metadata).remove(List.of("name", "namespace"));
    }
    return matches(fields, wanted, live);
  }

  private static void collect(JsonNode fields, JsonNode live, ArrayNode values) {
    if (fields.isEmpty()) {
      values.add(live.isMissingNode() ? Json.NODES.nullNode() : live);
    } else if (live.isArray()) {
      List<Item> owned = items(fields);
      for (JsonNode item : live) {
        owned.stream()
            .filter(candidate -> candidate.isLive(item))
            .forEach(match -> collect(match.fields(), item, values));
      }
    } else {
      for (var field : fields.properties()) {
        if (field.getKey().startsWith("f:")) {
          collect(field.getValue(), live.path(field.getKey().substring(2)), values);
        }
      }
    }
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
    return wanted.isArray()
        ? itemsMatch(items(fields), wanted, live)
        : wanted
            .propertyStream()
            .allMatch(
                field ->
                    matches(
                        fields.path("f:" + field.getKey()),
                        field.getValue(),
                        live.path(field.getKey())));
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
    return fields
        .propertyStream()
        .filter(entry -> entry.getKey().startsWith("k:") || entry.getKey().startsWith("v:"))
        .map(
            entry ->
                new Item(
                    Json.parse(entry.getKey().substring(2)),
                    entry.getKey().startsWith("k:"),
                    entry.getValue()))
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
