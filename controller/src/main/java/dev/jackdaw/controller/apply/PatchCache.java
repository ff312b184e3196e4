package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** What this process remembers of one Graph's patches, so that none is sent twice for nothing. */
public final class PatchCache {
  private final Map<String, ApplyCache> byManager = new ConcurrentHashMap<>();
  private final Map<Contribution, Conflict> conflicts = new ConcurrentHashMap<>();
  private final Map<Contribution, Unanswered> unanswered = new ConcurrentHashMap<>();

  /** A write that got no answer, and may yet be stored while the object is at that version. */
  record Unanswered(ObjectNode manifest, String resourceVersion) {}

  /** The server's refusal of one manifest, which holds until the object changes. */
  record Conflict(Digest manifest, String resourceVersion, String detail) {}

  ApplyCache of(Contribution contribution) {
    return byManager.computeIfAbsent(contribution.fieldManager(), _ -> new ApplyCache());
  }

  Map<Contribution, Conflict> conflicts() {
    return conflicts;
  }

  Map<Contribution, Unanswered> unanswered() {
    return unanswered;
  }

  public void keepOnly(List<Contribution> contributions) {
    Map<String, Set<ObjectRef.Identity>> targets =
        contributions.stream()
            .collect(
                Collectors.groupingBy(
                    Contribution::fieldManager,
                    Collectors.mapping(Contribution::target, Collectors.toSet())));
    byManager.keySet().retainAll(targets.keySet());
    byManager.forEach((manager, cache) -> cache.keepOnly(targets.getOrDefault(manager, Set.of())));
    unanswered.keySet().retainAll(Set.copyOf(contributions));
    conflicts.keySet().retainAll(Set.copyOf(contributions));
  }
}
