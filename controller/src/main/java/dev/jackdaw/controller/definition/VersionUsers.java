package dev.jackdaw.controller.definition;

import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.VersionUse;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Refuses an edit that would take a version from a revision or a definition that needs it. */
record VersionUsers(DefinitionReconciler.Context context, ObjectNode definition) {
  Optional<VersionChange.Refusal> refusalOf(StoredCrd live, ObjectNode wanted) {
    return VersionUse.refusalOf(
        VersionChange.of(live.object(), wanted),
        historyOf(definition),
        () ->
            context.definitions().cache().all().stream()
                .filter(other -> !Metadata.of(other).name().equals(Metadata.of(definition).name()))
                .map(this::historyOf));
  }

  private RevisionHistory historyOf(ObjectNode any) {
    return new RevisionHistory(any, context.revisions().of(Metadata.of(any).name()));
  }
}
