package dev.jackdaw.core.status;

import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Readiness;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.prune.Holds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * The condition {@code ResourcesConverged} that a reconcile of a Graph comes to, and the other
 * conditions that go with it.
 */
public record GraphReport(Condition converged) {
  public static final String ACCEPTED = "Accepted";
  public static final String CONVERGED = "ResourcesConverged";

  /** What went wrong besides the nodes themselves. */
  public enum Failure {
    APPLY("ApplyFailed"),
    PRUNE("PruneFailed"),
    RELEASE("ReleaseFailed"),
    DELETE("DeleteFailed");

    private final String reason;

    Failure(String reason) {
      this.reason = reason;
    }
  }

  public static Condition accepted(Graph graph) {
    return Condition.met(
        ACCEPTED, "Compiled", "the Graph compiles, with %s nodes".formatted(graph.nodes().size()));
  }

  /** {@code servesEarlier} says whether the last spec that was accepted is still applied. */
  public static Condition rejected(String why, boolean servesEarlier) {
    return Condition.unmet(
        ACCEPTED,
        "InvalidGraph",
        why + (servesEarlier ? "; the last accepted spec is still applied" : ""));
  }

  /** The message has the form that {@link ResourcesMessage} reads. */
  public static GraphReport of(Plan plan, Map<Failure, String> others) {
    var failures = new ArrayList<String>();
    var waits = new ArrayList<String>();
    var failedObjects = new ArrayList<String>();
    boolean conflicts = false;
    boolean lacksData = false;
    for (Node node : plan.graph().nodes()) {
      Outcome outcome = plan.outcome(node.id());
      Optional<String> failure = plan.explainFailure(node);
      if (failure.isPresent()) {
        failedObjects.add(ResourcesMessage.failedObject(node.id(), failure.get()));
      } else if (outcome instanceof Outcome.Failed) {
        failures.add(ResourcesMessage.failure(node.id(), plan.explain(node)));
      } else if (!outcome.isDone() && !(outcome instanceof Outcome.Blocked)) {
        waits.add(
            ResourcesMessage.waiting(
                node.id(),
                outcome,
                SecretValues.forMessageOf(node, plan.graph(), plan.observed()::get)::mask));
        conflicts |= outcome instanceof Outcome.Deferred(Cause.FieldConflict _);
        lacksData |=
            outcome instanceof Outcome.Waiting
                || outcome instanceof Outcome.Deferred(Cause.SchemaPending _)
                || (outcome instanceof Outcome.Absent && node.form().isExternal());
      }
    }
    String reason;
    if (!failures.isEmpty() || !others.isEmpty()) {
      reason = (failures.isEmpty() ? Collections.min(others.keySet()) : Failure.APPLY).reason;
    } else if (!failedObjects.isEmpty()) {
      reason = Failure.APPLY.reason;
    } else {
      reason =
          conflicts ? "FieldManagerConflict" : lacksData ? "DataPending" : "WaitingForReadiness";
    }
    new TreeMap<>(others).values().forEach(why -> failures.add(ResourcesMessage.failure(why)));
    List<String> items = Stream.of(failures, failedObjects, waits).flatMap(List::stream).toList();
    return items.isEmpty()
        ? new GraphReport(Condition.met(CONVERGED, "Applied", "every node is applied and ready"))
        : unmet(reason, Messages.list(items));
  }

  public static GraphReport failed(Failure what, String why) {
    return unmet(what.reason, Messages.list(List.of(ResourcesMessage.failure(why))));
  }

  public static GraphReport notApplied() {
    return new GraphReport(
        Condition.unknown(
            CONVERGED, "NotAccepted", "nothing is applied until the Graph is accepted"));
  }

  public static GraphReport suspended() {
    return unmet(
        ReconcileReport.SUSPENDED,
        "the Graph is suspended by its annotation " + ReconcileReport.RECONCILE);
  }

  public static GraphReport deleting(List<ManagedChild> lingering) {
    return unmet(
        "UnderDeletion", ResourcesMessage.waitingForDeletion(ReconcileReport.names(lingering)));
  }

  private static GraphReport unmet(String reason, String message) {
    return new GraphReport(Condition.unmet(CONVERGED, reason, message));
  }

  /** Whether a Graph is ready, going by its stored status. */
  public static Readiness readinessOf(JsonNode graph) {
    long generation = Metadata.of(graph).generation();
    Optional<Condition> ready =
        Condition.on(graph).filter(one -> one.type().equals(StoredConditions.READY)).findFirst();
    if (ready.isEmpty()
        || graph
            .at("/status/conditions")
            .valueStream()
            .noneMatch(one -> one.path("observedGeneration").asLong(0) == generation)) {
      return new Readiness.Unreported();
    }
    if (ready.get().isMet()) {
      return new Readiness.Ready();
    }
    boolean isRejected =
        Condition.on(graph).anyMatch(one -> one.type().equals(ACCEPTED) && one.isUnmet());
    return isRejected || new GraphReport(ready.get()).isFailing()
        ? new Readiness.Failed(ready.get().message())
        : new Readiness.NotReady(ready.get().message());
  }

  public boolean isFailing() {
    return Stream.of(Failure.values())
        .anyMatch(failure -> failure.reason.equals(converged.reason()));
  }

  /**
   * The Graph's whole list of conditions. {@code Ready} copies the worse of the two.
   *
   * @param accepted empty to keep the stored condition, as during deletion
   */
  public ArrayNode conditions(JsonNode graph, Optional<Condition> accepted, Instant now) {
    var stored = new StoredConditions(graph, now);
    Optional<Condition> acceptance = accepted.or(() -> stored.get(ACCEPTED));
    Condition worse = accepted.filter(Condition::isUnmet).orElse(converged);
    ArrayNode list = Json.array();
    acceptance.ifPresent(condition -> list.add(stored.stamp(condition)));
    list.add(stored.stamp(converged));
    HeldCondition.of(Holds.on(Metadata.of(graph))).ifPresent(held -> list.add(stored.stamp(held)));
    return list.add(
        stored.stamp(
            worse.isMet()
                ? Condition.met(StoredConditions.READY, "Ready", "")
                : new Condition(
                    StoredConditions.READY, worse.status(), worse.reason(), worse.message())));
  }
}
