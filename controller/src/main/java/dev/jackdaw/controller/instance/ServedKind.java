package dev.jackdaw.controller.instance;

import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.revision.Account;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Optional;
import java.util.Set;

/**
 * A kind whose instances are to be reconciled, and what applies to them on every revision.
 *
 * @param version the kro version that a new instance is labelled with
 * @param account empty if instances act as the controller
 * @param orphaning the resources that the definition now says to keep, whichever revision runs
 * @param confirming likewise those that it says to prune only with approval
 * @param approvals those on the definition
 * @param draining whether the definition is only waiting for its instances to go
 * @param abandoning whether it is draining, and leaves its instances behind instead
 */
public record ServedKind(
    ResourceType type,
    String definitionName,
    String definitionUid,
    String crdUid,
    String version,
    Optional<Account> account,
    Set<String> orphaning,
    Set<String> confirming,
    Approvals approvals,
    boolean draining,
    boolean abandoning) {}
