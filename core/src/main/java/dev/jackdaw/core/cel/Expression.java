package dev.jackdaw.core.cel;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.run.Program;
import dev.jackdaw.core.cel.syntax.Snippet;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.IncludedResources;
import dev.jackdaw.core.cel.value.JsonOutput;
import dev.jackdaw.core.cel.value.StoredJson;
import dev.jackdaw.core.cel.value.TypeValue;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A checked string value with expressions in it. Immutable, and safe to share among threads.
 *
 * @param source the string as its author wrote it, with the delimiters
 * @param literals the text around the pieces, or nothing if there is none
 * @param field the type that the result is written as
 * @param doubt why the result may not fit its field, though it is accepted
 */
public record Expression(
    String source,
    List<Piece> pieces,
    List<String> literals,
    Map<String, Scope.Variable> variables,
    StaticType type,
    Type field,
    boolean yieldsConditions,
    Optional<String> doubt) {
  record Piece(Program program, Snippet snippet) {}

  /** The variables that it reads, in order of first mention. */
  public SequencedSet<String> references() {
    var keys = new LinkedHashSet<String>();
    variables.values().forEach(variable -> keys.add(variable.key()));
    return keys;
  }

  private String keyOf(String name) {
    Scope.Variable variable = variables.get(name);
    return variable == null ? name : variable.key();
  }

  /** Its value in terms of its variables. It is parsed again, since only the tools need this. */
  public Term term(Function<String, Term> variables) {
    CelSource parsed = parsed();
    var qualifiers = new HashSet<>(parsed.possibleIterators());
    qualifiers.removeAll(this.variables.keySet());
    return TermBuilder.of(
        parsed,
        name -> qualifiers.contains(name) ? new Term.Absent() : variables.apply(keyOf(name)));
  }

  /**
   * The fields whose absence can leave it pending, as far as that is certain.
   *
   * @param isPlain the variables to look into, of which no part may be an optional
   */
  public List<Term.Read> neededReads(Function<String, Term> variables, Predicate<String> isPlain) {
    var finder = new NeededReads(new TermBuilder(name -> variables.apply(keyOf(name))), isPlain);
    return parsed().pieces().stream().flatMap(piece -> finder.in(piece.root()).stream()).toList();
  }

  private CelSource parsed() {
    return CelSource.parse(source, FieldPath.ROOT, new Findings()).orElseThrow();
  }

  /** The result as JSON. A condition comes back as an object of four strings. */
  public Evaluation evaluate(Bindings bindings, Budget budget) {
    // E3: what kro computes from plain JSON stands. Only where that fails are the types applied.
    if (variables.values().stream().anyMatch(Scope.Variable::raw)) {
      Evaluation plain =
          budget.forOneExpression(() -> Evaluation.of(() -> evaluate(bindings, true, budget)));
      if (plain instanceof Evaluation.Value || plain instanceof Evaluation.Omitted) {
        return plain;
      }
    }
    return budget.forOneExpression(() -> Evaluation.of(() -> evaluate(bindings, false, budget)));
  }

  private Evaluation evaluate(Bindings bindings, boolean raw, Budget budget) {
    Function<String, @Nullable Object> stored =
        name -> {
          Scope.Variable variable = requireNonNull(variables.get(name));
          JsonNode json = bindings.valueOf(variable.key());
          return json == null
              ? null
              : StoredJson.read(json, raw && variable.raw() ? Scalar.DYN : variable.type(), budget);
        };
    Function<String, @Nullable Object> values =
        name ->
            name.equals(IncludedResources.NAME) && !variables.containsKey(name)
                ? new IncludedResources(stored, bindings::isExcluded)
                : stored.apply(name);
    Object result = literals.isEmpty() ? sum(values, budget) : text(values, budget);
    if (yieldsConditions) {
      return new Evaluation.Value(new JsonOutput(budget).ofConditions(result));
    }
    return JsonOutput.isOmitted(result)
        ? new Evaluation.Omitted()
        : new Evaluation.Value(new JsonOutput(budget).of(result, field));
  }

  private Object sum(Function<String, @Nullable Object> values, Budget budget) {
    Object sum = pieces.getFirst().program().run(values, budget);
    for (Piece piece : pieces.subList(1, pieces.size())) {
      sum = Program.add(sum, piece.program().run(values, budget), piece.snippet(), budget);
    }
    return sum;
  }

  private String text(Function<String, @Nullable Object> values, Budget budget) {
    var text = new StringBuilder();
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      Object value = piece.program().run(values, budget);
      if (!(value instanceof String part)) {
        String where = piece.snippet().describe(piece.snippet().start());
        throw new CelFailure(
            "an expression inside text must be a string, but this is %s (%s)"
                .formatted(TypeValue.of(value), where));
      }
      budget.append(text, literals.get(i));
      budget.append(text, part);
    }
    budget.append(text, literals.getLast());
    return text.toString();
  }

  @Override
  public String toString() {
    return source;
  }
}
