package dev.jackdaw.cli.controller;

import dev.jackdaw.cli.support.GoFlags;
import dev.jackdaw.core.crd.CrdComparison;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The value of {@code --feature-gates}. All of kro's gates are alpha, and off by default. */
public record FeatureGates(Set<String> enabled) {
  public static final String OMIT = "CELOmitFunction";
  static final String CONDITION_EVENTS = "InstanceConditionEvents";
  static final String CONDITION_METRICS = "InstanceConditionMetrics";

  public static final String GRAPH_KIND = "GraphKind";
  public static final String DELETION_POLICY = "DeletionPolicy";
  public static final String CONSERVATIVE_CRD_COMPARISON = "ConservativeCRDComparison";
  public static final String REVISION_PINNING = "GraphRevisionPinning";
  public static final String MULTI_VERSION_SCHEMA = "MultiVersionSchema";
  public static final String CRD_CONVERSION = "CRDConversion";

  private static final List<String> GATES =
      List.of(
          OMIT,
          CONDITION_EVENTS,
          CONDITION_METRICS,
          GRAPH_KIND,
          DELETION_POLICY,
          CONSERVATIVE_CRD_COMPARISON,
          REVISION_PINNING,
          MULTI_VERSION_SCHEMA,
          CRD_CONVERSION);
  private static final List<String> GROUPS = List.of("AllAlpha", "AllBeta");

  /** Throws {@link IllegalArgumentException} for an unknown gate or a bad value. */
  public static FeatureGates parse(String text) {
    Map<String, Boolean> given = new HashMap<>();
    for (String entry : text.split(",", -1)) {
      if (entry.isEmpty()) {
        continue;
      }
      String[] parts = entry.split("=", 2);
      String name = parts[0].strip();
      if (!GATES.contains(name) && !GROUPS.contains(name)) {
        throw new IllegalArgumentException(
            "unknown feature gate '%s': the gates are %s"
                .formatted(name, String.join(", ", GATES)));
      }
      Optional<Boolean> value = GoFlags.bool(parts.length == 2 ? parts[1].strip() : "");
      if (value.isEmpty()) {
        throw new IllegalArgumentException(
            "feature gate '%s' must be %s=true or %s=false".formatted(entry, name, name));
      }
      given.put(name, value.get());
    }
    boolean byDefault = given.getOrDefault("AllAlpha", false);
    return new FeatureGates(
        GATES.stream()
            .filter(gate -> given.getOrDefault(gate, byDefault))
            .collect(Collectors.toUnmodifiableSet()));
  }

  public CrdComparison crdComparison() {
    return isOn(CONSERVATIVE_CRD_COMPARISON) ? CrdComparison.CONSERVATIVE : CrdComparison.STANDARD;
  }

  public boolean isOn(String gate) {
    return enabled.contains(gate);
  }
}
