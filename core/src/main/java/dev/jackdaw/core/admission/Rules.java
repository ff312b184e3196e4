package dev.jackdaw.core.admission;

import dev.jackdaw.core.cel.Budget;
import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Rule;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Runs the CEL rules of one object, which share a budget. */
final class Rules {
  static final String KEYWORD = "x-kubernetes-validations";

  private final Budget budget = new Budget(Budget.DEFAULT_UNITS);

  /** By schema, then by text: the same rule has another meaning under another type of self. */
  private final IdentityHashMap<JsonNode, Map<String, Optional<Rule>>> compiled =
      new IdentityHashMap<>();

  void check(JsonNode value, Schema schema, FieldPath path, Report report) {
    for (JsonNode validation : schema.json().path(KEYWORD)) {
      String source = Json.text(validation.path("rule"));
      compile(source, schema)
          .filter(rule -> !rule.usesOldSelf()) // Such a rule applies only to an update.
          .flatMap(rule -> complaint(rule.evaluate(value, budget), validation))
          .ifPresent(predicate -> report.value(Code.RULE_FAILED, path, predicate));
    }
  }

  /** A rule that does not compile is the CRD's mistake, and is reported there. */
  private Optional<Rule> compile(String source, Schema self) {
    return compiled
        .computeIfAbsent(self.json(), _ -> new HashMap<>())
        .computeIfAbsent(
            source,
            _ -> Rule.compile(source, self, new Place.Value(FieldPath.ROOT), new Findings()));
  }

  private static Optional<String> complaint(Evaluation outcome, JsonNode validation) {
    String rule = "the rule `%s`".formatted(Json.text(validation.path("rule")).strip());
    String message = Json.text(validation.path("message"));
    // SimpleSchema gives every rule the same message, which adds nothing.
    String reason = message.isEmpty() || message.equals("validation failed") ? "" : ": " + message;
    return switch (outcome) {
      case Evaluation.Value(var holds) when holds.booleanValue(false) -> Optional.empty();
      case Evaluation.Value _, Evaluation.Omitted _ -> Optional.of("breaks " + rule + reason);
      case Evaluation.Pending(var missing) ->
          Optional.of("lacks `%s`, which %s reads without `has()`".formatted(missing, rule));
      case Evaluation.Failed(var why) -> Optional.of("makes %s fail: %s".formatted(rule, why));
    };
  }
}
