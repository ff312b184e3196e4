package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Counts, by a watch, the objects that pass a test. */
final class WatchCounter implements AutoCloseable {
  private static final Duration LONGEST_STANDSTILL = Duration.ofMinutes(15);

  private final Predicate<JsonNode> test;
  private final Informer cache;
  private int count;

  WatchCounter(ApiServer api, ListOptions listOptions, Predicate<JsonNode> test) {
    this.test = test;
    // Keep only the test's result, so that the watch uses as little of the shared CPU as possible.
    cache =
        Informer.start(
            api, listOptions, new Informer.Options(this::verdict, _ -> ""), this::changed);
    cache.awaitSynced();
  }

  static WatchCounter ready(ApiServer api, ResourceType type) {
    return new WatchCounter(api, ListOptions.all(type), WatchCounter::isReady);
  }

  /** {@code Ready=True} at the current generation. */
  static boolean isReady(JsonNode object) {
    long generation = Metadata.of(object).generation();
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> Json.text(condition.path("type")).equals("Ready"))
        .filter(condition -> Json.text(condition.path("status")).equals("True"))
        .anyMatch(condition -> condition.path("observedGeneration").asLong(0) == generation);
  }

  synchronized void await(int wanted) {
    while (count != wanted) {
      int before = count;
      if (awaitAtMost(wanted, LONGEST_STANDSTILL) == before) {
        throw new IllegalStateException("stuck at %s of %s".formatted(count, wanted));
      }
    }
  }

  /** Gives up after the limit, and returns the count that was reached. */
  synchronized int awaitAtMost(int wanted, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      while (count != wanted && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    return count;
  }

  /** The seconds from the start of the work until the count is reached. */
  double secondsUntil(int wanted, Runnable work) {
    long start = System.nanoTime();
    work.run();
    await(wanted);
    return (System.nanoTime() - start) / 1e9;
  }

  private ObjectNode verdict(ObjectNode object) {
    return Json.object().put("passes", test.test(object));
  }

  private synchronized void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
    int change = weight(after) - weight(before);
    if (change != 0) {
      count += change;
      notifyAll();
    }
  }

  private static int weight(@Nullable ObjectNode verdict) {
    return verdict != null && verdict.path("passes").booleanValue() ? 1 : 0;
  }

  @Override
  public void close() {
    cache.close();
  }
}
