package dev.jackdaw.gate.model;

import static com.google.common.base.Strings.emptyToNull;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.gate.policy.Question;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** TypeSafe's System One, which takes all the questions in one request. */
record SystemOne(String name, ModelClient service) implements Model {
  /** Its limits are in tokens, of which English has about one to four bytes. */
  private static final int LARGEST_STATE = 4 * 32_000;

  /** Each value is rounded to two decimals on its own. */
  private static final double ROUNDING = 0.0101;

  @Override
  public List<ObjectNode> requestsFor(JsonNode state, List<Question> questions) {
    ObjectNode request = Json.object().put("model", name).set("state", state);
    for (Question question : questions) {
      ObjectNode asked =
          request
              .withObjectProperty("questions")
              .putObject(question.name())
              .put("type", question.type().id())
              .put("instructions", question.instructions());
      for (var option : question.options().entrySet()) {
        String description = option.getValue();
        if (question.type() == Question.Type.SCORE) {
          asked.withArrayProperty("criteria").add(description);
        } else if (question.type() == Question.Type.CHOICE || !description.isEmpty()) {
          asked.withObjectProperty("criteria").put(option.getKey(), emptyToNull(description));
        }
      }
    }
    return List.of(request);
  }

  @Override
  public Answers ask(JsonNode state, List<Question> questions) {
    if (name.matches(".*[-:](latest|preview)")) {
      throw NoAnswer.failure(
          "`%s` is an alias whose version changes; name the exact version that the thresholds were chosen for"
              .formatted(name));
    }
    ObjectNode request = requestsFor(state, questions).getFirst();
    if (state.toString().getBytes(UTF_8).length > LARGEST_STATE
        || request.toString().getBytes(UTF_8).length > 2 * LARGEST_STATE) {
      throw NoAnswer.tooLarge(LARGEST_STATE);
    }
    JsonNode response = service.post("/v1/systemone", request);
    String answerer = Json.text(response.path("model"));
    if (!answerer.equals(name)) {
      throw NoAnswer.failure(
          "the answer is from `%s`, not from %s".formatted(service.quote(answerer), name));
    }
    var probabilities = new HashMap<String, Map<String, Double>>();
    for (Question question : questions) {
      probabilities.put(
          question.name(), read(question, response.path("answers").path(question.name())));
    }
    return new Answers(name, probabilities);
  }

  /** A score's own value is an average, and is never looked at. */
  private static Map<String, Double> read(Question question, JsonNode answer) {
    if (!Json.text(answer.path("type")).equals(question.type().id())) {
      throw NoAnswer.nonsense(
          "it gave no %s for `%s`".formatted(question.type().id(), question.name()));
    }
    if (question.type() == Question.Type.NOUL) {
      double yes = probability(question, answer.path("noul"));
      return Map.of("true", yes, "false", 1 - yes);
    }
    JsonNode given = answer.path("probabilities");
    Map<String, Double> found =
        question.options().keySet().stream()
            .collect(toMap(option -> option, option -> probability(question, given.path(option))));
    if (given.size() != found.size()
        || Math.abs(found.values().stream().mapToDouble(Double::doubleValue).sum() - 1)
            > ROUNDING * found.size()) {
      throw NoAnswer.nonsense(
          "its probabilities for `%s` do not add up to 1 over the options"
              .formatted(question.name()));
    }
    return found;
  }

  private static double probability(Question question, JsonNode value) {
    if (!value.isNumber() || value.asDouble(-1) < 0 || value.asDouble(2) > 1) {
      throw NoAnswer.nonsense(
          "a probability for `%s` is missing, or is not between 0 and 1"
              .formatted(question.name()));
    }
    return value.asDouble();
  }

  @Override
  public int concurrency() {
    return service.limits().concurrency();
  }

  @Override
  public void close() {
    service.close();
  }
}
