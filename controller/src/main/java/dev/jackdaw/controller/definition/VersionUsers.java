package dev.jackdaw.controller.definition;

import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.crd.VersionChange;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.VersionUse;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Refuses an edit that would take a version from a revision, definition or Graph that needs it. */
record VersionUsers(DefinitionReconciler.Context context, ObjectNode definition) {
  Optional<VersionChange.Refusal> refusalOf(StoredCrd live, ObjectNode wanted) {
    try {
      return VersionUse.refusalOf(
          VersionChange.of(live.object(), wanted),
          historyOf(definition),
          () ->
              context.definitions().cache().all().stream()
                  .filter(
                      other -> !Metadata.of(other).name().equals(Metadata.of(definition).name()))
                  .map(this::historyOf),
          this::graphs);
    } catch (ApiException e) {
      return Optional.of(
          VersionChange.Refusal.failed(
              "cannot list the Graphs that may use a retiring version: " + e.getMessage()));
    }
  }

  /** From the API server, since a replica caches only the Graphs of its own shards. */
  private List<ObjectNode> graphs() {
    return context.settings().graphs().isPresent()
        ? context.definitions().api().listIfServed(ListOptions.all(KroKinds.GRAPH))
        : List.of();
  }

  private RevisionHistory historyOf(ObjectNode any) {
    return new RevisionHistory(any, context.revisions().of(Metadata.of(any).name()));
  }
}
