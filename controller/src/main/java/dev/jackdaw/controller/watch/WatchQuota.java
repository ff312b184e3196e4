package dev.jackdaw.controller.watch;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.jackdaw.kube.rest.ApiException;
import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the watches that the Graphs of one namespace keep open. Each name or selector costs a
 * watch of its own, and a few lines of a Graph can name thousands.
 */
public final class WatchQuota {
  private final int limit;
  private final Map<String, Multiset<InformerKey>> byNamespace = new HashMap<>();

  public WatchQuota(int limit) {
    this.limit = limit;
  }

  /** What is told of one tracker's subscriptions, and may refuse one. */
  public interface Share {
    Share UNLIMITED = new Share() {};

    /** Throws an {@link ApiException} if there is no room. */
    default void take(InformerKey key) {}

    default void giveBack(InformerKey key) {}
  }

  public Share of(String namespace) {
    return new Share() {
      @Override
      public void take(InformerKey key) {
        // All Graphs share the one watch for their own objects of a kind.
        if (key.topicLabel().isEmpty()) {
          add(namespace, key);
        }
      }

      @Override
      public void giveBack(InformerKey key) {
        remove(namespace, key);
      }
    };
  }

  private synchronized void add(String namespace, InformerKey key) {
    Multiset<InformerKey> held = byNamespace.computeIfAbsent(namespace, _ -> HashMultiset.create());
    if (held.elementSet().size() >= limit && !held.contains(key)) {
      throw new ApiException(
          400,
          "BadRequest",
          "the Graphs of namespace %s would watch more than the limit of %s names and selectors"
              .formatted(namespace, limit));
    }
    held.add(key);
  }

  private synchronized void remove(String namespace, InformerKey key) {
    byNamespace.computeIfPresent(
        namespace, (_, held) -> held.remove(key) && held.isEmpty() ? null : held);
  }
}
