package dev.jackdaw.lsp;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.lsp.Name.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import tools.jackson.databind.JsonNode;

/** Answers completion, hover and go to definition, all from the names that fit at a cursor. */
final class Assistant {
  private static final Pattern REST_OF_WORD = Pattern.compile("\\w*+");
  private static final Pattern REST_OF_NAME = Pattern.compile("[\\w./-]*+");

  private final RecentWorkspaces recent = new RecentWorkspaces();

  /** The name that is written at some position, and where. */
  private record Written(Name name, Span at) {}

  /** Compiles what a file that has just been opened depends on, before the first keystroke. */
  void prepare(TextFile file, Snapshot files) {
    if (!file.documents().isEmpty() && !file.isHelmTemplate()) {
      Document first = file.documents().getFirst();
      var _ = recent.around(first, file.sectionAt(TextFile.startOf(first).start()), files);
    }
  }

  List<CompletionItem> complete(TextFile file, int offset, Snapshot files) {
    return siteAt(file, offset, files).map(site -> complete(site, file, offset)).orElse(List.of());
  }

  private static List<CompletionItem> complete(Site site, TextFile file, int offset) {
    Choice choice = choiceAt(site);
    int start = offset - choice.typed().length();
    if (!file.text().startsWith(choice.typed(), start)) {
      return List.of(); // The word is written with escapes, or over several lines.
    }
    boolean isQuoted = start > 0 && "\"'".indexOf(file.text().charAt(start - 1)) >= 0;
    Cursor cursor = site.cursor;
    JsonNode siblings = cursor.path().parent().in(cursor.root());
    Matcher rest = REST_OF_NAME.matcher(file.text()).region(offset, file.text().length());
    boolean hasColon = isQuoted || (rest.lookingAt() && file.text().startsWith(":", rest.end()));
    var items = new ArrayList<CompletionItem>();
    for (Name name : choice.names()) {
      boolean isKey = name.kind() == CompletionItemKind.Property;
      if (isKey
          && siblings.has(name.text())
          && !name.text().equals(cursor.before() + cursor.after())) {
        continue;
      }
      String text = name.insertion();
      if (name.kind() == CompletionItemKind.Value && !isQuoted) {
        text =
            Yaml.write(Json.NODES.stringNode(text))
                .strip(); // In quotes, if it would not stay a string.
      }
      var item = new CompletionItem(name.text());
      item.setKind(name.kind());
      item.setDetail(name.detail().lines().findFirst().orElse(null));
      item.setDocumentation(name.description().isEmpty() ? null : markdown(name.description()));
      item.setSortText(rankOf(name) + name.text());
      item.setTextEdit(
          Either.forLeft(
              new TextEdit(file.rangeOf(start, offset), text + (isKey && !hasColon ? ": " : ""))));
      items.add(item);
    }
    return items;
  }

  /** Functions are many, and less often wanted than what the definition itself declares. */
  private static int rankOf(Name name) {
    return name.kind() == CompletionItemKind.Function ? 1 : 0;
  }

  Optional<Hover> hover(TextFile file, int offset, Snapshot files) {
    return writtenAt(file, offset, files)
        .filter(written -> !written.name().detail().isEmpty())
        .map(written -> new Hover(markdown(describe(written.name())), file.rangeOf(written.at())));
  }

  private static String describe(Name name) {
    String heading =
        name.kind() == CompletionItemKind.Function
            ? name.detail()
            : name.text() + ": " + name.detail();
    // An indented block, since no text can end it early.
    return (heading.indent(4) + "\n" + name.description()).stripTrailing();
  }

  private static MarkupContent markdown(String text) {
    return new MarkupContent(MarkupKind.MARKDOWN, text);
  }

  Optional<Span> nameAt(TextFile file, int offset, Snapshot files) {
    return writtenAt(file, offset, files).map(Written::at);
  }

  Optional<Span> declaration(TextFile file, int offset, Snapshot files) {
    return writtenAt(file, offset, files)
        .flatMap(written -> written.name().declaration().get())
        .flatMap(
            target ->
                target
                    .other()
                    .or(() -> file.documentAt(offset))
                    .map(one -> one.locate(target.place())));
  }

  /** A name ends with the word in an expression, and may go on past dots and slashes elsewhere. */
  private Optional<Written> writtenAt(TextFile file, int offset, Snapshot files) {
    return Stream.of(REST_OF_WORD, REST_OF_NAME)
        .map(rest -> rest.matcher(file.text()).region(offset, file.text().length()))
        .map(rest -> rest.lookingAt() ? rest.end() : offset)
        .distinct()
        .flatMap(end -> endingAt(file, end, files).stream())
        .filter(written -> written.at().start() <= offset)
        .findFirst();
  }

  private Optional<Written> endingAt(TextFile file, int end, Snapshot files) {
    Choice choice = siteAt(file, end, files).map(Assistant::choiceAt).orElse(Choice.NONE);
    boolean isCall = file.text().startsWith("(", end);
    return choice.names().stream()
        .filter(name -> name.text().equals(choice.typed()))
        .filter(name -> isCall == (name.kind() == CompletionItemKind.Function))
        .findFirst()
        .map(name -> new Written(name, new Span(file.source, end - name.text().length(), end)));
  }

  private Optional<Site> siteAt(TextFile file, int offset, Snapshot files) {
    return file.isHelmTemplate()
        ? Optional.empty()
        : Cursor.at(file, offset)
            .map(cursor -> new Site(cursor, file.sectionAt(offset), files, recent));
  }

  private static Choice choiceAt(Site site) {
    return new ExpressionNames(site)
        .choice()
        .or(() -> new TypeNames(site).choice())
        .orElseGet(() -> new Choice(site.cursor.before(), keysAndValuesAt(site)));
  }

  private static List<Name> keysAndValuesAt(Site site) {
    var names = new ArrayList<Name>();
    if (site.cursor.isKey()) {
      FieldPath map = site.cursor.path().parent();
      names.addAll(new FieldNames(site).keys(map));
      names.addAll(new IdNames(site).keys(map));
    }
    Optional<FieldPath> value = site.cursor.valuePath();
    if (value.isPresent()) {
      names.addAll(
          new KindNames(site)
              .values(value.get())
              .orElseGet(() -> new FieldNames(site).values(value.get())));
      names.addAll(new IdNames(site).values(value.get()));
    }
    return names;
  }
}
