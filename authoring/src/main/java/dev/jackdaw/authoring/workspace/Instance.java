package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object of a definition's kind, or a Graph, which is its own definition.
 *
 * @param stored as an API server would keep it: at the newest version, and with its defaults
 */
public record Instance(
    Document document, Definition definition, JsonNode stored, List<Problem> problems) {

  static Instance of(Document document, Definition definition) {
    JsonNode written = document.root();
    ObjectCheck check =
        definition
            .kind(ApiKind.of(written))
            .map(kind -> ObjectCheck.of(written, kind))
            .orElse(new ObjectCheck(written, List.of()));
    List<Problem> problems =
        check.errors().stream()
            // A bad default is the definition's mistake, and not again each instance's.
            .filter(e -> definition.crdErrors().isEmpty() || !isInDefault(e, written, check))
            .map(error -> Problem.in(document, error))
            .toList();
    JsonNode stored =
        definition
            .api()
            .filter(api -> !api.type().kind().equals(ApiKind.of(written)))
            .<JsonNode>map(api -> api.defaulted(check.stored()))
            .orElse(check.stored());
    return new Instance(document, definition, stored, problems);
  }

  /** As stored, and in this namespace if it names none and its kind needs one. */
  public ObjectNode storedIn(String namespace) {
    return placed(stored, namespace);
  }

  /** As written, without defaults, and in this namespace if it needs one. */
  public ObjectNode writtenIn(String namespace) {
    return placed(document.root(), namespace);
  }

  public boolean lacksNamespace() {
    return definition.kind().filter(kind -> kind.type().namespaced()).isPresent()
        && Json.text(stored.at("/metadata/namespace")).isEmpty();
  }

  private ObjectNode placed(JsonNode object, String namespace) {
    var copy = (ObjectNode) object.deepCopy();
    if (lacksNamespace() && copy.get("metadata") instanceof ObjectNode metadata) {
      metadata.put("namespace", namespace);
    }
    return copy;
  }

  private static boolean isInDefault(Diagnostic error, JsonNode written, ObjectCheck check) {
    FieldPath path = error.at().path();
    FieldPath subject = path.in(check.stored()).isMissingNode() ? path.parent() : path;
    return subject.in(written).isMissingNode() && !subject.in(check.stored()).isMissingNode();
  }
}
