package dev.jackdaw.controller.queue;

import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs passes over keys on virtual threads. A key never has two passes at once, however often it is
 * added it waits only once, and it is never given up on. Lanes take turns, so that a burst in one
 * does not hold up the others.
 */
public final class WorkQueue<K> {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);

  private final String name;
  private final int workers;
  private final Backoff backoff;
  private final Function<K, Object> laneOf;
  private final Function<K, Next> pass;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().factory());

  private final SequencedMap<Object, Queue<K>> lanes = new LinkedHashMap<>();
  private final Set<K> due = new HashSet<>();
  private final Map<K, Thread> running = new HashMap<>();
  private final Map<K, Future<?>> timers = new HashMap<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private boolean started;
  private boolean stopped;

  public WorkQueue(
      String name,
      int workers,
      Backoff backoff,
      Function<K, Object> laneOf,
      Function<K, Next> pass) {
    this.name = name;
    this.workers = workers;
    this.backoff = backoff;
    this.laneOf = laneOf;
    this.pass = pass;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Keys added before this wait for it. */
  public synchronized void start() {
    started = true;
    dispatch();
  }

  public synchronized void add(K key) {
    if (due.add(key) && !running.containsKey(key)) {
      joinLane(key);
      dispatch();
    }
  }

  /** Starts no more passes, and interrupts those that are still running at the deadline. */
  public synchronized void stop(Instant deadline) {
    stopped = true;
    timer.shutdownNow();
    try {
      while (!running.isEmpty() && Instant.now().isBefore(deadline)) {
        TimeUnit.NANOSECONDS.timedWait(this, Duration.between(Instant.now(), deadline).toNanos());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    running.values().forEach(Thread::interrupt);
  }

  private void joinLane(K key) {
    lanes.computeIfAbsent(laneOf.apply(key), _ -> new ArrayDeque<>()).add(key);
  }

  private void dispatch() {
    while (started && !stopped && running.size() < workers && !lanes.isEmpty()) {
      var lane = Objects.requireNonNull(lanes.pollFirstEntry());
      K key = lane.getValue().remove();
      if (!lane.getValue().isEmpty()) {
        lanes.putLast(lane.getKey(), lane.getValue());
      }
      due.remove(key);
      Future<?> superseded = timers.remove(key);
      if (superseded != null) {
        superseded.cancel(false);
      }
      running.put(key, Thread.ofVirtual().name(name).start(() -> run(key)));
    }
  }

  private void run(K key) {
    Next next = Next.BACK_OFF;
    try {
      next = pass.apply(key);
    } catch (ApiException e) {
      // A conflict only means that our cache was a moment behind.
      (e.isConflict() ? LOG.atDebug() : LOG.atWarn())
          .addKeyValue(name, key)
          .addKeyValue("error", e.getMessage())
          .log("A request failed and will be tried again");
    } catch (RuntimeException | StackOverflowError e) {
      LOG.atError().addKeyValue(name, key).setCause(e).log("A pass failed on a bug in Jackdaw");
    } finally {
      finish(key, next);
    }
  }

  private synchronized void finish(K key, Next next) {
    running.remove(key);
    switch (next.trigger()) {
      case EVENT -> failures.remove(key);
      case BACK_OFF -> {
        int inARow = failures.getOrDefault(key, 0) + 1;
        failures.put(key, inARow);
        addAfter(key, backoff.after(inARow));
      }
      case DELAY -> addAfter(key, next.delay());
    }
    if (due.contains(key)) {
      joinLane(key);
    }
    dispatch();
    notifyAll();
  }

  private void addAfter(K key, Duration delay) {
    if (!stopped) {
      timers.put(key, timer.schedule(() -> add(key), delay.toNanos(), TimeUnit.NANOSECONDS));
    }
  }
}
