package dev.jackdaw.controller.prune;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.watch.SharedInformers;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.Leftovers;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Counts the leftovers in this replica's shards, from watches. Children and instances are sharded
 * by the same key, so an object and its instance are always cached by the same replica.
 */
public final class LeftoverCounter implements AutoCloseable {
  private static final JsonPointer NAMESPACE = JsonPointer.compile("/metadata/namespace");
  private static final JsonPointer FIRST_MANAGER =
      JsonPointer.compile("/metadata/managedFields/0/manager");
  private static final Logger LOG = LoggerFactory.getLogger(LeftoverCounter.class);
  private static final JsonPointer PART_OF =
      JsonPointer.compile("/metadata/labels").appendProperty(ApplySetLabels.PART_OF);

  /** A scrape must not wait for a long list. */
  private static final Duration COUNT_TIMEOUT = Duration.ofSeconds(2);

  private final Supplier<Map<String, CachingClient>> instances;
  private final ChildWatches children;
  private final RevisionKinds made = new RevisionKinds();
  private final Informer revisions;
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(Thread.ofVirtual().name("leftovers").factory());
  private final AtomicBoolean isUpdateQueued = new AtomicBoolean();
  private Future<Map<String, Integer>> counting = CompletableFuture.completedFuture(Map.of());
  private Map<String, Integer> lastCount = Map.of();

  /** {@code instances} returns the client of each served kind, by its definition's name. */
  public LeftoverCounter(
      ApiServer api,
      Discovery discovery,
      SharedInformers watches,
      Clock clock,
      Supplier<Map<String, CachingClient>> instances) {
    this.instances = instances;
    children = new ChildWatches(watches, discovery, clock, this::updateWatchesSoon);
    revisions =
        Informer.start(
            api,
            ListOptions.all(KroKinds.REVISION),
            new Informer.Options(LeftoverCounter::kindsOnly, _ -> ""),
            (before, after) -> {
              made.changed(before, after);
              updateWatchesSoon();
            });
  }

  /** The counts by definition. While the caches are still filling, returns the previous counts. */
  synchronized Map<String, Integer> count() {
    try {
      if (counting.isDone()) {
        lastCount = counting.state() == Future.State.SUCCESS ? counting.resultNow() : lastCount;
        counting = worker.submit(this::countNow);
      }
      lastCount = counting.get(COUNT_TIMEOUT.toMillis(), MILLISECONDS);
    } catch (TimeoutException | RejectedExecutionException _) {
      // The next scrape gets this count.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      LOG.atError().setCause(e.getCause()).log("Could not count leftovers");
    }
    return lastCount;
  }

  @Override
  public void close() {
    revisions.close();
    worker.shutdownNow();
  }

  private void updateWatchesSoon() {
    if (!isUpdateQueued.getAndSet(true)) {
      try {
        worker.execute(
            () -> {
              isUpdateQueued.set(false);
              children.watch(made.all());
            });
      } catch (RejectedExecutionException _) {
        // It has been closed.
      }
    }
  }

  /** An instance's ApplySet id, and a namespace that holds objects labelled with that id. */
  private record OwnerInNamespace(String id, String namespace) {}

  private Map<String, Integer> countNow() {
    Map<ResourceType, Informer> caches = children.watch(made.all());
    var ids = new HashMap<ResourceType, List<OwnerInNamespace>>();
    // A change between the two reads can pair them wrongly. The next count corrects that.
    caches.forEach(
        (type, cache) ->
            ids.put(
                type,
                Streams.zip(cache.texts(PART_OF), cache.texts(NAMESPACE), OwnerInNamespace::new)
                    .distinct()
                    .toList()));
    var rules = new HashMap<String, Leftovers>();
    for (var served : instances.get().entrySet()) {
      ruleFor(served.getValue()).ifPresent(rule -> rules.put(served.getKey(), rule));
    }
    Map<String, Map<GroupKind, ApiKind>> kinds = Maps.toMap(rules.keySet(), made::of);
    var definitionsById = new HashMap<String, String>();
    rules.forEach((name, rule) -> rule.applySetIds().forEach(id -> definitionsById.put(id, name)));

    var counts = new HashMap<String, Integer>();
    caches.forEach(
        (type, cache) -> {
          GroupKind kind = type.kind().groupKind();
          Map<String, Leftovers> makers =
              Maps.filterKeys(
                  rules, name -> type.kind().equals(kinds.getOrDefault(name, Map.of()).get(kind)));
          // The cache keeps only our field managers, so an object with none was restored or copied.
          boolean hasRestored = cache.texts(FIRST_MANAGER).anyMatch(String::isEmpty);
          var suspectIds = new HashSet<String>();
          for (var owner : ids.getOrDefault(type, List.of())) {
            Leftovers rule = makers.get(definitionsById.getOrDefault(owner.id(), ""));
            if (hasRestored
                || rule == null
                || !rule.accountsFor(owner.id(), kind, owner.namespace())) {
              suspectIds.add(owner.id());
            }
          }
          for (String id : suspectIds) {
            for (ObjectNode child : cache.indexed(id)) {
              makers.forEach(
                  (name, rule) ->
                      rule.judge(type, child).ifPresent(_ -> counts.merge(name, 1, Integer::sum)));
            }
          }
        });
    return counts;
  }

  /** Empty while the instances cannot be listed, since every child would look like a leftover. */
  private static Optional<Leftovers> ruleFor(CachingClient served) {
    try {
      served.cache().awaitUsable();
      return Optional.of(new Leftovers(served.type(), served.cache().all(), Set.of()));
    } catch (ApiException _) {
      return Optional.empty();
    }
  }

  private static ObjectNode kindsOnly(ObjectNode revision) {
    for (JsonNode resource : new Revision(revision).spec().path("resources")) {
      if (resource instanceof ObjectNode fields
          && fields.retain("template").get("template") instanceof ObjectNode template) {
        template.retain("apiVersion", "kind");
      }
    }
    revision.withObject("/spec/snapshot/spec").retain("resources");
    return revision.retain("spec");
  }
}
