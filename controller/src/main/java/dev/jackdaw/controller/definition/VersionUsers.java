package dev.jackdaw.controller.definition;

import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.VersionUse;
import dev.jackdaw.core.schema.ApiKind;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Refuses an edit that would take a version from a revision or a definition that needs it. */
record VersionUsers(DefinitionReconciler.Context context, ObjectNode definition) {
  Optional<VersionChange.Refusal> refusalOf(StoredCrd live, ObjectNode wanted) {
    var change = VersionChange.of(live.object(), wanted);
    if (!change.hasSeveralVersions() || change.movesBack()) {
      return Optional.empty();
    }
    Stream<VersionChange.Refusal> byRevisions =
        change.removed().stream()
            .flatMap(
                version ->
                    VersionUse.byRevisions(historyOf(definition), version).stream()
                        .map(why -> VersionChange.Refusal.removalBlocked(version, why)));
    Stream<VersionChange.Refusal> byDefinitions =
        change.noLongerServed().stream()
            .flatMap(
                version ->
                    readerOf(new ApiKind(live.kind().group(), version, live.kind().kind())).stream()
                        .map("the definition %s has a resource of that version"::formatted)
                        .map(why -> VersionChange.Refusal.removalBlocked(version, why)));
    return Stream.concat(byRevisions, byDefinitions).findFirst();
  }

  private Optional<String> readerOf(ApiKind kind) {
    return context.definitions().cache().all().stream()
        .filter(other -> !Metadata.of(other).name().equals(Metadata.of(definition).name()))
        .filter(other -> VersionUse.isReadBy(historyOf(other), kind))
        .map(other -> Metadata.of(other).name())
        .min(Comparator.naturalOrder());
  }

  private RevisionHistory historyOf(ObjectNode any) {
    return new RevisionHistory(any, context.revisions().of(Metadata.of(any).name()));
  }
}
