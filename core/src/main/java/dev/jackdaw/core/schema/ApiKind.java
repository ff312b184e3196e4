package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import tools.jackson.databind.JsonNode;

/** A group, version and kind. The core group is the empty string. */
public record ApiKind(String group, String version, String kind) {
  public static final ApiKind SECRET = new ApiKind("", "v1", "Secret");

  public static ApiKind of(String apiVersion, String kind) {
    int slash = apiVersion.indexOf('/');
    return new ApiKind(
        apiVersion.substring(0, Math.max(slash, 0)), apiVersion.substring(slash + 1), kind);
  }

  public static ApiKind of(JsonNode object) {
    return of(Json.text(object.path("apiVersion")), Json.text(object.path("kind")));
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  public GroupKind groupKind() {
    return new GroupKind(group, kind);
  }

  public boolean isSecret() {
    return groupKind().equals(SECRET.groupKind());
  }

  /** For example {@code apps/v1 Deployment}. */
  @Override
  public String toString() {
    return apiVersion() + " " + kind;
  }
}
