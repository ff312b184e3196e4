package dev.jackdaw.controller.watch;

import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One instance's subscriptions to shared informers. Reading a key subscribes to it, and a key that
 * a whole reconcile did not read is unsubscribed. So an instance is woken by exactly what it
 * depends on.
 */
public final class WatchTracker {
  private static final String SLOW_LIST = "SlowList";

  private final SharedInformers informers;
  private final Runnable wake;
  private final EchoFilter echoes;
  private final WatchQuota.Share quota;
  private final Map<InformerKey, Subscription> subscriptions = new HashMap<>();
  private final Set<InformerKey> readThisReconcile = new HashSet<>();
  private ReconcileResult requeue = ReconcileResult.ON_EVENT;

  private volatile Informer.Reader reader = Informer.Reader.UNCOUNTED;

  private record Subscription(String topic, Informer cache) {}

  WatchTracker(SharedInformers informers, Runnable wake, WatchQuota.Share quota) {
    this.quota = quota;
    this.informers = informers;
    this.wake = wake;
    this.echoes = new EchoFilter(wake);
  }

  /**
   * The key's informer, once it has synced.
   *
   * @throws ApiException if listing or watching fails. The instance is woken when that recovers
   */
  public Informer read(InformerKey key, String topic) {
    Informer cache;
    synchronized (this) {
      readThisReconcile.add(key);
      cache = subscribe(key, topic).cache().readBy(reader);
    }
    if (!cache.awaitFirstList(informers.syncTimeout())) {
      // It counts as an outage, so that a slow list turns no healthy instance into a failed one.
      throw new ApiException(
          0,
          SLOW_LIST,
          "the first list of %s has not ended within --watch-sync-timeout"
              .formatted(key.listOptions().type().resource()));
    }
    cache.awaitUsable();
    return cache;
  }

  /** Whether {@link #read} has stopped waiting for a list, which still goes on. */
  public static boolean isSlowList(ApiException e) {
    return e.reason().equals(SLOW_LIST);
  }

  /** Runs a reconcile, and reports all that it reads through this tracker to the reader. */
  public <T> T during(Informer.Reader reconcileReader, Supplier<T> reconcile) {
    reader = reconcileReader;
    try {
      return reconcile.get();
    } finally {
      reader = Informer.Reader.UNCOUNTED;
    }
  }

  /** The topic changes when it is the UID of an owner that has been created again. */
  private Subscription subscribe(InformerKey key, String topic) {
    Subscription before = subscriptions.get(key);
    if (before != null && before.topic().equals(topic)) {
      return before;
    }
    if (before == null) {
      quota.take(key);
    }
    // Subscribe first, or the cache would close if we are its only subscriber.
    var subscription = new Subscription(topic, informers.subscribe(key, topic, this));
    subscriptions.put(key, subscription);
    if (before != null) {
      informers.unsubscribe(key, before.topic(), this);
    }
    return subscription;
  }

  /** Whether the watches of children leave out other replicas' buckets. */
  public boolean isNarrowed() {
    return !informers.assignment().hasEveryShard();
  }

  /** Whether the key's watch leaves out a child because it names another replica's bucket. */
  public boolean hides(InformerKey key, Metadata child) {
    return key.hasBuckets() && !informers.assignment().selects(child.label(Buckets.CHILD_LABEL));
  }

  public synchronized boolean holds(InformerKey key) {
    return subscriptions.containsKey(key);
  }

  public synchronized boolean hasReadThisReconcile(InformerKey key) {
    return readThisReconcile.contains(key);
  }

  /** The subscribed keys, except those whose kind or version is no longer served. */
  public synchronized List<InformerKey> servedKeys() {
    return subscriptions.entrySet().stream()
        .filter(
            entry -> entry.getValue().cache().fault().filter(ApiException::isNotFound).isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  public EchoFilter echoes() {
    return echoes;
  }

  public void wake() {
    wake.run();
  }

  /**
   * Records that a response disagreed with the cache. The watch may be ahead, so that no event will
   * come, or far behind. So the next reconcile is scheduled with a back-off.
   */
  public synchronized void noteCacheMismatch() {
    requeue = ReconcileResult.BACK_OFF;
  }

  /** Keeps every subscription, for a reconcile that is postponed and so reads nothing. */
  public synchronized void keepAll() {
    readThisReconcile.addAll(subscriptions.keySet());
  }

  /**
   * Unsubscribes from every key that has not been read since the last call, and returns whether a
   * requeue is needed besides watch events.
   */
  public synchronized ReconcileResult endReconcile() {
    for (var entry : Map.copyOf(subscriptions).entrySet()) {
      if (!readThisReconcile.contains(entry.getKey())) {
        subscriptions.remove(entry.getKey());
        quota.giveBack(entry.getKey());
        informers.unsubscribe(entry.getKey(), entry.getValue().topic(), this);
      }
    }
    readThisReconcile.clear();
    ReconcileResult next = requeue;
    requeue = ReconcileResult.ON_EVENT;
    return next;
  }

  public synchronized void unsubscribeAll() {
    readThisReconcile.clear();
    endReconcile();
  }
}
