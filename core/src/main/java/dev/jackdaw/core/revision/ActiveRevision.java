package dev.jackdaw.core.revision;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.Schema;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The compiled revision that instances run from.
 *
 * @param hash that of its spec, which outlasts a restore that numbers revisions afresh
 * @param instanceSchema the OpenAPI schema that the graph was checked against
 * @param nestedKinds those kinds of child that are themselves instances
 * @param ownerKinds those that have children of their own: the nested kinds, and kinds of XR
 * @param account the one that its own spec names
 * @param fallback present if a newer revision exists but cannot be compiled
 */
public record ActiveRevision(
    long number,
    String hash,
    Graph graph,
    JsonNode instanceSchema,
    Set<GroupKind> nestedKinds,
    Set<GroupKind> ownerKinds,
    Optional<Account> account,
    Optional<Fallback> fallback) {

  /**
   * An instance from before {@code since} may hold what the newer revision made, and a missing CRD
   * is no reason to undo that. So it is not pruned, and the resources which that revision changed
   * or removed are only observed.
   */
  public record Fallback(Set<String> changedNodes, Instant since) {}

  public ActiveRevision asFallback(Set<String> changedNodes, Instant since) {
    return new ActiveRevision(
        number,
        hash,
        graph,
        instanceSchema,
        nestedKinds,
        ownerKinds,
        account,
        Optional.of(new Fallback(changedNodes, since)));
  }

  /** A pinned revision may have defaults that the CRD no longer has. */
  public JsonNode withDefaults(JsonNode instance) {
    JsonNode defaulted = instance.deepCopy();
    Defaults.apply(defaulted, Schema.of(instanceSchema));
    return defaulted;
  }

  public Optional<PruneBasis> basisOf(JsonNode instance, GuardedInputs inputs) {
    return inputs.resources().isEmpty()
        ? Optional.empty()
        : PruneBasis.of(withDefaults(instance), Schema.of(instanceSchema), inputs, hash);
  }

  public Optional<Fallback> fallbackFor(Metadata instance) {
    return fallback.filter(
        held -> Instant.parse(instance.creationTimestamp()).isBefore(held.since()));
  }
}
