package dev.jackdaw.controller.instance;

import com.google.common.base.Suppliers;
import dev.jackdaw.controller.apply.ReferenceSnapshot;
import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.GivenUp;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.HoldReview;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.Intent;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.prune.Replay;
import dev.jackdaw.core.prune.SeedPlan;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.RevisionSelection;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The guard on pruning for one reconcile of one instance: what it goes by, and what it holds. */
final class InstanceGuard {
  private final InstanceClient instance;
  private final ActiveRevision revision;
  private final GuardedInputs inputs;
  private final Limits limits;
  private final ReferenceSnapshot reads;
  private final Intent intent;
  private final HoldReview review;
  private final SeedPlan seeding;
  private final JsonNode shown;
  private final ChildGuard ofChildren;

  InstanceGuard(
      InstanceClient instance,
      ActiveRevision revision,
      GuardedInputs inputs,
      ChildFinder childFinder,
      ReferenceSnapshot reads,
      PruneGuard pruneGuard,
      Limits limits) {
    this.instance = instance;
    this.revision = revision;
    this.inputs = inputs;
    this.reads = reads;
    this.limits = limits;
    Schema schema = Schema.of(revision.instanceSchema());
    Metadata metadata = instance.metadata();
    JsonNode defaulted = revision.withDefaults(instance.object());
    Optional<PruneBasis> basis = revision.basisOn(metadata);
    intent = new Intent(basis, defaulted, schema, earlier -> replay(revision, earlier));
    review =
        HoldReview.of(
            metadata,
            revision.hash(),
            basis,
            Approvals.on(metadata).with(instance.kind().approvals()));
    seeding = SeedPlan.of(metadata.uid(), childFinder.ofResources(inputs.seeded()), review);
    shown = seeded(defaulted);
    PruneGuard confirming = pruneGuard.alsoConfirming(instance.kind().confirming());
    ofChildren =
        new ChildGuard(
            new ChildGuard.Rules(revision.graph(), confirming, inputs, revision.ownerKinds()),
            metadata.uid(),
            intent,
            review,
            seeding,
            childFinder::all);
  }

  Planner startPlanner() {
    return Planner.start(revision.graph(), shown, limits);
  }

  ChildGuard ofChildren() {
    return ofChildren;
  }

  List<GivenUp> givenUp() {
    return intent.givenUp();
  }

  PrunePlan prunePlan(Plan plan, List<ManagedChild> found) {
    return ofChildren.prunePlan(plan, found, retained(plan));
  }

  /** Everything that is held now, of which {@code pruning} is what is held from being pruned. */
  Holds holds(Plan plan, List<ManagedChild> found, List<Hold> pruning) {
    List<Hold> replacements = ofChildren.heldReplacements();
    var holds = new ArrayList<>(pruning);
    holds.addAll(replacements);
    holds.addAll(seeding.holds());
    Set<String> uids =
        found.stream()
            .map(child -> Metadata.of(child.object()))
            .filter(metadata -> !metadata.isTerminating())
            .map(Metadata::uid)
            .collect(Collectors.toCollection(HashSet::new));
    replacements.forEach(hold -> uids.remove(hold.uid()));
    // A resource that is blocked, or whose request failed, says nothing new of its replacement.
    review.earlier().listed().stream()
        .filter(hold -> hold.reason() == Hold.Reason.REPLACE && uids.contains(hold.uid()))
        .filter(hold -> !plan.isDecided(hold.resource()))
        .forEach(holds::add);
    return Holds.of(holds);
  }

  /** The basis for the instance as this reconcile has planned it. */
  Optional<PruneBasis> basis() {
    return revision.basisOf(instance.object(), inputs);
  }

  /**
   * Nothing is deleted while the batch may be rolled back, nor later what a rollback would need.
   */
  private Predicate<ManagedChild> retained(Plan plan) {
    if (!(instance.selection() instanceof RevisionSelection.On placed) || placed.isOnTrial()) {
      return _ -> true;
    }
    ActiveRevision kept = instance.retention(plan).orElse(null);
    if (kept == null) {
      return _ -> false;
    }
    Supplier<Replay> rendering =
        Suppliers.memoize(() -> replay(kept, kept.withDefaults(instance.object())));
    return child -> rendering.get().mayRender(child);
  }

  private Replay replay(ActiveRevision of, JsonNode instance) {
    return new Replay(of.graph(), seeded(instance), limits, reads);
  }

  private JsonNode seeded(JsonNode instance) {
    return seeding.seed().map(seed -> seed.shownIn(instance)).orElse(instance);
  }
}
