package dev.jackdaw.core.status;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.plan.AuthorConditions;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.status.ReconcileReport.Observation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The status that a report comes to.
 *
 * @param faults what has gone wrong, which an author's conditions may leave out of the status
 * @param builtIn the controller's own conditions, whether or not they are published
 */
public record InstanceStatus(ObjectNode json, List<String> faults, ArrayNode builtIn) {

  /** The graph is empty if no revision compiles. */
  public static InstanceStatus of(
      ObjectNode live, ReconcileReport report, Optional<Graph> graph, Limits limits, Instant now) {
    ObjectNode instance = UnservedStatus.removedFrom(live);
    ObjectNode status = Json.object();
    Optional<Observation> seen = report.observation();
    JsonNode fields = seen.isPresent() ? seen.get().fields() : instance.path("status");
    fields.forEachEntry(status::set);
    status.put("state", report.state().name());

    var faults = new ArrayList<>(report.fault().stream().toList());
    var stored = new StoredConditions(instance, now);
    ArrayNode builtIn =
        stored.summarise(
            ReconcileReport.PARTS, evaluated(report, stored, Metadata.of(instance)), _ -> false);
    // With no graph to ask, a list that lacks our own conditions is taken to be the author's.
    boolean authored =
        graph.isPresent()
            ? !graph.get().conditions().isEmpty()
            : stored.get(ReconcileReport.MANAGED).isEmpty() && !stored.where(_ -> true).isEmpty();
    if (!authored) {
      status.set("conditions", builtIn);
    } else if (report.state() == ReconcileReport.State.DELETING) {
      ArrayNode conditions = status.putArray("conditions");
      report.conditions().forEach(condition -> conditions.add(stored.stamp(condition)));
      conditions.addAll(stored.where(type -> !type.equals(ReconcileReport.RESOURCES)));
    } else if (graph.isPresent()) {
      Bindings bindings =
          seen.map(Observation::bindings).orElse(Map.of(Graph.INSTANCE, instance)::get);
      AuthorConditions authors = AuthorConditions.evaluate(graph.get(), bindings, builtIn, limits);
      publish(authors, stored, status);
      faults.addAll(authors.errors());
    }
    return new InstanceStatus(status, List.copyOf(faults), builtIn);
  }

  /** Clears the suspended condition even if the reconcile ends early. */
  private static List<Condition> evaluated(
      ReconcileReport report, StoredConditions stored, Metadata instance) {
    var evaluated = new ArrayList<>(report.conditions());
    String lastReason = stored.get(ReconcileReport.RESOURCES).map(Condition::reason).orElse("");
    if (lastReason.equals(ReconcileReport.SUSPENDED)
        && evaluated.stream().noneMatch(found -> found.type().equals(ReconcileReport.RESOURCES))) {
      evaluated.add(StoredConditions.notEvaluated(ReconcileReport.RESOURCES));
    }
    if (report.state() != ReconcileReport.State.DELETING) {
      HeldCondition.of(Holds.on(instance)).ifPresent(evaluated::add);
    }
    return evaluated;
  }

  private static void publish(
      AuthorConditions authors, StoredConditions stored, ObjectNode status) {
    ArrayNode conditions = status.putArray("conditions");
    for (Condition condition : authors.produced()) {
      ObjectNode stamped = stored.stamp(condition);
      conditions.add(stamped.removeIf(value -> value.isString() && value.stringValue().isEmpty()));
    }
    if (!authors.complete()) {
      Set<String> produced =
          authors.produced().stream().map(Condition::type).collect(Collectors.toSet());
      conditions.addAll(stored.where(type -> !produced.contains(type)));
    }
    if (!authors.errors().isEmpty()) {
      status.put("state", ReconcileReport.State.ERROR.name());
    }
  }
}
