package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.check.Checker;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.run.Program;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.syntax.Snippet;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs one CEL expression with no delimiters around it, and keeps its result as a CEL value. */
final class Bare {
  /** The expression did not parse or check. */
  record Rejected(List<Diagnostic> errors) {}

  private Bare() {}

  /** The value, a {@link CelFailure} or a {@link Rejected}. Every variable is {@code dyn}. */
  static Object run(String expression, Map<String, Object> variables) {
    var findings = new Findings();
    Map<String, Type> types =
        variables.keySet().stream().collect(Collectors.toMap(name -> name, _ -> Scalar.DYN));
    Optional<Checked> checked =
        Parsed.of(new Snippet(expression, FieldPath.ROOT, 0, expression.length()), findings)
            .flatMap(parsed -> Checker.check(parsed, CelLibrary.ofDefinitions(), types, findings));
    try {
      return checked.isEmpty()
          ? new Rejected(findings.errors())
          : Program.of(checked.get(), variables.keySet()).run(variables::get, budget());
    } catch (CelFailure failure) {
      return failure;
    }
  }

  static Budget budget() {
    return new Budget(Budget.DEFAULT_UNITS);
  }

  /** The value in Java's own collections, whose equality tells 1 from 1.0. */
  static Object plain(Object value) {
    return switch (value) {
      case List<?> list -> list.stream().map(Bare::plain).toList();
      case MapValue map ->
          map.keys().stream().collect(Collectors.toMap(key -> key, key -> plain(map.at(key))));
      case Optional<?> optional -> optional.map(Bare::plain);
      default -> value;
    };
  }
}
