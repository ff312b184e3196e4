package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.HoldReview;
import dev.jackdaw.core.prune.Intent;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.prune.PrunePlan;
import dev.jackdaw.core.prune.Seed;
import dev.jackdaw.core.prune.SeedPlan;
import dev.jackdaw.core.schema.GroupKind;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The guard on pruning for one reconcile of one instance, whether real or simulated. */
public final class ChildGuard implements WriteGuard {
  private final Rules rules;
  private final String instanceUid;
  private final Intent intent;
  private final HoldReview review;
  private final SeedPlan seeding;
  private final Supplier<Stream<ManagedChild>> children;
  private final Queue<Hold> heldReplacements = new ConcurrentLinkedQueue<>();
  private volatile boolean foundSeed;

  /**
   * What the instance's revision and the controller's flags say.
   *
   * @param ownerKinds the kinds of child that have children of their own
   */
  public record Rules(
      Graph graph, PruneGuard guard, GuardedInputs inputs, Set<GroupKind> ownerKinds) {}

  /** {@code children} gives all the instance's children, and is called only for a replacement. */
  public ChildGuard(
      Rules rules,
      String instanceUid,
      Intent intent,
      HoldReview review,
      SeedPlan seeding,
      Supplier<Stream<ManagedChild>> children) {
    this.rules = rules;
    this.instanceUid = instanceUid;
    this.intent = intent;
    this.review = review;
    this.seeding = seeding;
    this.children = children;
  }

  /** The guard of a Graph, where every deletion of a guarded object needs approval. */
  public static ChildGuard ofGraph(Graph graph, JsonNode owner, String specHash, PruneGuard guard) {
    Metadata metadata = Metadata.of(owner);
    HoldReview review = HoldReview.of(metadata, specHash, Optional.empty(), Approvals.on(metadata));
    return new ChildGuard(
        new Rules(graph, guard, new GuardedInputs(Set.of(), Set.of(), Set.of()), Set.of()),
        metadata.uid(),
        Intent.none(owner),
        review,
        SeedPlan.of(metadata.uid(), List.of(), review),
        Stream::empty);
  }

  /** The earlier UID that the instance's expressions see, if they do not see its own. */
  public Optional<Seed> seed() {
    return seeding.seed();
  }

  /** The child, with the seed recorded on it if that is not the instance's own UID. */
  public ChildSpec withSeed(ChildSpec spec) {
    if (seeding.seed().isEmpty()) {
      return spec;
    }
    Seed seed = seeding.seed().get();
    ObjectNode manifest = seed.withOwner(instanceUid, spec.manifest());
    if (rules.inputs().seeded().contains(spec.resourceId())) {
      manifest.withObject("/metadata/annotations").put(Seed.ANNOTATION, seed.toAnnotation());
    }
    return spec.withManifest(manifest);
  }

  /** {@code isRetained} says whether a rollback may want a child again. */
  public PrunePlan prunePlan(
      Plan plan, List<ManagedChild> found, Predicate<ManagedChild> isRetained) {
    return PrunePlan.of(
        plan,
        found,
        new PrunePlan.Rules(
            rules.guard(), rules.inputs(), instanceUid, intent, review, isRetained));
  }

  /** Whether deleting the child needs a request or an approval. */
  public boolean guards(ManagedChild child) {
    return guards(child, child.nodeId());
  }

  public List<Hold> heldReplacements() {
    return List.copyOf(heldReplacements);
  }

  /** Whether a write came upon a seed that this reconcile did not start with. */
  public boolean foundSeed() {
    return foundSeed;
  }

  @Override
  public Replacement replacement(
      ChildSpec spec, ManagedChild old, boolean isKnownChange, Predicate<ObjectNode> isAccepted) {
    String cause =
        "resource \"%s\" changes a field that cannot be updated".formatted(spec.resourceId());
    if (!isKnownChange) {
      cause =
          "it cannot be updated, and nothing records whether its template or a webhook made it differ";
    } else if (!guards(old, spec.resourceId()) && !ownsGuarded(old)) {
      return new Replacement.Proceed(cause);
    } else if (intent.manifestBeforeRequest(spec.ref()).filter(isAccepted).isPresent()) {
      // Without the edit of the spec, the update would have gone through.
      return new Replacement.Proceed(cause + ", as the instance's spec asks");
    } else {
      cause += review.indirectCause(old);
    }
    return switch (review.judge(old, Hold.Reason.REPLACE, cause)) {
      case HoldReview.Verdict.Approved _ ->
          new Replacement.Proceed(cause + ", and that was approved");
      case HoldReview.Verdict.Released _ ->
          new Replacement.Release(cause + ", and it was asked to be kept");
      case HoldReview.Verdict.Held(var hold) -> {
        heldReplacements.add(hold);
        yield new Replacement.Wait(hold);
      }
    };
  }

  @Override
  public Edit editOf(ChildSpec spec, Predicate<ObjectNode> keepsSpec) {
    if (!rules.ownerKinds().contains(spec.ref().identity().kind())
        || keepsSpec.test(spec.manifest())) {
      return Edit.IMMATERIAL;
    }
    return intent.manifestBeforeRequest(spec.ref()).filter(keepsSpec).isPresent()
        ? Edit.REQUESTED
        : Edit.INDIRECT;
  }

  @Override
  public Optional<Seed> overlookedSeed(ChildSpec spec, ObjectNode live) {
    String uid = Metadata.of(live).uid();
    if (!rules.inputs().seeded().contains(spec.resourceId())
        || seeding.seed().isPresent()
        || seeding.holds().stream().anyMatch(hold -> hold.uid().equals(uid))) {
      return Optional.empty();
    }
    return Seed.of(Metadata.of(live)).filter(found -> !found.uid().equals(instanceUid));
  }

  @Override
  public void tookSeed() {
    foundSeed = true;
  }

  /** The garbage collector would delete a guarded dependent along with the child. */
  private boolean ownsGuarded(ManagedChild child) {
    return children.get().filter(child::owns).anyMatch(this::guards);
  }

  private boolean guards(ManagedChild child, String resourceId) {
    return rules.guard().guards(child, rules.graph().node(resourceId));
  }
}
