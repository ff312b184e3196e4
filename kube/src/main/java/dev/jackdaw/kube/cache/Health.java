package dev.jackdaw.kube.cache;

import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The result of an informer's latest list and watch, and whether its list is still valid. */
final class Health {
  private final LongSupplier crdEdits;
  private final List<Runnable> deferred = new ArrayList<>();
  private final long startedAt = System.nanoTime();
  private long crdEditsAtList;
  private boolean attempted;
  private boolean hasSynced;
  private boolean closed;
  private Optional<ApiException> fault = Optional.empty();

  Health(LongSupplier crdEdits) {
    this.crdEdits = crdEdits;
    crdEditsAtList = crdEdits.getAsLong();
  }

  /** Whether the kind's CRD has been edited since the last list began. */
  synchronized boolean isOutdated() {
    return crdEditsAtList != crdEdits.getAsLong();
  }

  synchronized boolean deferIfOutdated(Runnable retry) {
    return isOutdated() && deferred.add(retry);
  }

  /** Records a finished list. {@code edits} is the count of CRD edits when the list began. */
  synchronized void listed(long edits) {
    crdEditsAtList = edits;
    notifyAll();
  }

  synchronized List<Runnable> takeDeferred() {
    List<Runnable> due = List.copyOf(deferred);
    deferred.clear();
    return due;
  }

  /** Returns whether the health changed: a first result, a recovery, or another kind of failure. */
  synchronized boolean report(Optional<ApiException> outcome) {
    if (closed) {
      return false;
    }
    boolean hasChanged =
        !attempted || !outcome.map(Health::kindOf).equals(fault.map(Health::kindOf));
    hasSynced |= outcome.isEmpty();
    attempted = true;
    fault = outcome;
    notifyAll();
    return hasChanged;
  }

  /** A 403's message names the missing verb, so a different message is a different failure. */
  private static String kindOf(ApiException fault) {
    return fault.isForbidden() ? fault.getMessage() : String.valueOf(fault.code());
  }

  /** Whether the cache is only stale: it has synced before, and the failure is a transient one. */
  synchronized boolean isOnlyInterrupted() {
    return hasSynced
        && !closed
        && !isOutdated()
        && fault.filter(cause -> cause.isOutage() || cause.outcomeUnknown()).isPresent();
  }

  synchronized void close() {
    report(Optional.of(new ApiException(0, "Closed", "the watch has been stopped")));
    closed = true;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Whether the first list ends, well or badly, within this time from the informer's start. */
  synchronized boolean awaitFirstList(Duration limit) {
    try {
      while (!attempted) {
        long left = limit.minusNanos(System.nanoTime() - startedAt).toMillis();
        if (left <= 0) {
          return false;
        }
        wait(left);
      }
      return true;
    } catch (InterruptedException _) {
      throw interrupted();
    }
  }

  private static ApiException interrupted() {
    Thread.currentThread().interrupt();
    return new ApiException(0, "Interrupted", "interrupted while waiting for a list");
  }

  synchronized Optional<ApiException> fault() {
    return fault;
  }

  synchronized void await() {
    try {
      while (!attempted || (isOutdated() && fault.isEmpty())) {
        wait();
      }
    } catch (InterruptedException _) {
      throw interrupted();
    }
    if (fault.isPresent()) {
      throw fault.get();
    }
  }
}
