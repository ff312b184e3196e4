package dev.jackdaw.core.cel.run;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.library.Arguments;
import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.OpaqueValue;
import dev.jackdaw.core.cel.value.Values;
import java.util.List;

/** Calls the first overload that admits the arguments' values. */
record Call(List<CelStep> operands, List<Overload> candidates, CallSite site) implements CelStep {
  @Override
  public Object run(Frame frame) {
    var values = new Object[operands.size()];
    long text = 0;
    for (int i = 0; i < values.length; i++) {
      values[i] = operands.get(i).run(frame);
      text += Values.textLength(values[i]);
      if (values[i] instanceof OpaqueValue opaque) {
        frame.budget().charge(opaque.weight());
      }
    }
    frame.budget().charge(1);
    frame.budget().read(text);
    try {
      for (Overload overload : candidates) {
        if (overload.admits(values)) {
          return requireNonNull(overload.body()).apply(new Arguments(values, frame.budget()));
        }
      }
    } catch (CelFailure failure) {
      throw site.locate(failure, values);
    }
    throw site.noOverload(values);
  }
}
