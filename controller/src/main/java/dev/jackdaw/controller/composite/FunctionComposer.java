package dev.jackdaw.controller.composite;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.controller.apply.Concurrently;
import dev.jackdaw.controller.apply.KeptNamespaces;
import dev.jackdaw.controller.apply.ResourceManager;
import dev.jackdaw.controller.apply.WritePacer;
import dev.jackdaw.controller.composite.OrphanDeletions.Cascade;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.prune.PrunePlan.Removal;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import dev.jackdaw.crossplane.pipeline.PipelineRunner;
import dev.jackdaw.crossplane.prune.XrBasis;
import dev.jackdaw.crossplane.prune.XrGuard;
import dev.jackdaw.crossplane.prune.XrPrunePlan;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs an XR's pipeline once, and makes the cluster match its result. */
final class FunctionComposer {
  private final XrController.Parts parts;
  private final XrClient client;
  private final RequeuePolicy requeue;
  private final Xr xr;
  private final PipelineEnvironment environment;
  private final ControllerRefOwnership ownership;
  private final ResourceManager manager;
  private final ComposedResources finder;

  /**
   * The result of one run and its writes.
   *
   * @param unsynced why each of these resources was not applied
   * @param hasChanged whether the functions would now observe something else
   * @param sawSecret whether whatever the functions made may quote a Secret
   */
  record Result(
      PipelineResult run,
      SortedMap<String, String> unsynced,
      boolean hasChanged,
      boolean sawSecret) {}

  FunctionComposer(
      XrController.Parts parts,
      XrClient client,
      XrMemory memory,
      PipelineEnvironment environment,
      RequeuePolicy requeue) {
    this.parts = parts;
    this.client = client;
    this.requeue = requeue;
    xr = client.withLostRecords();
    this.environment = environment;
    ownership = new ControllerRefOwnership(xr, parts.settings().adoption(), client::requireCurrent);
    manager =
        new ResourceManager(
            parts.api(),
            new Identity.Own(parts.api()),
            parts.discovery(),
            memory.tracker,
            memory.applyCache,
            ownership,
            WritePacer.NONE,
            released -> KeptNamespaces.keepFromItsOwner(parts.api(), released));
    finder = new ComposedResources(parts, ownership, manager, memory.tracker, requeue);
  }

  ComposedResources resources() {
    return finder;
  }

  /**
   * Does for a deleted XR what the garbage collector cannot. A Namespace is deleted here, and a
   * restored object gets its owner back. While any of them is held, none goes.
   */
  Holds takeAlong(List<ManagedChild> uncollected, Cascade cascade, Approvals approvals) {
    if (cascade == Cascade.ORPHAN) {
      uncollected.stream().filter(ManagedChild::isNamespace).forEach(finder::orphan);
      return Holds.of(List.of());
    }
    Optional<PruneBasis> basis = PruneBasis.on(xr.metadata());
    var recorded =
        new XrBasis(xr, client.xrd().schema(), basis.map(PruneBasis::revision).orElse(""));
    var plan =
        XrPrunePlan.ofDeletion(
            uncollected,
            cascade == Cascade.DELETE,
            parts.settings().pruneGuard(),
            recorded.review(approvals));
    if (!plan.kept().isEmpty()) {
      prune(List.of(), plan.toRelease(), uncollected);
      Holds holds = Holds.of(plan.holds());
      // No object is read for this, so one that cannot be read keeps its reference.
      client.save(
          xr.refsWith(
              plan.kept().stream().map(ManagedChild::ref).toList(),
              plan.toRelease().stream().map(one -> one.child().ref()).toList()),
          basis,
          holds);
      return holds;
    }
    List<Removal> namespaces =
        plan.toDelete().stream().filter(one -> one.child().isNamespace()).toList();
    prune(namespaces, plan.toRelease(), uncollected);
    plan.toDelete().stream()
        .map(Removal::child)
        .filter(child -> !child.isNamespace())
        .forEach(finder::takeBack);
    return Holds.of(List.of());
  }

  /** {@code mayWrite} is asked once the functions have answered, which can take long. */
  Result run(Composition revision, Approvals approvals, BooleanSupplier mayWrite) {
    var runner =
        new PipelineRunner(
            revision, xr, finder.referenced(), finder::withUnreferenced, environment);
    if (!(runner.result().verdict() instanceof PipelineResult.Desired desired)) {
      return new Result(runner.result(), new TreeMap<>(), false, !runner.secrets().isEmpty());
    }
    var guard =
        new XrGuard(
            new XrBasis(xr, client.xrd().schema(), revision.pipelineHashFor(xr)),
            parts.settings().pruneGuard(),
            approvals,
            desired,
            runner.members(),
            runner::rerun);
    if (!mayWrite.getAsBoolean()) {
      throw new ApiException(409, "Conflict", "the XR changed while its functions ran");
    }
    // In this order, a crash after any write leaves no object that the references do not name.
    prune(guard.plan().toDelete(), guard.plan().toRelease(), runner.members());
    List<ObjectRef> refs =
        Stream.concat(desired.refs().stream(), guard.plan().kept().stream().map(ManagedChild::ref))
            .toList();
    client.save(xr.refsTo(refs), guard.basis(), Holds.of(guard.plan().holds()));
    guard.plan().kept().forEach(finder::updateOwnerVersion);
    manager.rememberOnly(refs.stream().map(ObjectRef::identity).collect(toSet()));
    return apply(runner, List.copyOf(desired.resources().values()), guard);
  }

  private void prune(List<Removal> toDelete, List<Removal> toRelease, List<ManagedChild> leaving) {
    if (toDelete.isEmpty() && toRelease.isEmpty()) {
      return;
    }
    client.requireCurrent();
    toRelease.forEach(one -> manager.release(one.child(), leaving, one.cause()));
    for (Removal one : toDelete) {
      KeptNamespaces.deleteUnlessKept(
          one.child(), one.cause(), leaving, manager, parts.instanceChildKinds());
    }
  }

  private Result apply(PipelineRunner runner, List<Composed> resources, XrGuard guard) {
    boolean sawSecret = !runner.secrets().isEmpty();
    List<StepResult> results =
        Concurrently.map(
            parts.settings().applyConcurrency(),
            resources,
            composed -> apply(composed.asChild(sawSecret), guard));
    var unsynced = new TreeMap<String, String>();
    // A new hold is looked at once more, in case a function left the object out for only a moment.
    boolean hasChanged =
        guard.plan().removesAny()
            || !Holds.on(xr.metadata()).equals(Holds.on(client.xr().metadata()));
    for (int i = 0; i < resources.size(); i++) {
      String key = resources.get(i).key();
      if (results.get(i) instanceof StepResult.Refused(var cause)) {
        unsynced.put(key, cause.text());
      } else if (results.get(i) instanceof StepResult.Deferred(Cause.Terminating _)) {
        unsynced.put(key, "it is still being deleted");
        requeue.poll(); // It has lost the label that it was watched by.
      } else if (results.get(i) instanceof StepResult.Observed(var stored)) {
        hasChanged |= !stored.getFirst().equals(runner.observed().get(key));
      }
    }
    return new Result(runner.result(), unsynced, hasChanged, sawSecret);
  }

  private StepResult apply(ChildSpec spec, XrGuard guard) {
    try {
      return manager.apply(spec, guard);
    } catch (ApiException e) {
      return new StepResult.Refused(new Cause.Rejected(requeue.explain(e)));
    }
  }
}
