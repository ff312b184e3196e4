package dev.jackdaw.controller.apply;

import dev.jackdaw.core.plan.ManagedChild;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Deletes dependents before what they depend on. */
public final class OrderedDeleter {
  private OrderedDeleter() {}

  /**
   * Deletes one wave after another, highest first, and stops at a wave that does not vanish at
   * once.
   *
   * @param delete says whether the member is gone already
   * @return the members of that wave that are still there; none if every wave has gone
   */
  public static List<ManagedChild> delete(
      List<ManagedChild> members,
      ToLongFunction<ManagedChild> waveOf,
      Predicate<ManagedChild> delete) {
    var waves = new TreeMap<Long, List<ManagedChild>>();
    members.forEach(
        member ->
            waves.computeIfAbsent(waveOf.applyAsLong(member), _ -> new ArrayList<>()).add(member));
    for (List<ManagedChild> wave : waves.reversed().values()) {
      List<Boolean> gone = Concurrently.map(wave, delete::test);
      List<ManagedChild> lingering =
          IntStream.range(0, wave.size()).filter(i -> !gone.get(i)).mapToObj(wave::get).toList();
      if (!lingering.isEmpty()) {
        return lingering;
      }
    }
    return List.of();
  }
}
