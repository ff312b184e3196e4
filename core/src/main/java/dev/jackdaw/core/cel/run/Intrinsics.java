package dev.jackdaw.core.cel.run;

import dev.jackdaw.core.cel.library.CelOperators;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.BuiltMap;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.Values;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The operators that do not simply evaluate their operands and call a function. */
final class Intrinsics {
  private Intrinsics() {}

  /** The step for such an operator, or null if the function is an ordinary one. */
  static @Nullable CelStep of(List<CelStep> operands, CallSite site) {
    if (operands.isEmpty()) {
      return null;
    }
    CelStep first = operands.getFirst();
    CelStep last = operands.getLast();
    IntPredicate comparison = CelOperators.COMPARISONS.get(site.function());
    if (comparison != null) {
      return frame -> compare(comparison, first.run(frame), last.run(frame), frame.budget(), site);
    }
    return switch (site.function()) {
      case "_&&_" -> frame -> logic(first, last, false, frame, site);
      case "_||_" -> frame -> logic(first, last, true, frame, site);
      case "_?_:_" ->
          frame -> (truth(first.run(frame), frame, site) ? operands.get(1) : last).run(frame);
      case "@not_strictly_false" -> frame -> !Boolean.FALSE.equals(first.attempt(frame));
      case "or" ->
          frame -> {
            frame.budget().charge(1);
            Optional<?> value = optional(first.run(frame), site);
            return value.isPresent() ? value : optional(last.run(frame), site);
          };
      case "orValue" ->
          frame -> {
            frame.budget().charge(1);
            Optional<?> value = optional(first.run(frame), site);
            return value.isPresent() ? value.get() : last.run(frame);
          };
      case "cel.@mapInsert" -> frame -> insert(operands, frame, site);
      default -> null;
    };
  }

  /** Adds to a macro's own list in place; copying it each turn would take quadratic time. */
  static CelStep append(CelStep accumulator, CelStep items) {
    return frame -> {
      List<Object> list = Values.items((List<?>) accumulator.run(frame));
      list.addAll(Values.items((List<?>) items.run(frame)));
      return list;
    };
  }

  static Optional<?> optional(Object value, CallSite site) {
    if (value instanceof Optional<?> optional) {
      return optional;
    }
    throw site.expected("an optional", value);
  }

  private static boolean compare(
      IntPredicate wanted, Object a, Object b, Budget budget, CallSite site) {
    budget.charge(1);
    budget.read(Values.textLength(a));
    try {
      return !Values.isNaN(a) && !Values.isNaN(b) && wanted.test(Values.compare(a, b));
    } catch (CelFailure failure) {
      throw site.locate(failure, a, b);
    }
  }

  /** Either side may decide, even if the other fails. If both fail, the left failure stands. */
  private static boolean logic(
      CelStep left, CelStep right, boolean deciding, Frame frame, CallSite site) {
    Object a = left.attempt(frame);
    if (a instanceof Boolean flag) {
      return flag == deciding ? deciding : truth(right.run(frame), frame, site);
    }
    return right.attempt(frame).equals(deciding) ? deciding : truth(a, frame, site);
  }

  private static boolean truth(Object value, Frame frame, CallSite site) {
    frame.budget().charge(1);
    if (value instanceof Boolean flag) {
      return flag;
    }
    throw value instanceof CelFailure failure ? failure : site.expected("bool", value);
  }

  private static Object insert(List<CelStep> operands, Frame frame, CallSite site) {
    var map = (BuiltMap) operands.getFirst().run(frame);
    Object first = operands.get(1).run(frame);
    if (operands.size() == 3) {
      insertNew(map, first, operands.getLast().run(frame), site);
    } else if (first instanceof MapValue entries) {
      entries.keys().forEach(key -> insertNew(map, key, entries.at(key), site));
    } else {
      throw site.expected("a map", first);
    }
    return map;
  }

  private static void insertNew(BuiltMap map, Object key, Object value, CallSite site) {
    if (!map.put(key, value)) {
      throw site.locate(new CelFailure("a key is repeated"));
    }
  }
}
