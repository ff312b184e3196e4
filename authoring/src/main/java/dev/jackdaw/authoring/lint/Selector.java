package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pod selector in the graph.
 *
 * @param labels those that a pod must have
 * @param expressions its {@code matchExpressions}
 */
record Selector(
    Resource owner, TermLocation whole, List<TermLocation> labels, List<TermLocation> expressions) {

  private static final Map<String, String> FIELDS =
      Map.of(
          "Service", "spec.selector",
          "InferencePool.inference.networking.k8s.io", "spec.selector",
          "InferencePool.inference.networking.x-k8s.io", "spec.selector",
          "PodDisruptionBudget.policy", "spec.selector",
          "NetworkPolicy.networking.k8s.io", "spec.podSelector",
          "TracingPolicy.cilium.io", "spec.podSelector",
          "TracingPolicyNamespaced.cilium.io", "spec.podSelector");

  /** Empty if the resource has none, or its keys are computed. */
  static Optional<Selector> of(Resource owner) {
    String field = Pods.isWorkload(owner) ? "spec.selector" : FIELDS.get(owner.groupKind());
    if (field == null) {
      return Optional.empty();
    }
    TermLocation whole = owner.at(field);
    boolean isBare =
        owner.kind().equals("Service") || owner.group().equals("inference.networking.x-k8s.io");
    TermLocation labels = isBare ? whole : whole.key("matchLabels");
    if (labels.isPresent() && !(labels.term() instanceof Term.Fields)) {
      return Optional.empty();
    }
    List<TermLocation> required =
        labels.children().stream()
            .filter(TermLocation::isPresent)
            .filter(label -> !label.term().alternatives().contains(new Term.Absent()))
            .toList();
    return Optional.of(
        new Selector(owner, whole, required, whole.key("matchExpressions").children()));
  }

  boolean isEmpty() {
    return labels.isEmpty() && expressions.isEmpty();
  }

  boolean maySelect(Pods pods) {
    return unmetBy(pods).isEmpty();
  }

  /** The values that the pods are known not to have. */
  List<TermLocation> unmetBy(Pods pods) {
    return Stream.concat(
            labels.stream().filter(label -> !pods.mayHave(label.keys().getFirst(), label.term())),
            expressions.stream().filter(expression -> isUnmet(expression, pods)))
        .toList();
  }

  private static boolean isUnmet(TermLocation expression, Pods pods) {
    String key = expression.key("key").text();
    List<TermLocation> values = expression.key("values").items();
    return !key.isEmpty()
        && switch (expression.key("operator").text()) {
          case "In" -> values.stream().noneMatch(value -> pods.mayHave(key, value.term()));
          case "NotIn" -> values.stream().anyMatch(value -> value.term().equals(pods.label(key)));
          case "Exists" -> pods.label(key) instanceof Term.Absent;
          default -> false;
        };
  }
}
