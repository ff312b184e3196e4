package dev.jackdaw.controller.queue;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import dev.jackdaw.controller.telemetry.Meters;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reconciles keys on virtual threads. A key is never reconciled twice at once, is queued only once
 * however often it is added, and is retried without limit. Lanes are served round-robin, so that a
 * burst in one does not hold up the others.
 *
 * <p>If every worker is busy and none has made progress for a second, those reconciles are assumed
 * to hang, and stop counting against the worker limit. A server that is only loaded keeps
 * responding, which counts as progress.
 *
 * <p>While requests have to wait for their turn, fewer workers are used. More reconciles would end
 * no sooner, and each would hold its rendered objects in memory while it waited. So that slow
 * reconciles cannot hold up the other lanes meanwhile, each second a lane with no running reconcile
 * gets one of the unused workers.
 */
public final class WorkQueue<K> {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);

  private static final int MAX_HANGING = 256;
  private static final int FEWEST_WORKERS = 12;

  private final String name;
  private final int workers;
  private final Backoff backoff;
  private final Reconciler<K> reconciler;
  private final QueueMetrics.Meter meter;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().factory());

  private final SequencedMap<Object, Queue<K>> lanes = new LinkedHashMap<>();
  private final Map<K, Long> dueSince = new HashMap<>();
  private final Map<K, Running> running = new HashMap<>();
  private final Map<K, Future<?>> timers = new HashMap<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private final Set<K> hanging = new HashSet<>();
  private int usableWorkers;
  private long finished;
  private boolean watchingForHangs;
  private boolean started;
  private boolean stopped;

  private record Running(Thread thread, long since, long requestsDelayedBefore) {}

  public WorkQueue(
      String name,
      int workers,
      Backoff backoff,
      Reconciler<K> reconciler,
      QueueMetrics.Meter meter) {
    this.name = name;
    this.workers = workers;
    this.usableWorkers = workers;
    this.backoff = backoff;
    this.reconciler = reconciler;
    this.meter = meter;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Starts the workers. Keys that were added earlier wait until then. */
  public synchronized void start() {
    meter.register(this);
    started = true;
    dispatch();
  }

  public synchronized void add(K key) {
    if (dueSince.putIfAbsent(key, System.nanoTime()) != null) {
      return;
    }
    meter.added();
    if (!running.containsKey(key)) {
      joinLane(key);
      dispatch();
    }
  }

  /** Runs a slow call from within the key's reconcile, and frees its worker slot meanwhile. */
  public <T> T withoutWorker(K key, Supplier<T> call) {
    synchronized (this) {
      hanging.add(key);
      dispatch();
    }
    try {
      return call.get();
    } finally {
      synchronized (this) {
        hanging.remove(key);
      }
    }
  }

  public synchronized int depth() {
    return dueSince.size();
  }

  /** The age of each running reconcile. */
  public synchronized List<Double> secondsRunning() {
    return running.values().stream().map(active -> Meters.secondsSince(active.since())).toList();
  }

  /** Starts no more reconciles, and interrupts those that are still running at the deadline. */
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
    running.values().forEach(active -> active.thread().interrupt());
  }

  private void joinLane(K key) {
    lanes.computeIfAbsent(reconciler.laneOf(key), _ -> new ArrayDeque<>()).add(key);
  }

  private void dispatch() {
    while (started
        && !stopped
        && running.size() - hanging.size() < usableWorkers
        && !lanes.isEmpty()) {
      startNextOf(Objects.requireNonNull(lanes.firstEntry()).getKey());
    }
    if (started && !stopped && !lanes.isEmpty() && !watchingForHangs) {
      watchingForHangs = true;
      long soFar = progress();
      var _ = timer.schedule(() -> checkForHangs(soFar), 1, TimeUnit.SECONDS);
    }
  }

  private void startNextOf(Object lane) {
    Queue<K> waiting = Objects.requireNonNull(lanes.remove(lane));
    K key = waiting.remove();
    if (!waiting.isEmpty()) {
      lanes.putLast(lane, waiting);
    }
    meter.waitedSince(Objects.requireNonNull(dueSince.remove(key)));
    Future<?> superseded = timers.remove(key);
    if (superseded != null) {
      superseded.cancel(false);
    }
    long now = System.nanoTime();
    long delayed = reconciler.requestsDelayed();
    Thread thread = Thread.ofVirtual().name(name).start(() -> run(key, now));
    running.put(key, new Running(thread, now, delayed));
  }

  private synchronized void checkForHangs(long progressBefore) {
    watchingForHangs = false;
    if (progress() == progressBefore && running.size() <= MAX_HANGING) {
      hanging.addAll(running.keySet());
    }
    dispatch();
    if (!stopped && running.size() - hanging.size() < workers) {
      Set<Object> busy = running.keySet().stream().map(reconciler::laneOf).collect(toSet());
      lanes.keySet().stream()
          .filter(lane -> !busy.contains(lane))
          .findFirst()
          .ifPresent(this::startNextOf);
    }
  }

  private synchronized long progress() {
    return finished + reconciler.progress();
  }

  private void run(K key, long since) {
    ReconcileResult next = ReconcileResult.BACK_OFF;
    ReconcileOutcome outcome = ReconcileOutcome.BUG;
    Duration asked = Duration.ZERO;
    try {
      next = reconciler.reconcile(key);
      outcome = ReconcileOutcome.of(next);
    } catch (ApiException e) {
      outcome = e.isConflict() ? ReconcileOutcome.AGAIN_LATER : ReconcileOutcome.FAILED;
      asked = e.retryAfter().orElse(Duration.ZERO);
      // A conflict only means that our cache was a moment behind.
      (e.isConflict() ? LOG.atDebug() : LOG.atWarn())
          .addKeyValue(name, key)
          .addKeyValue("error", e.getMessage())
          .log("A request failed and will be tried again");
    } catch (RuntimeException | StackOverflowError e) {
      LOG.atError()
          .addKeyValue(name, key)
          .setCause(e)
          .log("A reconcile failed because of a bug in Jackdaw");
    } finally {
      meter.workedSince(since);
      reconciler.ended(key, outcome, Meters.secondsSince(since));
      finish(key, next, asked);
    }
  }

  private synchronized void finish(K key, ReconcileResult next, Duration askedToWait) {
    adjustWorkers(Objects.requireNonNull(running.remove(key)));
    hanging.remove(key);
    finished++;
    switch (next.trigger()) {
      case EVENT -> failures.remove(key);
      case BACK_OFF -> {
        int inARow = failures.getOrDefault(key, 0) + 1;
        failures.put(key, inARow);
        Duration wait = Comparators.max(backoff.after(inARow), askedToWait);
        addAfter(key, next.delay().isZero() ? wait : Comparators.min(wait, next.delay()));
      }
      case DELAY -> addAfter(key, next.delay());
    }
    if (dueSince.containsKey(key)) {
      joinLane(key);
    }
    dispatch();
    notifyAll();
  }

  private void adjustWorkers(Running ended) {
    int step = reconciler.requestsDelayed() == ended.requestsDelayedBefore() ? 1 : -1;
    boolean isIdle = running.isEmpty() && lanes.isEmpty();
    usableWorkers =
        isIdle ? workers : Math.min(workers, Math.max(FEWEST_WORKERS, usableWorkers + step));
  }

  private void addAfter(K key, Duration delay) {
    if (!stopped) {
      meter.retried();
      timers.put(key, timer.schedule(() -> add(key), delay.toNanos(), TimeUnit.NANOSECONDS));
    }
  }
}
