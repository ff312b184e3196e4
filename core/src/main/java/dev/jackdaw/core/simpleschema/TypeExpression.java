package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A type as written, such as {@code []map[string]Port}.
 *
 * @param containers each {@link #LIST} or {@link #MAP}, outermost first
 * @param at the place of the name
 */
record TypeExpression(List<String> containers, String name, Place at) {
  static final int MAX_CONTAINERS = 16;
  static final String LIST = "[]";
  static final String MAP = "map[string]";

  static Optional<TypeExpression> parse(Declaration declaration, Findings findings) {
    String text = declaration.text();
    int start = declaration.skipSpace(0);
    int end = declaration.trimEnd(start, declaration.typeEnd());
    Place whole = declaration.at(start, end);

    var containers = new ArrayList<String>();
    int offset = start;
    while (text.startsWith(LIST, offset) || text.startsWith(MAP, offset)) {
      containers.add(text.startsWith(LIST, offset) ? LIST : MAP);
      offset = declaration.skipSpace(offset + containers.getLast().length());
    }

    if (containers.size() > MAX_CONTAINERS) {
      findings.error(
          Code.LIMIT_EXCEEDED,
          whole,
          "a type may nest at most %d lists and maps".formatted(MAX_CONTAINERS));
    } else if (offset >= end) {
      String what = containers.isEmpty() ? "type" : "element type";
      findings.error(
          Code.UNKNOWN_TYPE, whole, "`%s` has no %s".formatted(declaration.fieldName(), what));
    } else if (text.startsWith("map[", offset)) {
      findings.error(
          Code.UNKNOWN_TYPE,
          whole,
          "the keys of a map must be strings",
          "write `map[string]` and then the type of the values");
    } else {
      return Optional.of(
          new TypeExpression(
              List.copyOf(containers), text.substring(offset, end), declaration.at(offset, end)));
    }
    return Optional.empty();
  }
}
