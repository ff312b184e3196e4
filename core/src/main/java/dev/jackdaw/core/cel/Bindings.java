package dev.jackdaw.core.cel;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The values of variables, as stored JSON. An expression converts them by their schemas. */
@FunctionalInterface
public interface Bindings {
  /** The variable's value, or null if it has not been observed. */
  @Nullable JsonNode valueOf(String variable);
}
