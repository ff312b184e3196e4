package dev.jackdaw.gate.model;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.policy.Question;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A language model that answers questions with probabilities. Thread-safe. */
public interface Model extends AutoCloseable {
  /**
   * An answer to every question.
   *
   * @param model its name and version, as the server gives them
   * @param probabilities by question, and then by option
   */
  record Answers(String model, Map<String, Map<String, Double>> probabilities) {
    public double riskOf(Question question) {
      return question.riskIn(requireNonNull(probabilities.get(question.name())));
    }
  }

  /** The bodies that {@link #ask} sends. */
  List<ObjectNode> requestsFor(JsonNode state, List<Question> questions);

  /** Throws {@link NoAnswer} unless all are answered. */
  Answers ask(JsonNode state, List<Question> questions);

  /** How many changes it may be asked about at once. */
  int concurrency();

  @Override
  void close();

  /** From a policy's {@code model}. It connects only when it is asked. */
  static Model of(JsonNode settings, Map<String, String> environment) {
    String name = Json.text(settings.path("name"));
    return Json.text(settings.path("api")).equals("openai")
        ? new LogProbabilities(
            name,
            new ModelClient("OPENAI", "", environment, ModelClient.Limits.of(settings, 60, 4)))
        : new SystemOne(
            name,
            new ModelClient(
                "TYPESAFE",
                "https://api.typesafe.ai",
                environment,
                ModelClient.Limits.of(settings, 10, 50)));
  }
}
