package dev.jackdaw.core.schema;

import java.util.List;
import java.util.Optional;

/**
 * A served kind, with the schema of a whole object of it, {@code metadata} included.
 *
 * @param replicas the keys of the field that its {@code scale} subresource sets, if it has one
 */
public record KindSchema(ResourceType type, Schema schema, Optional<List<String>> replicas) {
  /** A built-in kind, or one with no {@code scale} subresource. */
  public KindSchema(ResourceType type, Schema schema) {
    this(type, schema, ScaleTargets.ofBuiltIn(type.kind().groupKind()));
  }
}
