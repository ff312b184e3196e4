package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KindSchema;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An XR in a file.
 *
 * @param stored with its defaults
 */
public record Composite(
    Document document, KindSchema kind, JsonNode stored, List<Problem> problems) {
  /**
   * As stored, and in this namespace if it names none and its kind needs one. A status that was
   * written is kept.
   */
  public ObjectNode storedIn(String namespace) {
    var copy = (ObjectNode) stored.deepCopy();
    if (kind.type().namespaced()
        && copy.get("metadata") instanceof ObjectNode metadata
        && Json.text(metadata.path("namespace")).isEmpty()) {
      metadata.put("namespace", namespace);
    }
    document.root().optional("status").ifPresent(status -> copy.set("status", status));
    return copy;
  }
}
