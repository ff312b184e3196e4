package dev.jackdaw.controller.graph;

import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.apply.PatchWriter;
import dev.jackdaw.controller.apply.ReferenceSnapshot;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Carries out a Graph's steps against the cluster, round by round, as the Graph's account. */
final class GraphSteps {
  private final GraphClient graph;
  private final ResourceManager resources;
  private final PatchWriter patches;
  private final ReferenceSnapshot reads;
  private final RequeuePolicy requeue;
  private final PatchManagers managers;
  private final int concurrency;

  GraphSteps(GraphClient graph, PatchWriter patches, RequeuePolicy requeue, int concurrency) {
    this.graph = graph;
    this.resources = patches.resources();
    this.patches = patches;
    this.requeue = requeue;
    this.concurrency = concurrency;
    reads = new ReferenceSnapshot(resources, requeue, /* skipsOversized= */ false);
    managers = graph.patchManagers();
  }

  /**
   * Throws an {@link ApiException} if the inventory cannot be written, or the server does not
   * answer.
   */
  Plan run(Planner planner) {
    while (planner.hasSteps()) {
      planner.advance(runRound(planner.steps()));
    }
    return planner.plan();
  }

  private List<StepResult> runRound(List<Step> steps) {
    Map<ObjectRef.Identity, String> uids = new HashMap<>();
    graph.inventory().objects().forEach(entry -> uids.put(entry.identity(), entry.uid()));
    Set<Contribution> contributed = Set.copyOf(graph.inventory().contributions());
    List<Integer> indexes = IntStream.range(0, steps.size()).boxed().toList();
    var answers =
        new ArrayList<>(Concurrently.map(concurrency, steps, step -> obstacleTo(step, uids)));

    // Inventory first. If we crash between the two, an entry without an object is harmless, but an
    // object without an entry might never be deleted.
    List<Step> going =
        indexes.stream().filter(i -> answers.get(i).isEmpty()).map(steps::get).toList();
    GraphInventory wider = graph.inventory().covering(going, managers);
    Optional<String> excess =
        wider.equals(graph.inventory()) ? Optional.empty() : graph.excessOf(wider);
    graph.recordBeforeWriting(excess.isEmpty() ? wider : graph.inventory());
    for (int i = 0; excess.isPresent() && i < steps.size(); i++) {
      boolean isNew =
          switch (steps.get(i)) {
            case Step.Apply apply -> !uids.containsKey(apply.ref().identity());
            case Step.Patch patch -> !contributed.contains(managers.contributionOf(patch));
            case Step.Read _, Step.Select _ -> false;
          };
      if (isNew) {
        answers.set(i, Optional.of(new StepResult.Refused(new Cause.Invalid(excess.get()))));
      }
    }

    List<StepResult> results =
        Concurrently.map(
            concurrency, indexes, i -> answers.get(i).orElseGet(() -> execute(steps.get(i), uids)));
    var applied = new ArrayList<GraphInventory.Entry>();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Step.Apply apply
          && results.get(i) instanceof StepResult.Observed(var stored)) {
        applied.add(
            GraphInventory.Entry.of(
                apply.node().id(), apply.ref(), Metadata.of(stored.getFirst()).uid()));
      }
    }
    graph.noteInventory(graph.inventory().with(applied));
    return results;
  }

  /**
   * The result of a write that cannot even be tried. It gets no entry in the inventory, where it
   * would block the Graph's deletion for nothing.
   */
  private Optional<StepResult> obstacleTo(Step step, Map<ObjectRef.Identity, String> uids) {
    try {
      if (step instanceof Step.Apply apply) {
        resources.identity().requireGet(apply.ref());
        resources.reader().watch(apply.ref().type());
      } else if (step instanceof Step.Patch patch && !patches.hasTarget(patch)) {
        return Optional.of(new StepResult.Observed(List.of()));
      }
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of(refusal(step, new Cause.Rejected(requeue.explain(e)), uids));
    }
  }

  private StepResult execute(Step step, Map<ObjectRef.Identity, String> uids) {
    try {
      StepResult result =
          switch (step) {
            case Step.Apply apply ->
                resources.apply(
                    ChildSpec.of(apply),
                    patches.isOwnerKind().test(apply.ref().identity().kind())
                        ? WriteGuard.NEVER_REQUESTS
                        : WriteGuard.NONE);
            case Step.Patch patch -> patches.apply(patch, managers.contributionOf(patch));
            case Step.Read _, Step.Select _ -> reads.read(step);
          };
      return result instanceof StepResult.Refused(var cause) ? refusal(step, cause, uids) : result;
    } catch (ApiException e) {
      return refusal(step, new Cause.Rejected(requeue.explain(e)), uids);
    }
  }

  /** Dependents must not take an object that merely cannot be read for one that does not exist. */
  private StepResult refusal(Step step, Cause cause, Map<ObjectRef.Identity, String> uids) {
    if (!(step instanceof Step.Apply apply)) {
      return new StepResult.Refused(cause);
    }
    try {
      return new StepResult.RefusedItem(cause, resources.reader().own(apply.ref()));
    } catch (ApiException e) {
      var _ = requeue.explain(e);
      return uids.getOrDefault(apply.ref().identity(), "").isEmpty()
          ? new StepResult.RefusedItem(cause, Optional.empty())
          : new StepResult.Refused(cause);
    }
  }
}
