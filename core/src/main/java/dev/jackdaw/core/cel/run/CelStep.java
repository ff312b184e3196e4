package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.value.CelFailure;

/** One node of an expression, ready to run. */
@FunctionalInterface
interface CelStep {
  /** The node's value. It throws {@link CelFailure} if there is none. */
  Object run(Frame frame);

  /** The node's value or its failure, for the operators that may absorb one. */
  default Object attempt(Frame frame) {
    try {
      return run(frame);
    } catch (CelFailure failure) {
      frame.budget().charge(CelFailure.UNITS);
      return failure;
    }
  }
}
