package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.check.ConditionCalls;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.syntax.Scanner;
import dev.jackdaw.core.cel.syntax.Snippet;
import dev.jackdaw.core.cel.syntax.TemplateParser;
import dev.jackdaw.core.cel.value.IncludedResources;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A string with expressions in it, parsed but not yet typed.
 *
 * @param mentions the free variables in order of occurrence, {@code runtime} among them
 */
public record CelSource(String text, FieldPath path, List<Parsed> pieces, List<Mention> mentions) {
  static final String RUNTIME = "runtime";

  public static boolean hasExpression(String text) {
    return TemplateParser.anyIn(text);
  }

  /** The offset of the first opening that never closes, and so is text (E1). */
  public static OptionalInt unclosedIn(String text) {
    List<Integer> unclosed = Scanner.KRO.scan(text).unclosed();
    if (unclosed.isEmpty()) {
      return OptionalInt.empty();
    }
    List<Parsed> pieces =
        TemplateParser.parse(text, FieldPath.ROOT, new Findings()).orElse(List.of());
    return unclosed.stream()
        .mapToInt(Integer::intValue)
        .filter(
            open ->
                pieces.stream()
                    .map(Parsed::snippet)
                    .noneMatch(piece -> piece.start() - 2 <= open && open < piece.end()))
        .findFirst();
  }

  /** Empty once the mistakes are reported. */
  public static Optional<CelSource> parse(String text, FieldPath at, Findings findings) {
    return TemplateParser.parse(text, at, findings)
        .map(
            pieces ->
                new CelSource(text, at, pieces, pieces.stream().flatMap(Mentions::in).toList()));
  }

  /** For a Graph, where {@code resources} is a name like any other. */
  public CelSource withPlainResources() {
    List<Mention> plain =
        mentions.stream()
            .map(
                one ->
                    one.survivesExclusion()
                        ? new Mention(IncludedResources.NAME, one.at(), false)
                        : one)
            .toList();
    return new CelSource(text, path, pieces, plain);
  }

  /** The mentions of each {@code ${ }} in turn. */
  public List<List<Mention>> mentionsByExpression() {
    return pieces.stream().map(piece -> Mentions.in(piece).toList()).toList();
  }

  /** Whether the string is exactly one expression, whose value may then be of any type. */
  public boolean isStandalone() {
    Snippet first = pieces.getFirst().snippet();
    return first.start() == 2 && first.end() == text.length() - 1;
  }

  /**
   * The names that are part of a function's name, unless an iterator has them. They are not among
   * the mentions, since a resource is never a string and so cannot be meant.
   */
  public List<String> possibleIterators() {
    return pieces.stream().flatMap(Mentions::possibleIterators).toList();
  }

  /** Whether all that is read of an object is its name, namespace or UID. */
  public boolean readsOnlyNameOf(String variable) {
    return Mentions.readOnlyNameOf(variable, pieces);
  }

  /** The time to check an expression grows with the square of its operations. */
  public long checkingWork() {
    return pieces.stream().mapToLong(piece -> Math.powExact(piece.operations(), 2)).sum();
  }

  /** The first call of {@code omit()}. */
  public Optional<Place> omitCall() {
    return pieces.stream()
        .<Place>flatMap(piece -> piece.calls("", "omit").stream().map(piece::placeOf))
        .findFirst();
  }

  /** The distinct types that {@code runtime.newCondition} is given as string literals. */
  public List<String> literalConditionTypes() {
    return pieces.stream().flatMap(ConditionCalls::literalTypes).distinct().toList();
  }

  /** Empty once the mistakes are reported. */
  public Optional<Expression> check(Scope scope, Findings findings) {
    return checkFor(new Field(Optional.empty(), false), scope, findings);
  }

  /** Also requires the result to fit a template's field. */
  public Optional<Expression> checkFor(Field field, Scope scope, Findings findings) {
    return CelSourceCheck.of(this, scope, Optional.of(field), findings);
  }

  /** For a value that other expressions will read back by its own type. */
  public Optional<Expression> checkForReading(Scope scope, Findings findings) {
    return CelSourceCheck.of(this, scope, Optional.empty(), findings);
  }

  /** The plain text before each expression, and after the last. */
  List<String> literals() {
    var literals = new ArrayList<String>();
    int from = 0;
    for (Parsed piece : pieces) {
      literals.add(text.substring(from, piece.snippet().start() - 2));
      from = piece.snippet().end() + 1;
    }
    literals.add(text.substring(from));
    return List.copyOf(literals);
  }
}
