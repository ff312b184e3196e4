package dev.jackdaw.kube.rest;

import dev.jackdaw.core.document.Json;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What is sent. The body is empty for a GET, and the user unless one is impersonated. */
record Request(
    String method, String path, String accept, String contentType, String body, String user) {
  static final String JSON = "application/json";

  /** What JSON allows raw in a string, but YAML refuses or reads as a line break. */
  private static final Pattern UNSAFE_IN_YAML =
      Pattern.compile("[\\x{7F}-\\x{9F}\\x{2028}\\x{2029}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

  private Request(String method, String path, String accept, String contentType, String body) {
    this(method, path, accept, contentType, body, "");
  }

  Request as(String user) {
    return new Request(method, path, accept, contentType, body, user);
  }

  static Request get(String path) {
    return get(path, JSON);
  }

  static Request get(String path, String accept) {
    return new Request("GET", path, accept, "", "");
  }

  static Request json(String method, String path, JsonNode body) {
    return new Request(method, path, JSON, JSON, text(body));
  }

  static Request mergePatch(String path, JsonNode patch) {
    return new Request("PATCH", path, JSON, "application/merge-patch+json", text(patch));
  }

  /** The server parses an apply as YAML, even when it is JSON. */
  static Request apply(String path, JsonNode object) {
    String yaml =
        UNSAFE_IN_YAML
            .matcher(text(object))
            .replaceAll(unsafe -> "\\\\u%04x".formatted((int) unsafe.group().charAt(0)));
    return new Request("PATCH", path, JSON, "application/apply-patch+yaml", yaml);
  }

  private static String text(JsonNode body) {
    return Json.mapper().writeValueAsString(body);
  }
}
