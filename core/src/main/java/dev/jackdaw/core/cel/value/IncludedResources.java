package dev.jackdaw.core.cel.value;

import java.util.Collection;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code resources}, which lacks the resources that are excluded. One that is merely
 * not there yet is pending, so that no fallback is taken in its place.
 *
 * @param values gives null for a resource that has not been observed
 */
public record IncludedResources(
    Function<String, @Nullable Object> values, Predicate<String> isExcluded) implements MapValue {
  public static final String NAME = "resources";

  @Override
  public @Nullable Object get(Object key) {
    String id = key.toString();
    if (isExcluded.test(id)) {
      return null;
    }
    Object value = values.apply(id);
    if (value == null) {
      throw CelFailure.pending(id);
    }
    return value;
  }

  @Override
  public Collection<Object> keys() {
    throw new IllegalStateException("the compiler lets `resources` be only selected from");
  }
}
