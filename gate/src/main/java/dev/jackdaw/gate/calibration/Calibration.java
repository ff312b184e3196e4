package dev.jackdaw.gate.calibration;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.policy.Question;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A calibration file's content. Its thresholds replace a policy's for as long as the model and the
 * wording are those that were measured.
 */
public record Calibration(JsonNode json) {
  public static final Calibration NONE = new Calibration(Json.object());

  /** The thresholds that apply, and what a reader should know of them. */
  public record Standing(Question.Thresholds thresholds, List<String> notes) {}

  public Standing standingOf(Question question, String model) {
    JsonNode entry = json.path("questions").path(question.name());
    String measured = Json.text(json.path("model"));
    String fault;
    if (entry.isMissingNode()) {
      fault = "uncalibrated";
    } else if (!measured.equals(model)) {
      fault = "stale: it was calibrated for %s, and %s answered".formatted(measured, model);
    } else if (!Json.text(entry.path("wording")).equals(question.wording())) {
      fault = "stale: the question has been reworded";
    } else {
      return measured(question, entry);
    }
    return new Standing(
        question.thresholds(),
        List.of(
            "the threshold of %s is %s, so the policy's threshold applies"
                .formatted(question.name(), fault)));
  }

  /** A calibration changes the policy's thresholds, but never adds or removes one. */
  private static Standing measured(Question question, JsonNode entry) {
    Question.Thresholds own = question.thresholds();
    var notes = new ArrayList<String>();
    for (String doubt : Json.texts(entry.path("doubts"))) {
      notes.add("the calibration of %s is doubtful: %s".formatted(question.name(), doubt));
    }
    if (own.block().isPresent() && !entry.has("block")) {
      notes.add(
          "the threshold at which %s blocks is uncalibrated, so the policy's threshold applies"
              .formatted(question.name()));
    }
    return new Standing(
        new Question.Thresholds(
            own.review().map(entry.path("review")::asDouble),
            own.block().map(entry.path("block")::asDouble)),
        notes);
  }
}
