package dev.jackdaw.core.child;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.FieldPattern.Items;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps an update off the fields that are left to others. The API server removes a field that its
 * last manager stops applying, so one that is still ours cannot simply be dropped. A plain field is
 * first handed to a manager of its own. A field of a list item is repeated at its live value
 * instead, since a second manager would keep the item alive after the template has let it go.
 *
 * @param owned the live values of the fields that we last applied
 */
public record IgnoredFields(List<FieldPattern> patterns, ObjectNode live, JsonNode owned) {
  private static final String MANAGER = "jackdaw.dev/ignored-";

  /**
   * Gives one field to a manager of its own. A shared manager's next apply would drop the field.
   */
  public record HandOver(String manager, ObjectNode fields) {}

  /** The manifest to compare with the object. It repeats ignored values, so they cause no write. */
  public ObjectNode resting(ObjectNode manifest) {
    return leaveAll(manifest, true);
  }

  /** What to apply once the hand-overs are done. */
  public ObjectNode update(ObjectNode manifest) {
    return leaveAll(manifest, false);
  }

  /** What to create in the object's place. */
  public ObjectNode successor(ObjectNode manifest) {
    return atLiveValues(patterns, manifest, live);
  }

  /** A copy of the object in which these fields are as they are in {@code live}. */
  public static ObjectNode atLiveValues(
      List<FieldPattern> patterns, ObjectNode object, ObjectNode live) {
    ObjectNode copy = object.deepCopy();
    patterns.forEach(pattern -> leave(pattern.steps(), copy, live, live));
    return copy;
  }

  /** Whether an update may repeat live values, and so must fail if the object has changed. */
  public boolean dependsOnLiveValues() {
    return !patterns.stream().allMatch(IgnoredFields::isPlain);
  }

  public List<HandOver> handOvers() {
    return patterns.stream()
        .filter(IgnoredFields::isPlain)
        .flatMap(pattern -> handOver(pattern).stream())
        .toList();
  }

  private Optional<HandOver> handOver(FieldPattern pattern) {
    List<String> keys = keysOf(pattern);
    ObjectNode fields = Json.object();
    ObjectNode parent = fields;
    JsonNode source = owned;
    for (String key : keys.subList(0, keys.size() - 1)) {
      parent = parent.putObject(key);
      source = source.path(key);
    }
    if (!source.has(keys.getLast())) {
      return Optional.empty();
    }
    parent.set(keys.getLast(), source.get(keys.getLast()));
    String suffix = HexFormat.of().formatHex(Digest.sha256(String.join("\0", keys)), 0, 4);
    return Optional.of(new HandOver(MANAGER + suffix, fields));
  }

  private ObjectNode leaveAll(ObjectNode manifest, boolean repeatPlain) {
    if (patterns.isEmpty()) {
      return manifest;
    }
    ObjectNode copy = manifest.deepCopy();
    for (FieldPattern pattern : patterns) {
      boolean repeat = !isPlain(pattern) || (repeatPlain && isSet(pattern, manifest));
      leave(pattern.steps(), copy, live, repeat ? owned : Json.object());
    }
    return copy;
  }

  /** Gives the field the value that it has in {@code repeated}, or else removes it. */
  private static void leave(
      List<FieldPattern.Step> steps, JsonNode wanted, JsonNode live, JsonNode repeated) {
    List<FieldPattern.Step> rest = steps.subList(1, steps.size());
    switch (steps.getFirst()) {
      case FieldPattern.Key(var key) when wanted instanceof ObjectNode parent -> {
        boolean wasEmpty = parent.has(key) && parent.path(key).isEmpty();
        JsonNode value = repeated.path(key);
        if (!rest.isEmpty()) {
          value = parent.has(key) ? parent.path(key) : Json.object();
          leave(rest, value, live.path(key), repeated.path(key));
        }
        // An emptied map would be applied as a value of its own.
        if (value.isMissingNode() || (!rest.isEmpty() && value.isEmpty() && !wasEmpty)) {
          parent.remove(key);
        } else {
          parent.set(key, value);
        }
      }
      case FieldPattern.Key _ -> {}
      case Items(var position, var keys) -> {
        for (int i = 0; i < wanted.size(); i++) {
          JsonNode item = wanted.path(i);
          JsonNode existing = itemLike(item, wanted, keys, live);
          // An item that is new is being created, so it gets the template's value.
          if (position.orElse(i) == i && !existing.isMissingNode()) {
            leave(rest, item, existing, itemLike(item, wanted, keys, repeated));
          }
        }
      }
    }
  }

  /**
   * Finds the item of {@code list} that our item stands for. Ours may lack a key that the server
   * defaults, such as a port's protocol. It then matches an item that no sibling matches by all its
   * keys.
   */
  private static JsonNode itemLike(
      JsonNode item, JsonNode siblings, List<String> keys, JsonNode list) {
    return list.valueStream()
        .filter(
            other ->
                keys.stream()
                    .allMatch(key -> !item.has(key) || Json.same(item.path(key), other.path(key))))
        .filter(
            other ->
                hasKeysOf(item, other, keys)
                    || siblings.valueStream().noneMatch(sibling -> hasKeysOf(sibling, other, keys)))
        .findFirst()
        .orElse(Json.NODES.missingNode());
  }

  private static boolean hasKeysOf(JsonNode item, JsonNode other, List<String> keys) {
    return keys.stream().allMatch(key -> Json.same(item.path(key), other.path(key)));
  }

  private static boolean isSet(FieldPattern plain, JsonNode manifest) {
    return !FieldPath.of(keysOf(plain).toArray(String[]::new)).in(manifest).isMissingNode();
  }

  private static List<String> keysOf(FieldPattern plain) {
    return plain.steps().stream().map(step -> ((FieldPattern.Key) step).name()).toList();
  }

  private static boolean isPlain(FieldPattern pattern) {
    return pattern.steps().stream().allMatch(FieldPattern.Key.class::isInstance);
  }
}
