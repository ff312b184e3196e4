package dev.jackdaw.core.cel;

import dev.cel.common.ast.CelExpr;
import dev.jackdaw.core.cel.check.Assignability;
import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.check.Checker;
import dev.jackdaw.core.cel.check.ConditionCalls;
import dev.jackdaw.core.cel.check.DoubtfulResults;
import dev.jackdaw.core.cel.check.Fit;
import dev.jackdaw.core.cel.check.LiteralArguments;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.run.Program;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Origin;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.value.IncludedResources;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Types the pieces of one string, then the whole. Its findings are its own, and start empty. */
final class CelSourceCheck {
  private final CelSource source;
  private final Scope scope;
  private final Findings findings = new Findings();
  private final Map<String, Scope.Variable> variables = new LinkedHashMap<>();
  private final Map<String, Type> types = new HashMap<>();
  private final Map<String, Type> included = new HashMap<>();

  private CelSourceCheck(CelSource source, Scope scope) {
    this.source = source;
    this.scope = scope;
  }

  /** With no field, the result is written as its own type. */
  static Optional<Expression> of(
      CelSource source, Scope scope, Optional<Field> field, Findings findings) {
    if (findings.isFull()) {
      return Optional.empty();
    }
    var check = new CelSourceCheck(source, scope);
    Optional<Expression> expression = check.run(field);
    findings.addAll(check.findings);
    return expression;
  }

  private Optional<Expression> run(Optional<Field> field) {
    source.mentions().forEach(this::resolve);
    for (String name : source.possibleIterators()) {
      scope.find(name).filter(Scope.Variable::local).ifPresent(found -> declare(found, types));
    }
    if (!included.isEmpty()) {
      types.put(IncludedResources.NAME, ObjectType.computed(IncludedResources.NAME, included));
    }
    List<String> literals = source.literals();
    boolean hasText = literals.stream().anyMatch(literal -> !literal.isEmpty());
    var checked = new ArrayList<Checked>();
    for (Parsed piece : source.pieces()) {
      ConditionCalls.check(piece, findings);
      Checker.check(piece, CelLibrary.ofDefinitions(), types, findings).ifPresent(checked::add);
    }
    checked.forEach(piece -> LiteralArguments.check(piece, findings));
    if (hasText) {
      checked.forEach(this::requireString);
    }
    if (checked.size() < source.pieces().size()) {
      return Optional.empty();
    }
    Type type = hasText ? Scalar.STRING : sum(checked);
    Type target = field.isPresent() ? requireFit(field.get(), type, checked) : type;
    if (findings.hasErrors()) {
      return Optional.empty();
    }
    var pieces = new ArrayList<Expression.Piece>();
    for (Checked piece : checked) {
      pieces.add(new Expression.Piece(Program.of(piece, types.keySet()), piece.parsed().snippet()));
    }
    return Optional.of(
        new Expression(
            source.text(),
            pieces,
            hasText ? literals : List.of(),
            variables,
            new StaticType(type),
            target,
            scope.hasRuntime(),
            source.isStandalone()
                ? DoubtfulResults.of(checked.getFirst(), target)
                : Optional.empty()));
  }

  private void resolve(Mention mention) {
    if (mention.name().equals(CelSource.RUNTIME)
        && !scope.hasRuntime()
        && !scope.has(CelSource.RUNTIME)) {
      findings.error(
          Code.UNKNOWN_IDENTIFIER,
          mention.at(),
          "only an entry of status.conditions can use `runtime`");
    }
    scope
        .find(mention.name())
        .ifPresent(found -> declare(found, mention.survivesExclusion() ? included : types));
  }

  private void declare(Scope.Variable variable, Map<String, Type> among) {
    variables.put(variable.name(), variable);
    among.put(variable.name(), variable.type());
  }

  private void requireString(Checked piece) {
    Type type = piece.type();
    if (type != Scalar.STRING && type != Scalar.DYN) {
      String hint =
          switch (type) {
            case OptionalOf _ -> "take the value out of the optional with `.orValue(...)`";
            case Scalar _ -> conversionHint(type);
            default ->
                source.text().strip().length()
                        == piece.parsed().snippet().text().length() + "${}".length()
                    ? "remove the white space around the expression; in YAML, write `|-` or `>-`"
                    : "convert it with `json.marshal(...)`";
          };
      findings.error(
          Code.TYPE_MISMATCH,
          piece.parsed().snippet().place(),
          "an expression inside text must be a string, but this is " + type,
          hint);
    }
  }

  /** A hash is seldom valid UTF-8, so {@code string()} of one would fail when it runs. */
  private static String conversionHint(Type scalar) {
    return scalar == Scalar.BYTES
        ? "convert it with `base64.encode(...)`, or with `string(...)` if it holds text"
        : "convert it with `string(...)`";
  }

  /** With no text between them, the pieces are whatever {@code +} makes of them. */
  private Type sum(List<Checked> pieces) {
    Type sum = pieces.getFirst().type();
    for (Checked piece : pieces.subList(1, pieces.size())) {
      Parsed addition = Parsed.of("a+b", FieldPath.ROOT, findings).orElseThrow();
      Map<String, Type> operands = Map.of("a", sum, "b", piece.type());
      Optional<Checked> added =
          Checker.check(addition, CelLibrary.ofDefinitions(), operands, new Findings());
      if (added.isEmpty()) {
        findings.error(
            Code.TYPE_MISMATCH,
            piece.parsed().snippet().place(),
            "adjacent expressions are joined by +, which does not take %s and %s"
                .formatted(sum, piece.type()),
            "convert each with `string(...)`");
        return Scalar.DYN;
      }
      sum = added.get().type();
    }
    return sum;
  }

  /** Gives the type of the field. */
  private Type requireFit(Field field, Type type, List<Checked> pieces) {
    Origin origin = Origin.variable(source.path().toString(), true, false);
    Type target = field.schema().flatMap(origin::typeOf).orElse(Scalar.DYN);
    List<CelExpr> roots = pieces.stream().map(Checked::root).toList();
    Place at =
        source.isStandalone()
            ? source.pieces().getFirst().snippet().place()
            : new Place.Value(source.path());
    switch (new Assignability(field.lenient()).of(type, target, roots)) {
      case Fit.Fits _ -> {}
      case Fit.KroRefuses(var why) -> findings.kroRefuses("E6", at, why);
      case Fit.Mismatch(var why) ->
          findings.error(
              Code.TYPE_MISMATCH,
              at,
              "the result does not fit its field: " + why,
              type instanceof Scalar && type != Scalar.NULL && target == Scalar.STRING
                  ? Optional.of(conversionHint(type))
                  : Optional.empty());
    }
    return target;
  }
}
