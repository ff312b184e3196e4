package dev.jackdaw.kube.cache;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalCause;
import com.google.common.cache.RemovalNotification;

/**
 * A memory budget that several caches share for their large objects. When it is full, the least
 * recently read are cut down to their metadata, and are fetched again when next read. What siblings
 * have in common counts once.
 */
public final class LargeObjects {
  /** Up to this length as JSON, an object is always kept whole. */
  static final int THRESHOLD = 8 << 10;

  /**
   * Each {@link Entry} with the length of its delta, and each {@link PackedJson#base} with its own.
   * The keys are weak, so that whatever the caches have dropped stops counting.
   */
  private final Cache<Object, Integer> lengths;

  public LargeObjects(long bytes) {
    lengths =
        CacheBuilder.newBuilder()
            .weakKeys()
            .concurrencyLevel(1)
            .maximumWeight(bytes)
            .weigher((Object _, Integer length) -> Math.max(1, length)) // Zero is never evicted.
            .removalListener(LargeObjects::removed)
            .build();
  }

  /** Marks the entry as the most recently used, evicting others if the budget is full. */
  synchronized void used(Entry entry, PackedJson body) {
    if (touch(entry, body.deltaLength())) {
      body.base().budgetedUsers++;
    }
    // The base goes last, so that it counts until every entry that needs it has been evicted.
    touch(body.base(), body.baseLength());
  }

  synchronized void free(Entry entry, PackedJson body) {
    if (lengths.asMap().remove(entry) != null && --body.base().budgetedUsers == 0) {
      lengths.invalidate(body.base());
    }
  }

  /** Says whether the key is new. */
  private boolean touch(Object key, int length) {
    return lengths.asMap().putIfAbsent(key, length) == null;
  }

  private static void removed(RemovalNotification<Object, Integer> removal) {
    if (removal.getCause() == RemovalCause.SIZE && removal.getKey() instanceof Entry entry) {
      entry.dropBody();
    }
  }
}
