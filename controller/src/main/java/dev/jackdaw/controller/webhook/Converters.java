package dev.jackdaw.controller.webhook;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.RateLimiter;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds the converter for a request. It reads CRDs and nothing else, and no conversion is needed to
 * read those. So it works from cold, and whatever has become of a CRD's definition.
 */
final class Converters implements AutoCloseable {
  private static final Pattern PATH =
      Pattern.compile(WebhookCrd.PATH + "([a-z0-9][a-z0-9.-]{0,252})/[0-9a-f]{16}");

  private record Entry(WebhookCrd crd, String path, Supplier<Converter> converter) {
    static Optional<Entry> of(@Nullable ObjectNode object) {
      return Optional.ofNullable(object)
          .map(WebhookCrd::new)
          .filter(WebhookCrd::hasConversions)
          .map(
              crd ->
                  new Entry(crd, crd.path(), Suppliers.memoize(() -> Converter.of(crd.object()))));
    }
  }

  private final ApiServer api;
  private final Map<String, Entry> watchedByPath = new ConcurrentHashMap<>();

  /** For an API server that is behind our watch, or ahead of it. */
  private final Cache<String, Entry> othersByPath =
      Caffeine.newBuilder().maximumSize(64).expireAfterWrite(Duration.ofMinutes(5)).build();

  /** Anyone who can connect can ask for an unknown CRD. */
  private final RateLimiter fetches = RateLimiter.create(20);

  private final Informer informer;

  Converters(ApiServer api, Runnable changed) {
    this.api = api;
    informer =
        Informer.start(
            api,
            ListOptions.all(Crds.TYPE).labelled(WebhookCrd.LABEL),
            Informer.Options.PLAIN,
            (before, after) -> {
              replace(Entry.of(before), Entry.of(after));
              changed.run();
            });
  }

  void awaitUsable() {
    informer.awaitUsable();
  }

  /** The CRDs that need the webhook. */
  List<WebhookCrd> crds() {
    return watchedByPath.values().stream().map(Entry::crd).toList();
  }

  Optional<Converter> at(String path) {
    return Optional.ofNullable(watchedByPath.get(path))
        .or(() -> Optional.ofNullable(othersByPath.getIfPresent(path)))
        .or(() -> fetch(path))
        .map(entry -> entry.converter().get());
  }

  private Optional<Entry> fetch(String path) {
    Matcher named = PATH.matcher(path);
    if (!named.matches() || !fetches.tryAcquire(Duration.ofSeconds(1))) {
      return Optional.empty();
    }
    Optional<Entry> found =
        api.get(new ObjectRef(Crds.TYPE, "", String.valueOf(named.group(1)))).flatMap(Entry::of);
    found.ifPresent(entry -> othersByPath.put(path, entry));
    return found;
  }

  private void replace(Optional<Entry> before, Optional<Entry> after) {
    after.ifPresent(entry -> watchedByPath.put(entry.path(), entry));
    if (before.isPresent() && !before.map(Entry::path).equals(after.map(Entry::path))) {
      othersByPath.put(before.get().path(), before.get());
      watchedByPath.remove(before.get().path());
    }
  }

  @Override
  public void close() {
    informer.close();
  }
}
