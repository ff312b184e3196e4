package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.Readiness;
import dev.jackdaw.core.status.GraphReport;
import dev.jackdaw.core.status.ReconcileReport;
import dev.jackdaw.core.status.ResourcesMessage;
import dev.jackdaw.core.status.StoredConditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the controller has reported on an instance. Only it can know how its requests were answered.
 */
record ReportedStatus(ObjectNode instance, ObjectNode definition) {
  /** Whether the controller may be failing to apply the resource. */
  static boolean mayFail(ObjectNode instance, String id) {
    if (!isGraph(instance) && !(Readiness.lastReported(instance) instanceof Readiness.Failed)) {
      return false;
    }
    return !isBuiltIn(instance)
        || Condition.on(instance)
            .filter(one -> isAboutResources(instance, one) && !one.isMet())
            .anyMatch(
                one ->
                    ResourcesMessage.parse(one.message()).hasFailed(id)
                        != ResourcesMessage.Answer.NO);
  }

  TreeRow.State state() {
    return switch (readinessOf(instance)) {
      case Readiness.Ready _ -> TreeRow.State.READY;
      case Readiness.Failed _ -> TreeRow.State.FAILED;
      case Readiness.NotReady _, Readiness.Unreported _ -> TreeRow.State.WAITING;
    };
  }

  /** The messages that concern the whole instance, and not one resource. */
  List<String> ofInstance() {
    var messages = new ArrayList<String>();
    String name = Metadata.of(definition).name();
    Condition.on(definition)
        .filter(condition -> condition.type().equals(StoredConditions.READY) && !condition.isMet())
        .map(condition -> "its definition %s is not ready: %s".formatted(name, condition.message()))
        .forEach(messages::add);
    if (readinessOf(instance) instanceof Readiness.Unreported) {
      messages.add(
          "no controller has reported on generation %s yet"
              .formatted(Metadata.of(instance).generation()));
    }
    for (Condition condition :
        Condition.on(instance).filter(condition -> !condition.isMet()).toList()) {
      if (isAboutResources(instance, condition)) {
        ResourcesMessage message = ResourcesMessage.parse(condition.message());
        messages.addAll(message.others());
        if (!message.listsAllFailures() && !message.failures().isEmpty()) {
          messages.add(
              "its status has no room for every failure, so more resources may be failing");
        }
      } else if (!isBuiltIn(instance)) {
        String why = condition.message().isEmpty() ? "" : ": " + condition.message();
        messages.add(condition.type() + " is " + condition.status() + why);
      } else if (!condition.type().equals(StoredConditions.READY)) {
        messages.add(condition.message());
      }
    }
    return messages;
  }

  /** Why the resource fails, such as a missing permission. */
  Optional<String> ofNode(String id) {
    return Condition.on(instance)
        .map(condition -> ResourcesMessage.parse(condition.message()).failures().get(id))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** How an object of the resource has failed. */
  Optional<String> ofObjects(String id) {
    return Condition.on(instance)
        .map(condition -> ResourcesMessage.parse(condition.message()).failedObjects().get(id))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** The state of a resource and the reason for it. */
  record Verdict(TreeRow.State state, List<String> details) {
    Verdict masked(UnaryOperator<String> mask) {
      return new Verdict(state, details.stream().map(mask).toList());
    }
  }

  /** For each resource that the status names, by id. It names none that is ready or blocked. */
  SortedMap<String, Verdict> verdicts() {
    var verdicts = new TreeMap<String, Verdict>();
    for (Condition condition :
        Condition.on(instance).filter(one -> isAboutResources(instance, one)).toList()) {
      ResourcesMessage message = ResourcesMessage.parse(condition.message());
      message
          .waits()
          .forEach((id, why) -> verdicts.put(id, new Verdict(TreeRow.State.WAITING, List.of(why))));
      for (Map<String, String> failures : List.of(message.failedObjects(), message.failures())) {
        failures.forEach(
            (id, why) -> verdicts.put(id, new Verdict(TreeRow.State.FAILED, List.of(why))));
      }
    }
    return verdicts;
  }

  Optional<String> whereElseToLook() {
    return !isBuiltIn(instance) && state() == TreeRow.State.FAILED
        ? Optional.of(
            "the definition publishes its own conditions, so the cause is in the instance's Events,"
                + " which `kubectl describe` shows")
        : Optional.empty();
  }

  /**
   * Whether the conditions are the controller's own, and not ones that the definition publishes.
   */
  private static boolean isBuiltIn(ObjectNode instance) {
    return isGraph(instance)
        || Condition.on(instance)
            .anyMatch(condition -> condition.type().equals(ReconcileReport.MANAGED));
  }

  private static boolean isAboutResources(ObjectNode instance, Condition condition) {
    return condition
        .type()
        .equals(isGraph(instance) ? GraphReport.CONVERGED : ReconcileReport.RESOURCES);
  }

  /** An instance always has a state, even if its definition calls its kind Graph. */
  private static boolean isGraph(ObjectNode instance) {
    return Graphs.isGraph(instance) && !instance.path("status").has("state");
  }

  static Readiness readinessOf(ObjectNode instance) {
    return isGraph(instance) ? GraphReport.readinessOf(instance) : Readiness.of(instance);
  }
}
