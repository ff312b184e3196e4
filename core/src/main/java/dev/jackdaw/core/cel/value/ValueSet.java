package dev.jackdaw.core.cel.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set under CEL's equality. */
public final class ValueSet {
  private final Map<Integer, List<Object>> buckets = new HashMap<>();
  private final Budget budget;

  public ValueSet(List<Object> values, Budget budget) {
    this.budget = budget;
    values.forEach(this::add);
  }

  /** Adds a value, and says whether it is new. */
  public boolean add(Object value) {
    budget.entries(2);
    List<Object> bucket = buckets.computeIfAbsent(hash(value), _ -> new ArrayList<>(1));
    return Values.indexOf(bucket, value, budget) < 0 && bucket.add(value);
  }

  public boolean contains(Object value) {
    budget.charge(2);
    return Values.indexOf(buckets.getOrDefault(hash(value), List.of()), value, budget) >= 0;
  }

  private static int hash(Object value) {
    return switch (value) {
      case String text -> text.hashCode();
      case Number number -> Double.hashCode(number.doubleValue() + 0.0); // Adding 0 turns -0 to 0.
      default -> 0;
    };
  }
}
