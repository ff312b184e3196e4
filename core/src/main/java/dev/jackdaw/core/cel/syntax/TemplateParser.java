package dev.jackdaw.core.cel.syntax;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Splits a string into its parsed expressions, by kro's reading unless that gives no valid CEL. */
public final class TemplateParser {
  private static final int MAX_EXPRESSIONS = 1_000;

  private TemplateParser() {}

  public static boolean anyIn(String text) {
    if (!text.contains("${")) {
      return false;
    }
    Scanner.Scan scan = Scanner.KRO.scan(text);
    return !scan.expressions().isEmpty()
        || scan.nested().isPresent()
        || scan.unclosed().size() > Scanner.MAX_UNCLOSED
        || parse(text, FieldPath.ROOT, new Findings()).isPresent();
  }

  /** Empty once the mistakes are reported. */
  public static Optional<List<Parsed>> parse(String text, FieldPath at, Findings findings) {
    Scanner.Scan kro = Scanner.KRO.scan(text);
    var mistakes = new Findings();
    List<Parsed> pieces = parse(text, at, kro, mistakes);
    if (mistakes.hasErrors() || !kro.unclosed().isEmpty()) {
      Scanner.Scan cel = Scanner.CEL.scan(text);
      if (!cel.equals(kro)) {
        var celMistakes = new Findings();
        List<Parsed> celPieces = parse(text, at, cel, celMistakes);
        if (!celMistakes.hasErrors()
            && (mistakes.hasErrors() || celPieces.size() > pieces.size())) {
          findings.kroRefuses(
              "E1",
              new Place.Value(at),
              "kro misreads a brace or a quote inside a single-quoted or raw string");
          return Optional.of(celPieces);
        }
      }
    }
    mistakes.errors().forEach(findings::error);
    return mistakes.hasErrors() ? Optional.empty() : Optional.of(pieces);
  }

  private static List<Parsed> parse(
      String text, FieldPath at, Scanner.Scan scan, Findings findings) {
    if (scan.expressions().size() > MAX_EXPRESSIONS) {
      findings.error(pastLimit(at, MAX_EXPRESSIONS + " expressions"));
      return List.of();
    }
    var pieces = new ArrayList<Parsed>();
    for (Scanner.Range range : scan.expressions()) {
      Parsed.of(new Snippet(text, at, range.start(), range.end()), findings).ifPresent(pieces::add);
    }
    if (scan.nested().isPresent()) {
      int offset = scan.nested().getAsInt();
      findings.error(
          Code.EXPRESSION_SYNTAX,
          new Place.Within(at, offset, offset + 2),
          "an expression cannot contain another `${`",
          "inside an expression, name a variable without ${ and }");
    }
    if (scan.unclosed().size() > Scanner.MAX_UNCLOSED) {
      findings.error(pastLimit(at, Scanner.MAX_UNCLOSED + " ${ that never close"));
    } else if (scan.expressions().isEmpty() && scan.nested().isEmpty()) {
      findings.error(
          Code.EXPRESSION_SYNTAX,
          new Place.Value(at),
          "the string has no complete ${...} expression");
    }
    return List.copyOf(pieces);
  }

  private static Diagnostic pastLimit(FieldPath at, String limit) {
    String message = "the string has more than the limit of " + limit;
    return new Diagnostic(Code.LIMIT_EXCEEDED, new Place.Value(at), message);
  }
}
