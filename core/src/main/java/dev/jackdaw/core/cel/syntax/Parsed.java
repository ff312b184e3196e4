package dev.jackdaw.core.cel.syntax;

import com.google.common.collect.ImmutableList;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelMap;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelMacro;
import dev.cel.parser.CelMacroExprFactory;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.Optional;

/** One expression that parses and is within the limits. */
public record Parsed(Snippet snippet, CelAbstractSyntaxTree tree, List<CelExpr> nodes) {
  private static final CelParser PARSER =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(
              CelOptions.current()
                  .enablePrattParser(true)
                  .enableOptionalSyntax(true)
                  .enableQuotedIdentifierSyntax(true)
                  .maxExpressionCodePointSize(Complexity.MAX_CHARACTERS)
                  .maxParseRecursionDepth(Complexity.MAX_DEPTH)
                  .build())
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addLibraries(
              CelExtensions.optional(),
              CelExtensions.bindings(),
              CelExtensions.lists(),
              CelExtensions.comprehensions())
          .addMacros(CelMacro.newReceiverMacro("newCondition", 1, Parsed::quoteConditionKeys))
          .build();

  /** Empty once the mistakes are reported. */
  public static Optional<Parsed> of(Snippet snippet, Findings findings) {
    if (snippet.text().isBlank()) {
      findings.error(
          Code.EXPRESSION_SYNTAX, snippet.tokenAt(snippet.end()), "the expression is empty");
      return Optional.empty();
    }
    try {
      CelAbstractSyntaxTree tree = PARSER.parse(snippet.text()).getAst();
      var parsed = new Parsed(snippet, tree, Trees.all(tree.getExpr()));
      Optional<String> excess = Complexity.excess(parsed);
      excess.ifPresent(message -> findings.error(Code.LIMIT_EXCEEDED, snippet.place(), message));
      return excess.isPresent() ? Optional.empty() : Optional.of(parsed);
    } catch (CelValidationException e) {
      // What a parser says after its first complaint mostly follows from that one.
      findings.error(explain(e.getErrors().getFirst(), snippet));
      return Optional.empty();
    }
  }

  public CelExpr root() {
    return tree.getExpr();
  }

  /** The token that stands for a node: its name, operator or literal. */
  public Place.Within placeOf(CelExpr node) {
    Integer position = tree.getSource().getPositionsMap().get(node.id());
    if (position == null) {
      return snippet.place();
    }
    int offset = snippet.offsetOf(position);
    if (Trees.selectedField(node).isPresent() && snippet.whole().startsWith(".", offset)) {
      return snippet.nameAfter(offset);
    }
    return snippet.whole().startsWith("(", offset)
        ? snippet.nameBefore(offset)
        : snippet.tokenAt(offset);
  }

  /** The calls of {@code qualifier.function(...)}. */
  public List<CelExpr> calls(String qualifier, String function) {
    return nodes.stream()
        .filter(node -> Trees.function(node).equals(function))
        .filter(node -> node.call().target().map(Trees::identifier).orElse("").equals(qualifier))
        .toList();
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
    var diagnostic =
        new Diagnostic(
            Code.EXPRESSION_SYNTAX,
            snippet.tokenAt(offset),
            "the expression does not parse: " + message.replace("Syntax error: ", ""));
    return text.matches("(?s)[#!]?[A-Z_][A-Z0-9_]*+[:#%/@].*")
        ? diagnostic.withHint("to keep a shell variable as text, write ${\"${NAME}\"}")
        : diagnostic;
  }

  /** The keys of {@code runtime.newCondition({type: ...})} are bare words, not variables. */
  private static Optional<CelExpr> quoteConditionKeys(
      CelMacroExprFactory factory, CelExpr target, ImmutableList<CelExpr> arguments) {
    CelExpr fields = arguments.getFirst();
    if (!Trees.identifier(target).equals("runtime") || !Trees.isMap(fields)) {
      return Optional.empty();
    }
    ImmutableList<CelMap.Entry> entries =
        fields.map().entries().stream()
            .map(Parsed::quoteKey)
            .collect(ImmutableList.toImmutableList());
    return Optional.of(
        factory.newReceiverCall("newCondition", target, CelExpr.ofMap(fields.id(), entries)));
  }

  private static CelMap.Entry quoteKey(CelMap.Entry entry) {
    String word = Trees.identifier(entry.key());
    return word.isEmpty()
        ? entry
        : entry.toBuilder()
            .setKey(CelExpr.ofConstant(entry.key().id(), CelConstant.ofValue(word)))
            .build();
  }
}
