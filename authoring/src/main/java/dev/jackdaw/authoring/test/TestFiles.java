package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.admission.ShapeCheck;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads tests, and finds every mistake in them that does not need them run. */
final class TestFiles {
  private static final Pattern NAME = Pattern.compile("(?is)(.*\\.test)\\.ya?ml");

  private final Workspace workspace;
  private final Function<Path, Inputs> reader;
  private final List<Api> apis;
  private final Map<Path, Inputs> instanceFiles = new HashMap<>();
  private final Set<List<String>> names = new HashSet<>();

  final List<TestCase> tests = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();

  TestFiles(Workspace workspace, Function<Path, Inputs> reader) {
    this.workspace = workspace;
    this.reader = reader;
    apis = workspace.apis();
    workspace.others().stream().filter(document -> isTestFile(document.file())).forEach(this::read);
  }

  static boolean isTestFile(String name) {
    return NAME.matcher(name).matches();
  }

  static String snapshotsOf(String testFile) {
    return NAME.matcher(testFile).replaceFirst("$1.snap");
  }

  static Optional<Path> fileNamedBy(LocatedValue instance) {
    String name = instance.text();
    return name.isEmpty() || name.equals("-") || name.contains("\0")
        ? Optional.empty()
        : Optional.of(Path.of(instance.document().file()).resolveSibling(name).normalize());
  }

  /** The test's own {@code instance}, or else that of its file. */
  static LocatedValue instanceOf(LocatedValue test) {
    return test.key("instance").isPresent()
        ? test.key("instance")
        : new LocatedValue(test.document(), FieldPath.of("instance"));
  }

  private void read(Document document) {
    List<Diagnostic> errors = ShapeCheck.whole(document.root(), TestFormat.SCHEMA, "the test file");
    problems.addAll(Problem.allIn(document, errors));
    if (!errors.isEmpty()) {
      return;
    }
    var file = new LocatedValue(document, FieldPath.ROOT);
    for (LocatedValue test : file.key("tests").items()) {
      if (!names.add(List.of(document.file(), test.key("name").text()))) {
        problems.add(
            test.key("name")
                .problem(Code.INVALID_NAME, "another test in this file has the same name"));
      }
      LocatedValue instance = instanceOf(test);
      if (!instance.isPresent()) {
        problems.add(
            test.key("name")
                .problem(Code.MISSING_FIELD, "neither this test nor its file has an `instance`"));
        continue;
      }
      instanceAt(instance).ifPresent(object -> add(test, instance, object));
    }
  }

  private void add(LocatedValue part, LocatedValue instance, ObjectNode object) {
    Optional<KindSchema> known = known(object);
    if (known.isEmpty() && Graphs.isGraph(object)) {
      problems.addAll(StepCheck.mistakesIn(object, instance, workspace.kinds()));
      return;
    }
    if (known.isEmpty()) {
      ApiKind kind = ApiKind.of(object);
      String message =
          kind.kind().isEmpty() || kind.version().isEmpty()
              ? "an instance needs `apiVersion` and `kind`"
              : "no definition among the files makes the kind %s (%s)"
                  .formatted(kind.kind(), kind.apiVersion());
      problems.add(instance.problem(Code.NO_DEFINITION, message));
      return;
    }
    var test = new TestCase(part, known.get(), defining(object), object);
    tests.add(test);
    problems.addAll(StepCheck.of(test, workspace.kinds()));
  }

  private Optional<ObjectNode> instanceAt(LocatedValue instance) {
    if (instance.value() instanceof ObjectNode written) {
      return Optional.of(written);
    }
    Optional<Path> named = fileNamedBy(instance);
    if (named.isEmpty()) {
      return mistake(
          instance,
          Code.TYPE_MISMATCH,
          "`instance` must be an object, or the name of a file that holds one");
    }
    Inputs file = instanceFiles.computeIfAbsent(named.get(), reader);
    problems.addAll(file.problems());
    if (!file.failures().isEmpty()) {
      return mistake(instance, Code.INVALID_VALUE, file.failures().getFirst());
    }
    List<JsonNode> all =
        file.documents().stream().map(Document::root).filter(JsonNode::isObject).toList();
    List<JsonNode> found =
        all.size() == 1
            ? all
            : all.stream().filter(one -> Graphs.isGraph(one) || known(one).isPresent()).toList();
    if (found.size() == 1 || !file.problems().isEmpty()) {
      return found.stream().findFirst().map(ObjectNode.class::cast);
    }
    return mistake(
        instance,
        Code.INVALID_VALUE,
        "this file must hold one instance, but it holds " + found.size());
  }

  private Optional<KindSchema> known(JsonNode object) {
    return defining(object)
        .flatMap(api -> api.versions().served(ApiKind.of(object)))
        .or(() -> workspace.composites().kindOf(object));
  }

  private Optional<Api> defining(JsonNode object) {
    return apis.stream()
        .filter(api -> api.versions().served(ApiKind.of(object)).isPresent())
        .findFirst()
        .or(
            () ->
                Graphs.isGraph(object)
                    ? Graphs.compile(object, workspace.kinds())
                    : Optional.empty());
  }

  private Optional<ObjectNode> mistake(LocatedValue at, Code code, String message) {
    problems.add(at.problem(code, message));
    return Optional.empty();
  }
}
