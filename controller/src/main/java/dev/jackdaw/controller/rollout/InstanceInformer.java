package dev.jackdaw.controller.rollout;

import dev.jackdaw.core.revision.InstanceList;
import dev.jackdaw.core.revision.InstanceSummary;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Watches every instance of one kind for the leader, whichever replica reconciles it. It is opened
 * only for a rollout, a pin or a hold, and keeps little of each.
 */
final class InstanceInformer implements Informer.Listener, AutoCloseable {
  /** Bounds how often the counts in a definition's status are written. */
  private static final Duration DEBOUNCE = Duration.ofMillis(200);

  private final ResourceType type;
  private final String crdUid;
  private final Clock clock;
  private final Runnable wake;
  private final Set<Object> alarms = ConcurrentHashMap.newKeySet();
  private final Informer cache;
  private volatile Instant healthySince;

  InstanceInformer(ApiServer api, ResourceType type, String crdUid, Clock clock, Runnable wake) {
    this.type = type;
    this.crdUid = crdUid;
    this.clock = clock;
    this.wake = wake;
    healthySince = clock.instant();
    cache =
        Informer.start(
            api,
            ListOptions.all(type),
            new Informer.Options(InstanceSummary::reduce, _ -> ""),
            this);
  }

  boolean isOf(ResourceType served, String crd) {
    return type.equals(served) && crdUid.equals(crd);
  }

  /**
   * Empty while the watch is broken, so that no batch is judged or revision trimmed on stale data.
   */
  Optional<InstanceList> snapshot(Map<Long, String> hashes) {
    try {
      cache.awaitSynced();
    } catch (ApiException _) {
      healthySince = clock.instant();
      return Optional.empty(); // The watch logs its own faults, and wakes us when it recovers.
    }
    return Optional.of(
        new InstanceList(
            cache.all().stream().map(one -> InstanceSummary.of(type, one, hashes)).toList(),
            healthySince));
  }

  void wakeAt(Instant deadline) {
    wakeOnce(deadline, Duration.between(clock.instant(), deadline));
  }

  @Override
  public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
    if (before == null
        || after == null
        || !InstanceSummary.of(type, before, Map.of())
            .equals(InstanceSummary.of(type, after, Map.of()))) {
      wakeOnce(DEBOUNCE, DEBOUNCE);
    }
  }

  @Override
  public void healthChanged(Optional<ApiException> fault) {
    healthySince = clock.instant();
    wake.run();
  }

  @Override
  public void close() {
    cache.close();
  }

  private void wakeOnce(Object alarm, Duration delay) {
    if (alarms.add(alarm)) {
      CompletableFuture.delayedExecutor(delay.toMillis() + 1, TimeUnit.MILLISECONDS)
          .execute(
              () -> {
                alarms.remove(alarm);
                wake.run();
              });
    }
  }
}
