package dev.jackdaw.authoring.render;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.StatusFields;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.simulate.Simulator;
import dev.jackdaw.core.status.InstanceStatus;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one instance or Graph in a file comes to.
 *
 * @param object as it would be stored
 * @param problems the expressions that failed for it, at their places in its definition
 */
public record Rendering(
    ObjectRef instance,
    ObjectNode object,
    Simulation simulation,
    ObjectNode status,
    List<Problem> problems) {
  private static final FieldPath STATUS = FieldPath.of("spec", "schema", "status");

  /** The instance must be valid, and its definition compile. */
  public static Rendering of(
      Instance instance, String namespace, Observed observed, Catalog kinds, Assumptions assume) {

    Api api = instance.definition().api().orElseThrow();
    ObjectNode object =
        SimulatedObject.withUid(observed.completed(api.type(), instance.storedIn(namespace)));
    ObjectRef ref = ObjectRef.of(api.type(), object);
    Simulation simulation =
        Simulator.simulate(api.graph(), object, new Offline(observed, kinds), assume);

    var problems = new ArrayList<Problem>();
    for (var failure : simulation.failed().entrySet()) {
      String id = failure.getKey();
      FieldPath at = placeOf(api, api.node(id).orElseThrow(), simulation.plan().outcome(id));
      problems.add(
          problem(
              instance,
              at,
              "resource `%s` fails for %s: %s".formatted(id, ref, failure.getValue())));
    }
    if (api.isGraphKind()) {
      return new Rendering(
          ref, object, simulation, simulation.graphStatus(object), List.copyOf(problems));
    }
    InstanceStatus status = simulation.status(List.of());
    if (problems.isEmpty()) {
      List<String> ofFields =
          StatusFields.project(api.graph(), simulation.plan().observed()::get, assume.limits())
              .errors();
      for (String why : ofFields.isEmpty() ? status.faults() : ofFields) {
        problems.add(problem(instance, STATUS, "the status fails for %s: %s".formatted(ref, why)));
      }
    }
    return new Rendering(ref, object, simulation, status.json(), List.copyOf(problems));
  }

  private static Problem problem(Instance instance, FieldPath at, String message) {
    var error = new Diagnostic(Code.RENDER_FAILED, new Place.Value(at), message);
    return Problem.in(
        instance.definition().document(),
        instance.document().equals(instance.definition().document())
            ? error
            : error.withHint("the instance is at " + instance.document()));
  }

  private static FieldPath placeOf(Api api, Node node, Outcome outcome) {
    FieldPath resource = api.pathOf(node);
    return node.template().computedFields().stream()
        .filter(
            hole ->
                outcome instanceof Outcome.Failed(Cause.ExpressionFailed failed)
                    && failed.where().equals(hole.path().toString()))
        .findFirst()
        .map(hole -> api.manifestPathOf(node).resolve(hole.path()))
        .orElse(resource.key("id"));
  }
}
