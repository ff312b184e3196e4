package dev.jackdaw.core.cel.library;

import com.google.common.collect.Comparators;
import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.Durations;
import dev.jackdaw.core.cel.value.TypeValue;
import dev.jackdaw.core.cel.value.ValueSet;
import dev.jackdaw.core.cel.value.Values;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Functions on lists, from CEL's extension and from Kubernetes. */
final class Lists {
  private static final int MAX_RANGE = 1_000_000;

  private Lists() {}

  static void declare(CelDeclarations all) {
    all.global("lists.range(int) list(int)", Lists::range);
    all.member(
        "slice(list(T), int, int) list(T)",
        a -> {
          int end = a.position(2, a.list(0).size());
          List<Object> slice = a.list(0).subList(a.position(1, end), end);
          a.budget().items(1L + slice.size());
          return new ArrayList<>(slice);
        });
    all.member("flatten(list(list(T))) list(T)", a -> flatten(a, 1));
    all.member("flatten(list(dyn), int) list(dyn)", a -> flatten(a, a.integer(1)));
    all.member("reverse(list(T)) list(T)", a -> a.copy(0).reversed());
    all.member(
        "distinct(list(T)) list(T)",
        a -> a.list(0).stream().filter(new ValueSet(List.of(), a.budget())::add).toList());
    all.member(
        "indexOf(list(T), T) int", a -> (long) Values.indexOf(a.list(0), a.get(1), a.budget()));
    all.member(
        "lastIndexOf(list(T), T) int",
        a -> {
          int fromEnd = Values.indexOf(a.list(0).reversed(), a.get(1), a.budget());
          return fromEnd < 0 ? -1L : a.list(0).size() - 1L - fromEnd;
        });
    for (String type : CelOperators.ORDERED) {
      String list = "list(" + type + ")";
      all.member("sort(" + list + ") " + list, a -> sort(a, a.list(0)));
      all.member("@sortByAssociatedKeys(list(T), " + list + ") list(T)", a -> sort(a, a.list(1)));
      all.member(
          "isSorted(" + list + ") bool", a -> Comparators.isInOrder(a.list(0), lenientOrder(a)));
      all.member("min(" + list + ") " + type, a -> least(a, lenientOrder(a)));
      all.member("max(" + list + ") " + type, a -> least(a, lenientOrder(a).reversed()));
    }
    sum(all, "int", 0L, (x, y) -> CelOperators.exact(Math::addExact, x, y));
    sum(all, "uint", UnsignedLong.ZERO, (x, y) -> CelOperators.exact(BigInteger::add, x, y));
    sum(all, "double", 0.0, Double::sum);
    sum(all, "duration", Duration.ZERO, (x, y) -> Durations.inRange(x.plus(y)));
  }

  private static List<Object> range(Arguments a) {
    if (a.integer(0) < 0 || a.integer(0) > MAX_RANGE) {
      throw new CelFailure("the size must be between 0 and the limit of " + MAX_RANGE);
    }
    a.budget().items(1 + a.integer(0));
    return LongStream.range(0, a.integer(0)).<Object>mapToObj(Long::valueOf).toList();
  }

  private static List<Object> flatten(Arguments a, long levels) {
    if (levels < 0) {
      throw new CelFailure("the depth must not be negative");
    }
    var flat = new ArrayList<Object>();
    flatten(a.list(0), levels, flat, a.budget());
    return flat;
  }

  private static void flatten(List<Object> list, long levels, List<Object> flat, Budget budget) {
    budget.items(1L + list.size());
    for (Object item : list) {
      if (levels > 0 && item instanceof List<?> inner) {
        flatten(Values.items(inner), levels - 1, flat, budget);
      } else {
        flat.add(item);
      }
    }
  }

  private static Comparator<Object> order(Arguments a) {
    return (x, y) -> {
      a.budget().charge(1);
      a.budget().read(Values.textLength(x));
      return Values.compare(x, y);
    };
  }

  /** Kubernetes takes two items that have no order for equals. */
  private static Comparator<Object> lenientOrder(Arguments a) {
    Comparator<Object> order = order(a);
    return (x, y) -> {
      try {
        return order.compare(x, y);
      } catch (CelFailure _) {
        a.budget().charge(CelFailure.UNITS);
        return 0;
      }
    };
  }

  /** Items with equal keys keep their order (E13). */
  private static List<Object> sort(Arguments a, List<Object> unread) {
    List<Object> items = a.copy(0);
    List<Object> keys = List.copyOf(unread);
    if (keys.stream().anyMatch(key -> Values.scalarOf(key) != Values.scalarOf(keys.getFirst()))) {
      throw new CelFailure("the items are not all of one type");
    }
    return IntStream.range(0, items.size())
        .boxed()
        .sorted(Comparator.comparing(keys::get, order(a)))
        .map(items::get)
        .toList();
  }

  private static Object least(Arguments a, Comparator<Object> order) {
    return a.list(0).stream().min(order).orElseThrow(() -> new CelFailure("the list is empty"));
  }

  @SuppressWarnings("unchecked") // Each item's class is compared with the zero's.
  private static <T> void sum(CelDeclarations all, String type, T zero, BinaryOperator<T> plus) {
    all.member(
        "sum(list(" + type + ")) " + type,
        a -> {
          T total = zero;
          for (Object item : a.list(0)) {
            a.budget().charge(1);
            if (!zero.getClass().isInstance(item)) {
              throw new CelFailure("an item is " + TypeValue.of(item) + ", not " + type);
            }
            total = plus.apply(total, (T) item);
          }
          return total;
        });
  }
}
