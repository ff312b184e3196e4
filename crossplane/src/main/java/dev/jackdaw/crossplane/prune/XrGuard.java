package dev.jackdaw.crossplane.prune;

import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The guard on pruning for one run of an XR's pipeline. Once it is constructed, it calls no more
 * functions.
 */
public final class XrGuard implements WriteGuard {
  private final XrPrunePlan plan;
  private final Optional<PruneBasis> basis;

  /** Each nested XR or instance, with what it would be but for an edit of the XR. */
  private final Map<ObjectRef.Identity, Optional<Composed>> nested = new HashMap<>();

  /** {@code pipeline} repeats the run that came to {@code desired}, for any spec. */
  public XrGuard(
      XrBasis recorded,
      PruneGuard guard,
      Approvals approvals,
      PipelineResult.Desired desired,
      List<ManagedChild> children,
      Function<Xr, PipelineResult> pipeline) {
    var intent = new XrIntent(recorded.beforeRequest(), recorded.xr(), pipeline);
    plan = XrPrunePlan.of(desired, children, guard, intent, recorded.review(approvals));
    var guarded = new HashSet<String>();
    for (ManagedChild child : children) {
      if (hasChildren(child)) {
        nested.put(child.ref().identity(), intent.beforeRequest(child.ref()));
      }
      if (desired.find(child.ref()).isPresent()
          && (hasChildren(child) || guard.guards(child, Optional.empty()))) {
        guarded.add(child.nodeId());
      }
    }
    for (Composed one : desired.resources().values()) {
      var policy = PruneGuard.recordedOn(Metadata.of(one.manifest()));
      if (guard.guards(one.ref().identity().kind(), policy)) {
        guarded.add(one.key());
      }
    }
    basis = recorded.next(guarded);
  }

  /** An approval counts if it is on the XR, on its XRD or on its Composition. */
  public static Approvals approvalsFor(
      Xr xr, Optional<Xrd> xrd, Optional<Composition> composition) {
    return Stream.concat(
            xrd.map(Xrd::object).stream(), composition.map(Composition::object).stream())
        .map(object -> Approvals.on(Metadata.of(object)))
        .reduce(Approvals.on(xr.metadata()), Approvals::with);
  }

  public XrPrunePlan plan() {
    return plan;
  }

  /** What to record once the plan has been carried out. */
  public Optional<PruneBasis> basis() {
    return basis;
  }

  @Override
  public Edit editOf(ChildSpec spec, Predicate<ObjectNode> keepsSpec) {
    Optional<Composed> earlier = nested.get(spec.ref().identity());
    if (earlier == null || keepsSpec.test(spec.manifest())) {
      return Edit.IMMATERIAL;
    }
    return earlier.map(Composed::manifest).filter(keepsSpec).isPresent()
        ? Edit.REQUESTED
        : Edit.INDIRECT;
  }

  /** An instance or XR takes its finalizer before it makes anything. */
  private static boolean hasChildren(ManagedChild child) {
    Metadata metadata = Metadata.of(child.object());
    return metadata.finalizers().contains(Xr.FINALIZER)
        || metadata.finalizers().contains(KroNames.FINALIZER);
  }
}
