package dev.jackdaw.core.cel.run;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.TypeValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a field, key or item: {@code x.f}, {@code x[k]}, their {@code ?} forms and {@code has()}.
 *
 * @param missing the whole path that this is part of, which is what an author waits for
 */
record Access(CelStep operand, CelStep key, Mode mode, String missing, CallSite site)
    implements CelStep {
  enum Mode {
    REQUIRED,
    OPTIONAL,
    /** Required, below {@code resources.?id}: only the resource itself may be absent. */
    AWAITED,
    TEST
  }

  @Override
  public Object run(Frame frame) {
    frame.budget().charge(1);
    Object container = operand.run(frame);
    boolean optional = mode == Mode.OPTIONAL;
    if (container instanceof Optional<?> wrapped) {
      if (wrapped.isEmpty()) {
        return mode == Mode.TEST ? false : wrapped;
      }
      container = wrapped.get();
      optional = true;
    }
    Object index = key.run(frame);
    Object found;
    try {
      if (mode == Mode.TEST && container instanceof MapValue map) {
        found = map.has(index) ? index : null;
      } else {
        found = find(container, index);
      }
    } catch (CelFailure failure) {
      throw site.locate(failure);
    }
    if (found == null) {
      frame.budget().noteAbsence();
    }
    if (mode == Mode.TEST) {
      return found != null;
    }
    if (found == null && (!optional || mode == Mode.AWAITED)) {
      throw CelFailure.pending(missing);
    }
    return optional ? Optional.ofNullable(found) : requireNonNull(found);
  }

  /** As in kro, a null or a scalar simply has no keys. */
  private static @Nullable Object find(Object container, Object index) {
    if (container instanceof MapValue map) {
      return map.get(index);
    }
    if (!(container instanceof List<?> list)) {
      return null;
    }
    if (!(index instanceof Number position) || position.doubleValue() % 1 != 0) {
      throw new CelFailure("a list's index must be a whole number, not " + TypeValue.of(index));
    }
    return position.doubleValue() >= 0 && position.doubleValue() < list.size()
        ? list.get(position.intValue())
        : null;
  }
}
