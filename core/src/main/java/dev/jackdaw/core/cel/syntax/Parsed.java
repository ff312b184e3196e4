package dev.jackdaw.core.cel.syntax;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.Optional;

/** One expression that parses and is within the limits. */
public record Parsed(Snippet snippet, CelAbstractSyntaxTree tree, List<CelExpr> nodes) {
  /** For an expression that is the whole string at the path, with no delimiters. */
  public static Optional<Parsed> of(String text, FieldPath path, Findings findings) {
    return of(new Snippet(text, path, 0, text.length()), findings);
  }

  /** Empty once the mistakes are reported. */
  public static Optional<Parsed> of(Snippet snippet, Findings findings) {
    if (snippet.text().isBlank()) {
      findings.error(
          Code.EXPRESSION_SYNTAX, snippet.tokenAt(snippet.end()), "the expression is empty");
      return Optional.empty();
    }
    try {
      CelAbstractSyntaxTree tree = Parsers.suitedTo(snippet.text()).parse(snippet.text()).getAst();
      var parsed = new Parsed(snippet, tree, CelTrees.all(tree.getExpr()));
      Optional<Diagnostic> refusal =
          Complexity.excess(parsed)
              .map(message -> new Diagnostic(Code.LIMIT_EXCEEDED, snippet.place(), message))
              .or(parsed::messageLiteral);
      refusal.ifPresent(findings::error);
      return refusal.isPresent() ? Optional.empty() : Optional.of(parsed);
    } catch (CelValidationException e) {
      // What a parser says after its first complaint mostly follows from that one.
      findings.error(explain(e.getErrors().getFirst(), snippet));
      return Optional.empty();
    }
  }

  public CelExpr root() {
    return tree.getExpr();
  }

  /** How many of the nodes are not literals. */
  public long operations() {
    return nodes.stream().filter(node -> !CelTrees.isConstant(node)).count();
  }

  /** The token that stands for a node: its name, operator or literal. */
  public Place.Within placeOf(CelExpr node) {
    Integer position = tree.getSource().getPositionsMap().get(node.id());
    if (position == null) {
      return snippet.place();
    }
    if (node.getKind() == CelExpr.ExprKind.Kind.SELECT && node.select().testOnly()) {
      // The parser places has(a.b) at its parenthesis, and forgets where b was.
      int last =
          CelTrees.all(node.select().operand()).stream()
              .mapToInt(part -> tree.getSource().getPositionsMap().getOrDefault(part.id(), 0))
              .max()
              .orElseThrow();
      int after = snippet.tokenAt(snippet.offsetOf(last)).end();
      return snippet.nameAfter(Math.max(after, snippet.whole().indexOf('.', after)));
    }
    int offset = snippet.offsetOf(position);
    if (CelTrees.selectedField(node).isPresent() && snippet.whole().startsWith(".", offset)) {
      return snippet.nameAfter(offset);
    }
    return snippet.whole().startsWith("(", offset)
        ? snippet.nameBefore(offset)
        : snippet.tokenAt(offset);
  }

  /** The calls of {@code qualifier.function(...)}. */
  public List<CelExpr> calls(String qualifier, String function) {
    return nodes.stream()
        .filter(node -> CelTrees.function(node).equals(function))
        .filter(node -> node.call().target().map(CelTrees::identifier).orElse("").equals(qualifier))
        .toList();
  }

  private Optional<Diagnostic> messageLiteral() {
    String message = "there are no protobuf messages; write a map, such as {\"key\": value}";
    return nodes.stream()
        .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.STRUCT)
        .findFirst()
        .map(node -> new Diagnostic(Code.EXPRESSION_SYNTAX, placeOf(node), message));
  }

  private static Diagnostic explain(CelIssue issue, Snippet snippet) {
    String message = issue.getMessage();
    if (message.contains("limit")) {
      String limit =
          message.contains("code point")
              ? "longer than the limit of " + Complexity.MAX_CHARACTERS + " characters"
              : "nested deeper than the limit of " + Complexity.MAX_DEPTH;
      return new Diagnostic(Code.LIMIT_EXCEEDED, snippet.place(), "the expression is " + limit);
    }
    String text = snippet.text();
    int lineStart = 0;
    for (int line = 1; line < issue.getSourceLocation().getLine(); line++) {
      lineStart = text.indexOf('\n', lineStart) + 1;
    }
    int offset =
        snippet.offsetOf(text.codePointCount(0, lineStart) + issue.getSourceLocation().getColumn());
    return new Diagnostic(
        Code.EXPRESSION_SYNTAX,
        snippet.tokenAt(offset),
        "the expression does not parse: " + message.replace("Syntax error: ", ""),
        SyntaxHints.of(text));
  }
}
