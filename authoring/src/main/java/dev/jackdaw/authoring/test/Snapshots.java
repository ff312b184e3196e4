package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.simulate.FieldChange;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The recorded objects of one test file, by the test's name and then by step. */
final class Snapshots {
  private static final String HEADING =
      "# Written by `jackdaw test --update`. Review it as you would code.\n";

  private final Path file;
  private final boolean updates;
  private final ObjectNode recorded = Json.object();
  private final ObjectNode next;

  final String name;
  final List<TestCase> tests = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();
  final List<String> failures = new ArrayList<>();

  Snapshots(String testFile, Path directory, boolean updates) {
    name = TestFiles.snapshotsOf(testFile);
    this.file = directory.resolve(name);
    this.updates = updates;
    if (Files.exists(file)) {
      Inputs read = Inputs.read(List.of(Path.of(name)), directory, InputStream.nullInputStream());
      // One that is broken, as by a merge conflict, is written anew.
      problems.addAll(updates ? List.of() : read.problems());
      failures.addAll(read.failures());
      read.documents()
          .forEach(document -> document.root().path("tests").forEachEntry(recorded::set));
    }
    next = recorded.deepCopy().removeIf(steps -> !steps.isObject());
  }

  Optional<Failure> check(TestCase test, int step, LocatedValue expectation, ObjectNode objects) {
    JsonNode before = recorded.path(test.name()).path(label(step));
    if (Json.same(before, objects)) {
      return Optional.empty();
    }
    if (updates) {
      next.withObjectProperty(test.name()).set(label(step), objects);
      return Optional.empty();
    }
    String message =
        before.isMissingNode()
            ? "no snapshot is recorded for this step"
            : "the objects differ from their snapshot";
    Optional<String> hint = Optional.of("if the objects are right, record them with --update");
    List<FieldChange> changes =
        before.isMissingNode() ? List.of() : FieldChange.between(before, objects);
    return Optional.of(new Failure(expectation.problem(Code.TEST_FAILED, message, hint), changes));
  }

  /** Drops the snapshots that no test asks for, and says whether the file has changed. */
  boolean save() throws IOException {
    ObjectNode kept = Json.object();
    for (TestCase test : tests) {
      List<LocatedValue> steps = test.steps();
      for (int i = 0; i < steps.size(); i++) {
        JsonNode objects = next.path(test.name()).path(label(i + 1));
        if (steps.get(i).key("expect").key("snapshot").isPresent() && !objects.isMissingNode()) {
          kept.withObjectProperty(test.name()).set(label(i + 1), objects);
        }
      }
    }
    if (kept.equals(recorded)) {
      return false;
    }
    if (kept.isEmpty()) {
      Files.delete(file);
    } else {
      Files.writeString(
          file, HEADING + Yaml.write(Json.object().put("version", 1).set("tests", kept)));
    }
    return true;
  }

  private static String label(int step) {
    return "step " + step;
  }
}
