package dev.jackdaw.core.cel.value;

import java.util.Collection;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map that an expression makes. It is changed only until it is handed on. */
public final class BuiltMap implements MapValue {
  private final TreeMap<Object, Object> entries = new TreeMap<>(BuiltMap::compareKeys);
  private final Budget budget;

  public BuiltMap(Budget budget) {
    this.budget = budget;
    budget.entries(2);
  }

  public static BuiltMap copyOf(MapValue map, Budget budget) {
    var copy = new BuiltMap(budget);
    map.keys().forEach(key -> copy.put(key, map.at(key)));
    return copy;
  }

  /** Sets an entry, and says whether its key is new. */
  public boolean put(Object key, Object value) {
    if (!isKey(key)) {
      throw new CelFailure("a value of type " + TypeValue.of(key) + " cannot be a map key");
    }
    budget.entries(1);
    chargeForFinding(key);
    return entries.put(key, value) == null;
  }

  public void remove(Object key) {
    if (has(key)) {
      entries.remove(key);
    }
  }

  @Override
  public @Nullable Object get(Object key) {
    chargeForFinding(key);
    return isKey(key) ? entries.get(key) : null;
  }

  @Override
  public Collection<Object> keys() {
    return entries.keySet();
  }

  private void chargeForFinding(Object key) {
    long comparisons = (long) Integer.SIZE - Integer.numberOfLeadingZeros(entries.size());
    budget.read(comparisons * (key instanceof String text ? 8 + text.length() : 8));
  }

  private static boolean isKey(Object key) {
    return key instanceof String
        || key instanceof Boolean
        || (key instanceof Number n && !Double.isNaN(n.doubleValue()));
  }

  private static int compareKeys(Object a, Object b) {
    int byKind = Integer.compare(rank(a), rank(b));
    return byKind != 0 ? byKind : Values.compare(a, b);
  }

  private static int rank(Object key) {
    return switch (key) {
      case String _ -> 2;
      case Boolean _ -> 0;
      default -> 1;
    };
  }
}
