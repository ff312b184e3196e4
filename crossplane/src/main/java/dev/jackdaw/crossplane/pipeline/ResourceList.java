package dev.jackdaw.crossplane.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Writes and reads the keys in an XR's condition, since its status has no field for them. The
 * format is Crossplane's, so that an XR reads the same whichever of the two composed it.
 */
public enum ResourceList {
  UNREADY("Unready resources: "),
  UNSYNCED("Unsynced resources: ");

  private static final int SHOWN = 3;
  private final String heading;

  ResourceList(String heading) {
    this.heading = heading;
  }

  /** For example {@code Unready resources: a, b, c, and 2 more}. */
  String write(Collection<String> keys) {
    var items = new ArrayList<>(keys.stream().limit(SHOWN).toList());
    if (keys.size() > SHOWN) {
      items.add("and %s more".formatted(keys.size() - SHOWN));
    } else if (keys.size() == SHOWN) {
      items.add("and " + items.removeLast());
    }
    return heading + String.join(", ", items);
  }

  public boolean isWrittenIn(String message) {
    return message.startsWith(heading);
  }

  /** Empty if the message is no such list, or was cut short before it came to the key. */
  public Optional<Boolean> includes(String message, String key) {
    if (!isWrittenIn(message)) {
      return Optional.empty();
    }
    List<String> items = List.of(message.substring(heading.length()).split(", (and )?", -1));
    if (items.stream().limit(SHOWN).anyMatch(key::equals)) {
      return Optional.of(true);
    }
    return items.size() > SHOWN ? Optional.empty() : Optional.of(false);
  }
}
