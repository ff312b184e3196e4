package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a Composition's present content the highest revision, and says of each revision whether it
 * can run.
 */
record CompositionReconciler(
    XrController.Parts parts,
    CompositionCache compositionCache,
    ServedXrs served,
    FunctionFinder functions,
    XrMemory memory) {

  /** Empty if it has gone. */
  Optional<ReconcileResult> run(ObjectRef ref) {
    Composition found = compositionCache.composition(ref.name()).orElse(null);
    if (found != null && isUnreadable(ref, found)) {
      return Optional.of(ReconcileResult.ON_EVENT);
    }
    if (found != null && parts.share().leads() && !Metadata.of(found.object()).isTerminating()) {
      found.revisionToIssue(compositionCache.revisionsOf(found)).ifPresent(this::issue);
      compositionCache.revisionsOf(found).forEach(this::judge);
    }
    served.wakeUsersOf(ref.name());
    return found == null ? Optional.empty() : Optional.of(ReconcileResult.ON_EVENT);
  }

  /** Such a Composition gets no revision. It has no status, so an Event says why. */
  private boolean isUnreadable(ObjectRef ref, Composition composition) {
    List<PipelineEvent> faults =
        Nesting.faultIn(composition.object()).stream()
            .map("no revision is made, since the Composition "::concat)
            .map(message -> new PipelineEvent(true, "CreateRevision", message))
            .toList();
    if (parts.share().leads() && !memory.events.equals(Optional.of(faults))) {
      faults.forEach(fault -> parts.sendEvent(ref, composition.object(), fault));
      memory.events = Optional.of(faults);
    }
    return !faults.isEmpty();
  }

  private void issue(Composition revision) {
    if (Metadata.of(revision.object()).uid().isEmpty()) {
      compositionCache.revisions().create((ObjectNode) revision.object());
    } else {
      renumber(revision);
    }
  }

  /**
   * The engine's role lets it update a revision but not patch one. So it sends back what the API
   * server has just answered, since the cache may lack a field.
   */
  private void renumber(Composition revision) {
    ListOptions named = ListOptions.all(CrossplaneKinds.REVISION).named(revision.name());
    for (ObjectNode live : parts.api().list(named).items()) {
      live.withObjectProperty("spec").put("revision", revision.revision());
      compositionCache.revisions().update(live);
    }
  }

  private void judge(Composition revision) {
    List<String> unfit =
        revision.steps().stream()
            .map(Composition::functionOf)
            .distinct()
            .filter(functions::cannotCompose)
            .toList();
    Condition verdict =
        unfit.isEmpty()
            ? Condition.met(Composition.VALID, Composition.VALID, "")
            : Condition.unmet(
                Composition.VALID,
                "MissingCapabilities",
                "these functions lack the composition capability: " + String.join(", ", unfit));
    // Crossplane sets this too, and would write every revision after a switch if it were missing.
    Condition synced = Condition.met(XrConditions.SYNCED, "ReconcileSuccess", "");
    ObjectNode stored = (ObjectNode) revision.object();
    var conditions = XrConditions.merged(stored, List.of(synced, verdict), parts.clock().instant());
    compositionCache.revisions().writeStatus(stored, Json.object().set("conditions", conditions));
  }
}
