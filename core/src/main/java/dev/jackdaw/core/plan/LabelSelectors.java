package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Writes a label selector in the text form that an API server takes. */
final class LabelSelectors {
  private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final Pattern KEY = Pattern.compile("([-a-z0-9.]{1,253}/)?" + NAME);
  private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");

  private static final Pattern TERM = Pattern.compile("(!?)([^ ,]+)(?: (in|notin) \\(([^)]*)\\))?");

  private record Requirement(String key, String operator, List<JsonNode> values) {}

  private LabelSelectors() {}

  static Attempt<String> toText(JsonNode selector) {
    // Read as "no requirements", a malformed selector would match everything.
    boolean wellFormed =
        selector.isObject()
            && (!selector.hasNonNull("matchLabels") || selector.path("matchLabels").isObject())
            && (!selector.hasNonNull("matchExpressions")
                || selector.path("matchExpressions").isArray());
    if (!wellFormed) {
      return Attempt.failed("metadata.selector is not a label selector");
    }
    var requirements = new ArrayList<Requirement>();
    for (var label : selector.path("matchLabels").properties()) {
      requirements.add(new Requirement(label.getKey(), "In", List.of(label.getValue())));
    }
    for (JsonNode expression : selector.path("matchExpressions")) {
      requirements.add(
          new Requirement(
              Json.text(expression.path("key")),
              Json.text(expression.path("operator")),
              expression.path("values").valueStream().toList()));
    }
    return Attempt.each(requirements, LabelSelectors::term).map(terms -> String.join(",", terms));
  }

  /** Whether the labels satisfy a text from {@link #toText}. */
  static boolean matches(String selector, JsonNode labels) {
    return TERM.matcher(selector)
        .results()
        .allMatch(
            term -> {
              JsonNode value = labels.path(term.group(2));
              if (term.group(3) == null) {
                return value.isString() == "".equals(term.group(1));
              }
              boolean listed =
                  value.isString()
                      && List.of(String.valueOf(term.group(4)).split(",", -1))
                          .contains(value.stringValue());
              return listed == term.group(3).equals("in");
            });
  }

  private static Attempt<String> term(Requirement requirement) {
    // An instance's values end up here: one with a comma or a bracket would change the selector.
    String key = requirement.key();
    if (!KEY.matcher(key).matches()) {
      return Attempt.failed("metadata.selector has a key that is not a valid label key");
    }
    if (!requirement.values().stream().allMatch(LabelSelectors::isLabelValue)) {
      return Attempt.failed(
          "metadata.selector: the value for %s is not a valid label value".formatted(key));
    }
    List<String> values = requirement.values().stream().map(Json::text).toList();
    String set = "(" + String.join(",", values) + ")";
    return switch (requirement.operator()) {
      case "In" -> values.isEmpty() ? misused(key) : Attempt.of(key + " in " + set);
      case "NotIn" -> values.isEmpty() ? misused(key) : Attempt.of(key + " notin " + set);
      case "Exists" -> values.isEmpty() ? Attempt.of(key) : misused(key);
      case "DoesNotExist" -> values.isEmpty() ? Attempt.of("!" + key) : misused(key);
      default -> misused(key);
    };
  }

  private static boolean isLabelValue(JsonNode value) {
    return value.isString() && VALUE.matcher(value.stringValue()).matches();
  }

  private static Attempt<String> misused(String key) {
    return Attempt.failed(
        "metadata.selector: %s needs In or NotIn with values, or Exists or DoesNotExist with none"
            .formatted(key));
  }
}
