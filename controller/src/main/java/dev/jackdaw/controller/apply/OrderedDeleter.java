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
   * @param delete says whether the child is gone already
   * @return the children of that wave that are still there; none if every wave has gone
   */
  public static List<ManagedChild> delete(
      List<ManagedChild> children,
      ToLongFunction<ManagedChild> waveOf,
      Predicate<ManagedChild> delete) {
    var waves = new TreeMap<Long, List<ManagedChild>>();
    children.forEach(
        child ->
            waves.computeIfAbsent(waveOf.applyAsLong(child), _ -> new ArrayList<>()).add(child));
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
