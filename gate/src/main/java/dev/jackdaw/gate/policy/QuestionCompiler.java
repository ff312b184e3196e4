package dev.jackdaw.gate.policy;

import dev.jackdaw.core.cel.Formula;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds every mistake in what a policy asks a model. */
record QuestionCompiler(
    Document document, Function<FieldPath, Optional<Formula>> conditionAt, Findings findings) {
  private static final int MOST_OPTIONS = 26;
  private static final int MOST_LEVELS = 10;

  Question compile(FieldPath at) {
    JsonNode json = at.in(document.root());
    var type = Question.Type.valueOf(Json.text(json.path("type")).toUpperCase(Locale.ROOT));
    SequencedMap<String, String> options = options(type, at.key("criteria"));
    List<String> flagged =
        json.path("flag").valueStream().map(option -> option.asString("")).distinct().toList();
    if (options.size() > 1
        && (!options.keySet().containsAll(flagged) || flagged.size() == options.size())) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(at.key("flag")),
          "`flag` must list some, but not all, of " + String.join(", ", options.keySet()));
    }
    var thresholds =
        new Question.Thresholds(
            json.optional("review").map(JsonNode::doubleValue),
            json.optional("block").map(JsonNode::doubleValue));
    if (thresholds.review().or(thresholds::block).isEmpty()) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Value(at.key("name")),
          "a question needs a threshold: `review`, `block` or both");
    } else if (thresholds.review().orElse(0.0) > thresholds.block().orElse(1.0)) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(at.key("review")),
          "`review` must not be above `block`");
    }
    return new Question(
        Json.text(json.path("name")),
        type,
        Json.text(json.path("instructions")),
        options,
        flagged,
        conditionAt.apply(at.key("appliesWhen")),
        thresholds,
        Json.text(json.path("message")),
        Json.texts(json.path("reviewers")));
  }

  private SequencedMap<String, String> options(Question.Type type, FieldPath at) {
    JsonNode criteria = at.in(document.root());
    var options = new LinkedHashMap<String, String>();
    switch (type) {
      case CHOICE ->
          criteria.forEachEntry(
              (option, description) -> options.put(option, Json.text(description)));
      case SCORE ->
          criteria.forEach(level -> options.put(String.valueOf(options.size()), Json.text(level)));
      case NOUL ->
          Stream.of("true", "false")
              .forEach(option -> options.put(option, Json.text(criteria.path(option))));
    }
    boolean fits =
        criteria
                .valueStream()
                .allMatch(one -> one.isString() || (one.isNull() && type == Question.Type.CHOICE))
            && switch (type) {
              case CHOICE -> options.size() >= 2 && options.size() <= MOST_OPTIONS;
              case SCORE ->
                  criteria.isArray() && options.size() >= 2 && options.size() <= MOST_LEVELS;
              case NOUL ->
                  criteria.isMissingNode() || (criteria.size() == 2 && !options.containsValue(""));
            };
    if (!fits) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Key(at),
          switch (type) {
            case CHOICE ->
                "a choice's `criteria` must map 2 to %s options to their descriptions"
                    .formatted(MOST_OPTIONS);
            case SCORE ->
                "a score's `criteria` must be a list of 2 to %s levels, the lowest first"
                    .formatted(MOST_LEVELS);
            case NOUL -> "a noul's `criteria`, if it has any, must describe `true` and `false`";
          });
    }
    return options;
  }
}
