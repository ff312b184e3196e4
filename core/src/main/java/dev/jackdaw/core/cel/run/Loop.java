package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.Values;
import java.util.Collection;
import java.util.List;

/**
 * A comprehension, which is what every macro but {@code has} expands to.
 *
 * @param slot where the accumulator is kept; the loop's variables follow it
 * @param paired whether there is a variable for the key or index as well as for the value
 */
record Loop(
    int slot,
    boolean paired,
    CelStep range,
    CelStep start,
    CelStep condition,
    CelStep step,
    CelStep result,
    CallSite site)
    implements CelStep {
  @Override
  public Object run(Frame frame) {
    Object over = range.run(frame);
    frame.locals()[slot] = start.attempt(frame);
    Collection<Object> members =
        switch (over) {
          case List<?> list -> Values.items(list);
          case MapValue map -> map.keys();
          default -> throw site.expected("a list or a map", over);
        };
    long index = 0;
    for (Object member : members) {
      frame.budget().charge(1);
      if (paired && over instanceof MapValue map) {
        frame.locals()[slot + 1] = member;
        frame.locals()[slot + 2] = map.at(member);
      } else {
        frame.locals()[slot + 1] = paired ? (Object) index++ : member;
        frame.locals()[slot + 2] = member;
      }
      if (Boolean.FALSE.equals(condition.run(frame))) {
        break;
      }
      frame.locals()[slot] = step.attempt(frame);
    }
    return result.run(frame);
  }
}
