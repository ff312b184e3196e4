package dev.jackdaw.core.admission;

import dev.jackdaw.core.cel.library.Regex;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schema;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The keywords that narrow a value of the right type, without looking inside it. */
final class Bounds {
  private final ErrorCollector report;
  private final Budget matching = new Budget(Budget.DEFAULT_UNITS);

  Bounds(ErrorCollector report) {
    this.report = report;
  }

  void check(JsonNode value, Schema schema, FieldPath path) {
    JsonNode keywords = schema.json();
    checkEnum(value, keywords.path("enum"), path);
    if (value.isNumber()) {
      checkNumber(value.decimalValue(), keywords, path);
    } else if (value.isString()) {
      checkString(value.stringValue(), schema, path);
    } else if (value.isArray()) {
      checkSize(value.size(), "item", keywords.path("minItems"), keywords.path("maxItems"), path);
    } else if (value.isObject()) {
      JsonNode least = keywords.path("minProperties");
      checkSize(value.size(), "key", least, keywords.path("maxProperties"), path);
    }
  }

  private void checkEnum(JsonNode value, JsonNode choices, FieldPath path) {
    if (!choices.isEmpty() && choices.valueStream().noneMatch(one -> Json.same(one, value))) {
      List<String> names =
          choices.valueStream().map(c -> c.isString() ? c.stringValue() : c.toString()).toList();
      Optional<String> hint =
          value.isString() ? Spelling.hint(value.stringValue(), names) : Optional.empty();
      String predicate = "must be one of `%s`".formatted(String.join("`, `", names));
      report.value(Code.INVALID_VALUE, path, predicate, hint);
    }
  }

  private void checkNumber(BigDecimal number, JsonNode keywords, FieldPath path) {
    JsonNode minimum = keywords.path("minimum");
    boolean above = keywords.path("exclusiveMinimum").booleanValue(false);
    if (minimum.isNumber() && number.compareTo(minimum.decimalValue()) < (above ? 1 : 0)) {
      report.invalid(path, (above ? "must be above " : "must be at least ") + plain(minimum));
    }
    JsonNode maximum = keywords.path("maximum");
    boolean below = keywords.path("exclusiveMaximum").booleanValue(false);
    if (maximum.isNumber() && number.compareTo(maximum.decimalValue()) > (below ? -1 : 0)) {
      report.invalid(path, (below ? "must be below " : "must be at most ") + plain(maximum));
    }
    JsonNode factor = keywords.path("multipleOf");
    if (factor.doubleValue(0) > 0 && number.remainder(factor.decimalValue()).signum() != 0) {
      report.invalid(path, "must be a multiple of " + plain(factor));
    }
  }

  private static String plain(JsonNode number) {
    return number.decimalValue().stripTrailingZeros().toPlainString();
  }

  private void checkString(String text, Schema schema, FieldPath path) {
    JsonNode keywords = schema.json();
    int length = text.codePointCount(0, text.length());
    checkSize(length, "character", keywords.path("minLength"), keywords.path("maxLength"), path);
    String pattern = Json.text(keywords.path("pattern"));
    if (!pattern.isEmpty() && matching.used() < matching.limit()) {
      checkPattern(text, pattern, path);
    }
    StringFormat.named(schema.format())
        .filter(format -> !format.accepts(text))
        .ifPresent(format -> report.invalid(path, "must be " + format.description()));
  }

  private void checkPattern(String text, String pattern, FieldPath path) {
    try {
      if (!Regex.finds(pattern, text, matching)) {
        report.invalid(
            path,
            pattern.equals(KubernetesTypes.QUANTITY_PATTERN)
                ? "must be a quantity such as 500m, 1G or 2Gi"
                : "must match `%s`".formatted(pattern));
      }
    } catch (Budget.LimitExceeded limit) {
      report.value(Code.LIMIT_EXCEEDED, path, "cannot be matched: " + limit.getMessage());
    }
  }

  private void checkSize(int size, String unit, JsonNode least, JsonNode most, FieldPath path) {
    if (least.isNumber() && size < least.asLong()) {
      report.invalid(path, "must have at least %s, not %d".formatted(count(least, unit), size));
    }
    if (most.isNumber() && size > most.asLong()) {
      report.invalid(path, "must have at most %s, not %d".formatted(count(most, unit), size));
    }
  }

  private static String count(JsonNode number, String unit) {
    return number.asLong() + " " + unit + (number.asLong() == 1 ? "" : "s");
  }
}
