package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * The references as one reconcile has read them. A replay must get the same answers as the plan: a
 * list that was empty for only one of the two would look like a requested deletion.
 */
public final class ReferenceSnapshot implements Replay.View {
  private final ResourceManager resources;
  private final RequeuePolicy requeue;
  private final boolean skipsOversized;
  private final Map<Object, StepResult> answers = new ConcurrentHashMap<>();

  /** With {@code skipsOversized}, a child that is too large to read counts as absent. */
  public ReferenceSnapshot(
      ResourceManager resources, RequeuePolicy requeue, boolean skipsOversized) {
    this.resources = resources;
    this.requeue = requeue;
    this.skipsOversized = skipsOversized;
  }

  @Override
  public Optional<ObjectNode> child(ObjectRef ref) {
    try {
      resources.reader().watch(ref.type());
    } catch (ApiException e) {
      var _ = requeue.explain(e); // The reconcile itself reports a kind that it cannot watch.
      return Optional.empty();
    }
    try {
      return resources.reader().labelled(ref);
    } catch (ApiException e) {
      if (skipsOversized && e.isTooLarge()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public StepResult read(Step step) {
    Object key =
        switch (step) {
          case Step.Read read -> read.ref();
          case Step.Select select ->
              List.of(select.node().type(), select.namespace(), select.labelSelector());
          case Step.Apply _, Step.Patch _ ->
              throw new IllegalArgumentException("an apply is no read");
        };
    StepResult known = answers.get(key);
    if (known == null) {
      StepResult found = ask(step);
      known = answers.computeIfAbsent(key, _ -> found);
    }
    return known;
  }

  private StepResult ask(Step step) {
    try {
      return step instanceof Step.Select select
          ? resources.references().select(select)
          : resources.references().read((Step.Read) step);
    } catch (ApiException e) {
      return new StepResult.Refused(new Cause.Rejected(requeue.explain(e)));
    }
  }
}
