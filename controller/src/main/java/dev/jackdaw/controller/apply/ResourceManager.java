package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * The only way to write an owner's children. It writes with the owner's rights, and never to an
 * object that is unchanged or is not the owner's.
 */
public final class ResourceManager {
  private static final int MOST_ATTEMPTS = 3;

  private final ApiServer controller;
  private final Identity identity;
  private final ApplyCache applyCache;
  private final Ownership ownership;
  private final WritePacer pacer;
  private final Consumer<ObjectRef> beforeRelease;
  private final ExternalRefReader references;
  private final ChildReader reader;

  public ResourceManager(
      ApiServer controller,
      Identity identity,
      Discovery discovery,
      WatchTracker tracker,
      ApplyCache applyCache,
      Ownership ownership,
      WritePacer pacer,
      Consumer<ObjectRef> beforeRelease) {
    this.controller = controller;
    this.identity = identity;
    this.applyCache = applyCache;
    this.ownership = ownership;
    this.pacer = pacer;
    this.beforeRelease = beforeRelease;
    this.references = new ExternalRefReader(identity, tracker);
    this.reader = new ChildReader(controller, identity, discovery, tracker, applyCache, ownership);
  }

  public Identity identity() {
    return identity;
  }

  public ChildReader reader() {
    return reader;
  }

  public ExternalRefReader references() {
    return references;
  }

  /** Brings the child up to date, and decides again if it has changed since it was read. */
  public StepResult apply(ChildSpec spec, WriteGuard guard) {
    return apply(spec, guard, CreatedOnce.NONE);
  }

  /** A missing child that is in the {@code history} is watched by name, until it is restored. */
  public StepResult apply(ChildSpec spec, WriteGuard guard, CreatedOnce history) {
    ObjectRef ref = spec.ref();
    Optional<ObjectNode> known = reader.cached(ref);
    if (known
        .map(live -> !reader.isWatchedAsOurs(ref, live))
        .orElseGet(() -> history.has(spec) || references.follows(ref))) {
      known = references.follow(ref);
    }
    for (int attempt = 1; ; attempt++) {
      try {
        StepResult result =
            known.isEmpty() && history.has(spec)
                ? applier(spec, guard).apply(known, history, false)
                : paced(spec, guard, known, history);
        if (result instanceof StepResult.Observed(var stored)) {
          applyCache.noteLabelled(ref, reader.isLabelled(ref.type(), stored.getFirst()));
        }
        return result;
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == MOST_ATTEMPTS) {
          throw e;
        }
      }
      known = reader.readAgain(ref, known);
    }
  }

  /**
   * For a create-only child in the {@code history}. It is not created again, so no conflict would
   * reveal that it exists. It is looked up by name instead, since a child that has lost its labels
   * is not in the cache.
   */
  public StepResult applyCreatedOnce(ChildSpec spec, CreatedOnce history) {
    ObjectRef ref = spec.ref();
    Optional<ObjectNode> known =
        reader.cached(ref).filter(live -> reader.isWatchedAsOurs(ref, live));
    if (known.isEmpty() && (!applyCache.isGone(ref) || reader.cached(ref).isPresent())) {
      known = reader.followOrRead(ref);
    }
    applyCache.noteGone(ref, known.isEmpty());
    return known.isEmpty()
        ? applier(spec, WriteGuard.NONE).apply(known, history, false)
        : paced(spec, WriteGuard.NONE, known, history);
  }

  /** For a child that may not be written, which therefore costs no request. */
  public StepResult observeFrozen(ChildSpec spec) {
    Optional<ObjectNode> known = reader.cached(spec.ref());
    return applier(spec, WriteGuard.NONE).apply(known, CreatedOnce.NONE, true);
  }

  /** Removes the finalizer that kept a create-only child until it was recorded. */
  public ManagedChild withoutRecordFinalizer(ManagedChild child) {
    if (!CreatedOnce.awaitsRecord(child.object())) {
      return child;
    }
    ObjectNode stored = writerFor(child).removeFinalizer(child.object(), CreatedOnce.FINALIZER);
    return ownership.asChild(child.ref().type(), stored);
  }

  /**
   * Takes our finalizer off a child that someone has deleted, with the controller's own rights. A
   * namespace that is deleted takes the account along, and would wait for this child for ever.
   */
  public void letTerminate(ManagedChild child) {
    if (child.metadata().isTerminating() && CreatedOnce.awaitsRecord(child.object())) {
      writerFor(child.ref(), true, new Identity.Own(controller))
          .removeFinalizer(child.object(), CreatedOnce.FINALIZER);
    }
  }

  /** Asks for the child's deletion, and says whether it is gone already. */
  public boolean delete(ManagedChild child, String cause) {
    if (child.metadata().isTerminating()) {
      return false;
    }
    GuardedWriter writer = writerFor(child);
    boolean inForeground = ownership.deletesInForeground();
    ObjectNode live =
        inForeground
            ? writer.patch(child.object(), ownership.disownPatch(child, List.of()))
            : child.object();
    return writer.delete(
        live, inForeground && !ownership.mayKeepDependents(child), "Deleted", cause);
  }

  /**
   * Gives the child up without deleting it, and removes its references to owners that are leaving.
   */
  public void release(ManagedChild child, List<ManagedChild> leaving, String cause) {
    beforeRelease.accept(child.ref());
    writerFor(child).release(child.object(), ownership.disownPatch(child, leaving), cause);
  }

  /** Drops what is remembered of any object but these. */
  public void rememberOnly(Set<ObjectRef.Identity> children) {
    applyCache.keepOnly(children);
  }

  private StepResult paced(
      ChildSpec spec, WriteGuard guard, Optional<ObjectNode> existing, CreatedOnce history) {
    return pacer.pace(spec, existing, () -> applier(spec, guard).apply(existing, history, false));
  }

  private ChildApplier applier(ChildSpec spec, WriteGuard guard) {
    GuardedWriter writer = writerFor(spec.ref(), spec.sensitive(), identity);
    return new ChildApplier(spec, ownership, applyCache, writer, guard, beforeRelease);
  }

  /** A webhook that refuses a deletion may quote the object. */
  private GuardedWriter writerFor(ManagedChild child) {
    return writerFor(child.ref(), ownership.mayHoldSecret(child), identity);
  }

  private GuardedWriter writerFor(ObjectRef ref, boolean holdsSecret, Identity writer) {
    return new GuardedWriter(
        ref, holdsSecret, ownership.fieldManager(), writer, reader.cache(ref.type()), applyCache);
  }
}
