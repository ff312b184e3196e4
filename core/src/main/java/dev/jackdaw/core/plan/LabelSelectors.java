package dev.jackdaw.core.plan;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.LabelSelectorCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Writes a label selector in the text form that an API server takes. */
final class LabelSelectors {
  private static final FieldPath PATH = FieldPath.of("metadata", "selector");
  private static final int LONGEST_MESSAGE = 500;
  private static final Pattern TERM = Pattern.compile("(!?)([^ ,]+)(?: (in|notin) \\(([^)]*)\\))?");

  private LabelSelectors() {}

  static Attempt<String> toText(JsonNode selector) {
    List<Diagnostic> mistakes = LabelSelectorCheck.of(selector, PATH);
    if (!mistakes.isEmpty()) {
      return Attempt.failed(Messages.shortened(mistakes.getFirst().describe(), LONGEST_MESSAGE));
    }
    var terms = new ArrayList<String>();
    selector
        .path(LabelSelectorCheck.LABELS)
        .forEachEntry((key, value) -> terms.add(key + " in (" + value.stringValue() + ")"));
    selector.path(LabelSelectorCheck.EXPRESSIONS).forEach(one -> terms.add(term(one)));
    // A null that was written out has been dropped, so this one comes from a value that is unset.
    for (String field : List.of(LabelSelectorCheck.LABELS, LabelSelectorCheck.EXPRESSIONS)) {
      if (terms.isEmpty() && selector.path(field).isNull()) {
        return Attempt.failed(
            "%s: this is null, so the selector would match everything. To mean that, give an empty value"
                .formatted(PATH.key(field)));
      }
    }
    return Attempt.of(String.join(",", terms));
  }

  /** Whether the labels satisfy a text from {@link #toText}. */
  static boolean matches(String selector, JsonNode labels) {
    return TERM.matcher(selector)
        .results()
        .allMatch(term -> holds(term, labels.path(term.group(2))));
  }

  private static boolean holds(MatchResult term, JsonNode value) {
    if (term.group(3) == null) {
      return value.isString() == "".equals(term.group(1));
    }
    List<String> set = List.of(String.valueOf(term.group(4)).split(",", -1));
    return (value.isString() && set.contains(value.stringValue())) == term.group(3).equals("in");
  }

  private static String term(JsonNode requirement) {
    String key = Json.text(requirement.path("key"));
    String set = "(" + String.join(",", Json.texts(requirement.path("values"))) + ")";
    return switch (Json.text(requirement.path("operator"))) {
      case "In" -> key + " in " + set;
      case "NotIn" -> key + " notin " + set;
      case "Exists" -> key;
      default -> "!" + key;
    };
  }
}
