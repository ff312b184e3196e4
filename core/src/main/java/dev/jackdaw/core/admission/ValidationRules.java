package dev.jackdaw.core.admission;

import dev.jackdaw.core.cel.Evaluation;
import dev.jackdaw.core.cel.Rule;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Runs the CEL rules of one object, which share a budget. */
final class ValidationRules {
  private static final Pattern FIELD_OF_SPEC =
      Pattern.compile("\\bself\\.spec(?:\\.\\w++(?!\\())++");

  private final Budget budget = new Budget(Budget.DEFAULT_UNITS);

  /** By schema, then by text: the same rule has another meaning under another type of self. */
  private final IdentityHashMap<JsonNode, Map<String, Optional<Rule>>> compiled =
      new IdentityHashMap<>();

  void check(JsonNode value, Schema schema, FieldPath path, ErrorCollector report) {
    for (JsonNode validation : schema.json().path(InstanceRules.KEYWORD)) {
      String source = Json.text(validation.path("rule"));
      boolean alsoOnCreate = validation.path(InstanceRules.ALSO_ON_CREATE).booleanValue(false);
      compile(source, schema)
          .filter(rule -> alsoOnCreate || !rule.usesOldSelf())
          .flatMap(rule -> complaint(rule.evaluate(value, budget), validation))
          .ifPresent(why -> report.value(Code.RULE_FAILED, subject(validation, value, path), why));
    }
  }

  /** A rule over a whole object is held against the first field of the spec that it reads. */
  private static FieldPath subject(JsonNode validation, JsonNode value, FieldPath path) {
    return FIELD_OF_SPEC
        .matcher(path.isRoot() ? InstanceRules.asWritten(validation) : "")
        .results()
        .map(found -> FieldPath.of(found.group().substring("self.".length()).split("\\.", -1)))
        .filter(field -> !field.in(value).isMissingNode())
        .findFirst()
        .orElse(path);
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
    String written = InstanceRules.asWritten(validation).strip();
    String rule = "the rule `%s`".formatted(written);
    String message = Json.text(validation.path("message"));
    // SimpleSchema gives every rule the same message, which adds nothing.
    List<String> idle = List.of("", "validation failed", InstanceRules.defaultMessage(written));
    String reason = idle.contains(message) ? "" : ": " + message;

    return switch (outcome) {
      case Evaluation.Value(var holds) when holds.booleanValue(false) -> Optional.empty();
      case Evaluation.Value _, Evaluation.Omitted _ -> Optional.of("breaks " + rule + reason);
      case Evaluation.Pending(var missing) ->
          Optional.of("lacks `%s`, which %s reads without `has()`".formatted(missing, rule));
      case Evaluation.Failed(var why) -> Optional.of("makes %s fail: %s".formatted(rule, why));
    };
  }
}
