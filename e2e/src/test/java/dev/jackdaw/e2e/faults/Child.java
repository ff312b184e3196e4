package dev.jackdaw.e2e.faults;

import java.util.Map;
import java.util.Optional;

/**
 * An object that an instance wants.
 *
 * @param parent the child that it depends on, whose UID it holds beside its own content
 */
record Child(Key key, String node, Map<String, String> content, Optional<Child> parent) {
  Child(Key key, String node, Map<String, String> content) {
    this(key, node, content, Optional.empty());
  }

  Child after(Child other) {
    return new Child(key, node, content, Optional.of(other));
  }
}
