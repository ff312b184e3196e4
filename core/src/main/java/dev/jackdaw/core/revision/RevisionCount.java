package dev.jackdaw.core.revision;

import dev.jackdaw.core.document.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How many instances run one revision: an item of a definition's {@code status.revisions}. */
public record RevisionCount(long revision, long instances, long ready, long pinned) {
  public static List<RevisionCount> of(JsonNode definition) {
    return in(definition.path("status"));
  }

  static List<RevisionCount> in(JsonNode status) {
    return status.path("revisions").valueStream().map(RevisionCount::read).toList();
  }

  private static RevisionCount read(JsonNode json) {
    return new RevisionCount(
        json.path("revision").asLong(0),
        json.path("instances").asLong(0),
        json.path("ready").asLong(0),
        json.path("pinned").asLong(0));
  }

  /** The instances on this revision that no pin holds there. */
  public static long unpinnedOn(long revision, List<RevisionCount> counts) {
    return unpinned(counts.stream().filter(count -> count.revision() == revision).toList());
  }

  public static long unpinned(List<RevisionCount> counts) {
    return counts.stream().mapToLong(count -> count.instances() - count.pinned()).sum();
  }

  public ObjectNode toJson() {
    return Json.mapper().valueToTree(this);
  }
}
