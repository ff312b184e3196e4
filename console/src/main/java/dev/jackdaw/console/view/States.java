package dev.jackdaw.console.view;

import dev.jackdaw.inspect.live.TreeRow.State;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Orders and counts states, with those that most need attention first. */
final class States {
  private static final List<State> BY_URGENCY =
      List.of(
          State.FAILED,
          State.HELD,
          State.WAITING,
          State.BLOCKED,
          State.DELETING,
          State.UNKNOWN,
          State.READY,
          State.EXCLUDED);

  static final Comparator<State> URGENT_FIRST = Comparator.comparingInt(BY_URGENCY::indexOf);

  record Count(String state, long count) {}

  private States() {}

  static List<Count> count(Stream<State> states) {
    var counts = new TreeMap<State, Long>(URGENT_FIRST);
    states.forEach(state -> counts.merge(state, 1L, Long::sum));
    return counts.entrySet().stream()
        .map(entry -> new Count(entry.getKey().id(), entry.getValue()))
        .toList();
  }
}
