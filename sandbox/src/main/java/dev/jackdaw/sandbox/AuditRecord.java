package dev.jackdaw.sandbox;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * One request, as the API server logged it. A part that the request lacks is the empty string.
 *
 * <p>The server logs a request as it finishes, which can be a moment after the client has the
 * answer. A watch is logged as it opens.
 */
public record AuditRecord(
    String verb,
    String resource,
    String subresource,
    String namespace,
    String name,
    String user,
    String userAgent,
    int code) {
  private static final Set<String> WRITES =
      Set.of("create", "update", "patch", "delete", "deletecollection");

  public boolean isWrite() {
    return WRITES.contains(verb);
  }

  static AuditRecord of(JsonNode event) {
    JsonNode object = event.path("objectRef");
    return new AuditRecord(
        event.path("verb").asString(""),
        object.path("resource").asString(""),
        object.path("subresource").asString(""),
        object.path("namespace").asString(""),
        object.path("name").asString(""),
        event.at("/user/username").asString(""),
        event.path("userAgent").asString(""),
        event.at("/responseStatus/code").asInt(0));
  }
}
