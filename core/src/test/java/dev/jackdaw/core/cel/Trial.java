package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Checks and evaluates one string against a small graph, and keeps all that came of it. */
record Trial(Findings findings, Optional<Expression> expression) {
  static final JsonNode FIXTURE = Json.parse(Resource.text("fixture.json"));
  static final Scope SCOPE =
      Scope.empty()
          .withInstance("schema", typeOf("schema"))
          .with("deployment", typeOf("deployment"))
          .with("absent", typeOf("deployment"))
          .with("secret", typeOf("secret"))
          .with("workers", StaticType.listOf(typeOf("deployment")))
          .withRaw("each", typeOf("deployment"))
          .withRaw("eachSecret", typeOf("secret"));
  static final Bindings BINDINGS =
      name ->
          switch (name) {
            case "workers" -> Json.array().add(valueOf("deployment")).add(valueOf("deployment"));
            case "each" -> valueOf("deployment");
            case "eachSecret" -> valueOf("secret");
            default -> valueOf(name);
          };

  static Trial of(String text) {
    return of(text, SCOPE, new Field(Optional.empty(), false));
  }

  static Trial of(String text, Scope scope, Field field) {
    var findings = new Findings();
    return new Trial(
        findings,
        CelSource.parse(text, FieldPath.of("field"), findings)
            .flatMap(source -> source.checkFor(field, scope, findings)));
  }

  static Schema schemaOf(String variable) {
    return Schema.of(FIXTURE.path("schemas").path(variable));
  }

  static StaticType typeOf(String variable) {
    return StaticType.of(schemaOf(variable));
  }

  static JsonNode valueOf(String variable) {
    return FIXTURE.path("values").get(variable);
  }

  Evaluation evaluate() {
    assertThat(findings.errors()).isEmpty();
    return expression.orElseThrow().evaluate(BINDINGS, new Budget(Budget.DEFAULT_UNITS));
  }

  /** The JSON of the result, or a word for any other outcome and then its message. */
  String outcome() {
    if (findings.hasErrors()) {
      return "rejected: "
          + findings.errors().stream()
              .map(Diagnostic::describe)
              .collect(Collectors.joining("; "))
              .replace("field: ", "");
    }
    return switch (evaluate()) {
      case Evaluation.Value(var json) -> json.toString();
      case Evaluation.Omitted() -> "omitted";
      case Evaluation.Pending(var missing) -> "pending: " + missing;
      case Evaluation.Failed(var message) -> "error: " + message;
    };
  }

  List<String> faults() {
    return findings.differences().stream().map(KroDifference::fault).toList();
  }
}
