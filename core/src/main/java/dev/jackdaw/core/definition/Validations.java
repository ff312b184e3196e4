package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.Rule;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Checks an author's rules over the whole instance, and words them for the CRD. */
final class Validations {
  static final String FIELD = "validations";

  private Validations() {}

  /** The valid rules, as {@code x-kubernetes-validations}. */
  static ArrayNode check(
      DefinitionSpec definition,
      InstanceSchema instance,
      CompileBudget compileBudget,
      Findings findings) {
    return instance.sound()
        ? check(
            definition.schema(), DefinitionSpec.SCHEMA, instance.spec(), compileBudget, findings)
        : Json.array();
  }

  /** The same for the version that is declared at a path, whose spec has this OpenAPI schema. */
  static ArrayNode check(
      JsonNode version,
      FieldPath at,
      JsonNode spec,
      CompileBudget compileBudget,
      Findings findings) {
    ArrayNode rules = Json.array();
    JsonNode written = version.path(FIELD);
    if (written.isEmpty()) {
      return rules;
    }
    Schema self = InstanceRules.selfOf(spec);
    for (int i = 0; i < written.size(); i++) {
      FieldPath path = at.key(FIELD).index(i);
      Optional<String> message =
          written.path(i).path("message").stringValueOpt().map(String::strip);
      if (message.filter(text -> text.lines().count() != 1).isPresent()) {
        findings.error(
            Code.INVALID_VALUE,
            new Place.Value(path.key("message")),
            "a rule's message must be one line of text");
      }
      String source = written.path(i).path("rule").stringValue(null);
      if (source != null && isBare(source, path.key("rule"), findings)) {
        Parsed.of(source, path.key("rule"), findings)
            .filter(compileBudget::admits)
            .flatMap(parsed -> Rule.check(parsed, self, findings))
            .map(rule -> InstanceRules.of(source, message, rule.usesOldSelf()))
            .ifPresent(rules::addAll);
      }
    }
    return rules;
  }

  private static boolean isBare(String rule, FieldPath path, Findings findings) {
    boolean bare = !rule.strip().startsWith("${");
    if (!bare) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          new Place.Value(path),
          "a rule is written without `${ }`",
          "the instance is `self`, as in `self.spec.min <= self.spec.max`");
    }
    return bare;
  }
}
