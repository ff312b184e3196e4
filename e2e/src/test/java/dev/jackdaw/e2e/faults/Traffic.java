package dev.jackdaw.e2e.faults;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Whether the controller is busy, as the proxies see it. Renewing the Lease is not work, and nor is
 * polling the webhook's Secret.
 */
final class Traffic {
  private final Map<String, Long> lastActiveIn = new ConcurrentHashMap<>();
  private int unfinished;
  private long lastActive = System.nanoTime();
  private String latest = "nothing";

  /** A request, or a fault, that is under way until closed. */
  interface Activity extends AutoCloseable {
    @Override
    void close();
  }

  Activity begin(Call call) {
    lastActiveIn.put(call.namespace(), System.nanoTime());
    boolean polls = !call.isWrite() && call.uri().contains("/secrets/jackdaw-webhook-ca");
    return polls || call.subject() == Call.Subject.LEASE ? () -> {} : begin(call.toString());
  }

  synchronized Activity begin(String what) {
    unfinished++;
    note(what, Set.of());
    return this::end;
  }

  private synchronized void end() {
    unfinished--;
    lastActive = System.nanoTime();
  }

  synchronized void note(String what, Set<String> namespaces) {
    namespaces.forEach(namespace -> lastActiveIn.put(namespace, System.nanoTime()));
    latest = what;
    lastActive = System.nanoTime();
  }

  /** Nothing has begun there for this long, though something may hang. */
  boolean hasLulledIn(Set<String> namespaces, Duration time) {
    return namespaces.stream()
        .map(lastActiveIn::get)
        .allMatch(last -> last == null || System.nanoTime() - last > time.toNanos());
  }

  synchronized boolean isQuietFor(Duration time) {
    return unfinished == 0 && System.nanoTime() - lastActive > time.toNanos();
  }

  @Override
  public synchronized String toString() {
    return "%d under way; the latest was %s".formatted(unfinished, latest);
  }
}
