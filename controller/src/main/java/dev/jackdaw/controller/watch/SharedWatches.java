package dev.jackdaw.controller.watch;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.kube.cache.WatchCache;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One cache for each source, for as long as it has a subscriber. */
public final class SharedWatches implements AutoCloseable {
  private final ApiServer api;
  private final Map<Source, Shared> open = new HashMap<>();

  private record Shared(WatchCache cache, Audience audience) {}

  public SharedWatches(ApiServer api) {
    this.api = api;
  }

  /** A subscriber that is woken whenever something that it has read changes. */
  public Subscriber subscriber(Runnable wake) {
    return new Subscriber(this, wake);
  }

  synchronized WatchCache join(Source source, String topic, Subscriber subscriber) {
    Shared shared = open.computeIfAbsent(source, this::start);
    shared
        .audience()
        .byTopic()
        .computeIfAbsent(topic, _ -> ConcurrentHashMap.newKeySet())
        .add(subscriber);
    return shared.cache();
  }

  synchronized void leave(Source source, String topic, Subscriber subscriber) {
    Shared shared = open.get(source);
    if (shared == null) {
      return;
    }
    Map<String, Set<Subscriber>> byTopic = shared.audience().byTopic();
    byTopic.computeIfPresent(
        topic, (_, members) -> (members.remove(subscriber) && members.isEmpty()) ? null : members);
    if (byTopic.isEmpty()) {
      open.remove(source);
      shared.cache().close();
    }
  }

  @Override
  public synchronized void close() {
    List.copyOf(open.values()).forEach(shared -> shared.cache().close());
    open.clear();
  }

  private Shared start(Source source) {
    var audience = new Audience(source.topicLabel(), new ConcurrentHashMap<>());
    var options =
        new WatchCache.Options(
            object -> ManagedFields.keeping(source.manager(), object), audience::topicOf);
    return new Shared(WatchCache.start(api, source.selection(), options, audience), audience);
  }

  private record Audience(String topicLabel, Map<String, Set<Subscriber>> byTopic)
      implements WatchCache.Listener {

    String topicOf(ObjectNode object) {
      return Metadata.of(object).label(topicLabel);
    }

    @Override
    public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      wakeThoseConcernedWith(before);
      wakeThoseConcernedWith(after);
    }

    @Override
    public void healthChanged(Optional<ApiException> fault) {
      // An API server that is restarting is no news about any one instance.
      if (fault.isEmpty() || !fault.get().outcomeUnknown()) {
        byTopic.values().forEach(members -> members.forEach(Subscriber::wake));
      }
    }

    private void wakeThoseConcernedWith(@Nullable ObjectNode object) {
      if (object != null) {
        byTopic.getOrDefault(topicOf(object), Set.of()).forEach(Subscriber::wake);
      }
    }
  }
}
