package dev.jackdaw.console.cluster;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What the lists need of each object of one kind, kept current by an informer. */
final class KindCache<T> implements Informer.Listener, AutoCloseable {
  /** Shorter than the pause between two renderings of a view, so that each has a new list. */
  private static final Duration POLL_EXPIRY = Duration.ofSeconds(5);

  private final Supplier<List<T>> polled;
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
    polled = Suppliers.memoizeWithExpiration(() -> list(server, objects, options), POLL_EXPIRY);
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
    if (isLoading) {
      return List.of();
    }
    return isRefused() ? polled.get() : values.values();
  }

  /** For a user who may list the kind, but not watch it. */
  private List<T> list(ApiServer server, ListOptions objects, Informer.Options options) {
    return ApiException.unless(ApiException::isForbidden, () -> server.listIfServed(objects))
        .stream()
        .flatMap(List::stream)
        .map(options.reduce())
        .flatMap(object -> summarize.apply(object).stream())
        .toList();
  }

  /** What a view should say if the list does not follow every change. */
  Optional<String> notice() {
    return fault()
        .map(
            fault ->
                fault.isForbidden()
                    ? "You may not watch %s, so they are read again every ten seconds."
                        .formatted(type.resource())
                    : "This may be incomplete or out of date: " + fault.getMessage());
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
