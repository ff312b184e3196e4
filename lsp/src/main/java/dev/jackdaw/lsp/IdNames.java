package dev.jackdaw.lsp;

import dev.jackdaw.authoring.test.TestReferences;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.lsp.Name.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.lsp4j.CompletionItemKind;

/** The ids of resources, where one is written outside an expression. */
record IdNames(Site site) {
  static String describe(Outline.Entry entry) {
    if (entry.form().isValue()) {
      return "A `%s`.".formatted(entry.form().field());
    }
    return "%s %s %s."
        .formatted(
            entry.form().isExternal() ? "Reads" : entry.form().isPatch() ? "Patches" : "Creates",
            entry.form().isList() ? "a collection of" : "one",
            Name.escaped(entry.kind().toString()));
  }

  /** For the map at this path. */
  List<Name> keys(FieldPath map) {
    return ofTest(map, TestReferences::hasIdsAsKeys, CompletionItemKind.Property);
  }

  List<Name> values(FieldPath path) {
    if (site.role != Role.DEFINITION) {
      return ofTest(path.parent(), TestReferences::hasIdsAsItems, CompletionItemKind.Value);
    }
    return site
        .outline()
        .entryAt(path)
        .filter(reader -> path.parent().equals(reader.path().key("dependsOn")))
        .stream()
        .flatMap(reader -> site.outline().entries().stream().filter(entry -> !entry.equals(reader)))
        .map(entry -> nameOf(entry, CompletionItemKind.Value, Target.here(entry.declaration())))
        .toList();
  }

  private List<Name> ofTest(
      FieldPath container, Predicate<FieldPath> holdsIds, CompletionItemKind kind) {
    return TestStep.at(container)
        .filter(step -> site.role == Role.TEST && holdsIds.test(step.inStep()))
        .flatMap(step -> site.files.subjectOf(site.cursor.mended(), step.test()))
        .stream()
        .flatMap(
            subject ->
                new Outline(subject.root())
                    .entries().stream()
                        .map(entry -> nameOf(entry, kind, Target.in(subject, entry.declaration()))))
        .toList();
  }

  private static Name nameOf(Outline.Entry entry, CompletionItemKind kind, Target declaration) {
    return new Name(entry.id(), kind, "resource", describe(entry))
        .declaredAt(() -> Optional.of(declaration));
  }
}
