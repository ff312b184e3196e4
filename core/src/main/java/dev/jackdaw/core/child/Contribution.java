package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields that one patch of a Graph has set on one object, as the Graph's status lists them.
 *
 * @param subresource {@code status}, or empty
 */
public record Contribution(
    ApiKind kind, String namespace, String name, String subresource, String fieldManager) {
  public ObjectRef.Identity target() {
    return new ObjectRef.Identity(kind.groupKind(), namespace, name);
  }

  public boolean isOfStatus() {
    return subresource.equals("status");
  }

  /** Whether both are about the same fields, though perhaps at two versions of the kind. */
  Object key() {
    return List.of(target(), subresource, fieldManager);
  }

  /** The object with no entry in managedFields but this one's, in the form of an ordinary apply. */
  public ObjectNode recordIn(ObjectNode live) {
    ObjectNode view = ManagedFields.without(live);
    for (JsonNode entry : live.at("/metadata/managedFields")) {
      if (Json.text(entry.path("manager")).equals(fieldManager)
          && Json.text(entry.path("subresource")).equals(subresource)) {
        view.withArray("/metadata/managedFields").add(Json.fieldsOf(entry).without("subresource"));
      }
    }
    return view;
  }

  /** Whether the object has any field to release. It must have its managedFields. */
  public boolean isOn(ObjectNode live) {
    return !ManagedFields.appliedBy(fieldManager, recordIn(live)).isMissingNode();
  }

  static Contribution from(JsonNode json) {
    return new Contribution(
        ApiKind.of(json),
        Json.text(json.path("namespace")),
        Json.text(json.path("name")),
        Json.text(json.path("subresource")),
        Json.text(json.path("fieldManager")));
  }

  ObjectNode toJson() {
    return Json.object()
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.kind())
        .put("namespace", namespace)
        .put("name", name)
        .put("subresource", subresource)
        .put("fieldManager", fieldManager)
        .removeIf(Json::isZero);
  }

  @Override
  public String toString() {
    return kind.kind() + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
  }
}
