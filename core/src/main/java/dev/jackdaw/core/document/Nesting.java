package dev.jackdaw.core.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The limit on how deeply an object may nest. An API server stores up to 10,000 levels, which would
 * overflow the stack of any code that walks them.
 *
 * <p>A deeper object is still decoded, but truncated at {@link #CUT}. It keeps its name, labels and
 * annotations, and is never mistaken for absent. The truncated object still exceeds the limit,
 * which is how it is recognised. Nothing may be computed from it, and it is never sent back.
 */
public final class Nesting {
  public static final int LIMIT = 500;

  /** Leaves room for what an object is wrapped in, such as a list, and for its managedFields. */
  static final int CUT = LIMIT + 20;

  private static final int STEPS_SHOWN = 3;
  private static final int LONGEST_KEY_SHOWN = 64;

  private Nesting() {}

  /** Why the object cannot be used, as a phrase that follows its name. Empty if it can be used. */
  public static Optional<String> faultIn(JsonNode object) {
    for (var field : object.properties()) {
      // Skip metadata: only managedFields is deep, and it mirrors the rest a few levels lower.
      List<FieldPath.Step> steps =
          field.getKey().equals("metadata") ? null : pathPast(field.getValue(), LIMIT - 1);
      if (steps != null) {
        steps.add(key(field.getKey()));
        var under = new FieldPath(steps.reversed().subList(0, STEPS_SHOWN));
        return Optional.of("is nested past the limit of " + LIMIT + " levels, under " + under);
      }
    }
    return Optional.empty();
  }

  /** Whether the object, with its managedFields, is so deep that decoding may have cut it short. */
  public static boolean mayBeCut(JsonNode object) {
    return exceeds(object, (LIMIT + CUT) / 2);
  }

  /** Whether the value has more than so many levels of maps and lists, itself included. */
  public static boolean exceeds(JsonNode value, int levels) {
    return pathPast(value, levels) != null;
  }

  /** The steps to the first map or list that is too far down, last step first. */
  private static @Nullable List<FieldPath.Step> pathPast(JsonNode value, int levels) {
    if (!value.isContainer()) {
      return null;
    }
    if (levels == 0) {
      return new ArrayList<>();
    }
    for (var field : value.properties()) {
      List<FieldPath.Step> steps = pathPast(field.getValue(), levels - 1);
      if (steps != null) {
        steps.add(key(field.getKey()));
        return steps;
      }
    }
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      List<FieldPath.Step> steps = pathPast(value.path(i), levels - 1);
      if (steps != null) {
        steps.add(new FieldPath.Index(i));
        return steps;
      }
    }
    return null;
  }

  private static FieldPath.Key key(String name) {
    return new FieldPath.Key(
        name.length() > LONGEST_KEY_SHOWN ? name.substring(0, LONGEST_KEY_SHOWN) + "..." : name);
  }
}
