package dev.jackdaw.controller.queue;

/** Reconciles the keys of a {@link WorkQueue}. */
public interface Reconciler<K> {
  ReconcileResult reconcile(K key);

  /** Keys with equal lanes share one FIFO queue, and the lanes are served round-robin. */
  Object laneOf(K key);

  void ended(K key, ReconcileOutcome outcome, double seconds);

  /** A counter that rises while reconciles make progress. The queue uses it to spot hangs. */
  default long progress() {
    return 0;
  }

  /** A counter that rises whenever a request has to wait for its turn. */
  default long requestsDelayed() {
    return 0;
  }
}
