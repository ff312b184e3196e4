package dev.jackdaw.controller.queue;

import dev.jackdaw.core.document.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Slows the writes of a status that flaps. Each outcome is throttled separately, so that the write
 * which reports Ready is not delayed by the writes before it.
 */
public record StatusPacing(WriteThrottle throttle) {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final WriteThrottle.Pace VERDICTS = new WriteThrottle.Pace(5, LONGEST_WAIT);

  /** An ordinary start changes the messages and the fields many times in a row. */
  private static final WriteThrottle.Pace DETAILS = new WriteThrottle.Pace(15, LONGEST_WAIT);

  public boolean mustWait(JsonNode stored, JsonNode wanted) {
    return !Json.same(stored, wanted) && throttle.mustWait(newVerdict(stored, wanted));
  }

  public void wrote(JsonNode before, JsonNode after) {
    if (!Json.same(before, after)) {
      List<String> verdict = newVerdict(before, after);
      throttle.wrote(verdict, verdict.isEmpty() ? DETAILS : VERDICTS);
    }
  }

  /** Empty if only the details differ. */
  private static List<String> newVerdict(JsonNode before, JsonNode after) {
    List<String> verdict = verdictOf(after);
    return verdict.equals(verdictOf(before)) ? List.of() : verdict;
  }

  private static List<String> verdictOf(JsonNode status) {
    var verdict = new ArrayList<>(List.of(Json.text(status.path("state"))));
    for (JsonNode condition : status.path("conditions")) {
      verdict.add(Json.text(condition.path("type")) + "=" + Json.text(condition.path("status")));
    }
    return verdict;
  }
}
