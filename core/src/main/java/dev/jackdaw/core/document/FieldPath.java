package dev.jackdaw.core.document;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The path from a document's root to one of its values. Keys may hold any character. */
public record FieldPath(List<Step> steps) {
  public static final FieldPath ROOT = new FieldPath(List.of());

  private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]*");

  /** One move down: into a map by key, or into a list by position. */
  public sealed interface Step {}

  public record Key(String name) implements Step {}

  public record Index(int position) implements Step {}

  public FieldPath {
    steps = List.copyOf(steps);
  }

  public static FieldPath of(String... keys) {
    return new FieldPath(Stream.of(keys).<Step>map(Key::new).toList());
  }

  public FieldPath key(String name) {
    return then(new Key(name));
  }

  public FieldPath index(int position) {
    return then(new Index(position));
  }

  public FieldPath then(Step step) {
    var longer = new ArrayList<>(steps);
    longer.add(step);
    return new FieldPath(longer);
  }

  /** This path, and then a path from the value that it leads to. */
  public FieldPath resolve(FieldPath rest) {
    var longer = new ArrayList<>(steps);
    longer.addAll(rest.steps);
    return new FieldPath(longer);
  }

  /** The rest of this path after a prefix of it. */
  public FieldPath below(FieldPath prefix) {
    return new FieldPath(steps.subList(prefix.steps.size(), steps.size()));
  }

  public boolean isRoot() {
    return steps.isEmpty();
  }

  /** The path without its last step. The root is its own parent. */
  public FieldPath parent() {
    return isRoot() ? this : new FieldPath(steps.subList(0, steps.size() - 1));
  }

  public boolean startsWith(FieldPath prefix) {
    int length = prefix.steps.size();
    return steps.size() >= length && steps.subList(0, length).equals(prefix.steps);
  }

  /** The value at this path, or a missing node. */
  public JsonNode in(JsonNode root) {
    JsonNode node = root;
    for (Step step : steps) {
      node =
          switch (step) {
            case Key(var name) -> node.path(name);
            case Index(var position) -> node.path(position);
          };
    }
    return node;
  }

  /** Visits each string at or below this path, in the order written. */
  public void forEachStringIn(JsonNode root, BiConsumer<FieldPath, String> visitor) {
    visitStrings(in(root), visitor);
  }

  private void visitStrings(JsonNode value, BiConsumer<FieldPath, String> visitor) {
    value.stringValueOpt().ifPresent(text -> visitor.accept(this, text));
    value.forEachEntry((name, child) -> key(name).visitStrings(child, visitor));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      index(i).visitStrings(value.path(i), visitor);
    }
  }

  /** For example {@code spec.ports[0].name} or {@code metadata.labels["example.com/tier"]}. */
  @Override
  public String toString() {
    var text = new StringBuilder();
    for (Step step : steps) {
      switch (step) {
        case Key(var name) when PLAIN_KEY.matcher(name).matches() ->
            text.append(text.isEmpty() ? "" : ".").append(name);
        case Key(var name) -> text.append('[').append(Json.NODES.stringNode(name)).append(']');
        case Index(var position) -> text.append('[').append(position).append(']');
      }
    }
    return text.toString();
  }
}
