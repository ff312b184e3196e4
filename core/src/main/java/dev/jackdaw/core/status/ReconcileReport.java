package dev.jackdaw.core.status;

import dev.jackdaw.core.cel.Bindings;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.RotationRequest;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.plan.StatusFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a reconcile has to report about its instance.
 *
 * @param conditions the built-in ones that it evaluated
 * @param observation absent if the reconcile did not look at the children, so that the stored
 *     status fields stay
 * @param isFailing whether something has gone wrong, as against being only awaited
 */
public record ReconcileReport(
    State state, List<Condition> conditions, Optional<Observation> observation, boolean isFailing) {
  public static final String MANAGED = "InstanceManaged";
  static final String RESOLVED = "GraphResolved";
  public static final String RESOURCES = "ResourcesReady";
  static final List<String> PARTS = List.of(MANAGED, RESOLVED, RESOURCES);

  /** The annotation that suspends an instance. */
  public static final String RECONCILE = "kro.run/reconcile";

  static final String SUSPENDED = "ReconciliationSuspended";

  // These two messages and the one for AllResourcesReady are kro's, whose tests assert them.
  private static final Condition IS_MANAGED =
      Condition.met(MANAGED, "Managed", "instance is properly managed with finalizers and labels");
  private static final Condition IS_RESOLVED =
      Condition.met(RESOLVED, "Resolved", "runtime graph created and all resources resolved");

  public enum State {
    ACTIVE,
    IN_PROGRESS,
    ERROR,
    DELETING
  }

  public record Observation(ObjectNode fields, Bindings bindings) {}

  public static ReconcileReport of(Plan plan, Pruned pruned) {
    Bindings bindings = plan.statusBindings(pruned.children());
    StatusFields fields = StatusFields.project(plan.graph(), bindings, plan.limits());

    var failures = new ArrayList<String>();
    var failedObjects = new ArrayList<String>();
    var waits = new ArrayList<String>();
    String reason = "NotReady";
    for (Node node : plan.graph().nodes()) {
      Optional<String> failure = plan.explainFailure(node);
      if (failure.isPresent()) {
        failedObjects.add(ResourcesMessage.failedObject(node.id(), failure.get()));
        continue;
      }
      Outcome outcome = plan.outcome(node.id());
      UnaryOperator<String> mask =
          words -> SecretValues.forMessageOf(node, plan.graph(), bindings).mask(words);
      switch (outcome) {
        // A blocked resource only echoes its dependency, which is listed.
        case Outcome.Ready _, Outcome.Excluded _, Outcome.Blocked _ -> {}
        case Outcome.Failed _ ->
            failures.add(ResourcesMessage.failure(node.id(), mask.apply(outcome.explain())));
        case Outcome.Unready _, Outcome.Deferred _, Outcome.Waiting _, Outcome.Absent _ ->
            waits.add(ResourcesMessage.waiting(node.id(), outcome, mask));
      }
      if (outcome instanceof Outcome.Deferred(Cause.Terminating _)) {
        reason = "ResourceDeleting";
      } else if (outcome instanceof Outcome.Deferred(Cause.SchemaPending _)) {
        reason = Unresolved.PENDING;
      }
    }
    pruned.failures().forEach(why -> failures.add(ResourcesMessage.failure(why)));
    fields.errors().forEach(why -> failures.add(ResourcesMessage.failure(why)));

    failures.addAll(failedObjects);
    var observation = Optional.of(new Observation(fields.values(), bindings));
    if (!failures.isEmpty()) {
      failures.addAll(waits);
      return failed(failures, observation);
    }
    if (!waits.isEmpty()) {
      Condition waiting = Condition.unmet(RESOURCES, reason, Messages.list(waits));
      return resources(State.IN_PROGRESS, waiting, observation);
    }
    String pruning =
        pruned.lingering().isEmpty() ? "" : "; pruning is waiting for " + names(pruned.lingering());
    String rotation = RotationRequest.firstMistakeIn(plan).map("; "::concat).orElse("");
    String ready = "all resources are created and ready" + pruning + rotation;
    return resources(
        State.ACTIVE, Condition.met(RESOURCES, "AllResourcesReady", ready), observation);
  }

  /** For a failure that concerns no one resource. */
  public static ReconcileReport failed(String why) {
    return failed(List.of(ResourcesMessage.failure(why)), Optional.empty());
  }

  private static ReconcileReport failed(List<String> items, Optional<Observation> observation) {
    String message = Messages.list(items);
    return resources(State.ERROR, Condition.unmet(RESOURCES, "NotReady", message), observation);
  }

  public static boolean isSuspended(Metadata instance) {
    return Set.of("suspended", "disabled")
        .contains(instance.annotation(RECONCILE).toLowerCase(Locale.ROOT));
  }

  public static ReconcileReport suspended() {
    String message = "the instance is suspended by its annotation %s".formatted(RECONCILE);
    return resources(
        State.IN_PROGRESS, Condition.unmet(RESOURCES, SUSPENDED, message), Optional.empty());
  }

  public static ReconcileReport unmanaged(String why) {
    return stopped(Condition.unmet(MANAGED, "ManagementFailed", why));
  }

  public static ReconcileReport unresolved(String definition) {
    String message =
        "no graph revision is usable; the conditions of ResourceGraphDefinition \"%s\" say why"
            .formatted(definition);
    return withoutRevision(message);
  }

  public static ReconcileReport withoutRevision(String why) {
    return stopped(IS_MANAGED, Condition.unmet(RESOLVED, "ResolutionFailed", why));
  }

  private static ReconcileReport stopped(Condition... conditions) {
    return new ReconcileReport(State.ERROR, List.of(conditions), Optional.empty(), true);
  }

  public static ReconcileReport deleting(List<ManagedChild> lingering) {
    return underDeletion(ResourcesMessage.waitingForDeletion(names(lingering)), false);
  }

  public static ReconcileReport deletionBlocked(String why) {
    return underDeletion("deletion blocked: " + why, true);
  }

  /** What has gone wrong. */
  Optional<String> fault() {
    return conditions.stream()
        .filter(condition -> isFailing && !condition.isMet())
        .map(Condition::message)
        .findFirst();
  }

  static String names(List<ManagedChild> children) {
    return Messages.list(children.stream().map(child -> child.ref().toString()).sorted().toList());
  }

  private static ReconcileReport underDeletion(String message, boolean isFailing) {
    Condition resources = Condition.unknown(RESOURCES, "UnderDeletion", message);
    return new ReconcileReport(State.DELETING, List.of(resources), Optional.empty(), isFailing);
  }

  private static ReconcileReport resources(
      State state, Condition resources, Optional<Observation> observation) {
    return new ReconcileReport(
        state, List.of(IS_MANAGED, IS_RESOLVED, resources), observation, state == State.ERROR);
  }
}
