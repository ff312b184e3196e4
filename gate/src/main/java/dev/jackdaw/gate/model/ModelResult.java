package dev.jackdaw.gate.model;

import dev.jackdaw.gate.policy.Question;
import java.util.List;
import java.util.stream.Gatherers;
import tools.jackson.databind.JsonNode;

/** The outcome of asking a model about one change. */
public sealed interface ModelResult {
  record Answered(Model.Answers answers) implements ModelResult {}

  record Failed(NoAnswer failure) implements ModelResult {}

  /** Asks about all the changes concurrently, within the model's limits. */
  static List<ModelResult> ofEach(Model model, List<JsonNode> states, List<Question> questions) {
    return states.stream()
        .gather(
            Gatherers.<JsonNode, ModelResult>mapConcurrent(
                model.concurrency(),
                state -> {
                  try {
                    return new Answered(model.ask(state, questions));
                  } catch (NoAnswer e) {
                    return new Failed(e);
                  }
                }))
        .toList();
  }
}
