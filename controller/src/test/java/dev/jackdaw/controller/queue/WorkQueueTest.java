package dev.jackdaw.controller.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private final List<String> passes = new CopyOnWriteArrayList<>();
  private final AtomicLong looks = new AtomicLong();
  private final AtomicLong delayed = new AtomicLong();
  private volatile boolean progressing;
  private WorkQueue<String> queue;

  @AfterEach
  void stop() {
    queue.stop(Instant.now());
  }

  @Test
  void lanesTakeTurnsAndAKeyWaitsOnlyOnce() {
    create(1, _ -> ReconcileResult.ON_EVENT);
    List.of("a1", "a2", "a3", "a1", "b1", "b2").forEach(queue::add);

    queue.start();

    await().untilAsserted(() -> assertThat(passes).containsExactly("a1", "b1", "a2", "b2", "a3"));
  }

  @Test
  void aKeyAddedDuringItsPassGetsOneMoreAfterItWhileOthersGoAhead() {
    var release = new Semaphore(0);
    create(
        4,
        key -> {
          if (key.equals("slow")) {
            release.acquireUninterruptibly();
          }
          return ReconcileResult.ON_EVENT;
        });
    queue.start();
    queue.add("slow");
    await().until(() -> passes.contains("slow"));

    List.of("slow", "slow", "other").forEach(queue::add);
    await().untilAsserted(() -> assertThat(passes).containsExactly("slow", "other"));
    release.release(2);

    await().untilAsserted(() -> assertThat(passes).containsExactly("slow", "other", "slow"));
  }

  @Test
  void aPassCountsAgainstTheLimitForAsLongAsItsWorkProgresses() {
    var release = new Semaphore(0);
    progressing = true;
    create(
        1,
        _ -> {
          release.acquireUninterruptibly();
          return ReconcileResult.ON_EVENT;
        });
    List.of("first", "second").forEach(queue::add);

    queue.start();

    await().until(() -> looks.get() >= 3);
    assertThat(passes).containsExactly("first");
    progressing = false;
    await().until(() -> passes.contains("second"));
    release.release(2);
  }

  @Test
  void aPassCountsAgainstTheLimitExceptWhileItStandsAside() {
    var answer = new Semaphore(0);
    var release = new Semaphore(0);
    var answered = new AtomicBoolean();
    progressing = true;
    create(
        1,
        key -> {
          if (key.equals("caller")) {
            answered.set(
                queue.withoutWorker(
                    key,
                    () -> {
                      answer.acquireUninterruptibly();
                      return true;
                    }));
            release.acquireUninterruptibly();
          }
          return ReconcileResult.ON_EVENT;
        });
    List.of("caller", "second").forEach(queue::add);

    queue.start();

    await().until(() -> passes.contains("second"));
    answer.release();
    await().untilTrue(answered);
    queue.add("third");
    assertThat(queue.depth()).isEqualTo(1);
    release.release();
    await().until(() -> passes.contains("third"));
  }

  @Test
  void fewerWorkersAreUsedForAsLongAsRequestsHaveToWait() {
    var early = new Semaphore(0);
    var late = new Semaphore(0);
    progressing = true;
    create(
        20,
        key -> {
          (Integer.parseInt(key.substring(3)) < 20 ? early : late).acquireUninterruptibly();
          return ReconcileResult.ON_EVENT;
        });
    IntStream.range(0, 100).forEach(i -> queue.add("key" + i));
    queue.start();
    assertThat(queue.secondsRunning()).hasSize(20);

    delayed.incrementAndGet();
    early.release(20);
    await().until(() -> queue.depth() == 68 && queue.secondsRunning().size() == 12);

    late.release(30);
    await().until(() -> queue.depth() == 30 && queue.secondsRunning().size() == 20);
    late.release(50);
  }

  @Test
  void anotherLaneDoesNotWaitWhileSlowReconcilesFillTheFewerWorkers() {
    var slow = new Semaphore(0);
    progressing = true;
    create(
        20,
        _ -> {
          slow.acquireUninterruptibly();
          return ReconcileResult.ON_EVENT;
        });
    IntStream.range(0, 30).forEach(i -> queue.add("key" + i));
    queue.start();
    delayed.incrementAndGet();
    slow.release(4);
    await().until(() -> queue.secondsRunning().size() == 16);

    queue.add("other");

    await().until(() -> passes.contains("other"));
    assertThat(queue.depth()).isEqualTo(10);
    slow.release(27);
  }

  @Test
  void f4AFailingKeyIsNeverGivenUpOn() {
    create(
        1,
        _ -> {
          throw new ApiException(409, "Conflict", "try again");
        });
    queue.start();

    queue.add("failing");

    await().until(() -> passes.size() > 100);
  }

  @Test
  void aLongDelayDoesNotPutOffABackOffThatHasToComeSooner() {
    create(1, _ -> ReconcileResult.after(Duration.ofHours(1)).orSooner(ReconcileResult.BACK_OFF));
    queue.start();

    queue.add("resting");

    await().until(() -> passes.size() > 2);
    assertThat(ReconcileResult.NOW.orSooner(ReconcileResult.BACK_OFF))
        .isEqualTo(ReconcileResult.NOW);
  }

  @Test
  void theBackOffDoublesUpToItsCeiling() {
    create(1, _ -> ReconcileResult.ON_EVENT);
    var backoff = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(1));

    assertThat(List.of(1, 2, 3, 4, 1000))
        .map(failures -> backoff.after(failures).toMillis())
        .containsExactly(200L, 400L, 800L, 1000L, 1000L);
  }

  private void create(int workers, Function<String, ReconcileResult> pass) {
    Duration brief = Duration.ofMillis(1);
    var work =
        new Reconciler<String>() {
          @Override
          public ReconcileResult reconcile(String key) {
            passes.add(key);
            return pass.apply(key);
          }

          @Override
          public Object laneOf(String key) {
            return key.charAt(0);
          }

          @Override
          public long progress() {
            return progressing ? looks.incrementAndGet() : 0;
          }

          @Override
          public long requestsDelayed() {
            return delayed.get();
          }

          @Override
          public void ended(String key, ReconcileOutcome ending, double seconds) {}
        };
    queue =
        new WorkQueue<>(
            "key",
            workers,
            new Backoff(brief, brief),
            work,
            new QueueMetrics(new Metrics().newMeters()).meter("test"));
  }
}
