package dev.jackdaw.controller.definition;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.List;

/** Which definitions depend on each key, so that an event need not ask every definition. */
final class Dependents<K> {
  private final SetMultimap<K, String> byKey = HashMultimap.create();
  private final SetMultimap<String, K> byDefinition = HashMultimap.create();

  synchronized void add(String definition, K key) {
    byKey.put(key, definition);
    byDefinition.put(definition, key);
  }

  synchronized void forget(String definition) {
    byDefinition.removeAll(definition).forEach(key -> byKey.remove(key, definition));
  }

  synchronized List<String> of(K key) {
    return List.copyOf(byKey.get(key));
  }
}
