package dev.jackdaw.core.schema;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds the field that a kind's {@code scale} subresource, and so an autoscaler, sets. */
public final class ScaleTargets {
  public static final List<String> SPEC_REPLICAS = List.of("spec", "replicas");

  private static final Set<GroupKind> BUILT_IN =
      Set.of(
          new GroupKind("apps", "Deployment"),
          new GroupKind("apps", "ReplicaSet"),
          new GroupKind("apps", "StatefulSet"),
          new GroupKind("", "ReplicationController"));

  private ScaleTargets() {}

  public static Optional<List<String>> ofBuiltIn(GroupKind kind) {
    return BUILT_IN.contains(kind) ? Optional.of(SPEC_REPLICAS) : Optional.empty();
  }

  /** Takes one version of a CRD's spec. */
  static Optional<List<String>> ofCrdVersion(JsonNode version) {
    String path = Json.text(version.at("/subresources/scale/specReplicasPath"));
    return path.startsWith(".spec.")
        ? Optional.of(List.of(path.substring(1).split("\\.", -1)))
        : Optional.empty();
  }
}
