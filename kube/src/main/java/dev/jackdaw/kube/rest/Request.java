package dev.jackdaw.kube.rest;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Nesting;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One HTTP request. The body is empty for a GET, and the user is empty unless impersonated. */
record Request(
    String method, String path, String accept, String contentType, String body, String user) {
  static final String JSON = "application/json";

  Request as(String user) {
    return new Request(method, path, accept, contentType, body, user);
  }

  static Request get(String path) {
    return get(path, JSON);
  }

  static Request get(String path, String accept) {
    return new Request("GET", path, accept, "", "", "");
  }

  static Request json(String method, String path, JsonNode body) {
    return new Request(method, path, JSON, JSON, text(body), "");
  }

  static Request mergePatch(String path, JsonNode patch) {
    return new Request("PATCH", path, JSON, "application/merge-patch+json", text(patch), "");
  }

  static Request jsonPatch(String path, JsonNode operations) {
    return new Request("PATCH", path, JSON, "application/json-patch+json", text(operations), "");
  }

  /** The server parses an apply as YAML, even when it is JSON. */
  static Request apply(String path, JsonNode object) {
    return new Request(
        "PATCH", path, JSON, "application/apply-patch+yaml", safeAsYaml(text(object)), "");
  }

  /** Escapes what JSON allows raw in a string, but YAML refuses or reads as a line break. */
  private static String safeAsYaml(String json) {
    var safe = new StringBuilder(json.length());
    int copied = 0;
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (c >= 0x7F && (c <= 0x9F || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c >= 0xFFFE)) {
        safe.append(json, copied, i).append("\\u%04x".formatted((int) c));
        copied = i + 1;
      }
    }
    return copied == 0 ? json : safe.append(json, copied, json.length()).toString();
  }

  /** Refuses an object that is nested too deeply, since decoding may have truncated it. */
  private static String text(JsonNode body) {
    Optional<String> fault = Nesting.faultIn(body);
    if (fault.isPresent()) {
      throw new ApiException(400, "BadRequest", "the object to be written " + fault.get());
    }
    return Json.mapper().writeValueAsString(body);
  }
}
