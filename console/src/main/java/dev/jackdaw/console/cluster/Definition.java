package dev.jackdaw.console.cluster;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.inspect.live.TreeRow;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A ResourceGraphDefinition or an XRD.
 *
 * @param type the kind that it makes; empty if its spec is too broken to name one
 */
public record Definition(ObjectNode object, boolean isXrd, Optional<ResourceType> type) {
  public String name() {
    return Metadata.of(object).name();
  }

  /** As {@code jackdaw prune} and kubectl take it, such as {@code rgd/web}. */
  public String reference() {
    return (isXrd ? "xrd/" : "rgd/") + name();
  }

  /** The condition that says whether its kind is served. */
  public Optional<Condition> condition() {
    return new StoredConditions(object, Instant.EPOCH)
        .get(isXrd ? "Established" : StoredConditions.READY);
  }

  public TreeRow.State state() {
    if (Metadata.of(object).isTerminating()) {
      return TreeRow.State.DELETING;
    }
    if (condition().filter(Condition::isUnmet).isPresent()) {
      return TreeRow.State.FAILED;
    }
    return condition().filter(Condition::isMet).isPresent()
        ? TreeRow.State.READY
        : TreeRow.State.WAITING;
  }
}
