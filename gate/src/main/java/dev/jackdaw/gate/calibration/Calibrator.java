package dev.jackdaw.gate.calibration;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.model.Model;
import dev.jackdaw.gate.model.ModelResult;
import dev.jackdaw.gate.policy.CannotDecide;
import dev.jackdaw.gate.policy.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The result of asking a model about labelled changes.
 *
 * @param report for people
 * @param file for {@link Calibration}
 */
public record Calibrator(List<String> report, ObjectNode file, String svg) {
  /**
   * One past change.
   *
   * @param labels for each question that applies to it, whether that should flag it
   */
  public record Labelled(String name, JsonNode state, Map<String, Boolean> labels) {}

  /** Throws {@link CannotDecide} if the model fails, or no question has enough labels. */
  public static Calibrator run(
      Model model, List<Question> questions, List<Labelled> changes, String labelledBy) {
    List<ModelResult> results =
        ModelResult.ofEach(model, changes.stream().map(Labelled::state).toList(), questions);
    var models = new TreeSet<String>();
    var nonsense = new ArrayList<String>();
    for (ModelResult result : results) {
      switch (result) {
        case ModelResult.Answered(var answers) -> models.add(answers.model());
        case ModelResult.Failed(var failure) when failure.isNonsense() ->
            nonsense.add(failure.getMessage());
        case ModelResult.Failed(var failure) ->
            throw new CannotDecide("the model: " + failure.getMessage());
      }
    }
    if (models.size() != 1) {
      throw new CannotDecide(
          models.isEmpty()
              ? "the model answered no change: " + nonsense.getFirst()
              : "several models answered: " + models);
    }
    var report = new ArrayList<String>();
    report.add(
        "%s, labelled by %s, and answered by %s."
            .formatted(Words.count(changes.size(), "change"), labelledBy, models.first()));
    if (!nonsense.isEmpty()) {
      report.add(
          "warning: %s got no answer, and are counted as flagged because the gate would not allow them; for example, %s"
              .formatted(Words.count(nonsense.size(), "change"), nonsense.getFirst()));
    }
    var tunings = new ArrayList<Tuning>();
    for (Question question : questions) {
      Optional<Tuning> tuning = Tuning.of(question, sampleOf(question, changes, results));
      if (tuning.isPresent()) {
        tunings.add(tuning.get());
        report.addAll(tuning.get().lines());
      } else {
        report.add(
            "warning: %s stays uncalibrated, because it needs at least two bad and two good changes"
                .formatted(question.name()));
      }
    }
    if (tunings.isEmpty()) {
      throw new CannotDecide(
          "there is too little data: no question has at least two bad and two good changes");
    }
    ObjectNode file =
        Json.object().put("version", 1).put("model", models.first()).put("labelledBy", labelledBy);
    tunings.forEach(
        tuning ->
            file.withObjectProperty("questions").set(tuning.question().name(), tuning.entry()));
    return new Calibrator(report, file, Curves.svg(tunings));
  }

  private static Sample sampleOf(
      Question question, List<Labelled> changes, List<ModelResult> results) {
    var cases = new ArrayList<Sample.Case>();
    for (int i = 0; i < changes.size(); i++) {
      Boolean isBad = changes.get(i).labels().get(question.name());
      if (isBad != null) {
        double risk =
            results.get(i) instanceof ModelResult.Answered(var answers)
                ? answers.riskOf(question)
                : 1;
        cases.add(new Sample.Case(changes.get(i).name(), risk, isBad));
      }
    }
    return new Sample(cases);
  }
}
