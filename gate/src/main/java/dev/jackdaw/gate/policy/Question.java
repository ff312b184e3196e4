package dev.jackdaw.gate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import tools.jackson.databind.node.ArrayNode;

/**
 * One thing that a model is asked.
 *
 * @param options each with its description, which may be empty. Those of a score are its levels,
 *     and those of a noul {@code true} and {@code false}
 * @param flagged the options that count against a change
 */
public record Question(
    String name,
    Type type,
    String instructions,
    SequencedMap<String, String> options,
    List<String> flagged,
    Optional<Formula> appliesWhen,
    Thresholds thresholds,
    String message,
    List<String> reviewers) {
  public enum Type {
    CHOICE,
    SCORE,
    NOUL;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The lowest risks at which a change needs a review, and at which it is blocked. */
  public record Thresholds(Optional<Double> review, Optional<Double> block) {}

  /** The probability of the flagged options together. */
  public double riskIn(Map<String, Double> probabilities) {
    double sum =
        flagged.stream().mapToDouble(option -> requireNonNull(probabilities.get(option))).sum();
    return Math.min(1, Math.round(sum * 1e9) / 1e9); // So that 0.1 + 0.7 reaches 0.8.
  }

  /** A hash of everything that a calibrated threshold depends on. */
  public String wording() {
    ArrayNode parts =
        Json.array()
            .add(type.id())
            .add(instructions)
            .add(Json.object(options))
            .add(flagged.stream().sorted().toList().toString());
    return Hashing.sha256().hashString(parts.toString(), UTF_8).toString().substring(0, 16);
  }
}
