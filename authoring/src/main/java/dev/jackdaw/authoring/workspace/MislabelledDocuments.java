package dev.jackdaw.authoring.workspace;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reports a document that would otherwise be skipped because its kind or apiVersion is wrong. */
final class MislabelledDocuments {
  private static final FieldPath KIND = FieldPath.of("kind");
  private static final FieldPath API_VERSION = FieldPath.of("apiVersion");
  private static final List<ApiKind> FIXED =
      Stream.concat(Stream.of(Definitions.KIND), Composites.OWN.stream().map(ResourceType::kind))
          .toList();

  private final List<ApiKind> checked;
  private final Catalog catalog;

  MislabelledDocuments(List<ApiKind> declared, Catalog catalog) {
    this.checked =
        Stream.concat(Stream.of(Definitions.KIND, Crds.KIND), declared.stream()).toList();
    this.catalog = catalog;
  }

  Optional<Problem> check(Document document) {
    ApiKind kind = ApiKind.of(document.root());
    Optional<Problem> problem =
        outdated(kind, document)
            .or(() -> misspeltGraph(kind, document))
            .or(() -> unserved(kind, document));
    return problem.isPresent() && catalog.find(kind).isEmpty() ? problem : Optional.empty();
  }

  /** Azure has a ResourceGroup too, but none with a schema in its spec. */
  private static Optional<Problem> outdated(ApiKind kind, Document document) {
    boolean ours =
        kind.group().equals(Definitions.KIND.group()) || document.root().path("spec").has("schema");
    if (!kind.kind().equals("ResourceGroup") || !ours) {
      return Optional.empty();
    }
    return Optional.of(
        Problem.in(
                document,
                Code.UNSERVED_KIND,
                KIND,
                "`ResourceGroup` is the old name of a definition")
            .withHint(
                "write `kind: %s`, with `apiVersion: %s`"
                    .formatted(Definitions.KIND.kind(), Definitions.KIND.apiVersion())));
  }

  /** Other projects have a kind called Graph too, so the name alone means nothing. */
  private static Optional<Problem> misspeltGraph(ApiKind kind, Document document) {
    ApiKind graph = KroKinds.GRAPH.kind();
    if (!document.root().at("/spec/nodes/0").has("id") || !kind.group().matches("|kro\\b.*")) {
      return Optional.empty();
    }
    if (kind.kind().equals(graph.kind())) {
      return Optional.of(
          withWrongVersion(document, "`apiVersion: %s`".formatted(graph.apiVersion())));
    }
    String message = "there is no kind `%s`".formatted(kind.kind());
    return Spelling.hint(kind.kind(), List.of(graph.kind()))
        .map(Problem.in(document, Code.UNSERVED_KIND, KIND, message)::withHint);
  }

  private Optional<Problem> unserved(ApiKind kind, Document document) {
    String versions =
        checked.stream()
            .filter(known -> known.kind().equals(kind.kind()))
            .map(known -> "`apiVersion: %s`".formatted(known.apiVersion()))
            .collect(joining(" or "));
    if (!versions.isEmpty()) {
      return Optional.of(withWrongVersion(document, versions));
    }
    return Stream.concat(checked.stream(), FIXED.stream())
        .filter(known -> known.group().equals(kind.group()) && isSlipFor(kind, known))
        .findFirst()
        .map(
            known ->
                Problem.in(
                        document,
                        Code.UNSERVED_KIND,
                        KIND,
                        "there is no kind `%s`".formatted(kind.kind()))
                    .withHint("did you mean `%s`?".formatted(known.kind())));
  }

  static Problem withWrongVersion(Document document, String versions) {
    ApiKind kind = ApiKind.of(document.root());
    String message =
        kind.apiVersion().isEmpty()
            ? "this %s has no `apiVersion`".formatted(kind.kind())
            : "%s is not served as `%s`".formatted(kind.kind(), kind.apiVersion());
    FieldPath at = kind.apiVersion().isEmpty() ? KIND : API_VERSION;
    return Problem.in(document, Code.UNSERVED_KIND, at, message).withHint("write " + versions);
  }

  /** An instance's kind that is merely similar may belong to a definition that was not given. */
  private static boolean isSlipFor(ApiKind written, ApiKind known) {
    return known.kind().equalsIgnoreCase(written.kind())
        || (FIXED.contains(known)
            && Spelling.closest(written.kind(), List.of(known.kind())).isPresent());
  }
}
