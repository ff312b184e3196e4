package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.diff.Immutables;
import dev.jackdaw.authoring.render.Pass;
import dev.jackdaw.authoring.render.Trees;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.InstanceStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Plays one test's steps, up to the first that fails. */
final class Scenario {
  private final TestCase test;
  private final Immutables immutables;
  private final Limits limits;
  private final Snapshots snapshots;
  private final Coverage coverage;
  private final Stage stage;
  private final String namespace;

  /** As written until the API server has accepted it, and as stored from then on. */
  private ObjectNode instance;

  private long generation;

  Scenario(
      TestCase test, Immutables immutables, Limits limits, Snapshots snapshots, Coverage coverage) {
    this.test = test;
    this.immutables = immutables;
    this.limits = limits;
    this.snapshots = snapshots;
    this.coverage = coverage;
    instance = test.instance().deepCopy();
    String given = Json.text(instance.at("/metadata/namespace"));
    namespace = given.isEmpty() ? "default" : given;
    stage = new Stage(namespace);
  }

  List<Failure> play() {
    List<Part> steps = test.steps();
    for (int i = 0; i < steps.size(); i++) {
      List<Failure> failures = play(steps.get(i), i + 1);
      if (!failures.isEmpty()) {
        return failures;
      }
    }
    return List.of();
  }

  private List<Failure> play(Part step, int number) {
    Part edit = step.key("edit");
    Part rejected = step.key("expect").key("rejected");
    if (generation == 0 || edit.isPresent() || rejected.isPresent()) {
      List<String> errors = submit(edit);
      if (rejected.isPresent()) {
        return rejection(rejected, errors);
      }
      if (!errors.isEmpty()) {
        return errors.stream()
            .map(
                why ->
                    Failure.at(
                        edit.isPresent() ? edit : test.part().key("name"),
                        "the instance is rejected: " + why))
            .toList();
      }
    }
    step.key("observe").entries().forEach((id, state) -> stage.observe(id, state.value()));
    Pass pass = stage.converge(test.api().graph(), instance, limits);
    InstanceStatus status = pass.status(stage.members());
    instance = Json.object().setAll(instance).set("status", status.json());
    coverage.note(test.api(), pass, status);

    var expectations = new Expectations(test.api(), stage, pass, status);
    var failures = new ArrayList<>(expectations.of(step));
    Part snapshot = step.key("expect").key("snapshot");
    if (snapshot.isPresent() && failures.isEmpty()) {
      snapshots.check(test, number, snapshot, expectations.snapshot()).ifPresent(failures::add);
    }
    return failures;
  }

  /** Stores the edited instance, or says why an API server would not. */
  private List<String> submit(Part edit) {
    ObjectNode next =
        edit.isPresent()
            ? (ObjectNode) Trees.patch(instance, edit.value()).deepCopy()
            : instance.deepCopy();
    ResourceType type = test.api().type();
    if (type.namespaced()
        && next.get("metadata") instanceof ObjectNode metadata
        && !metadata.hasNonNull("namespace")) {
      metadata.put("namespace", namespace);
    }
    if (generation > 0 && !ObjectRef.of(type, next).equals(ObjectRef.of(type, instance))) {
      return List.of("an edit cannot change the name or the namespace");
    }
    ObjectCheck check = ObjectCheck.of(next.without("status"), test.api().kind());
    if (check.errors().isEmpty()) {
      var stored = (ObjectNode) check.stored();
      Optional<String> refusal =
          immutables.refusal(type, instance, stored).filter(_ -> generation > 0);
      if (refusal.isPresent()) {
        return List.of(refusal.get());
      }
      if (generation == 0 || !stored.path("spec").equals(instance.path("spec"))) {
        generation++;
      }
      stored.withObjectProperty("metadata").put("generation", generation);
      instance
          .optional("status")
          .filter(_ -> generation > 1)
          .ifPresent(status -> stored.set("status", status));
      instance = stored;
    }
    return check.errors().stream().map(Diagnostic::message).toList();
  }

  private static List<Failure> rejection(Part expected, List<String> errors) {
    if (errors.stream().anyMatch(why -> why.contains(expected.text()))) {
      return List.of();
    }
    return List.of(
        Failure.at(
            expected,
            errors.isEmpty()
                ? "the instance is accepted"
                : "the instance is rejected for another reason: " + String.join("; ", errors)));
  }
}
