package dev.jackdaw.authoring.test;

import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.ImmutableFields;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Plays one test's steps, up to the first that fails. */
final class Scenario {
  private final TestCase test;
  private final ImmutableFields immutables;
  private final Snapshots snapshots;
  private final TestDriver driver;

  /** As written until the API server has accepted it, and as stored from then on. */
  private ObjectNode instance;

  private long generation;

  Scenario(TestCase test, TestDriver driver, ImmutableFields immutables, Snapshots snapshots) {
    this.test = test;
    this.driver = driver;
    this.immutables = immutables;
    this.snapshots = snapshots;
    instance = test.instance().deepCopy();
  }

  List<Failure> play() {
    List<LocatedValue> steps = test.steps();
    for (int i = 0; i < steps.size(); i++) {
      List<Failure> failures = play(steps.get(i), i + 1);
      if (!failures.isEmpty()) {
        return failures;
      }
    }
    return List.of();
  }

  private List<Failure> play(LocatedValue step, int number) {
    LocatedValue edit = step.key("edit");
    LocatedValue rejected = step.key("expect").key("rejected");
    if (generation == 0 || edit.isPresent() || rejected.isPresent()) {
      List<String> errors = submit(edit);
      if (rejected.isPresent()) {
        return rejection(rejected, errors);
      }
      if (!errors.isEmpty()) {
        LocatedValue at = edit.isPresent() ? edit : test.part().key("name");
        return errors.stream()
            .map(why -> Failure.at(at, "the instance is rejected: " + why))
            .toList();
      }
    }
    TestDriver.Scene scene = driver.play(step, instance);
    instance = Json.object().setAll(instance).set("status", scene.status());
    var failures = new ArrayList<>(scene.failures());
    LocatedValue snapshot = step.key("expect").key("snapshot");
    if (snapshot.isPresent() && failures.isEmpty()) {
      snapshots.check(test, number, snapshot, scene.snapshot()).ifPresent(failures::add);
    }
    return failures;
  }

  /** Stores the edited instance, or says why an API server would not. */
  private List<String> submit(LocatedValue edit) {
    ObjectNode next =
        edit.isPresent()
            ? (ObjectNode) Trees.patch(instance, edit.value()).deepCopy()
            : instance.deepCopy();
    ResourceType type = test.kind().type();
    if (type.namespaced()
        && next.get("metadata") instanceof ObjectNode metadata
        && !metadata.hasNonNull("namespace")) {
      metadata.put("namespace", test.namespace());
    }
    if (generation > 0 && !ObjectRef.of(type, next).equals(ObjectRef.of(type, instance))) {
      return List.of("an edit cannot change the name or the namespace");
    }
    ObjectCheck check = ObjectCheck.of(next.without("status"), test.kind());
    if (!check.errors().isEmpty()) {
      return check.errors().stream().map(Diagnostic::message).toList();
    }
    var stored = (ObjectNode) check.stored();
    Optional<String> refusal = immutables.refusal(type, instance, stored);
    if (generation > 0 && refusal.isPresent()) {
      return List.of(refusal.get());
    }
    if (generation == 0 || !stored.path("spec").equals(instance.path("spec"))) {
      generation++;
    }
    stored.withObjectProperty("metadata").put("generation", generation);
    if (generation > 1 && instance.has("status")) {
      stored.set("status", instance.path("status"));
    }
    instance = SimulatedObject.withUid(stored);
    return List.of();
  }

  private static List<Failure> rejection(LocatedValue expected, List<String> errors) {
    if (errors.stream().anyMatch(why -> why.contains(expected.text()))) {
      return List.of();
    }
    String message =
        errors.isEmpty()
            ? "the instance is accepted"
            : "the instance is rejected for another reason: " + String.join("; ", errors);
    return List.of(Failure.at(expected, message));
  }
}
