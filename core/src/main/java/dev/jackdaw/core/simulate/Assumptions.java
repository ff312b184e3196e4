package dev.jackdaw.core.simulate;

import dev.jackdaw.core.child.ChildGuard;
import dev.jackdaw.core.plan.Limits;
import java.util.Optional;

/**
 * What a simulation takes for granted.
 *
 * @param immutables predicts which updates the API server refuses. Without it, all are accepted
 * @param guard the guard on pruning. Without it, every deletion counts as approved
 */
public record Assumptions(
    Limits limits,
    Writes writes,
    Ready ready,
    Optional<ImmutableFields> immutables,
    Optional<ChildGuard> guard) {

  /** Which of the controller's writes take place. */
  public enum Writes {
    NONE,
    /** Existing objects are read as they are, and missing ones are created. */
    CREATES,
    ALL
  }

  /** Which objects count as ready where {@code readyWhen} or {@code readiness} lacks its data. */
  public enum Ready {
    NONE,
    /** Those that the simulation creates, since nothing can have reported on them yet. */
    CREATED,
    ALL
  }

  public Assumptions(Limits limits, Writes writes, Ready ready) {
    this(limits, writes, ready, Optional.empty(), Optional.empty());
  }

  /** Every write takes place, and every object becomes ready. */
  public static Assumptions converging(Limits limits) {
    return new Assumptions(limits, Writes.ALL, Ready.ALL);
  }
}
