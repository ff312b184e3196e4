package dev.jackdaw.core.plan;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Optional;

/** Finds the kinds that a Graph's nodes compute. */
@FunctionalInterface
public interface Kinds {
  /** For a graph that computes no kind. */
  Kinds NONE = _ -> Optional.empty();

  /**
   * Empty only if the kind is surely not served.
   *
   * @throws Unavailable to fail only the node that computes the kind
   */
  Optional<ResourceType> typeOf(ApiKind kind);

  /** The kind's own API cannot say whether it is served, though others may be well. */
  final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unavailable(String why) {
      super(why);
    }
  }
}
