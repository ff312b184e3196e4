package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.syntax.Scanner;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Bounds the work of compiling one definition, since its other limits apply to single parts. */
final class CompileBudget {
  private static final int MAX_VALUES = 100_000;
  private static final int MAX_RESOURCES = 1_000;
  private static final int MAX_EXPRESSIONS = 10_000;
  private static final int MAX_EXPRESSION_CHARACTERS = 500_000;
  private static final int MAX_CHECKING_WORK = 30_000_000;
  private static final int MAX_STATUS_VALUES = 200_000;

  private final Findings findings;
  private long expressions;
  private long expressionCharacters;
  private long checkingWork;
  private long statusValues;
  private boolean spent;

  CompileBudget(Findings findings) {
    this.findings = findings;
  }

  /** Whether the spec is small enough to parse. */
  boolean admitsSpec(JsonNode spec) {
    countExpressions(spec);
    Place at = new Place.Key(FieldPath.of("spec"));
    return within(Json.valuesIn(spec), MAX_VALUES, "values", at)
        && admitsResources(spec.path("resources").size())
        && within(expressions, MAX_EXPRESSIONS, "expressions", at)
        && within(expressionCharacters, MAX_EXPRESSION_CHARACTERS, "characters in expressions", at);
  }

  boolean admitsResources(int count) {
    return within(count, MAX_RESOURCES, "resources", new Place.Key(FieldPath.of("spec")));
  }

  /** Whether there is room to type-check this too. */
  boolean admits(CelSource source) {
    return admitsChecking(source.checkingWork(), source.path());
  }

  boolean admits(Parsed rule) {
    return admitsChecking(Math.powExact(rule.operations(), 2), rule.snippet().place().path());
  }

  private boolean admitsChecking(long work, FieldPath path) {
    checkingWork += work;
    return within(
        checkingWork,
        MAX_CHECKING_WORK,
        "units of type-checking work; an expression costs the square of its number of operations, so split long ones",
        new Place.Value(path));
  }

  /** Whether the status has room for this schema too. A short leaf can copy a whole kind's. */
  boolean admitsStatus(JsonNode schema, FieldPath leaf) {
    statusValues += Json.valuesIn(schema);
    return within(
        statusValues, MAX_STATUS_VALUES, "values in its status schema", new Place.Value(leaf));
  }

  private void countExpressions(JsonNode value) {
    value.forEach(this::countExpressions);
    String text = Json.text(value);
    if (text.contains("${")) {
      Scanner.Scan scan = Scanner.KRO.scan(text);
      List<Scanner.Range> found =
          (scan.unclosed().isEmpty() ? scan : Scanner.CEL.scan(text)).expressions();
      expressions += found.size();
      expressionCharacters += found.stream().mapToLong(range -> range.end() - range.start()).sum();
    }
  }

  private boolean within(long amount, int limit, String unit, Place at) {
    if (amount > limit && !spent) {
      spent = true;
      findings.error(
          Code.LIMIT_EXCEEDED,
          at,
          String.format(Locale.ROOT, "the definition is past the limit of %,d %s", limit, unit));
    }
    return !spent;
  }
}
