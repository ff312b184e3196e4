package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.value.Failure;

/** One node of an expression, ready to run. */
@FunctionalInterface
interface Step {
  /** The node's value. It throws {@link Failure} if there is none. */
  Object run(Frame frame);

  /** The node's value or its failure, for the operators that may absorb one. */
  default Object attempt(Frame frame) {
    try {
      return run(frame);
    } catch (Failure failure) {
      frame.meter.charge(Failure.UNITS);
      return failure;
    }
  }
}
