package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.instance.ActiveRevision;
import dev.jackdaw.controller.revision.Revision;
import dev.jackdaw.controller.revision.Revisions;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Picks the revision that instances run from: the newest that compiles. */
final class RevisionChoice {
  private final Revisions revisions;
  private final Compilations compilations;
  private final Metadata definition;
  private final JsonNode spec;
  private final DefinitionStatus status;
  private final DefinitionMetrics metrics;

  RevisionChoice(
      Revisions revisions,
      Compilations compilations,
      JsonNode definition,
      DefinitionStatus status,
      DefinitionMetrics metrics) {
    this.revisions = revisions;
    this.compilations = compilations;
    this.definition = Metadata.of(definition);
    this.spec = definition.path("spec");
    this.status = status;
    this.metrics = metrics;
  }

  /** Never goes back from {@code running}, whose graph still works though it may not recompile. */
  Optional<ActiveRevision> make(Optional<ActiveRevision> running) {
    List<Revision> newestFirst = revisions.of(definition.name());
    long floor = running.map(ActiveRevision::number).orElse(0L);
    for (Revision revision : newestFirst) {
      if (revision.number() < floor) {
        break;
      }
      boolean isLatest = revision.number() == newestFirst.getFirst().number();
      // The hash ignores the order of resources, which breaks ties, so the live spec's order wins.
      boolean isCurrent = isLatest && revision.holds(spec);
      Compilation compilation = compilations.of(isCurrent ? spec : revision.spec());
      revisions.report(revision, compilation);
      if (isLatest) {
        boolean compiles = compilation instanceof Compilation.Accepted;
        status.latestRevision(revision.number(), compiles);
        metrics.triedLatestRevision(compiles);
      }
      if (compilation instanceof Compilation.Accepted accepted) {
        boolean superseded = !isCurrent && revision.number() < status.lastIssuedRevision();
        JsonNode newer = isLatest ? spec : newestFirst.getFirst().spec();
        return Optional.of(
            activate(
                revision.number(),
                accepted,
                superseded
                    ? Optional.of(new ActiveRevision.Fallback(revision.resourcesChangedIn(newer)))
                    : Optional.empty()));
      }
    }
    return running;
  }

  private static ActiveRevision activate(
      long number, Compilation.Accepted compiled, Optional<ActiveRevision.Fallback> fallback) {
    JsonNode schema = compiled.crd().at("/spec/versions/0/schema/openAPIV3Schema");
    return new ActiveRevision(number, compiled.graph(), schema, fallback);
  }
}
