package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.ImmutableFields;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A run of every test in a workspace.
 *
 * @param problems mistakes in the files; if there are any, nothing has run
 * @param failures a sentence for each file that could not be read or written
 * @param gaps what no test reached, by definition
 * @param rewritten the snapshot files that were updated
 */
public record Suite(
    List<Verdict> verdicts,
    List<Problem> problems,
    List<String> failures,
    Map<String, List<String>> gaps,
    List<String> rewritten) {

  /** How one test went. */
  public record Verdict(String file, int line, String name, List<Failure> failures) {
    public boolean passed() {
      return failures.isEmpty();
    }
  }

  public static boolean isTestFile(Path path) {
    return TestFiles.isTestFile(path.toString());
  }

  /**
   * The mistakes in the workspace's tests that show without running them.
   *
   * @param reader reads a file that a test names
   */
  public static List<Problem> mistakesIn(Workspace workspace, Function<Path, Inputs> reader) {
    return new TestFiles(workspace, reader).problems;
  }

  /**
   * Runs those tests whose names are chosen.
   *
   * @param directory where the workspace's relative names start
   */
  public static Suite run(
      Workspace workspace,
      Path directory,
      Predicate<String> chosen,
      boolean updates,
      Limits limits,
      Composer composer) {
    // An invalid instance may be just what a test wants, and a test can name the missing kind.
    List<Problem> fatal =
        workspace.problemsBeyondInstances().stream()
            .filter(problem -> problem.code() != Code.NOTHING_TO_CHECK)
            .toList();
    if (!fatal.isEmpty() || !workspace.failures().isEmpty()) {
      return unrun(fatal, workspace.failures());
    }
    var files =
        new TestFiles(
            workspace,
            path -> Inputs.read(List.of(path), directory, InputStream.nullInputStream()));
    var problems = new ArrayList<>(files.problems);
    var failures = new ArrayList<String>();
    var byFile = new LinkedHashMap<String, Snapshots>();
    for (TestCase test : files.tests) {
      byFile
          .computeIfAbsent(test.file(), file -> new Snapshots(file, directory, updates))
          .tests
          .add(test);
    }
    byFile.values().forEach(snapshots -> problems.addAll(snapshots.problems));
    byFile.values().forEach(snapshots -> failures.addAll(snapshots.failures));
    if (!problems.isEmpty() || !failures.isEmpty()) {
      return unrun(Problem.inOrder(problems.stream()), failures);
    }

    var coverage = new Coverage();
    var immutables = new ImmutableFields(workspace.kinds());
    var assume =
        new Assumptions(
            limits,
            Assumptions.Writes.ALL,
            Assumptions.Ready.NONE,
            Optional.of(immutables),
            Optional.empty());
    var verdicts = new ArrayList<Verdict>();
    for (TestCase test : files.tests) {
      if (chosen.test(test.name())) {
        TestDriver driver =
            test.api().isPresent()
                ? new GraphDriver(
                    test.api().get(),
                    new FakeCluster(test.namespace(), workspace.kinds()),
                    assume,
                    coverage)
                : new PipelineDriver(composer);
        var scenario =
            new Scenario(test, driver, immutables, Objects.requireNonNull(byFile.get(test.file())));
        verdicts.add(new Verdict(test.file(), test.line(), test.name(), scenario.play()));
      }
    }
    var rewritten = new ArrayList<String>();
    for (Snapshots snapshots : byFile.values()) {
      try {
        if (updates && snapshots.save()) {
          rewritten.add(snapshots.name);
        }
      } catch (IOException e) {
        failures.add("cannot write %s: %s".formatted(snapshots.name, e));
      }
    }
    var gaps = new LinkedHashMap<String, List<String>>();
    if (verdicts.size() == files.tests.size()) {
      List<Api> tested = files.tests.stream().flatMap(test -> test.api().stream()).toList();
      workspace.apisAndGraphs().stream()
          .filter(api -> !isOnlyNested(api, tested))
          .forEach(api -> gaps.put(api.name(), coverage.gaps(api)));
      gaps.values().removeIf(List::isEmpty);
    }
    workspace.instances().stream()
        .flatMap(instance -> roundTripOf(instance, chosen).stream())
        .forEach(verdicts::add);
    return new Suite(verdicts, List.of(), failures, gaps, rewritten);
  }

  /** A valid instance in a file is a test of its own, if its kind has several versions. */
  private static Optional<Verdict> roundTripOf(Instance instance, Predicate<String> chosen) {
    Document document = instance.document();
    KindVersions versions = instance.definition().versions().orElseThrow();
    String name =
        "round trip of %s %s"
            .formatted(ApiKind.of(document.root()).kind(), Metadata.of(document.root()).name());
    if (versions.served().size() == 1 || !instance.problems().isEmpty() || !chosen.test(name)) {
      return Optional.empty();
    }
    var at = new LocatedValue(document, FieldPath.of("apiVersion"));
    List<Failure> failures =
        new RoundTrip(versions, at).of(versions.defaulted(instance.writtenIn("default")));
    int line = document.locate(new Place.Value(at.path())).line();
    return Optional.of(new Verdict(document.file(), line, name, failures));
  }

  /** Such a definition is among the files for its schema, and no test is expected to reach it. */
  private static boolean isOnlyNested(Api api, List<Api> tested) {
    return !api.isGraphKind()
        && tested.stream().noneMatch(one -> one.name().equals(api.name()))
        && tested.stream()
            .flatMap(one -> one.graph().nodes().stream())
            .anyMatch(node -> node.type().kind().groupKind().equals(api.groupKind()));
  }

  private static Suite unrun(List<Problem> problems, List<String> failures) {
    return new Suite(List.of(), problems, failures, Map.of(), List.of());
  }

  public long failed() {
    return verdicts.stream().filter(verdict -> !verdict.passed()).count();
  }

  public boolean passed() {
    return !verdicts.isEmpty() && failed() == 0;
  }
}
