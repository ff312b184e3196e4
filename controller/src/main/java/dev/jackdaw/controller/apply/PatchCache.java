package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What this process remembers of one Graph's patches, so that none is sent twice for nothing. */
public final class PatchCache {
  private final Map<String, ApplyCache> byManager = new ConcurrentHashMap<>();
  private final Map<Contribution, Conflict> conflicts = new ConcurrentHashMap<>();

  /** The server's refusal of one manifest, which holds until the object changes. */
  record Conflict(Digest manifest, String resourceVersion, String detail) {}

  ApplyCache of(Contribution contribution) {
    return byManager.computeIfAbsent(contribution.fieldManager(), _ -> new ApplyCache());
  }

  Map<Contribution, Conflict> conflicts() {
    return conflicts;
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
    conflicts.keySet().retainAll(Set.copyOf(contributions));
  }
}
