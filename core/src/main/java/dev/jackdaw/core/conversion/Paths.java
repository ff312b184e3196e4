package dev.jackdaw.core.conversion;

import dev.jackdaw.core.cel.Term;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Paths of keys from an instance's root, in which {@link Term#ITEM} stands for any item or key. */
final class Paths {
  private Paths() {}

  static List<String> then(List<String> path, String key) {
    return Stream.concat(path.stream(), Stream.of(key)).toList();
  }

  /** A path into a list's items gives the whole list. */
  static JsonNode get(JsonNode root, List<String> path) {
    JsonNode value = root;
    for (String key : path) {
      if (value.isArray() || key.equals(Term.ITEM)) {
        break;
      }
      value = value.path(key);
    }
    return value;
  }

  /** Makes the objects on the way, unless the value is missing, which removes the field. */
  static void set(ObjectNode root, List<String> path, JsonNode value) {
    List<String> parents = path.subList(0, path.size() - 1);
    if (value.isMissingNode()) {
      if (get(root, parents) instanceof ObjectNode parent) {
        parent.remove(path.getLast());
      }
      return;
    }
    ObjectNode parent = root;
    for (String key : parents) {
      parent = parent.get(key) instanceof ObjectNode inner ? inner : parent.putObject(key);
    }
    parent.set(path.getLast(), value);
  }

  static boolean startsWith(List<String> path, List<String> prefix) {
    return path.size() >= prefix.size() && overlap(path, prefix);
  }

  /** Whether one of the two is, or is inside, the other. */
  static boolean overlap(List<String> one, List<String> other) {
    return IntStream.range(0, Math.min(one.size(), other.size()))
        .allMatch(
            i ->
                one.get(i).equals(other.get(i))
                    || one.get(i).equals(Term.ITEM)
                    || other.get(i).equals(Term.ITEM));
  }

  /** For example {@code spec.ports[*].name}. */
  static String text(List<String> path) {
    return String.join(".", path).replace("." + Term.ITEM, "[*]");
  }
}
