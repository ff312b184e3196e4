package dev.jackdaw.core.cel.value;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A map, or an object, which behaves as one. */
public interface MapValue {
  /** The value of a key, or null if it is absent. */
  @Nullable Object get(Object key);

  /** The keys in sorted order, so that what is built from them is stable (E13). */
  Collection<Object> keys();

  default int size() {
    return keys().size();
  }

  default boolean has(Object key) {
    return get(key) != null;
  }

  /** The value of one of {@link #keys()}. */
  default Object at(Object key) {
    return requireNonNull(get(key));
  }

  /** The same entries as they are stored, if this was read by a schema. */
  default MapValue untyped() {
    return this;
  }
}
