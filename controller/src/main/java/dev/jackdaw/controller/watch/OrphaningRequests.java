package dev.jackdaw.controller.watch;

import dev.jackdaw.core.document.Metadata;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/**
 * The instances or Graphs that were deleted with {@code --cascade=orphan}. The garbage collector
 * takes the finalizer that says so off again within moments, often before a reconcile could see it.
 */
public final class OrphaningRequests {
  /** On the instance, with its UID, once a reconcile has recorded the request. */
  public static final String ANNOTATION = "jackdaw.dev/release-children";

  private static final String FINALIZER = "orphan";

  private final Set<String> uids = ConcurrentHashMap.newKeySet();
  private final String ownFinalizer;

  public OrphaningRequests(String ownFinalizer) {
    this.ownFinalizer = ownFinalizer;
  }

  /** Takes every version of every instance that the watch shows. */
  public void notice(JsonNode instance) {
    Metadata metadata = Metadata.of(instance);
    if (isRecordedOn(metadata) || !metadata.finalizers().contains(ownFinalizer)) {
      uids.remove(metadata.uid());
    } else if (isAskedBy(metadata)) {
      uids.add(metadata.uid());
    }
  }

  /** For an object that has gone, perhaps with its finalizer still on its last known version. */
  public void forget(Metadata gone) {
    uids.remove(gone.uid());
  }

  public boolean includes(Metadata instance) {
    return isRecordedOn(instance) || isAskedBy(instance) || uids.contains(instance.uid());
  }

  private static boolean isAskedBy(Metadata instance) {
    return instance.isTerminating() && instance.finalizers().contains(FINALIZER);
  }

  private static boolean isRecordedOn(Metadata instance) {
    return instance.annotation(ANNOTATION).equals(instance.uid());
  }
}
