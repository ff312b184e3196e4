package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.access.Account;
import dev.jackdaw.controller.instance.ActiveRevision;
import dev.jackdaw.controller.revision.Revision;
import dev.jackdaw.core.definition.Compilation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/**
 * Picks the revision that instances run from: the newest that compiles.
 *
 * @param spec the definition's own, which may be newer than any revision
 * @param tried told how each revision that is tried compiles
 */
record RevisionChoice(
    JsonNode spec,
    long lastIssued,
    Compilations compilations,
    BiConsumer<Revision, Compilation> tried) {

  /**
   * Never goes back from {@code running}, whose graph still works though it may not recompile.
   *
   * @param failingSince when a fallback began, if one turns out to be needed
   */
  Optional<ActiveRevision> among(
      List<Revision> newestFirst, Optional<ActiveRevision> running, Instant failingSince) {
    long floor = running.map(ActiveRevision::number).orElse(0L);
    for (Revision revision : newestFirst) {
      if (revision.number() < floor) {
        break;
      }
      boolean isLatest = revision.number() == newestFirst.getFirst().number();
      // The hash ignores the order of resources, which breaks ties, so the live spec's order wins.
      boolean isCurrent = isLatest && revision.holds(spec);
      Compilation compilation = compilations.of(isCurrent ? spec : revision.spec());
      tried.accept(revision, compilation);
      if (compilation instanceof Compilation.Accepted accepted) {
        if (isCurrent || revision.number() >= lastIssued) {
          return Optional.of(activate(revision, accepted, Optional.empty()));
        }
        // If the newer revision has been deleted, the spec is the best guess at what it held.
        JsonNode newer = isLatest ? spec : newestFirst.getFirst().spec();
        Instant since =
            running
                .flatMap(ActiveRevision::fallback)
                .map(ActiveRevision.Fallback::since)
                .orElse(failingSince);
        var fallback = new ActiveRevision.Fallback(revision.resourcesChangedIn(newer), since);
        return Optional.of(activate(revision, accepted, Optional.of(fallback)));
      }
    }
    return running;
  }

  private ActiveRevision activate(
      Revision revision,
      Compilation.Accepted compiled,
      Optional<ActiveRevision.Fallback> fallback) {
    return new ActiveRevision(
        revision.number(),
        compiled.graph(),
        compiled.crd().at("/spec/versions/0/schema/openAPIV3Schema"),
        compilations.instanceKindsIn(compiled.graph()),
        Account.namedIn(revision.spec()),
        fallback);
  }
}
