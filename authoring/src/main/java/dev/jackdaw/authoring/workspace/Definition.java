package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.admission.CrdCheck;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.simpleschema.Imports;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A ResourceGraphDefinition or a Graph in a file, and the result of compiling it.
 *
 * @param versions absent when its mistakes leave the shape of an instance unknown
 * @param crdErrors what an API server would refuse in the CRD that it generates
 */
public record Definition(
    Document document,
    Compilation compilation,
    Optional<KindVersions> versions,
    List<Diagnostic> crdErrors) {

  static Definition of(Document document, Compiler compiler) {
    Imports imports = Imports.of(document.root(), compiler.catalog()::schemaOfDefinition);
    Compilation compilation = compiler.compile(document.root(), imports).refusingMismatches();
    Optional<? extends JsonNode> crd =
        switch (compilation) {
          case Compilation.Accepted accepted -> Optional.of(accepted.crd());
          case Compilation.Rejected rejected -> rejected.crd();
        };
    return new Definition(
        document, compilation, crd.map(KindVersions::new), CrdCheck.of(document.root(), imports));
  }

  public Optional<Api> api() {
    return compilation instanceof Compilation.Accepted accepted
        ? versions.map(found -> Api.of(document.root(), accepted, found))
        : Optional.empty();
  }

  /** The newest version of its kind. */
  public Optional<KindSchema> kind() {
    return versions.map(KindVersions::hub);
  }

  Optional<KindSchema> kind(ApiKind version) {
    return versions.flatMap(found -> found.served(version));
  }

  /** A problem for each thing here that kro would refuse. */
  List<Problem> portabilityProblems(KroVersion version) {
    return compilation.refusedBy(version).stream()
        .map(difference -> Problem.in(document, difference.asRefusalBy(version)))
        .toList();
  }
}
