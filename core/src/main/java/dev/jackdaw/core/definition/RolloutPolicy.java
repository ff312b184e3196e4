package dev.jackdaw.core.definition;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * How instances move to a new revision: a definition's {@code spec.rollout}.
 *
 * @param batch how many move at a time, as a count or as a percentage
 * @param deadline how long one batch may take to be Ready
 */
public record RolloutPolicy(int batch, boolean isPercentage, Duration deadline, boolean rollsBack) {
  public static final String FIELD = "rollout";

  private static final String STRATEGY = "strategy";
  private static final String MANUAL = "Manual";
  private static final List<String> STRATEGIES = List.of("Latest", MANUAL);
  private static final List<String> OF_BATCHES = List.of("batch", "progressDeadline", "onFailure");

  /** A batch is listed in the definition's status, which must stay small. */
  static final int MAX_BATCH = 1_000;

  static final Shape SHAPE =
      new Shape.Fields()
          .optional(Shape.Plain.INTEGER_OR_STRING, "batch")
          .optional(Shape.Plain.STRING, "progressDeadline", "onFailure", STRATEGY);

  public static final RolloutPolicy DEFAULTS =
      new RolloutPolicy(25, true, Duration.ofMinutes(10), false);
  private static final Pattern PERCENTAGE = Pattern.compile("(100|[1-9][0-9]?)%");
  private static final Pattern DURATION =
      Pattern.compile("(?=.*[1-9])([0-9]{1,5}h)?([0-9]{1,5}m)?([0-9]{1,5}s)?");
  private static final List<String> ON_FAILURE = List.of("Pause", "Rollback");

  /** Whether each instance is to stay on the revision that it last ran. */
  public static boolean isManual(JsonNode spec) {
    JsonNode rollout = spec.path(FIELD);
    return Json.text(rollout.path(STRATEGY)).equals(MANUAL) && !asksForBatches(rollout);
  }

  /** Whether a new revision leaves any instance without a pin on an older one. */
  public static boolean holdsBack(JsonNode spec) {
    return in(spec).isPresent() || isManual(spec);
  }

  /** kro's CRD fills in a strategy, so one that stands alone must not start batches. */
  static boolean asksForBatches(JsonNode rollout) {
    return rollout.isObject()
        && (!rollout.hasNonNull(STRATEGY) || OF_BATCHES.stream().anyMatch(rollout::hasNonNull));
  }

  /** Empty unless the spec asks for batches. A field that is at fault has its default. */
  public static Optional<RolloutPolicy> in(JsonNode spec) {
    JsonNode rollout = spec.path(FIELD);
    if (!asksForBatches(rollout)) {
      return Optional.empty();
    }
    JsonNode batch = rollout.path("batch");
    JsonNode deadline = rollout.path("progressDeadline");
    return Optional.of(
        new RolloutPolicy(
            isBatch(batch) ? numberIn(batch) : DEFAULTS.batch,
            isBatch(batch) ? batch.isString() : DEFAULTS.isPercentage,
            isDuration(deadline) ? Duration.parse("PT" + Json.text(deadline)) : DEFAULTS.deadline,
            Json.text(rollout.path("onFailure")).equals("Rollback")));
  }

  /** How many of so many instances make a batch. */
  public int batchOf(int instances) {
    return Math.clamp(
        isPercentage ? Math.ceilDiv((long) instances * batch, 100) : batch, 1, MAX_BATCH);
  }

  /** Whether {@code spec.rollout} asks only for what happens without it. */
  static boolean changesNothing(JsonNode rollout) {
    return !asksForBatches(rollout) && !Json.text(rollout.path(STRATEGY)).equals(MANUAL);
  }

  static void check(JsonNode spec, Findings findings) {
    JsonNode rollout = spec.path(FIELD);
    if (rollout.has("batch") && !isBatch(rollout.path("batch"))) {
      String wanted =
          "a count from 1 to %s, or a percentage from 1%% to 100%%".formatted(MAX_BATCH);
      refuse("batch", wanted, findings);
    }
    if (rollout.has("progressDeadline") && !isDuration(rollout.path("progressDeadline"))) {
      String wanted = "a duration of a second or more, in whole units, such as 30s, 10m or 1h30m";
      refuse("progressDeadline", wanted, findings);
    }
    if (rollout.has("onFailure") && !ON_FAILURE.contains(Json.text(rollout.path("onFailure")))) {
      refuse("onFailure", "Pause or Rollback", findings);
    }
    String strategy = Json.text(rollout.path(STRATEGY));
    if (rollout.hasNonNull(STRATEGY) && !STRATEGIES.contains(strategy)) {
      refuse(STRATEGY, "Latest or Manual", findings);
    } else if (strategy.equals(MANUAL) && asksForBatches(rollout)) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(FieldPath.of("spec", FIELD, STRATEGY)),
          "the strategy Manual moves no instance, so it cannot be combined with batches",
          "remove either `strategy` or the other fields of `rollout`");
    }
  }

  private static boolean isBatch(JsonNode value) {
    return value.isNumber()
        ? value.asDouble() >= 1 && value.asDouble() <= MAX_BATCH
        : PERCENTAGE.matcher(Json.text(value)).matches();
  }

  private static boolean isDuration(JsonNode value) {
    return DURATION.matcher(Json.text(value)).matches();
  }

  private static int numberIn(JsonNode batch) {
    return batch.isNumber() ? batch.asInt() : Integer.parseInt(Json.text(batch).replace("%", ""));
  }

  private static void refuse(String field, String wanted, Findings findings) {
    var at = new Place.Value(FieldPath.of("spec", FIELD, field));
    findings.error(Code.INVALID_VALUE, at, "`%s` must be %s".formatted(field, wanted));
  }
}
