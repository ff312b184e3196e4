package dev.jackdaw.core.schema;

/** A kind as an API server serves it: enough to address its objects. */
public record ResourceType(ApiKind kind, String plural, boolean namespaced) {
  /** The name that RBAC rules and CRDs use: {@code deployments.apps} or {@code services}. */
  public String resource() {
    return kind.group().isEmpty() ? plural : plural + "." + kind.group();
  }

  /** The same kind at another version, such as {@code v1}. */
  public ResourceType at(String version) {
    return new ResourceType(new ApiKind(kind.group(), version, kind.kind()), plural, namespaced);
  }

  public boolean isSecret() {
    return kind.isSecret();
  }
}
