package dev.jackdaw.controller.prune;

import com.google.common.collect.Sets;
import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.controller.watch.SharedInformers;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.Leftovers;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps the shared watches of children open even while no instance uses them. Not thread-safe. */
final class ChildWatches {
  /** Forbidden kinds are retried rarely, so that a right withheld on purpose fires no alert. */
  private static final Duration REFUSAL_LASTS = Duration.ofMinutes(10);

  private final SharedInformers watches;
  private final Discovery discovery;
  private final Clock clock;
  private final Runnable wake;
  private final Map<ApiKind, WatchedKind> watched = new HashMap<>();
  private final Set<ApiKind> refused = new HashSet<>();
  private Instant firstRefusal = Instant.MIN;

  private record WatchedKind(ResourceType type, WatchTracker tracker) {}

  /** {@code wake} is called when a watch breaks or recovers. */
  ChildWatches(SharedInformers watches, Discovery discovery, Clock clock, Runnable wake) {
    this.watches = watches;
    this.discovery = discovery;
    this.clock = clock;
    this.wake = wake;
  }

  /** Watches exactly these kinds, and returns the caches of those that can be watched. */
  Map<ResourceType, Informer> watch(Set<ApiKind> kinds) {
    Set.copyOf(Sets.difference(watched.keySet(), kinds)).forEach(this::leave);
    if (clock.instant().isAfter(firstRefusal.plus(REFUSAL_LASTS))) {
      refused.clear();
    }
    var caches = new HashMap<ResourceType, Informer>();
    for (ApiKind kind : Set.copyOf(Sets.difference(kinds, refused))) {
      try {
        join(kind).ifPresentOrElse(one -> caches.put(one.type(), read(one)), () -> refuse(kind));
      } catch (ApiException e) {
        if (e.isForbidden() || e.isNotFound()) {
          refuse(kind);
        }
      }
    }
    return caches;
  }

  private Optional<WatchedKind> join(ApiKind kind) {
    if (!watched.containsKey(kind)) {
      discovery
          .addressOf(kind)
          .ifPresent(type -> watched.put(kind, new WatchedKind(type, watches.newTracker(wake))));
    }
    return Optional.ofNullable(watched.get(kind));
  }

  /** Subscribes to a topic that no instance has, so that changes to children do not wake us. */
  private static Informer read(WatchedKind one) {
    ApplySet ownership =
        Leftovers.applySetOf(new ObjectRef(one.type(), "", ""), Set.of(), Set.of());
    return one.tracker().read(InformerKey.childrenOf(ownership, one.type()), ownership.id());
  }

  private void refuse(ApiKind kind) {
    leave(kind);
    if (refused.isEmpty()) {
      firstRefusal = clock.instant();
    }
    refused.add(kind);
  }

  private void leave(ApiKind kind) {
    Optional.ofNullable(watched.remove(kind)).ifPresent(one -> one.tracker().unsubscribeAll());
  }
}
