package dev.jackdaw.core.definition;

import com.google.common.collect.Iterables;
import dev.jackdaw.core.definition.ReferencesCheck.Linked;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.stream.Collectors;

/** Puts resources in the order in which they can be made. */
final class TopologicalOrder {
  record Step(Linked linked, int wave) {}

  /** A resource that is not yet listed, and those of its dependencies that are not either. */
  private record Waiting(Linked linked, SequencedSet<String> blockers) {
    String id() {
      return linked.resource().id();
    }
  }

  private TopologicalOrder() {}

  /**
   * Of the resources whose dependencies are listed, the one declared first comes next. Each cycle
   * is reported and then taken as resolved, so that every resource is listed.
   */
  static List<Step> of(List<Linked> resources, Findings findings) {
    var waiting = new ArrayList<Waiting>();
    for (Linked resource : resources) {
      waiting.add(new Waiting(resource, new LinkedHashSet<>(resource.dependencies().keySet())));
    }
    var sorted = new ArrayList<Linked>();
    while (!waiting.isEmpty()) {
      int ready = Iterables.indexOf(waiting, resource -> resource.blockers().isEmpty());
      if (ready < 0) {
        List<Waiting> cycle = findCycle(waiting);
        findings.error(describe(cycle));
        cycle.forEach(member -> member.blockers().clear());
      } else {
        Waiting next = waiting.remove(ready);
        sorted.add(next.linked());
        waiting.forEach(other -> other.blockers().remove(next.id()));
      }
    }
    return withWaves(sorted);
  }

  /** When nothing is ready, each resource waits for another, so following them leads to a cycle. */
  private static List<Waiting> findCycle(List<Waiting> waiting) {
    var byId = new HashMap<String, Waiting>();
    waiting.forEach(resource -> byId.put(resource.id(), resource));
    var trail = new LinkedHashMap<String, Waiting>();
    Waiting at = waiting.getFirst();
    while (trail.putIfAbsent(at.id(), at) == null) {
      at = Objects.requireNonNull(byId.get(at.blockers().getFirst()));
    }
    String start = at.id();
    return trail.values().stream().dropWhile(resource -> !resource.id().equals(start)).toList();
  }

  private static Diagnostic describe(List<Waiting> cycle) {
    Waiting first = cycle.getFirst();
    String circle = cycle.stream().map(Waiting::id).collect(Collectors.joining(" -> "));
    var error =
        new Diagnostic(
            Code.CYCLE,
            Objects.requireNonNull(first.linked().dependencies().get(first.blockers().getFirst())),
            "these depend on each other in a cycle: %s -> %s".formatted(circle, first.id()));
    if (cycle.size() > 1) {
      return error;
    }
    return error.withHint(
        first.linked().resource().form() == Node.Form.DEF
            ? "a value cannot read another value of the same def; move one of them to a second def"
            : "a resource can refer to itself only in readyWhen");
  }

  /** A resource goes in the last wave that still comes before those of all its dependents. */
  private static List<Step> withWaves(List<Linked> sorted) {
    var heights = new HashMap<String, Integer>();
    for (Linked linked : sorted.reversed()) {
      int above = heights.getOrDefault(linked.resource().id(), 0) + 1;
      linked.dependencies().keySet().forEach(id -> heights.merge(id, above, Math::max));
    }
    int lastWave = heights.values().stream().reduce(0, Math::max) + 1;
    return sorted.stream()
        .map(one -> new Step(one, lastWave - heights.getOrDefault(one.resource().id(), 0)))
        .toList();
  }
}
