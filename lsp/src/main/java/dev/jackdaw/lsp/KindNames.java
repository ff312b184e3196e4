package dev.jackdaw.lsp;

import dev.jackdaw.authoring.workspace.SchemaIndex;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.lsp.Name.Target;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItemKind;
import tools.jackson.databind.JsonNode;

/** The values of {@code apiVersion} and {@code kind}. Each is narrowed by the other. */
record KindNames(Site site) {
  private static final FieldPath GUARDS = FieldPath.of("guards");

  /** Empty unless the path is that of such a value. */
  Optional<List<Name>> values(FieldPath path) {
    FieldPath object = path.parent();
    boolean isGuard = site.role == Role.POLICY && object.equals(GUARDS);
    String qualifier = isGuard ? "group" : "apiVersion";
    Function<ApiKind, String> qualifierOf = isGuard ? ApiKind::group : ApiKind::apiVersion;
    JsonNode written = object.in(site.cursor.root());
    if (path.equals(object.key("kind"))) {
      return knownAt(object)
          .map(
              known ->
                  narrowed(known, qualifierOf, Json.text(written.path(qualifier)))
                      .map(kind -> nameOf(kind, qualifierOf.apply(kind)))
                      .toList());
    }
    return Optional.of(object)
        .filter(_ -> path.equals(object.key(qualifier)))
        .flatMap(this::knownAt)
        .map(
            known ->
                narrowed(known, ApiKind::kind, Json.text(written.path("kind")))
                    .map(qualifierOf)
                    .distinct()
                    .map(text -> new Name(text, CompletionItemKind.Value, "", ""))
                    .toList());
  }

  private static Stream<ApiKind> narrowed(
      List<ApiKind> known, Function<ApiKind, String> part, String written) {
    return known.stream()
        .distinct()
        .filter(kind -> written.isEmpty() || part.apply(kind).equals(written));
  }

  /** A template may have any kind, and a document only one of ours. */
  private Optional<List<ApiKind>> knownAt(FieldPath object) {
    SchemaIndex index = site.files.index();
    if (site.hasResources() && !object.isRoot()) {
      return site.outline()
          .entryAt(object)
          .filter(entry -> entry.manifest().equals(object) && !entry.form().isValue())
          .map(_ -> index.listedWith(site.files.settings.served(), Set.of()).kinds());
    }
    boolean isOurs =
        switch (site.role) {
          case POLICY -> object.equals(GUARDS);
          case TEST -> Shape.instanceAround(object).equals(Optional.of(object));
          default -> object.isRoot();
        };
    Stream<ApiKind> own =
        object.isRoot()
            ? Stream.of(KroKinds.DEFINITION.kind(), KroKinds.GRAPH.kind())
            : Stream.empty();
    return isOurs
        ? Optional.of(Stream.concat(own, index.definedKinds().stream()).toList())
        : Optional.empty();
  }

  private Name nameOf(ApiKind kind, String qualifier) {
    var declared = new Place.Value(FieldPath.of("spec", "schema", "kind"));
    return new Name(kind.kind(), CompletionItemKind.Value, qualifier, "")
        .declaredAt(() -> site.definitionOf(kind.groupKind()).map(one -> Target.in(one, declared)));
  }
}
