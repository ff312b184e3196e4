package dev.jackdaw.lsp;

import dev.jackdaw.authoring.lint.Suppression;
import dev.jackdaw.authoring.test.TestReferences;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.gate.policy.PolicyExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Every place that spells an id of one definition or Graph: in itself, its tests and its policies.
 */
final class IdUses {
  /** {@code path} is that of the string, or of the key's value, that {@code at} is in. */
  record Use(String id, Document document, FieldPath path, Span at, boolean isDeclaration) {}

  /** The use that a position is on. */
  record Found(IdUses uses, Use use) {}

  final Document owner;
  final Outline outline;
  private final Snapshot files;
  private final List<Use> uses = new ArrayList<>();

  IdUses(Document owner, Snapshot files) {
    this.owner = owner;
    this.files = files;
    outline = new Outline(owner.root());
    for (Outline.Entry entry : outline.entries()) {
      Place at = entry.declaration();
      uses.add(new Use(entry.id(), owner, at.path(), owner.locate(at), true));
    }
    for (Outline.Use use : outline.uses()) {
      uses.add(new Use(use.id(), owner, use.at().path(), owner.locate(use.at()), false));
    }
    Suppression.subjectsIn(owner.root()).forEach(subject -> add(owner, subject));
    files.files().stream()
        .filter(file -> !file.isHelmTemplate())
        .flatMap(file -> file.documents().stream())
        .forEach(document -> idsIn(document).forEach(id -> add(document, id)));
  }

  static Optional<Found> at(TextFile file, int offset, Snapshot files) {
    return file.documentAt(offset).filter(_ -> !file.isHelmTemplate()).stream()
        .flatMap(document -> ownersOfIdsIn(document, files))
        .map(owner -> new IdUses(owner, files))
        .flatMap(all -> all.uses.stream().map(use -> new Found(all, use)))
        .filter(found -> found.use().at().file().equals(file.path.toString()))
        .filter(found -> found.use().at().start() <= offset && offset <= found.use().at().end())
        .filter(found -> found.uses().outline.entry(found.use().id()).isPresent())
        .findFirst();
  }

  List<Use> of(String id) {
    return uses.stream().filter(use -> use.id().equals(id)).toList();
  }

  boolean isTestedBy(TextFile file) {
    return file.documents().stream()
        .filter(document -> Role.of(document) == Role.TEST)
        .anyMatch(tests -> ownersOfIdsIn(tests, files).anyMatch(owner::equals));
  }

  /** Whether a test or a policy may name the id in a way that is not among the uses. */
  boolean isInDoubt(Outline.Entry entry, Document document) {
    return switch (Role.of(document)) {
      case POLICY ->
          ownersOfIdsIn(document, files).anyMatch(owner::equals)
              && PolicyExpressions.hasUnparsed(document, entry.name());
      case TEST ->
          testsOf(document)
              .filter(test -> files.subjectOf(document, test).isEmpty())
              .filter(
                  test ->
                      TestReferences.instanceFileOf(document, test)
                          .flatMap(files::file)
                          .filter(instance -> !instance.parses())
                          .isPresent())
              .flatMap(test -> TestReferences.idsIn(document, test).stream())
              .anyMatch(id -> (id.name() + ".").startsWith(entry.id() + "."));
      default -> false;
    };
  }

  private static Stream<Document> ownersOfIdsIn(Document document, Snapshot files) {
    return switch (Role.of(document)) {
      case DEFINITION, GRAPH -> Stream.of(document);
      case POLICY -> files.definitionOf(Policy.guardedBy(document), document).stream();
      case TEST ->
          testsOf(document).flatMap(test -> files.subjectOf(document, test).stream()).distinct();
      case OTHER -> Stream.empty();
    };
  }

  private Stream<Mention> idsIn(Document document) {
    return switch (Role.of(document)) {
      case POLICY ->
          ownersOfIdsIn(document, files)
              .filter(owner::equals)
              .flatMap(_ -> PolicyExpressions.idsIn(document).stream());
      case TEST ->
          testsOf(document)
              .filter(test -> files.subjectOf(document, test).equals(Optional.of(owner)))
              .flatMap(test -> TestReferences.idsIn(document, test).stream());
      default -> Stream.empty();
    };
  }

  private static Stream<FieldPath> testsOf(Document document) {
    return IntStream.range(0, document.root().path("tests").size())
        .mapToObj(FieldPath.of("tests")::index);
  }

  /**
   * Outside expressions, {@code web.page} is the id of a nested graph's member, and so names two.
   */
  private void add(Document document, Mention mention) {
    Span whole = document.locate(mention.at());
    int start = whole.text().lastIndexOf(mention.name());
    if (start < 0) {
      return;
    }
    int from = 0;
    for (String part : mention.name().split("\\.", -1)) {
      int first = whole.start() + start + from;
      var at = new Span(whole.source(), first, first + part.length());
      uses.add(
          new Use(
              mention.name().substring(0, from + part.length()),
              document,
              mention.at().path(),
              at,
              false));
      from += part.length() + 1;
    }
  }
}
