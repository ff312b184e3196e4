package dev.jackdaw.core.document;

import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A view of a Kubernetes object's {@code metadata}. Whatever is absent reads as empty. */
public record Metadata(JsonNode json) {
  public static Metadata of(JsonNode object) {
    return new Metadata(object.path("metadata"));
  }

  public String name() {
    return Json.text(json.path("name"));
  }

  public String uid() {
    return Json.text(json.path("uid"));
  }

  public String resourceVersion() {
    return Json.text(json.path("resourceVersion"));
  }

  public long generation() {
    return json.path("generation").asLong(0);
  }

  public String creationTimestamp() {
    return Json.text(json.path("creationTimestamp"));
  }

  public boolean isTerminating() {
    return json.hasNonNull("deletionTimestamp");
  }

  public List<String> finalizers() {
    return Json.texts(json.path("finalizers"));
  }

  public JsonNode labels() {
    return json.path("labels");
  }

  public String label(String key) {
    return Json.text(labels().path(key));
  }

  public JsonNode annotations() {
    return json.path("annotations");
  }

  public String annotation(String key) {
    return Json.text(annotations().path(key));
  }

  /**
   * Parses an annotation that holds JSON. Anyone can edit it, so invalid JSON counts as missing.
   */
  public JsonNode jsonAnnotation(String key) {
    try {
      return annotations().has(key) ? Json.parse(annotation(key)) : Json.NODES.missingNode();
    } catch (JacksonException _) {
      return Json.NODES.missingNode();
    }
  }

  /** A new merge patch, which the API server refuses if the object has changed since. */
  public ObjectNode newPatch() {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", resourceVersion());
    return patch;
  }

  /** The UID of the owner that controls it. */
  public String controllerUid() {
    return json.path("ownerReferences")
        .valueStream()
        .filter(owner -> owner.path("controller").booleanValue(false))
        .map(owner -> Json.text(owner.path("uid")))
        .findFirst()
        .orElse("");
  }
}
