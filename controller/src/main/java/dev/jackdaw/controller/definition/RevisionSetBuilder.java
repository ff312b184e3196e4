package dev.jackdaw.controller.definition;

import dev.jackdaw.controller.rollout.Rollouts;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.KeptFields;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.revision.RevisionHistory;
import dev.jackdaw.core.revision.RevisionSet;
import dev.jackdaw.core.schema.ResourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Compiles all of a definition's revisions, once a rollout or a pin may call for any of them. */
record RevisionSetBuilder(
    RevisionHistory history,
    CompilationCache compilations,
    Optional<RevisionSet> before,
    Optional<StoredCrd> crd)
    implements Rollouts.Compiled {
  Optional<RevisionSet> next(ResourceType served, boolean sawPin, BooleanSupplier isBehind) {
    Optional<Converter> converter = crd.flatMap(compilations::converterOf);
    return sawPin || history.holdsBack(this::compiles)
        ? Optional.of(
            RevisionSet.of(
                history,
                served,
                revision -> activate(revision).map(active -> active.servedBy(converter)),
                isBehind.getAsBoolean()))
        : Optional.empty();
  }

  @Override
  public boolean compiles(Revision revision) {
    return activate(revision).isPresent();
  }

  @Override
  public boolean isUnread(Revision revision) {
    return !compiles(revision)
        && CompilationCache.failedToReadSchema(
            compilations.of(revision.spec(), revision.imports()));
  }

  @Override
  public List<String> fieldsLostTo(Revision revision) {
    return activate(revision)
        .flatMap(
            old ->
                crd.map(
                    live -> KeptFields.lostTo(old.instanceSchema(), old.version(), live.object())))
        .orElse(List.of());
  }

  /** The revisions that the CRD must serve. Empty if the schema of one of them is not known. */
  Optional<List<KeptFields.Reader>> readers(Rollouts.Usage usage) {
    if (usage.stable().filter(stable -> history.revision(stable).isEmpty()).isPresent()) {
      return Optional.empty();
    }
    var readers = new ArrayList<KeptFields.Reader>();
    for (Revision revision : history.revisions()) {
      if (usage.all().contains(revision.number())) {
        Optional<ActiveRevision> active = activate(revision);
        if (active.isEmpty()) {
          return Optional.empty();
        }
        // A revision of a previous version reads that version's schema, and not the hub's.
        if (crd.stream().allMatch(live -> live.versions().hub().equals(active.get().version()))) {
          readers.add(
              new KeptFields.Reader(active.get().instanceSchema(), usage.of(revision.number())));
        }
      }
    }
    // Of two revisions that declare a field, the one that is more in use decides its form.
    readers.sort(Comparator.comparing(KeptFields.Reader::use).reversed());
    return Optional.of(readers);
  }

  /** A graph that is running still works, though it may not compile again. */
  private Optional<ActiveRevision> activate(Revision revision) {
    return compilations.of(history.specOf(revision), revision.imports())
            instanceof Compilation.Accepted accepted
        ? Optional.of(compilations.activate(revision, accepted))
        : before
            .map(revisionSet -> revisionSet.compiled().get(revision.number()))
            .filter(active -> active.hash().equals(revision.hash()));
  }
}
