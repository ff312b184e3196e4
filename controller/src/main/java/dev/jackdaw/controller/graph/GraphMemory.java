package dev.jackdaw.controller.graph;

import com.google.common.collect.Maps;
import dev.jackdaw.controller.apply.ApplyCache;
import dev.jackdaw.controller.apply.ChildPacing;
import dev.jackdaw.controller.apply.PatchCache;
import dev.jackdaw.controller.apply.RepairResponseCache;
import dev.jackdaw.controller.queue.WriteThrottle;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.schema.GroupKind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What is carried from one of a Graph's reconciles to the next. Losing it only costs requests. */
final class GraphMemory {
  /** Twice the time that an API server gives a request. */
  private static final Duration LATENESS = Duration.ofMinutes(2);

  final String uid;
  final WatchTracker tracker;
  final WriteThrottle throttle;
  final ChildPacing pacing;
  final ApplyCache applyCache = new ApplyCache();
  final PatchCache patchCache = new PatchCache();

  /** Kept in case {@code kubectl replace} wipes the annotation. */
  Optional<PatchManagers> patchManagers = Optional.empty();

  /** The generation at which the server dropped the accepted spec, as kro's CRD makes it do. */
  long acceptedSpecDroppedAt = -1;

  private final Set<GroupKind> usedKinds = ConcurrentHashMap.newKeySet();
  private Map<GraphInventory.Entry, Instant> unanswered = Map.of();

  GraphMemory(
      String uid, WatchTracker tracker, WriteThrottle throttle, RepairResponseCache responses) {
    this.uid = uid;
    this.tracker = tracker;
    this.throttle = throttle;
    this.pacing = new ChildPacing(throttle, responses);
  }

  void forgetKinds() {
    usedKinds.clear();
  }

  void noteKind(GroupKind kind) {
    usedKinds.add(kind);
  }

  /** Safe from any thread. */
  boolean usesKind(GroupKind kind) {
    return usedKinds.contains(kind);
  }

  /** Takes entries that leave the inventory with no UID, and whose create may yet be stored. */
  void expectLate(List<GraphInventory.Entry> entries, Instant now) {
    var all = new HashMap<>(unanswered);
    entries.forEach(entry -> all.put(entry, now.plus(LATENESS)));
    unanswered = all.size() > Planner.MAX_GRAPH_OBJECTS ? unanswered : Map.copyOf(all);
  }

  Set<GraphInventory.Entry> expectedLate(Instant now) {
    unanswered = Map.copyOf(Maps.filterValues(unanswered, now::isBefore));
    return unanswered.keySet();
  }
}
