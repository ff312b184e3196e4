package dev.jackdaw.core.definition;

import static dev.jackdaw.core.definition.Shape.Plain.STRING;
import static dev.jackdaw.core.schema.LabelSelectorCheck.EXPRESSIONS;
import static dev.jackdaw.core.schema.LabelSelectorCheck.LABELS;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.definition.Shape.Computable;
import dev.jackdaw.core.definition.Shape.Fields;
import dev.jackdaw.core.definition.Shape.ListOf;
import dev.jackdaw.core.definition.Shape.MapOf;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.LabelSelectorCheck;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The selector of a reference. It may be one expression, and so may each of its two fields. */
final class Selectors {
  private static final FieldPath PATH = FieldPath.of("metadata", "selector");

  private static final Shape REQUIREMENT =
      new Fields().required(STRING, "key", "operator").optional(new ListOf(STRING), "values");

  static final Shape SHAPE =
      new Computable(
          new Fields()
              .optional(new Computable(new MapOf(STRING)), LABELS)
              .optional(new Computable(new ListOf(REQUIREMENT)), EXPRESSIONS));

  // A list needs a type for its items, and int-or-string is the one that reads as dyn.
  private static final Map<FieldPath, JsonNode> TYPES =
      Map.of(
          PATH,
          Schemas.mapOf(Json.object()),
          PATH.key(LABELS),
          Schemas.mapOf(Schemas.typed("string")),
          PATH.key(EXPRESSIONS),
          Schemas.listOf(Json.object().put("x-kubernetes-int-or-string", true)));

  private Selectors() {}

  /** What an expression must give at this path of a reference, if it is one of those three. */
  static Optional<Schema> typeAt(FieldPath inManifest) {
    return Optional.ofNullable(TYPES.get(inManifest)).map(Schema::of);
  }

  static boolean isWellShaped(JsonNode selector) {
    var findings = new Findings();
    SHAPE.admit(selector, PATH, findings);
    return !findings.hasErrors();
  }

  /** A selector that holds an expression is checked each time that it is computed. */
  static void checkIfLiteral(Resource resource, Findings findings) {
    JsonNode selector = PATH.in(resource.manifest());
    if (!hasExpression(selector) && isWellShaped(selector)) {
      LabelSelectorCheck.of(selector, resource.manifestPath().resolve(PATH))
          .forEach(findings::error);
    }
  }

  private static boolean hasExpression(JsonNode value) {
    return CelSource.hasExpression(Json.text(value))
        || value.valueStream().anyMatch(Selectors::hasExpression);
  }
}
