package dev.jackdaw.core.plan;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Optional;

/** Finds the kinds that a Graph's nodes compute. */
@FunctionalInterface
public interface Kinds {
  /** For a graph that computes no kind. */
  Kinds NONE = _ -> Optional.empty();

  /** Empty only if the kind is surely not served. */
  Optional<ResourceType> typeOf(ApiKind kind);
}
