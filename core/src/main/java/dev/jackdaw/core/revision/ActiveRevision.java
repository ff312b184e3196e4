package dev.jackdaw.core.revision;

import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.prune.GuardedInputs;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The compiled revision that instances run from.
 *
 * @param hash that of its spec, which outlasts a restore that numbers revisions afresh
 * @param instanceSchema the OpenAPI schema that the graph was checked against
 * @param nestedKinds those kinds of child that are themselves instances
 * @param ownerKinds those that have children of their own: the nested kinds, and kinds of XR
 * @param account the one that its own spec names
 * @param fallback present if a newer revision exists but cannot be compiled
 * @param converter present while the kind has several versions
 */
public record ActiveRevision(
    long number,
    String hash,
    Graph graph,
    JsonNode instanceSchema,
    Set<GroupKind> nestedKinds,
    Set<GroupKind> ownerKinds,
    Optional<Account> account,
    Optional<Fallback> fallback,
    Optional<Converter> converter) {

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
        Optional.of(new Fallback(changedNodes, since)),
        converter);
  }

  /** For the instances of a kind that has this converter, which are read at its hub. */
  public ActiveRevision servedBy(Optional<Converter> kinds) {
    return new ActiveRevision(
        number, hash, graph, instanceSchema, nestedKinds, ownerKinds, account, fallback, kinds);
  }

  /** The API version that its graph was compiled for. */
  public String version() {
    return graph.instanceType().kind().version();
  }

  /** False if it makes another scope than is served, or a version that the kind no longer has. */
  public boolean canRun(ResourceType served) {
    ResourceType own = graph.instanceType();
    return own.equals(served)
        || (own.resource().equals(served.resource())
            && own.namespaced() == served.namespaced()
            && converter.filter(kinds -> kinds.knows(version())).isPresent());
  }

  /** The instance at the revision's own version. */
  public ObjectNode view(ObjectNode instance) {
    return converter
        .filter(kinds -> kinds.knows(version()))
        .map(kinds -> kinds.convert(instance, version()))
        .orElse(instance);
  }

  /** A status of the revision's own version, as the instance stores it. */
  public ObjectNode storedStatus(ObjectNode status, ObjectNode instance) {
    String stored = ApiKind.of(instance).version();
    if (converter.isEmpty() || stored.equals(version())) {
      return status;
    }
    ObjectNode reported = Json.fieldsOf(view(instance)).set("status", status);
    // Without the annotations, or fields that another revision once reported would be restored.
    reported.set("metadata", Json.fieldsOf(instance.path("metadata")).without("annotations"));
    return Json.fieldsOf(converter.get().convert(reported, stored).path("status"));
  }

  /**
   * The {@link #view} with defaults, of which a pinned revision may have some that the CRD lacks.
   */
  public JsonNode withDefaults(ObjectNode instance) {
    JsonNode defaulted = view(instance).deepCopy();
    Defaults.apply(defaulted, Schema.of(instanceSchema));
    return defaulted;
  }

  public Optional<PruneBasis> basisOf(ObjectNode instance, GuardedInputs inputs) {
    return inputs.resources().isEmpty()
        ? Optional.empty()
        : PruneBasis.of(withDefaults(instance), Schema.of(instanceSchema), inputs, hash)
            .map(basis -> basis.seenAs(viewName()));
  }

  /** The basis on the instance, without any values that were recorded through another view. */
  public Optional<PruneBasis> basisOn(Metadata instance) {
    return PruneBasis.on(instance).map(basis -> basis.comparableWith(viewName()));
  }

  private String viewName() {
    return viewName(version(), converter);
  }

  /** Names the version and the conversions through which a revision reads its instances. */
  public static String viewName(String version, Optional<Converter> converter) {
    return converter.map(kinds -> version + "/" + kinds.mappings()).orElse("");
  }

  public Optional<Fallback> fallbackFor(Metadata instance) {
    return fallback.filter(
        held -> Instant.parse(instance.creationTimestamp()).isBefore(held.since()));
  }
}
