package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.value.IncludedResources;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The values of variables, as stored JSON. An expression converts them by their schemas. */
@FunctionalInterface
public interface Bindings {
  /** Bound to an object whose keys are the ids of the excluded resources. No id can be this. */
  String EXCLUDED = IncludedResources.NAME;

  /** The variable's value, or null if it has not been observed. */
  @Nullable JsonNode valueOf(String variable);

  default boolean isExcluded(String id) {
    JsonNode excluded = valueOf(EXCLUDED);
    return excluded != null && excluded.has(id);
  }
}
