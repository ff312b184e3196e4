package dev.jackdaw.core.plan;

/** Lets a simulation take an object as ready, since no controller reports on what it writes. */
public interface Excuses {
  Excuses NONE = (_, _) -> false;

  /**
   * Asked of a {@code readyWhen} that lacks its data, and of an unmet {@code readiness: Auto}.
   *
   * @param lacksData false if the object has a status, and that says that it is not ready
   */
  boolean excuse(Outcome.Unready unready, boolean lacksData);
}
