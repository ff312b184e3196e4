package dev.jackdaw.lsp;

import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.schema.ApiKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the uses of a name. For anything but an id, those are the words from which go to definition
 * leads to the same place.
 */
record References(Assistant assistant, Snapshot files) {
  private static final Pattern WORD = Pattern.compile("\\w++");

  List<Span> at(TextFile file, int offset, boolean withDeclaration) {
    Optional<IdUses.Found> id = IdUses.at(file, offset, files);
    if (id.isPresent()) {
      return id.get().uses().of(id.get().use().id()).stream()
          .filter(use -> withDeclaration || !use.isDeclaration())
          .map(IdUses.Use::at)
          .toList();
    }
    return assistant
        .nameAt(file, offset, files)
        .or(() -> wordAt(file, offset))
        .map(word -> declarationOf(word, file).orElse(word))
        .map(declared -> of(declared, withDeclaration))
        .orElse(List.of());
  }

  /** A word that nothing leads to may be no declaration at all, and so is not listed. */
  private List<Span> of(Span declared, boolean withDeclaration) {
    List<Span> uses =
        filesThatMayUse(declared)
            .flatMap(
                file ->
                    spellingsOf(declared.text(), file)
                        .filter(word -> !isSame(word, declared))
                        .filter(
                            word ->
                                declarationOf(word, file)
                                    .filter(found -> isSame(found, declared))
                                    .isPresent()))
            .toList();
    return withDeclaration && !uses.isEmpty()
        ? Stream.concat(Stream.of(declared), uses.stream()).toList()
        : uses;
  }

  /** Empty if go to definition leads only to something around the name, such as its resource. */
  private Optional<Span> declarationOf(Span word, TextFile file) {
    return assistant
        .declaration(file, word.end(), files)
        .flatMap(files::now)
        .map(QuickFixes::unquoted)
        .filter(found -> found.text().equals(word.text()));
  }

  private Stream<TextFile> filesThatMayUse(Span declared) {
    TextFile home = files.file(Path.of(declared.file())).orElseThrow();
    List<String> kinds =
        home.schemas().stream().flatMap(one -> one.kinds().stream()).map(ApiKind::kind).toList();
    Stream<TextFile> users =
        files
            .withThoseThatMention(kinds)
            .filter(file -> !file.key.equals(home.key) && file.text().contains(declared.text()))
            .filter(
                file ->
                    files.schemasFor(file.documents()).stream()
                        .anyMatch(schema -> schema.file().equals(declared.file())));
    return Stream.concat(Stream.of(home), users);
  }

  private static Optional<Span> wordAt(TextFile file, int offset) {
    Span line = new Span(file.source, offset, offset).firstLine();
    return WORD.matcher(file.text())
        .region(line.start(), line.end())
        .results()
        .filter(word -> word.start() <= offset && offset <= word.end())
        .map(word -> new Span(file.source, word.start(), word.end()))
        .findFirst();
  }

  private static Stream<Span> spellingsOf(String word, TextFile file) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
        .matcher(file.text())
        .results()
        .map(found -> new Span(file.source, found.start(), found.end()));
  }

  private static boolean isSame(Span one, Span other) {
    return one.file().equals(other.file()) && one.start() == other.start();
  }
}
