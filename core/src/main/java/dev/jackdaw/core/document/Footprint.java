package dev.jackdaw.core.document;

import tools.jackson.databind.JsonNode;

/** Estimates the heap that JSON takes as a tree, which is up to 30 times the length of its text. */
public final class Footprint {
  /** The cost of a node or a key, including its slot in its container. */
  private static final int BYTES_PER_PART = 56;

  private Footprint() {}

  /** The size of a deep copy that shares nothing with any other tree. */
  public static long of(JsonNode value) {
    long bytes = (long) BYTES_PER_PART + Json.text(value).length();
    if (value.isObject()) {
      bytes += BYTES_PER_PART / 2;
      for (var field : value.properties()) {
        bytes += BYTES_PER_PART + field.getKey().length() + of(field.getValue());
      }
    } else if (value.isArray()) {
      for (JsonNode item : value) {
        bytes += of(item);
      }
    }
    return bytes;
  }
}
