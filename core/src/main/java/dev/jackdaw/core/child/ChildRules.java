package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ArgoCdAnnotations;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.prune.Seed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides what one child needs. The controller executes the decisions and the simulator predicts
 * their results, so the two cannot disagree.
 */
public final class ChildRules {
  private ChildRules() {}

  public static ChildDecision decide(ChildSpec spec, ChildState state, Ownership owner) {
    Optional<ChildState.Live> live = state.live();
    boolean isOwned = live.isPresent() && owner.owns(live.get().object(), live.get().wasWritten());
    if (state.frozen()) {
      return isOwned
          ? new ChildDecision.Observe()
          : new ChildDecision.Wait(new Cause.Frozen(spec.ref()));
    }
    if (live.isEmpty()) {
      return state.history().has(spec) ? state.history().inPlaceOf(spec) : create(spec, owner);
    }
    var manifests = new ChildManifests(spec, live.get(), owner);
    ObjectNode object = live.get().object();
    boolean isReclaimed = !isOwned && owner.isReclaimable(object);
    boolean isAdopted = !isOwned && !isReclaimed;
    Optional<Cause> obstacle = isAdopted ? obstacleToAdoption(manifests) : Optional.empty();
    if (obstacle.isPresent()) {
      return new ChildDecision.Refuse(obstacle.get());
    }
    if (Metadata.of(object).isTerminating()) {
      // A create-only child is not created again, so its last state is what counts.
      return isOwned && (CreatedOnce.awaitsRecord(object) || state.history().has(spec))
          ? new ChildDecision.Observe()
          : new ChildDecision.Wait(new Cause.Terminating(spec.ref()));
    }
    if (isReclaimed && Metadata.of(object).labels().has(owner.label())) {
      return new ChildDecision.Reclaim();
    }
    if (isAdopted && live.get().overlookedSeed().isEmpty()) {
      ObjectNode inherited = owner.inheritedIn(object, live.get().applied());
      return new ChildDecision.Adopt(
          inherited.isEmpty() ? Optional.empty() : Optional.of(spec.ref().named(inherited)));
    }
    return change(manifests, !isOwned);
  }

  /** Follows {@link ChildDecision.Adopt} or {@link ChildDecision.Reclaim}. */
  public static ChildDecision afterTakeover(ChildManifests manifests) {
    return change(manifests, true);
  }

  /**
   * Follows an update of an owned child that the API server refused because of a field. Only the
   * server knows every immutable field, so a replacement cannot be decided earlier.
   *
   * @param overrulesOthers whether a manifest changes a field that another manager has set
   * @return empty if the refusal stands
   */
  public static Optional<ChildDecision> afterRejection(
      ChildManifests manifests, Predicate<ObjectNode> overrulesOthers) {
    ChildSpec spec = manifests.spec();
    ChildState.Live live = manifests.live();
    // An object that was recorded as Orphan is never deleted, whatever its resource says now.
    // Nor may it be lost over a value that a webhook, a restore or a person has set.
    if (spec.policies().update() != Policies.Update.RECREATE
        || spec.policies().deletion() == Policies.Deletion.ORPHAN
        || manifests.owner().asChild(spec.ref().type(), live.object()).isOrphan()
        || overrulesOthers.test(manifests.update(rendered(spec)))) {
      return Optional.empty();
    }
    String digest = Metadata.of(live.object()).annotation(RenderedDigest.ANNOTATION);
    boolean rendersTheSame =
        digest.isEmpty()
            ? live.isUpToDate(manifests.resting(spec.manifest()))
                || manifests.isAppliedWithNulls(spec.manifest())
            : digest.equals(RenderedDigest.of(spec));
    if (rendersTheSame) {
      ObjectNode manifest = manifests.lastApplied();
      manifest.set("metadata", manifests.ignored().resting(rendered(spec)).get("metadata"));
      return Optional.of(new ChildDecision.Relabel(manifests.withOwnership(manifest)));
    }
    return Optional.of(
        new ChildDecision.Recreate(
            manifests.withOwnership(manifests.ignored().successor(rendered(spec))),
            !digest.isEmpty() || live.wasWritten()));
  }

  /** The manifest, with the digest by which a {@code Recreate} child's next change is known. */
  public static ObjectNode rendered(ChildSpec spec) {
    return spec.policies().update() == Policies.Update.RECREATE
        ? RenderedDigest.stamped(spec)
        : spec.manifest();
  }

  /** A patch that removes a seed which a release or a restore wrote, since no apply of ours can. */
  public static Optional<ObjectNode> staleSeedRemoval(ChildSpec spec, ObjectNode stored) {
    if (spec.isCreateOnly()
        || Metadata.of(spec.manifest()).annotations().has(Seed.ANNOTATION)
        || !Metadata.of(stored).annotations().has(Seed.ANNOTATION)) {
      return Optional.empty();
    }
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").putNull(Seed.ANNOTATION);
    return Optional.of(patch);
  }

  private static ChildDecision create(ChildSpec spec, Ownership owner) {
    ObjectNode manifest = owner.withOwnership(spec.withManifest(rendered(spec)), Optional.empty());
    if (spec.policies().isCreatedOnce()) {
      manifest.withArray("/metadata/finalizers").add(CreatedOnce.FINALIZER);
    }
    return new ChildDecision.Create(manifest);
  }

  private static Optional<Cause> obstacleToAdoption(ChildManifests manifests) {
    ChildSpec spec = manifests.spec();
    Ownership owner = manifests.owner();
    ObjectNode object = manifests.live().object();
    if (owner.claimOn(object) instanceof Ownership.Claim.OwnedByOther(var why)) {
      return owner.isAdoptableCopy(object)
          ? Optional.empty()
          : Optional.of(new Cause.OwnedByOther(spec.ref(), why));
    }
    if (owner.mayAdopt(object, spec.policies())) {
      return Optional.empty();
    }
    ObjectNode adopted =
        spec.isCreateOnly()
            ? manifests.withOwnership(manifests.lastApplied())
            : manifests.update(spec.manifest());
    return Optional.of(
        new Cause.Unowned(
            spec.ref(),
            owner.noun(),
            owner.howToAdopt(object),
            Optional.of(new FieldConflicts(adopted, object).describe())));
  }

  private static ChildDecision change(ChildManifests manifests, boolean isTakeover) {
    ChildSpec spec = manifests.spec();
    Optional<Seed> seed = manifests.live().overlookedSeed();
    if (seed.isPresent()) {
      ObjectNode manifest = manifests.withOwnership(manifests.lastApplied());
      manifest.withObject("/metadata/annotations").put(Seed.ANNOTATION, seed.get().toAnnotation());
      return new ChildDecision.KeepSeed(manifest);
    }
    if (spec.isCreateOnly()) {
      return relabel(manifests);
    }
    if (!isTakeover) {
      ObjectNode resting = manifests.resting(rendered(spec));
      if (manifests.live().isUpToDate(resting) || manifests.isAppliedWithNulls(rendered(spec))) {
        return new ChildDecision.Unchanged(resting);
      }
    }
    IgnoredFields ignored = manifests.ignored();
    // A takeover requires the version that we read, since the adoptable annotation or the owner
    // may have changed. A late update must not put our labels back on a released Orphan either.
    boolean requiresVersion =
        isTakeover
            || spec.policies().deletion() == Policies.Deletion.ORPHAN
            || DeletionAnnotation.keeps(Metadata.of(manifests.live().object()))
            || ignored.dependsOnLiveValues()
            || !GeneratedKeys.in(spec.manifest()).isEmpty();
    ObjectNode update = manifests.withOwnership(ignored.update(rendered(spec)));
    var handOvers = new ArrayList<>(ignored.handOvers());
    if (!isTakeover) {
      DroppedSecretKeys.claim(manifests).ifPresent(handOvers::addFirst);
    }
    return new ChildDecision.Update(update, List.copyOf(handOvers), requiresVersion);
  }

  /**
   * A create-only child keeps its content. Its metadata is updated, since deletion and Argo CD read
   * it.
   */
  private static ChildDecision relabel(ChildManifests manifests) {
    ChildSpec spec = manifests.spec();
    ObjectNode applied = manifests.lastApplied();
    ObjectNode manifest = manifests.withOwnership(applied.deepCopy());
    ArgoCdAnnotations.protectExisting(
        spec.policies(),
        Metadata.of(spec.manifest()),
        Metadata.of(manifests.live().object()),
        manifest.withObjectProperty("metadata"));
    boolean isSame =
        Stream.of("/metadata/labels", "/metadata/annotations")
            .allMatch(map -> manifest.at(map).equals(applied.at(map)));
    return isSame || manifests.live().isUpToDate(manifest)
        ? new ChildDecision.Unchanged(manifest)
        : new ChildDecision.Relabel(manifest);
  }
}
