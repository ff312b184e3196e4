package dev.jackdaw.kube.lease;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The Leases of one namespace as last listed, each with the time since which it is unchanged. */
record Roster(Map<String, Sighting> byName) {
  static final Roster EMPTY = new Roster(Map.of());

  Roster followedBy(List<ObjectNode> listed) {
    var next = new HashMap<String, Sighting>();
    for (ObjectNode object : listed) {
      var lease = new Lease(object);
      Sighting before = byName.get(lease.ref().name());
      next.put(lease.ref().name(), before == null ? Sighting.now(lease) : before.followedBy(lease));
    }
    return new Roster(next);
  }

  Optional<Lease> lease(String name) {
    return Optional.ofNullable(byName.get(name)).map(Sighting::lease);
  }

  List<Sighting> named(String prefix) {
    return byName.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .map(Map.Entry::getValue)
        .toList();
  }
}
