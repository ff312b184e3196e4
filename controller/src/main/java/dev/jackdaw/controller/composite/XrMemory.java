package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.apply.ApplyCache;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What is carried from one reconcile of an object to the next. Losing it costs at most a write that
 * stores nothing, or an approval for a deletion that was asked for.
 */
final class XrMemory {
  /** The XR's UID, since a new XR with the same name must start afresh. Empty for other kinds. */
  final String uid;

  final WatchTracker tracker;
  final ApplyCache applyCache = new ApplyCache();
  final CircuitBreaker breaker = new CircuitBreaker();

  /** A digest of the status that was last applied, and of what the server stored for it. */
  Optional<Digest> applied = Optional.empty();

  /** The Events of the last reconcile. Empty before the first. */
  Optional<List<PipelineEvent>> events = Optional.empty();

  /** The references and annotations that the XR was last left with. */
  Optional<Xr> saved = Optional.empty();

  /** The rest of {@code spec.crossplane}, when it last had its references. */
  Optional<JsonNode> lastWithRefs = Optional.empty();

  XrMemory(String uid, WatchTracker tracker) {
    this.uid = uid;
    this.tracker = tracker;
  }
}
