package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.simulate.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Judges one step's {@code expect} against the reconcile that the step led to. */
record Expectations(
    Api api,
    FakeCluster cluster,
    Simulation simulation,
    JsonNode status,
    List<String> statusFaults) {

  /** All but the snapshot. A fault that the step does not expect is a failure too. */
  List<Failure> of(LocatedValue step) {
    LocatedValue expect = step.key("expect");
    var failures = new ArrayList<>(faults(step));
    failures.addAll(surplusIn(step.key("observe")));
    expect
        .key("objects")
        .entries()
        .forEach((id, objects) -> failures.addAll(objects(api.node(id).orElseThrow(), objects)));
    for (LocatedValue id : expect.key("absent").items()) {
      List<String> names =
          cluster.manifestsOf(id.text()).stream().map(one -> Metadata.of(one).name()).toList();
      if (!names.isEmpty()) {
        String message =
            "`%s` should be absent, but it has %s".formatted(id.text(), Words.some(names, 3));
        failures.add(Failure.at(id, message));
      }
    }
    for (LocatedValue id : expect.key("excluded").items()) {
      if (!(simulation.plan().outcome(id.text()) instanceof Outcome.Excluded)) {
        failures.add(unmet(id, id.text(), "should be excluded, but is not"));
      }
    }
    if (expect.key("waiting").isPresent()) {
      failures.addAll(waiting(expect.key("waiting")));
    }
    if (expect.key("status").isPresent()) {
      Match.of(expect.key("status"), status, FieldPath.of("status"))
          .forEach(mismatch -> failures.add(withWaits(mismatch)));
    }
    return failures;
  }

  /** A status is most often wrong because a resource is not ready, so the hint says why. */
  private Failure withWaits(Failure mismatch) {
    List<String> waits =
        simulation.waiting().entrySet().stream()
            .filter(wait -> !(simulation.plan().outcome(wait.getKey()) instanceof Outcome.Blocked))
            .map(wait -> "`%s` is waiting: %s".formatted(wait.getKey(), wait.getValue()))
            .toList();
    return waits.isEmpty() || mismatch.problem().hint().isPresent()
        ? mismatch
        : new Failure(mismatch.problem().withHint(Messages.list(waits)), mismatch.differences());
  }

  /** The observations of more objects than a collection has. */
  private List<Failure> surplusIn(LocatedValue observe) {
    var failures = new ArrayList<Failure>();
    for (String id : observe.value().propertyNames()) {
      int objects = cluster.manifestsOf(id).size();
      if (api.node(id).orElseThrow().form() == Node.Form.COLLECTION
          && simulation.plan().outcome(id).isDecided()
          && observe.key(id).items().size() > objects) {
        String message =
            "`%s` has only %s to observe".formatted(id, Words.count(objects, "object"));
        failures.add(Failure.at(observe.key(id).index(objects), message));
      }
    }
    return failures;
  }

  /** Every resource's objects, by id. */
  ObjectNode snapshot() {
    ObjectNode snapshot = Json.object();
    api.graph().nodes().stream()
        .filter(node -> !cluster.manifestsOf(node.id()).isEmpty())
        .forEach(node -> snapshot.set(node.id(), objectsOf(node)));
    return snapshot;
  }

  private List<Failure> faults(LocatedValue step) {
    LocatedValue failed = step.key("expect").key("failed");
    var failures = new ArrayList<Failure>();
    for (var failure : simulation.failed().entrySet()) {
      String id = failure.getKey();
      String why = failure.getValue();
      if (!failed.key(id).isPresent()) {
        failures.add(Failure.at(step, "`%s` fails: %s".formatted(id, why)));
      } else if (!why.contains(failed.key(id).text())) {
        failures.add(
            Failure.at(failed.key(id), "`%s` fails for another reason: %s".formatted(id, why)));
      }
    }
    for (String id : failed.value().propertyNames()) {
      if (!simulation.failed().containsKey(id)) {
        failures.add(unmet(failed.key(id), id, "should fail, but does not"));
      }
    }
    if (simulation.failed().isEmpty()
        && !step.key("expect").key("status").key("state").text().equals("ERROR")) {
      statusFaults.forEach(why -> failures.add(Failure.at(step, "the status fails: " + why)));
    }
    return failures;
  }

  private List<Failure> objects(Node node, LocatedValue expected) {
    JsonNode values = simulation.plan().observed().get(node.id());
    if (node.isDef() && values != null) {
      return Match.of(expected, values, FieldPath.of(node.id()));
    }
    if (cluster.manifestsOf(node.id()).isEmpty()
        && !(node.form().isList() && simulation.plan().outcome(node.id()).isDone())) {
      String message =
          "`%s` has no %s: %s"
              .formatted(node.id(), node.isDef() ? "values" : "object", explain(node.id()));
      return List.of(
          new Failure(
              expected.problemOfName(Code.TEST_FAILED, message, Optional.empty()), List.of()));
    }
    return Match.of(expected, objectsOf(node), FieldPath.of(node.id()));
  }

  private JsonNode objectsOf(Node node) {
    List<ObjectNode> manifests = cluster.manifestsOf(node.id());
    // After a rename the old object stays until its dependents have moved on.
    return node.form().isList() ? Json.array().addAll(manifests) : manifests.getLast();
  }

  private List<Failure> waiting(LocatedValue expected) {
    Map<String, String> waiting = simulation.waiting();
    var failures = new ArrayList<Failure>();
    for (LocatedValue id : expected.items()) {
      if (waiting.remove(id.text()) == null) {
        failures.add(unmet(id, id.text(), "should be waiting, but is not"));
      }
    }
    waiting
        .keySet()
        .forEach(
            id ->
                failures.add(
                    Failure.at(
                        expected,
                        "`%s` is waiting, but is not in this list: %s"
                            .formatted(id, explain(id)))));
    return failures;
  }

  private Failure unmet(LocatedValue at, String id, String complaint) {
    return Failure.at(at, "`%s` %s: %s".formatted(id, complaint, explain(id)));
  }

  /** Follows a blocked resource to the dependency that is at fault. */
  private String explain(String id) {
    Plan plan = simulation.plan();
    Node node = api.node(id).orElseThrow();
    String own = plan.explainFailure(node).orElseGet(() -> plan.explain(node));
    return plan.outcome(id) instanceof Outcome.Blocked(var dependency)
        ? own + ": " + explain(dependency)
        : own;
  }
}
