package dev.jackdaw.cli.controller;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap in proportion to what lives in it. The serial collector grows its old generation
 * up to the heap's limit before it collects there, and a burst of work fills that with dead
 * requests: on a large machine, many times the size of the caches.
 */
final class HeapKeeper {
  private static final Duration PERIOD = Duration.ofMillis(100);

  /** The young generation, and some more so that a small heap is not collected all the time. */
  private static final long ALLOWANCE = 24 << 20;

  private HeapKeeper() {}

  static void start() {
    Thread.ofPlatform().daemon().name("heap").start(HeapKeeper::keep);
  }

  private static void keep() {
    long live = 0;
    while (true) {
      LockSupport.parkNanos(PERIOD.toNanos());
      if (used() > live + live / 4 + ALLOWANCE) {
        System.gc();
        live = used();
      }
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
