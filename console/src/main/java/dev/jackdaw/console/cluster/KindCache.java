package dev.jackdaw.console.cluster;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What the lists need of each object of one kind, kept current by an informer. */
final class KindCache<T> implements Informer.Listener, AutoCloseable {
  private final ResourceType type;
  private final Changes changes;
  private final Function<ObjectNode, Optional<T>> summarize;
  private final Map<ObjectRef.Identity, T> values = new ConcurrentHashMap<>();
  private final Informer informer;
  private volatile boolean isLoading = true;

  KindCache(
      ApiServer server,
      ListOptions objects,
      Informer.Options options,
      Changes changes,
      Function<ObjectNode, Optional<T>> summarize) {
    this.type = objects.type();
    this.changes = changes;
    this.summarize = summarize;
    informer = Informer.start(server, objects, options, this);
  }

  @Override
  public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
    ObjectRef.Identity identity =
        ObjectRef.of(type, after != null ? after : Objects.requireNonNull(before)).identity();
    Optional.ofNullable(after)
        .flatMap(summarize)
        .ifPresentOrElse(value -> values.put(identity, value), () -> values.remove(identity));
    changes.changed(identity);
  }

  @Override
  public void healthChanged(Optional<ApiException> fault) {
    isLoading = false;
    changes.anythingChanged();
  }

  /** Nothing is shown of a first list until all of it is here. */
  Collection<T> values() {
    return isLoading ? List.of() : values.values();
  }

  boolean isLoading() {
    return isLoading;
  }

  boolean isRefused() {
    return fault().filter(ApiException::isForbidden).isPresent();
  }

  /** Why it is behind. A kind that is not served has no objects, which is no fault. */
  Optional<ApiException> fault() {
    return informer.fault().filter(fault -> !fault.isNotFound());
  }

  @Override
  public void close() {
    informer.close();
  }
}
