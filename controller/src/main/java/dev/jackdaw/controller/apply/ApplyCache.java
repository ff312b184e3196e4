package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import tools.jackson.databind.node.ObjectNode;

/**
 * What this process remembers of its writes for one owner. Losing it costs at most one apply for
 * each child, since a new process starts from a consistent list.
 */
public final class ApplyCache {
  private final Set<ObjectRef.Identity> gone = ConcurrentHashMap.newKeySet();
  private final Map<ObjectRef.Identity, LastWrite> written = new ConcurrentHashMap<>();
  private final Set<ObjectRef> unconfirmed = ConcurrentHashMap.newKeySet();

  private final Set<ObjectRef.Identity> unlabelled = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean unanswered = new AtomicBoolean();

  private record LastWrite(String uid, String resourceVersion, Digest manifest, Digest fields) {}

  /** Whether the live object is already what applying the manifest would make it. */
  boolean isUpToDate(ObjectRef ref, ObjectNode manifest, ObjectNode live, String manager) {
    Metadata metadata = Metadata.of(live);
    LastWrite last = written.get(ref.identity());
    if (last != null && wrote(ref, live) && last.manifest().equals(Digest.of(manifest))) {
      return last.resourceVersion().equals(metadata.resourceVersion())
          || last.fields().equals(new AppliedFields(manager, live).digest());
    }
    if (!new AppliedFields(manager, live).areExactly(manifest)) {
      return false;
    }
    record(ref, manifest, live, manager);
    return true;
  }

  void record(ObjectRef ref, ObjectNode manifest, ObjectNode live, String manager) {
    Metadata metadata = Metadata.of(live);
    Digest fields = new AppliedFields(manager, live).digest();
    written.put(
        ref.identity(),
        new LastWrite(metadata.uid(), metadata.resourceVersion(), Digest.of(manifest), fields));
  }

  /** Remembers a child that was found up to date, unless it is remembered already. */
  void recognise(ObjectRef ref, ObjectNode manifest, ObjectNode live, String manager) {
    if (!wrote(ref, live)) {
      record(ref, manifest, live, manager);
    }
  }

  /** Whether a create-only child has been looked for by name, and was gone. */
  boolean isGone(ObjectRef ref) {
    return gone.contains(ref.identity());
  }

  void noteGone(ObjectRef ref, boolean isGone) {
    if (isGone) {
      gone.add(ref.identity());
    } else {
      gone.remove(ref.identity());
    }
  }

  boolean wrote(ObjectRef ref, ObjectNode live) {
    LastWrite last = written.get(ref.identity());
    return last != null && last.uid().equals(Metadata.of(live).uid());
  }

  /** Notes whether a child is stored with the label by which children are watched. */
  void noteLabelled(ObjectRef ref, boolean isLabelled) {
    if (isLabelled) {
      unlabelled.remove(ref.identity());
    } else {
      unlabelled.add(ref.identity());
    }
  }

  Set<ObjectRef.Identity> unlabelled() {
    return Set.copyOf(unlabelled);
  }

  void forget(ObjectRef ref) {
    unlabelled.remove(ref.identity());
    written.remove(ref.identity());
  }

  void keepOnly(Set<ObjectRef.Identity> children) {
    written.keySet().retainAll(children);
    unlabelled.retainAll(children);
    gone.retainAll(children);
  }

  /**
   * Notes a failed apply, whose object may exist before any cache shows it. That goes for a 409 or
   * a 429 too, which may be the answer to a proxy's second attempt.
   */
  void failed(ObjectRef ref, ApiException failure) {
    if (failure.outcomeUnknown()) {
      unanswered.set(true);
    }
    if (failure.outcomeUnknown() || failure.isConflict() || failure.isOutage()) {
      unconfirmed.add(ref);
    }
  }

  /** Whether an apply has had no clear response since the last call, and so may yet be stored. */
  public boolean takeUnanswered() {
    return unanswered.getAndSet(false);
  }

  List<ObjectRef> unconfirmed() {
    return List.copyOf(unconfirmed);
  }

  void confirm(ObjectRef ref) {
    unconfirmed.remove(ref);
  }
}
