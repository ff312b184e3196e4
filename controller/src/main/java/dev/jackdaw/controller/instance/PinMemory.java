package dev.jackdaw.controller.instance;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RevisionAnnotations;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a pin that {@code rollout pin} set. No manifest has it, so a tool that writes the whole
 * manifest wipes it together with the pin-kept annotation. A user who unpins removes only the pin.
 */
final class PinMemory {
  private static final List<String> ANNOTATIONS =
      List.of(RevisionAnnotations.PIN, RevisionAnnotations.PIN_KEPT, RevisionAnnotations.HASHES);

  private String uid = "";
  private Map<String, Optional<String>> kept = Map.of();

  void remember(InstanceClient instance) {
    Metadata metadata = instance.metadata();
    if (metadata.uid().equals(uid) && isBare(metadata)) {
      return; // If it was wiped, it has yet to be put back.
    }
    uid = metadata.uid();
    kept = RevisionAnnotations.isPinKept(metadata) ? instance.annotations(ANNOTATIONS) : Map.of();
  }

  /** Puts back a pin that was wiped, or removes pin-kept if the pin was changed or removed. */
  void settle(InstanceClient instance) {
    if (instance.metadata().isTerminating()) {
      return;
    }
    remember(instance);
    if (isBare(instance.metadata())) {
      instance.annotate(kept);
    } else if (!RevisionAnnotations.isPinKept(instance.metadata())) {
      instance.annotate(Map.of(RevisionAnnotations.PIN_KEPT, Optional.empty()));
    }
  }

  private static boolean isBare(Metadata instance) {
    return !instance.annotations().has(RevisionAnnotations.PIN)
        && !instance.annotations().has(RevisionAnnotations.PIN_KEPT);
  }
}
