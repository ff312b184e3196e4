package dev.jackdaw.core.revision;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.graph.RevisionId;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Decides which revision an instance runs, for the controller and for the tools.
 *
 * @param newest what {@link NewestRevision} chose, which is empty if no revision compiles
 * @param all present once a rollout or a pin may put instances on other revisions
 * @param mayLackHistory see {@link RevisionHistory#mayLackHistory}
 */
public record RevisionSelector(
    String definition,
    Optional<ActiveRevision> newest,
    Optional<RevisionSet> all,
    boolean mayLackHistory) {

  public boolean isManual() {
    return all.flatMap(RevisionSet::manual).isPresent();
  }

  public RevisionSelection select(ObjectRef ref, JsonNode object) {
    Metadata instance = Metadata.of(object);
    if (RevisionAnnotations.isPinned(instance)) {
      return all.map(set -> set.pinned(instance)).orElseGet(RevisionSelection.Unknown::new);
    }
    if (isManual() && ManualStrategy.holds(object)) {
      return all.orElseThrow().held(instance);
    }
    RevisionSelection selection =
        all.flatMap(set -> set.assigned(ref, instance))
            .orElseGet(() -> new RevisionSelection.On(newest, isManual(), false, Optional.empty()));
    return mayLackHistory ? unlessAnotherSpec(selection, instance) : selection;
  }

  /** The instance's annotations are then the only record of a rollback, an undo or a pause. */
  private RevisionSelection unlessAnotherSpec(RevisionSelection selection, Metadata instance) {
    Optional<String> ran =
        RevisionAnnotations.identify(instance, RevisionAnnotations.RUNNING)
            .flatMap(RevisionId::hash);
    if (ran.isEmpty()
        || !(selection instanceof RevisionSelection.On selected)
        || selected.revision().filter(next -> !next.hash().equals(ran.get())).isEmpty()) {
      return selection;
    }
    return new RevisionSelection.Refused(
        ("it last ran another spec than its definition has, and the definition has no record of why,"
                + " so nothing is changed. Restore the GraphRevisions and choose one with `jackdaw"
                + " rollout undo %s --to-revision N`, where N is %s for the present spec, or edit the"
                + " definition")
            .formatted(definition, newest.or(selected::revision).orElseThrow().number()));
  }
}
