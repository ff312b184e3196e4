package dev.jackdaw.core.diagnostic;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Wording that the conditions of every kind share. */
public final class Messages {
  private static final FieldPath RESOURCES = FieldPath.of("spec", "resources");
  private static final FieldPath NODES = FieldPath.of("spec", "nodes");
  private static final int MAX_ITEMS = 20;
  private static final int MAX_ITEM_LENGTH = 1500;
  private static final int KEPT_AT_END = 400;
  private static final Pattern REST = Pattern.compile("; and \\d+ more\\z");

  private Messages() {}

  /** The items on one line, cut so that no input can make a status too large to store. */
  public static String list(List<String> items) {
    List<String> shown =
        items.stream().limit(MAX_ITEMS).map(item -> shortened(item, MAX_ITEM_LENGTH)).toList();
    int rest = items.size() - shown.size();
    return String.join("; ", shown) + (rest == 0 ? "" : "; and %s more".formatted(rest));
  }

  /** The last item without the count of the rest, if these are the items of a list that was cut. */
  public static Optional<String> lastBeforeCut(List<String> items) {
    if (items.size() < MAX_ITEMS) {
      return Optional.empty();
    }
    Matcher rest = REST.matcher(items.getLast());
    return rest.find() ? Optional.of(rest.replaceFirst("")) : Optional.empty();
  }

  /** Names the resource too, since an index into {@code spec.resources} alone says little. */
  public static String errors(List<Diagnostic> errors, JsonNode spec) {
    return list(errors.stream().map(error -> resourceOf(error, spec) + error.describe()).toList());
  }

  /** Joins hints that are to be tried in order. */
  public static String alternatives(List<String> hints) {
    return hints.stream()
        .reduce((first, next) -> first + (first.endsWith("?") ? " If not, " : "; or ") + next)
        .orElse("");
  }

  private static String resourceOf(Diagnostic error, JsonNode spec) {
    FieldPath path = error.at().path();
    if ((path.startsWith(RESOURCES) || path.startsWith(NODES))
        && path.steps().size() > 2
        && path.steps().get(2) instanceof FieldPath.Index(var position)) {
      return "resource \"%s\" at "
          .formatted(
              Json.text(
                  spec.path(path.startsWith(NODES) ? "nodes" : "resources")
                      .path(position)
                      .path("id")));
    }
    return "";
  }

  /** Cuts out the middle, since the API server quotes a whole value before it gives the reason. */
  public static String shortened(String item, int longest) {
    int keptAtEnd = Math.min(KEPT_AT_END, longest / 2);
    return item.codePointCount(0, item.length()) <= longest
        ? item
        : item.substring(0, item.offsetByCodePoints(0, longest - keptAtEnd))
            + "..."
            + item.substring(item.offsetByCodePoints(item.length(), -keptAtEnd));
  }
}
