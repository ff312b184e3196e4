package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.authoring.test.Suite;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.gate.policy.Policy;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.jspecify.annotations.Nullable;

/**
 * What {@code lint}, {@code test} and {@code gate} find wrong in one file before they run anything.
 *
 * @param basis the documents that the problems were found from
 */
record FileProblems(TextFile file, List<Document> basis, List<Problem> problems) {
  private static final Pattern OURS =
      Pattern.compile(
          "(?m)^\\W*(apiVersion\\W+kro\\.run/|kind\\W+ResourceGraphDefinition\\b)|^guards:");
  private static final Pattern TESTS = Pattern.compile("(?m)^[ -]*instance:");
  private static final Pattern TYPE = Pattern.compile("(?m)^(?:apiVersion|kind):\\W*([\\w.-]+)");

  /** Returns {@code earlier} itself if nothing that it was found from has changed. */
  static FileProblems of(TextFile file, Snapshot files, @Nullable FileProblems earlier) {
    if (file.isHelmTemplate()) {
      return new FileProblems(file, List.of(), List.of());
    }
    List<Problem> unreadable =
        file.inputs().problems().stream().filter(one -> isOurs(one, file, files)).toList();
    if (files.isPatch(file)) {
      return new FileProblems(file, List.of(), unreadable);
    }
    var documents = new LinkedHashSet<>(files.schemasFor(file.documents()));
    documents.addAll(file.documents());
    var basis = new ArrayList<>(documents);
    file.documents().forEach(document -> basis.addAll(files.instancesOf(document)));
    if (earlier != null && earlier.file.equals(file) && earlier.basis.equals(basis)) {
      return earlier;
    }
    Workspace workspace = files.load(List.copyOf(documents));
    Stream<Problem> problems =
        Stream.of(
                unreadable.stream(),
                files.settings.lint().apply(workspace).stream(),
                ofTestsAndPolicies(file, workspace, files))
            .flatMap(found -> found)
            .filter(problem -> problem.code() != Code.NOTHING_TO_CHECK)
            .filter(problem -> problem.at().file().equals(file.path.toString()))
            .filter(problem -> unreadable.contains(problem) || !file.isOutdated(problem.at()));
    return new FileProblems(file, basis, Problem.inOrder(problems));
  }

  private static Stream<Problem> ofTestsAndPolicies(
      TextFile file, Workspace workspace, Snapshot files) {
    var problems = new ArrayList<Problem>();
    if (file.documents().stream().anyMatch(document -> Role.of(document) == Role.TEST)) {
      problems.addAll(Suite.mistakesIn(workspace, files::read));
    }
    for (Document document : file.documents()) {
      if (Role.of(document) == Role.POLICY) {
        problems.addAll(Policy.mistakesIn(document, workspace));
      }
    }
    // A definition that does not compile is not missing, and its mistakes are shown in its own
    // file.
    boolean allCompile = workspace.apis().size() == workspace.definitions().size();
    return problems.stream().filter(one -> allCompile || one.code() != Code.NO_DEFINITION);
  }

  /** A document that does not parse can be recognised only by its text. */
  private static boolean isOurs(Problem unreadable, TextFile file, Snapshot files) {
    String text = file.sectionAt(unreadable.at().start()).text();
    List<String> words =
        TYPE.matcher(text).results().map(found -> requireNonNull(found.group(1))).toList();
    return OURS.matcher(text).find()
        || (Suite.isTestFile(file.path) && TESTS.matcher(text).find())
        || files.index().definedKinds().stream()
            .anyMatch(kind -> words.contains(kind.group()) && words.contains(kind.kind()));
  }

  List<Diagnostic> diagnostics() {
    return problems.stream().map(this::diagnosticOf).toList();
  }

  Diagnostic diagnosticOf(Problem problem) {
    return new Diagnostic(
        file.rangeOf(problem.at()),
        problem.message() + problem.hint().map("\nhint: "::concat).orElse(""),
        problem.code().isWarning() ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
        Server.NAME,
        problem.code().id());
  }
}
