package dev.jackdaw.lsp;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.lsp4j.CompletionItemKind;

/**
 * Something that can be written at the cursor. Completion lists these, and hover and go to
 * definition take the one that is already written.
 *
 * @param insertion what completion writes
 * @param kind a {@code Property} is a key, and a {@code Value} is a whole string
 * @param detail its type, or its signatures on a line each
 * @param description in Markdown
 */
record Name(
    String text,
    String insertion,
    CompletionItemKind kind,
    String detail,
    String description,
    Supplier<Optional<Target>> declaration) {

  /** A place in another document or, if there is none, in the one that is being edited. */
  record Target(Optional<Document> other, Place place) {
    static Target here(Place place) {
      return new Target(Optional.empty(), place);
    }

    static Target in(Document other, Place place) {
      return new Target(Optional.of(other), place);
    }
  }

  /** The names that may stand where {@code typed} has been written so far. */
  record Choice(String typed, List<Name> names) {
    static final Choice NONE = new Choice("", List.of());
  }

  Name(String text, CompletionItemKind kind, String detail, String description) {
    this(text, text, kind, detail, description, Optional::empty);
  }

  Name insertedAs(String other) {
    return new Name(text, other, kind, detail, description, declaration);
  }

  Name declaredAt(Supplier<Optional<Target>> target) {
    return new Name(text, insertion, kind, detail, description, target);
  }

  /** A schema's description is plain text, and must not become links or images. */
  static String escaped(String plain) {
    return plain.replaceAll("[\\\\\\[\\]<>*]", "\\\\$0");
  }
}
