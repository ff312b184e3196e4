package dev.jackdaw.core.cel.value;

import com.google.common.collect.ForwardingList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * A resource's list of type {@code set} or {@code map}, for which {@code ==} and {@code +} differ.
 */
public final class UnorderedList extends ForwardingList<Object> implements RandomAccess {
  private final List<Object> items;
  private final List<String> keys;

  /** With no keys, an item is its own identity. */
  UnorderedList(List<Object> items, List<String> keys) {
    this.items = items;
    this.keys = keys;
  }

  @Override
  protected List<Object> delegate() {
    return items;
  }

  /** Replaces items that have the identity of one of the others, and appends the rest. */
  public UnorderedList union(List<Object> others, Budget budget) {
    var merged = new ArrayList<Object>(items);
    var identities = new ArrayList<Object>();
    merged.forEach(item -> identities.add(identity(item)));
    for (Object item : others) {
      int known = Values.indexOf(identities, identity(item), budget);
      if (known < 0) {
        merged.add(item);
        identities.add(identity(item));
      } else if (!keys.isEmpty()) {
        merged.set(known, item);
      }
    }
    return new UnorderedList(merged, keys);
  }

  boolean hasItemsOf(List<Object> others, Budget budget) {
    return others.stream().allMatch(new ValueSet(items, budget)::contains);
  }

  private Object identity(Object item) {
    return !keys.isEmpty() && item instanceof MapValue object
        ? keys.stream()
            .map(key -> Objects.requireNonNullElse(object.get(key), CelMarker.NULL))
            .toList()
        : item;
  }
}
