package dev.jackdaw.controller.apply;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jackdaw.core.document.Json;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Caches the responses to throttled repairs, for all instances. If an entry is evicted, the next
 * repair is simply not delayed.
 */
public final class RepairResponseCache {
  /** By the identity of the write, and for no longer than that is remembered. */
  private final Cache<Object, byte[]> responses;

  public RepairResponseCache(long bytes) {
    responses =
        CacheBuilder.newBuilder()
            .weakKeys()
            .concurrencyLevel(1)
            .maximumWeight(bytes)
            .weigher((Object _, byte[] json) -> json.length)
            .build();
  }

  public void put(Object write, ObjectNode response) {
    responses.put(write, Json.mapper().writeValueAsBytes(response));
  }

  public Optional<ObjectNode> get(Object write) {
    return Optional.ofNullable(responses.getIfPresent(write))
        .map(json -> (ObjectNode) Json.parse(json));
  }

  void forget(Object write) {
    responses.invalidate(write);
  }
}
