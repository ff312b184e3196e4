package dev.jackdaw.core.cel.value;

import dev.jackdaw.core.cel.type.Type.Opaque;

/** A value of a library's own type. Two are equal in CEL if {@code equals} says so. */
public interface OpaqueValue {
  Opaque type();

  /** The units that one operation on it costs, beyond those of any call. */
  default int weight() {
    return 0;
  }
}
