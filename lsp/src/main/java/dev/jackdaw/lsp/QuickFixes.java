package dev.jackdaw.lsp;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Span;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;

/**
 * Turns the hints that say what to write into edits. A hint is prose, so each edit is tried in
 * memory, and offered only if its problem goes away.
 */
record QuickFixes(FileProblems known, Snapshot files) {
  private static final Pattern SUGGESTION =
      Pattern.compile(
          "(?:did you mean|is served as|write(?= `apiVersion))((?:(?:,| or)? `[^`]++`)++)");
  private static final Pattern QUOTED = Pattern.compile("`(?:apiVersion: )?([^`]++)`");
  private static final Pattern WHOLE_VALUE =
      Pattern.compile("did you mean (\"[^\"]++\"|\\$\\{[^}]++})\\?");
  private static final Pattern CONVERSION =
      Pattern.compile("convert it with `([\\w.]++)\\(\\.\\.\\.\\)`");

  private record Fix(String title, Span at, String text) {}

  List<CodeAction> within(int start, int end) {
    return known.problems().stream()
        .filter(problem -> problem.at().start() <= end && start <= problem.at().end())
        .flatMap(
            problem ->
                fixesOf(problem)
                    .filter(fix -> cures(fix, problem))
                    .map(fix -> actionOf(fix, problem)))
        .toList();
  }

  private static Stream<Fix> fixesOf(Problem problem) {
    String hint = problem.hint().orElse("");
    Span at = problem.at();
    Stream<Fix> words =
        groupsOf(SUGGESTION, hint)
            .flatMap(list -> groupsOf(QUOTED, list))
            .map(word -> replacing(unquoted(at), word));
    Stream<Fix> values =
        groupsOf(WHOLE_VALUE, hint)
            .map(value -> value.replace("\"", ""))
            .map(
                value ->
                    new Fix(
                        "Change to " + value,
                        unquoted(at),
                        isWholeAndPlain(at) ? '"' + value + '"' : value));
    Stream<Fix> conversions =
        groupsOf(CONVERSION, hint)
            .map(
                call ->
                    new Fix("Convert with %s()".formatted(call), at, call + "(" + at.text() + ")"));
    return Stream.of(words, values, conversions).flatMap(fixes -> fixes);
  }

  private static Stream<String> groupsOf(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> requireNonNull(found.group(1)));
  }

  /** The place of an unknown {@code json.marshall} is only its last word. */
  private static Fix replacing(Span at, String word) {
    String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
    boolean isWritten = at.source().text().startsWith(qualifier, at.start() - qualifier.length());
    return new Fix("Change to " + word, at, isWritten ? word.substring(qualifier.length()) : word);
  }

  static Span unquoted(Span at) {
    return at.text().matches("\".*\"|'.*'")
        ? new Span(at.source(), at.start() + 1, at.end() - 1)
        : at;
  }

  private static boolean isWholeAndPlain(Span at) {
    String before = at.source().text().substring(at.firstLine().start(), at.start());
    return unquoted(at).equals(at) && before.endsWith(": ");
  }

  private boolean cures(Fix fix, Problem problem) {
    TextFile fixed = known.file().with(Map.of(fix.at(), fix.text()));
    List<Problem> left = FileProblems.of(fixed, files.with(fixed), null).problems();
    int end = fix.at().start() + fix.text().length();
    return fixed.documents().size() == known.file().documents().size()
        && left.stream()
            .filter(one -> one.code() == problem.code() || one.code() == Code.EXPRESSION_SYNTAX)
            .noneMatch(one -> one.at().start() < end && fix.at().start() < one.at().end());
  }

  private CodeAction actionOf(Fix fix, Problem problem) {
    TextFile file = known.file();
    var action = new CodeAction(fix.title());
    action.setKind(CodeActionKind.QuickFix);
    action.setDiagnostics(List.of(known.diagnosticOf(problem)));
    action.setEdit(
        new WorkspaceEdit(
            Map.of(file.uri, List.of(new TextEdit(file.rangeOf(fix.at()), fix.text())))));
    return action;
  }
}
