package dev.jackdaw.core.schema;

import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The kinds that a definition may use: those of a cluster, or those of files. */
public interface Catalog {
  Optional<KindSchema> find(ApiKind kind);

  default Optional<ResourceType> typeOf(ApiKind kind) {
    return find(kind).map(KindSchema::type);
  }

  /** Every known kind, for suggestions. Called only after {@link #find} has failed. */
  List<ApiKind> kinds();

  /** The {@code spec.schema} of the definition with this name, whose spec may be used as a type. */
  default Optional<JsonNode> schemaOfDefinition(String name) {
    return Optional.empty();
  }

  /** How a user can make another kind known, as the text of a hint. */
  default Optional<String> howToAdd() {
    return Optional.empty();
  }
}
