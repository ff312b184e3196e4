package dev.jackdaw.kube.rest;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Limits the requests in flight, first come first served. A request that hangs, for example behind
 * a broken admission webhook, gives its slot back so that it cannot starve the others. A second,
 * higher limit counts the hanging requests too.
 */
final class InFlightLimiter {
  private static final Duration HANGING_AFTER = Duration.ofSeconds(2);
  private static final long WIDER_BY = 4;

  private final Semaphore prompt;
  private final Semaphore all;
  private final LongAdder ended = new LongAdder();
  private final LongAdder delayed = new LongAdder();

  InFlightLimiter(int limit) {
    prompt = new Semaphore(limit, true);
    all = new Semaphore(Math.clamp(limit * WIDER_BY, limit, Integer.MAX_VALUE), true);
  }

  long ended() {
    return ended.sum();
  }

  long delayed() {
    return delayed.sum();
  }

  <T> T run(Supplier<T> request) throws InterruptedException {
    if (prompt.availablePermits() == 0) {
      delayed.increment();
    }
    all.acquire();
    try {
      prompt.acquire();
      Alarm hanging = Alarm.after(HANGING_AFTER, prompt::release);
      try {
        return request.get();
      } finally {
        if (hanging.stop()) {
          prompt.release();
        }
        ended.increment();
      }
    } finally {
      all.release();
    }
  }
}
