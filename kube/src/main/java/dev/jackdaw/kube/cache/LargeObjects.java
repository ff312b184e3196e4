package dev.jackdaw.kube.cache;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalCause;
import com.google.common.cache.RemovalNotification;

/**
 * A memory budget that several caches share for their large objects. When it is full, the least
 * recently read are cut down to their metadata, and are fetched again when next read. What they
 * have in common counts once.
 */
public final class LargeObjects {
  /** Up to this length as JSON, an object is always kept whole. */
  static final int THRESHOLD = 8 << 10;

  /**
   * Each {@link Entry}, and each of their {@link StoredJson#pieces} with its length. The keys are
   * weak, so that whatever the caches have dropped stops counting.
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
  synchronized void used(Entry entry, StoredJson body) {
    boolean isNew = touch(entry, 0);
    // The pieces go last, so that each counts until every entry that needs it has been evicted.
    for (PackedJson piece : body.pieces()) {
      piece.budgetedUsers += isNew ? 1 : 0;
      touch(piece, piece.ownLength());
    }
  }

  synchronized void free(Entry entry, StoredJson body) {
    if (lengths.asMap().remove(entry) == null) {
      return;
    }
    for (PackedJson piece : body.pieces()) {
      if (--piece.budgetedUsers == 0) {
        lengths.invalidate(piece);
      }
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
