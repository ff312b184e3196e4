package dev.jackdaw.e2e.faults;

import java.time.Duration;

/** Whether the controller is busy, as the proxies see it. Renewing the Lease is not work. */
final class Traffic {
  private int unfinished;
  private long lastActive = System.nanoTime();
  private String latest = "nothing";

  /** A request, or a fault, that is under way until closed. */
  interface Activity extends AutoCloseable {
    @Override
    void close();
  }

  Activity begin(Call call) {
    return call.subject() == Call.Subject.LEASE ? () -> {} : begin(call.toString());
  }

  synchronized Activity begin(String what) {
    unfinished++;
    note(what);
    return this::end;
  }

  private synchronized void end() {
    unfinished--;
    lastActive = System.nanoTime();
  }

  synchronized void note(String what) {
    latest = what;
    lastActive = System.nanoTime();
  }

  /** Nothing has begun or ended for this long, though something may hang. */
  synchronized boolean hasLulledFor(Duration time) {
    return System.nanoTime() - lastActive > time.toNanos();
  }

  synchronized boolean isQuietFor(Duration time) {
    return unfinished == 0 && hasLulledFor(time);
  }

  @Override
  public synchronized String toString() {
    return "%d under way; the latest was %s".formatted(unfinished, latest);
  }
}
