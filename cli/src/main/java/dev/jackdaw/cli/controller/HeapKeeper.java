package dev.jackdaw.cli.controller;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap in proportion to what lives in it. The serial collector grows its old generation
 * up to the heap's limit before it collects there, and no option changes that. A burst of work
 * fills it with dead requests: on a large machine, many times the size of the caches.
 */
final class HeapKeeper {
  private static final Duration PERIOD = Duration.ofMillis(100);

  /** So that a small heap is not collected all the time. */
  private static final long LEAST_GROWTH = 6 << 20;

  private HeapKeeper() {}

  static void start() {
    ManagementFactory.getMemoryPoolMXBeans().stream()
        // Of the heap's pools, only the old generation supports a threshold.
        .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
        .forEach(old -> Thread.ofPlatform().daemon().name("heap").start(() -> keep(old)));
  }

  private static void keep(MemoryPoolMXBean old) {
    long live = 0;
    while (true) {
      LockSupport.parkNanos(PERIOD.toNanos());
      if (old.getUsage().getUsed() > live + Math.max(live / 4, LEAST_GROWTH)) {
        System.gc();
        live = old.getUsage().getUsed();
      }
    }
  }
}
