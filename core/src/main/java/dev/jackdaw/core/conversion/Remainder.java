package dev.jackdaw.core.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a mapping alone would not give back, as a patch of its result. Each value is restored only
 * while the fields that it maps to are unchanged, so an edit always wins.
 *
 * <p>A patch has one of three forms. {@code fields} patches an object key by key, and {@code items}
 * a list item by item. Any other patch replaces the field with its {@code value}, or removes it, if
 * {@code seen} is still the digest of what the mapping makes of it.
 *
 * @param back the mapping whose result is patched
 * @param source the object that it is applied to
 * @param mapped that result
 */
record Remainder(Mapping back, JsonNode source, ObjectNode mapped) {
  private static final String FIELDS = "fields";
  private static final String ITEMS = "items";
  private static final String VALUE = "value";
  private static final String SEEN = "seen";
  private static final String CONTENT = "content";
  private static final String KEY = "key";
  private static final String PATCH = "patch";

  /** The records of so many items overflow the annotations, so the rest need not be made. */
  private static final int TOO_MANY_ITEMS = 10_000;

  static Remainder of(Mapping back, JsonNode source) {
    return new Remainder(back, source, back.apply(source));
  }

  /** Empty if the mapping gives these sections back by itself. */
  Optional<JsonNode> patchTo(JsonNode sections) {
    return diff(List.of(), sections, mapped, Optional.of(back.to()));
  }

  /** The mapped sections. Anyone can write the patch, so it may be anything. */
  ObjectNode restore(JsonNode patch) {
    return patch.has(FIELDS)
        ? back.fitted(restore(List.of(), patch, mapped, Optional.of(back.to())))
            .retain(Mapping.SECTIONS)
        : mapped;
  }

  private Optional<JsonNode> diff(
      List<String> path, JsonNode wanted, JsonNode mapped, Optional<Schema> schema) {
    if (Json.same(wanted, mapped)) {
      return Optional.empty();
    }
    ObjectNode patch = Json.object();
    if (wanted.isObject() && mapped.isObject()) {
      ObjectNode fields = patch.putObject(FIELDS);
      var keys = new TreeSet<>(wanted.propertyNames());
      keys.addAll(mapped.propertyNames());
      for (String key : keys) {
        diff(Paths.then(path, key), wanted.path(key), mapped.path(key), field(schema, key))
            .ifPresent(inner -> fields.set(key, inner));
      }
    } else if (wanted.isArray() && mapped.isArray() && wanted.size() == mapped.size()) {
      ArrayNode items = patch.putArray(ITEMS);
      for (int i = 0; i < Math.min(wanted.size(), TOO_MANY_ITEMS); i++) {
        ObjectNode item = items.addObject().put(CONTENT, digest(List.of(mapped.path(i))));
        keyOf(mapped.path(i), schema).ifPresent(key -> item.put(KEY, key));
        diff(Paths.then(path, Term.ITEM), wanted.path(i), mapped.path(i), items(schema))
            .ifPresent(inner -> item.set(PATCH, inner));
      }
    } else {
      if (!wanted.isMissingNode()) {
        patch.set(VALUE, wanted);
      }
      seen(path, mapped).ifPresent(digest -> patch.put(SEEN, digest));
    }
    return Optional.of(patch);
  }

  private JsonNode restore(
      List<String> path, JsonNode patch, JsonNode mapped, Optional<Schema> schema) {
    if (!patch.isObject()) {
      return mapped;
    }
    if (patch.has(FIELDS)) {
      return mapped.isObject() || (mapped.isMissingNode() && back.assembles(path))
          ? restoreFields(path, patch.path(FIELDS), mapped, schema)
          : mapped;
    }
    if (patch.has(ITEMS)) {
      return mapped.isArray() ? restoreItems(path, patch.path(ITEMS), mapped, schema) : mapped;
    }
    if (seen(path, mapped).equals(patch.path(SEEN).stringValueOpt())) {
      return patch.path(VALUE);
    }
    // An object of which the other version showed nothing may have gained a field since.
    return patch.has(SEEN) ? mapped : overlay(patch.path(VALUE), mapped);
  }

  private JsonNode restoreFields(
      List<String> path, JsonNode patches, JsonNode mapped, Optional<Schema> schema) {
    ObjectNode object = Json.fieldsOf(mapped);
    patches.forEachEntry(
        (key, patch) ->
            object.set(
                key, restore(Paths.then(path, key), patch, mapped.path(key), field(schema, key))));
    return object.removeIf(JsonNode::isMissingNode).isEmpty() && mapped.isMissingNode()
        ? mapped
        : object;
  }

  /**
   * An item is recognised by its content, or else by its key. An edited item that has no key is
   * recognised by its position, unless items were added or removed.
   */
  private JsonNode restoreItems(
      List<String> path, JsonNode records, JsonNode mapped, Optional<Schema> schema) {
    var matches = new HashMap<Integer, Integer>();
    List<Optional<String>> keys = mapped.valueStream().map(item -> keyOf(item, schema)).toList();
    match(
        records,
        CONTENT,
        mapped.valueStream().map(item -> Optional.of(digest(List.of(item)))).toList(),
        matches);
    match(records, KEY, keys, matches);
    Set<Integer> taken = Set.copyOf(matches.values());
    ArrayNode list = Json.array();
    for (int i = 0; i < mapped.size(); i++) {
      if (records.size() == mapped.size() && !taken.contains(i) && !records.path(i).has(KEY)) {
        matches.putIfAbsent(i, i);
      }
      JsonNode patch = records.path(matches.getOrDefault(i, -1)).path(PATCH);
      list.add(restore(Paths.then(path, Term.ITEM), patch, mapped.path(i), items(schema)));
    }
    return list.removeIf(JsonNode::isMissingNode);
  }

  /** Pairs the items and the records that are still free, in order, by one kind of digest. */
  private static void match(
      JsonNode records, String by, List<Optional<String>> items, Map<Integer, Integer> matches) {
    Set<Integer> taken = Set.copyOf(matches.values());
    var free = new HashMap<String, Deque<Integer>>();
    for (int i = 0; i < records.size(); i++) {
      if (!taken.contains(i)) {
        free.computeIfAbsent(Json.text(records.path(i).path(by)), _ -> new ArrayDeque<>()).add(i);
      }
    }
    for (int i = 0; i < items.size(); i++) {
      Optional<Deque<Integer>> candidates = items.get(i).map(free::get);
      if (!matches.containsKey(i) && candidates.isPresent() && !candidates.get().isEmpty()) {
        matches.put(i, candidates.get().remove());
      }
    }
  }

  private static Optional<String> keyOf(JsonNode item, Optional<Schema> list) {
    List<String> names =
        list.map(Schema::listMapKeys).filter(keys -> !keys.isEmpty()).orElse(List.of("name"));
    return names.stream().allMatch(item::has)
        ? Optional.of(digest(names.stream().map(item::path).toList()))
        : Optional.empty();
  }

  /** Empty if the other version has nothing that maps to the field. */
  private Optional<String> seen(List<String> path, JsonNode mapped) {
    var values = new ArrayList<>(back.inputsOf(path, source));
    values.add(mapped);
    return values.stream().allMatch(JsonNode::isMissingNode)
        ? Optional.empty()
        : Optional.of(digest(values));
  }

  private static JsonNode overlay(JsonNode kept, JsonNode mapped) {
    if (!kept.isObject() || !mapped.isObject()) {
      return mapped;
    }
    ObjectNode both = Json.fieldsOf(kept);
    mapped.forEachEntry((key, value) -> both.set(key, overlay(kept.path(key), value)));
    return both;
  }

  private static Optional<Schema> field(Optional<Schema> schema, String key) {
    return schema.flatMap(one -> one.field(key));
  }

  private static Optional<Schema> items(Optional<Schema> schema) {
    return schema.flatMap(Schema::items);
  }

  /** The same for values that the API server takes for the same, whatever the order of keys. */
  static String digest(List<JsonNode> values) {
    Hasher hasher = Hashing.sha256().newHasher();
    values.forEach(value -> feed(value, hasher));
    return hasher.hash().toString().substring(0, 12);
  }

  private static void feed(JsonNode value, Hasher hasher) {
    if (value.isObject()) {
      hasher.putChar('{').putInt(value.size());
      for (String key : new TreeSet<>(value.propertyNames())) {
        feed(value.path(key), hasher.putInt(key.length()).putString(key, UTF_8));
      }
    } else if (value.isArray()) {
      hasher.putChar('[').putInt(value.size());
      value.forEach(item -> feed(item, hasher));
    } else {
      String text =
          value.isNumber() && value.canConvertToExactIntegral()
              ? value.bigIntegerValue().toString()
              : value.isMissingNode() ? "" : value.asString("null");
      hasher.putChar(value.isString() ? '"' : '=').putInt(text.length()).putString(text, UTF_8);
    }
  }
}
