package dev.jackdaw.core.graph;

import java.util.List;
import java.util.OptionalInt;

/** The fields that an entry of {@code ignoreFields} stands for. Its last step is a key. */
public record FieldPattern(List<Step> steps) {
  /** One move down. */
  public sealed interface Step {}

  public record Key(String name) implements Step {}

  /**
   * A step into a list whose items have identifying keys.
   *
   * @param position the index in the rendered list; empty for every item
   * @param keys the fields that identify an item
   */
  public record Items(OptionalInt position, List<String> keys) implements Step {}

  /** The one field under these keys. */
  public static FieldPattern of(List<String> keys) {
    return new FieldPattern(keys.stream().<Step>map(Key::new).toList());
  }

  /** The keys on the way, without the steps into lists. */
  public List<String> keys() {
    return steps.stream().filter(Key.class::isInstance).map(step -> ((Key) step).name()).toList();
  }
}
