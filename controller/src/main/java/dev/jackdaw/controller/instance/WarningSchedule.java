package dev.jackdaw.controller.instance;

import com.google.common.collect.Comparators;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.InstanceWarning;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.TreeSet;

/** Decides when each instance's warning is due as an Event. It is not thread-safe. */
final class WarningSchedule {
  /** A failure that the first retries cure needs no Event. */
  static final Duration FAILURE_DELAY = Duration.ofSeconds(2);

  /** By default, the API server deletes an Event an hour after it was last written. */
  static final Duration REFRESH = Duration.ofMinutes(20);

  private static final Duration SHORTEST_GAP = Duration.ofSeconds(2);
  private static final Duration LONGEST_GAP = Duration.ofMinutes(2);

  private final Duration waitDelay;
  private final Map<ObjectRef, Entry> entries = new HashMap<>();
  private final NavigableSet<Entry> timers =
      new TreeSet<>(
          Comparator.<Entry, Instant>comparing(entry -> entry.dueAt)
              .thenComparingLong(entry -> entry.number));

  /** The entries that are due. Namespaces take turns, so that a flood in one delays no other. */
  private final SequencedMap<String, SequencedSet<Entry>> due = new LinkedHashMap<>();

  private long entriesMade;

  /**
   * A warning to record.
   *
   * @param count the count of its Event, or 0 if that is not known to exist
   */
  record Due(ObjectRef instance, String uid, InstanceWarning warning, int count) {}

  private static final class Entry {
    final long number;
    final ObjectRef instance;
    final String uid;
    long generation;
    Optional<InstanceWarning> warning = Optional.empty();
    Instant lastedAt = Instant.MIN;
    Instant dueAt = Instant.MIN;
    Optional<InstanceWarning> sent = Optional.empty();
    Instant sentAt = Instant.MIN;
    int count;

    /** The least time from one Event to the next. It grows while the cause keeps changing. */
    Duration gap = Duration.ZERO;

    Entry(long number, ObjectRef instance, String uid) {
      this.number = number;
      this.instance = instance;
      this.uid = uid;
    }
  }

  WarningSchedule(Duration waitDelay) {
    this.waitDelay = waitDelay;
  }

  /** Takes what a reconcile has found, and says whether that changes the schedule. */
  boolean note(
      ObjectRef instance,
      String uid,
      long generation,
      Optional<InstanceWarning> warning,
      Instant now) {
    Entry known = entries.get(instance);
    if (known != null && (!known.uid.equals(uid) || (warning.isEmpty() && known.sent.isEmpty()))) {
      forget(instance);
    }
    if (warning.isEmpty() && !entries.containsKey(instance)) {
      return false;
    }
    Entry entry = entries.computeIfAbsent(instance, _ -> new Entry(entriesMade++, instance, uid));
    if (entry.generation != generation) {
      entry.generation = generation;
      entry.gap = Duration.ZERO; // Whoever edited the instance is waiting for the result.
    }
    Optional<InstanceWarning> before = entry.warning;
    if (warning.equals(before)) {
      return false;
    }
    entry.warning = warning;
    if (warning.isEmpty()) {
      unschedule(entry);
      return true;
    }
    boolean isFailure = warning.get().isFailure();
    if (before.filter(one -> one.isFailure() == isFailure).isEmpty()) {
      entry.lastedAt = now.plus(isFailure ? FAILURE_DELAY : waitDelay);
    }
    Instant at = Comparators.max(entry.lastedAt, entry.sentAt.plus(entry.gap));
    // An entry that is already waiting for its turn keeps its place.
    if (at.isAfter(now) || entry.dueAt.isAfter(now) || before.isEmpty()) {
      schedule(entry, at);
    }
    return true;
  }

  void forget(ObjectRef instance) {
    Entry entry = entries.remove(instance);
    if (entry != null) {
      unschedule(entry);
    }
  }

  /** Takes the next warning that is due, and schedules its refresh. */
  Optional<Due> take(Instant now) {
    while (!timers.isEmpty() && !timers.first().dueAt.isAfter(now)) {
      Entry entry = timers.removeFirst();
      due.computeIfAbsent(entry.instance.namespace(), _ -> new LinkedHashSet<>()).add(entry);
    }
    if (due.isEmpty()) {
      return Optional.empty();
    }
    var turn = Objects.requireNonNull(due.pollFirstEntry());
    Entry entry = turn.getValue().removeFirst();
    if (!turn.getValue().isEmpty()) {
      due.putLast(turn.getKey(), turn.getValue());
    }
    boolean wasQuiet = entry.sentAt.plus(LONGEST_GAP.multipliedBy(2)).isBefore(now);
    entry.gap =
        wasQuiet || entry.gap.isZero()
            ? SHORTEST_GAP
            : Comparators.min(entry.gap.multipliedBy(2), LONGEST_GAP);
    entry.count = entry.sent.equals(entry.warning) ? entry.count : 0;
    entry.sent = entry.warning;
    entry.sentAt = now;
    schedule(entry, now.plus(REFRESH));
    return Optional.of(
        new Due(entry.instance, entry.uid, entry.warning.orElseThrow(), entry.count));
  }

  /** When to call {@link #take} again, after it has given nothing. */
  Optional<Instant> nextDue() {
    return timers.stream().findFirst().map(entry -> entry.dueAt);
  }

  void recorded(Due taken, int count) {
    entryOf(taken).ifPresent(entry -> entry.count = count);
  }

  /** Tries again after the gap, instead of at the next refresh. */
  void retry(Due taken) {
    entryOf(taken)
        .filter(entry -> entry.warning.equals(entry.sent))
        .ifPresent(entry -> schedule(entry, entry.sentAt.plus(entry.gap)));
  }

  private Optional<Entry> entryOf(Due taken) {
    return Optional.ofNullable(entries.get(taken.instance()))
        .filter(entry -> entry.sent.equals(Optional.of(taken.warning())));
  }

  private void schedule(Entry entry, Instant at) {
    unschedule(entry);
    entry.dueAt = at;
    timers.add(entry);
  }

  private void unschedule(Entry entry) {
    timers.remove(entry);
    SequencedSet<Entry> waiting = due.get(entry.instance.namespace());
    if (waiting != null && waiting.remove(entry) && waiting.isEmpty()) {
      due.remove(entry.instance.namespace());
    }
  }
}
