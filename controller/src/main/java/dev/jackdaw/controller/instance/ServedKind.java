package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.access.Account;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A kind whose instances are to be reconciled, and how.
 *
 * @param version the kro version that a new instance is labelled with
 * @param revision empty if none compiles, when instances can still be deleted
 * @param account empty if instances act as the controller
 * @param orphaning the resources that the definition now says to keep, whichever revision runs
 * @param draining whether the definition is only waiting for its instances to go
 */
public record ServedKind(
    ResourceType type,
    String definitionName,
    String definitionUid,
    String crdUid,
    String version,
    Optional<ActiveRevision> revision,
    Optional<Account> account,
    Set<String> orphaning,
    boolean draining) {

  List<Node> nodes() {
    return revision.map(active -> active.graph().nodes()).orElse(List.of());
  }
}
