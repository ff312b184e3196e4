package dev.jackdaw.crossplane.model;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Controller references, by which Crossplane knows what is whose. */
public final class Owners {
  /**
   * Names a composed Namespace's XR, as {@code Kind.group/name/uid}. With an owner reference, a
   * foreground deletion of the XR would take the Namespace before anything could search it for
   * objects that must be kept.
   */
  public static final String ANNOTATION = "jackdaw.dev/controller";

  private Owners() {}

  public static ObjectNode controlling(JsonNode owner) {
    ApiKind kind = ApiKind.of(owner);
    return Json.object()
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.kind())
        .put("name", Metadata.of(owner).name())
        .put("uid", Metadata.of(owner).uid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);
  }

  /** The object's owner references, without those to these UIDs. */
  public static ArrayNode except(Set<String> uids, JsonNode object) {
    return Json.array()
        .addAll(
            object
                .at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> !uids.contains(Json.text(owner.path("uid"))))
                .toList());
  }

  /** A merge patch that removes the object's references to this UID, only as it was seen. */
  public static ObjectNode removing(String uid, JsonNode object) {
    ObjectNode patch = Metadata.of(object).newPatch();
    patch.withObjectProperty("metadata").set("ownerReferences", except(Set.of(uid), object));
    return patch;
  }

  /** By its controller reference, or else by the {@link #ANNOTATION}. Empty if it has neither. */
  public static String controllerUid(JsonNode object) {
    String referenced = Metadata.of(object).controllerUid();
    String annotated = annotatedOn(object);
    return referenced.isEmpty() ? annotated.substring(annotated.lastIndexOf('/') + 1) : referenced;
  }

  /** The {@link #ANNOTATION}, which means nothing on any other kind than a Namespace. */
  static String annotatedOn(JsonNode object) {
    return isNamespace(object) ? Metadata.of(object).annotation(ANNOTATION) : "";
  }

  static boolean isNamespace(JsonNode object) {
    return ApiKind.of(object).groupKind().equals(GroupKind.NAMESPACE);
  }

  /** Whether the object has a controller reference to the owner. */
  public static boolean controls(JsonNode owner, JsonNode object) {
    return Metadata.of(object).controllerUid().equals(Metadata.of(owner).uid());
  }
}
