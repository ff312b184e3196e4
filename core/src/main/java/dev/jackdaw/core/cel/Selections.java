package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.check.FreeNames;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where an expression that parses selects a field, as in {@code a.b} or {@code a.?b}. */
public final class Selections {
  private static final Pattern SELECTION =
      Pattern.compile("\\s*+\\.\\s*+\\??\\s*+(\\w++)(?!\\s*+\\()");

  private Selections() {}

  /** The field that is selected from the name at this place of the text. */
  public static Optional<Mention> after(Place name, String text) {
    if (!(name instanceof Place.Within(var path, _, var end))) {
      return Optional.empty();
    }
    Matcher field = SELECTION.matcher(text).region(end, text.length());
    return field.lookingAt()
        ? Optional.of(
            new Mention(
                text.substring(field.start(1), field.end(1)),
                new Place.Within(path, field.start(1), field.end(1)),
                false))
        : Optional.empty();
  }

  /** The fields that a bare expression selects from these variables, unless a macro hides them. */
  public static List<Mention> from(Set<String> variables, String text, FieldPath path) {
    return Parsed.of(text, path, new Findings()).stream()
        .flatMap(
            parsed ->
                FreeNames.in(parsed, CelLibrary.ofRules()).stream()
                    .filter(use -> variables.contains(use.name()))
                    .flatMap(use -> after(parsed.placeOf(use.node()), text).stream()))
        .toList();
  }
}
