package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.Inventory;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Progress;
import dev.jackdaw.core.plan.RotationRequest;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has a resource's objects created again. It deletes a Job or Pod that has ended, and nothing else,
 * and then marks the object in the instance's record. If it stops between the two, the object is
 * merely missing, and running it again finishes the work.
 */
public final class Retry {
  private static final int MOST_ATTEMPTS = 5;

  private final LiveDefinitions definitions;
  private final ApiServer server;
  private final ObjectRef ref;
  private final ObjectNode instance;

  /**
   * An object that the controller will create again.
   *
   * @param deletedUid that of the ended object that is in the way, if there is one
   */
  public record Target(ObjectRef object, Optional<String> deletedUid) {}

  Retry(LiveDefinitions definitions, ObjectRef ref, ObjectNode instance) {
    this.definitions = definitions;
    this.server = definitions.server;
    this.ref = ref;
    this.instance = instance;
  }

  List<Target> run(String resourceId, Limits limits) {
    List<Target> targets = choose(resourceId, limits);
    List<Target> ended = targets.stream().filter(one -> one.deletedUid().isPresent()).toList();
    if (!ended.isEmpty()) {
      // A patch that changes nothing, so that a user who may not finish deletes nothing.
      server.mergePatch(ref, Json.object());
    }
    for (Target target : ended) {
      try {
        server.delete(target.object(), target.deletedUid().orElseThrow());
      } catch (ApiException e) {
        throw e.isConflict() ? overtaken(target) : e;
      }
    }
    mark(targets);
    return targets;
  }

  private List<Target> choose(String resourceId, Limits limits) {
    Metadata metadata = Metadata.of(instance);
    if (metadata.isTerminating()) {
      throw new Refusal(ref + " is being deleted");
    }
    if (Inventory.isAbsentFrom(metadata)) {
      throw new Refusal("the controller has yet to reconcile " + ref);
    }
    LiveRevisions.Running running = definitions.revisions().running(ref.type(), instance);
    Api api = running.api().orElseThrow(() -> new Refusal(ref + " has no revision that compiles"));
    Node node = nodeOf(api, resourceId);
    if (running.isFrozen(resourceId)) {
      throw new Refusal(
          "`%s` cannot be created, since a newer revision that does not compile changed it"
              .formatted(resourceId));
    }
    Simulation simulation =
        Simulator.simulate(
            api.graph(),
            api.defaulted(ManagedFields.without(instance)),
            new LiveView(definitions, ref, instance, running),
            new Assumptions(limits, Assumptions.Writes.NONE, Assumptions.Ready.NONE));
    Plan plan = simulation.plan();
    List<Step.Apply> steps =
        simulation.applied().stream().filter(step -> step.node().id().equals(resourceId)).toList();
    var targets = new ArrayList<Target>();
    var reasons = new ArrayList<String>();
    for (Step.Apply step : steps) {
      StepResult result = Objects.requireNonNull(plan.writes().get(step.ref().identity()));
      obstacleTo(step, result, plan)
          .ifPresentOrElse(reasons::add, () -> targets.add(new Target(step.ref(), uidIn(result))));
    }
    if (targets.isEmpty()) {
      throw new Refusal(
          "`%s` has nothing to retry: %s"
              .formatted(resourceId, steps.isEmpty() ? whyNone(node, plan) : reasons.getFirst()));
    }
    return targets;
  }

  private static Node nodeOf(Api api, String id) {
    List<String> ids = api.graph().nodes().stream().map(Node::id).toList();
    Node node =
        api.node(id)
            .orElseThrow(
                () ->
                    new Refusal(
                        "the instance has no resource `%s`%s"
                            .formatted(id, Spelling.hint(id, ids).map("; "::concat).orElse(""))));
    if (!node.policies().isCreatedOnce()) {
      throw new Refusal(
          "`%s` has neither `updatePolicy: CreateOnly` nor `generate`, so it needs no retry"
              .formatted(id));
    }
    return node;
  }

  private static String whyNone(Node node, Plan plan) {
    Node root = node;
    while (plan.outcome(root.id()) instanceof Outcome.Blocked(var dependency)) {
      root = plan.node(dependency).orElseThrow();
    }
    if (!root.id().equals(node.id())) {
      return "it waits for `%s`: %s".formatted(root.id(), plan.explain(root));
    }
    return plan.outcome(node.id()) instanceof Outcome.Ready
        ? "it renders no object"
        : plan.explain(node);
  }

  private static Optional<String> obstacleTo(Step.Apply step, StepResult result, Plan plan) {
    return switch (result) {
      case StepResult.Refused(Cause.CreateOnlyLost _) -> Optional.empty();
      case StepResult.Refused _, StepResult.RefusedItem _, StepResult.Deferred _ ->
          Optional.of(plan.explain(step.node()));
      case StepResult.Completed _ -> obstacleToRepeating(step);
      case StepResult.Observed(var objects) ->
          obstacleToDeleting(
              step,
              objects.getFirst(),
              plan.createdOnce().get(step.ref().identity()) == Progress.FAILED);
    };
  }

  private static Optional<String> obstacleToDeleting(
      Step.Apply step, ObjectNode live, boolean hasFailed) {
    ObjectRef object = step.ref();
    if (!step.node().policies().generated().isEmpty()) {
      return Optional.of(
          "%s has its values. To rotate them, annotate the instance with %s=%s=TOKEN"
              .formatted(object, RotationRequest.ANNOTATION, object.name()));
    }
    if (!Progress.runsToCompletion(object.identity().kind())) {
      return Optional.of(object + " exists, and may hold data. Delete it first");
    }
    if (CreatedOnce.awaitsRecord(live)) {
      return Optional.of("the controller has yet to record " + object);
    }
    if (hasFailed) {
      return Optional.empty();
    }
    return Progress.of(live, true) == Progress.COMPLETED
        ? obstacleToRepeating(step)
        : Optional.of(
            object + " has neither failed nor completed. If it is stuck, delete it first");
  }

  /** One failure in a collection must not run all of its other Jobs again. */
  private static Optional<String> obstacleToRepeating(Step.Apply step) {
    return step.position()
        .map(_ -> step.ref() + " has completed, and a collection retries only what has not");
  }

  private static Optional<String> uidIn(StepResult result) {
    return result instanceof StepResult.Observed(var objects)
        ? Optional.of(Metadata.of(objects.getFirst()).uid())
        : Optional.empty();
  }

  /** The controller writes the instance as it sees each deletion, so a conflict is usual. */
  private void mark(List<Target> targets) {
    List<ObjectRef> objects = targets.stream().map(Target::object).toList();
    Metadata seen = Metadata.of(instance);
    for (int attempt = 1; ; attempt++) {
      ObjectNode patch = seen.newPatch();
      String record = CreatedOnce.on(seen).retrying(objects).toAnnotation(seen).orElseThrow();
      patch.withObject("/metadata/annotations").put(CreatedOnce.KEY, record);
      try {
        server.mergePatch(ref, patch);
        return;
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == MOST_ATTEMPTS) {
          throw e;
        }
      }
      seen =
          server
              .get(ref)
              .map(Metadata::of)
              .filter(now -> now.uid().equals(Metadata.of(instance).uid()))
              .orElseThrow(() -> new Refusal(ref + " was deleted meanwhile"));
      targets.forEach(this::requireNoSuccessor);
    }
  }

  /** Marking a line again after another retry has been carried out would cause a third run. */
  private void requireNoSuccessor(Target target) {
    Optional<String> uid = server.get(target.object()).map(live -> Metadata.of(live).uid());
    if (uid.isPresent() && !uid.equals(target.deletedUid())) {
      throw overtaken(target);
    }
  }

  private static Refusal overtaken(Target target) {
    return new Refusal(
        "%s has changed meanwhile, perhaps by another retry; see `jackdaw explain`"
            .formatted(target.object()));
  }
}
