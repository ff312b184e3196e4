package dev.jackdaw.core.cel;

import static java.util.Objects.requireNonNull;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelCall;
import dev.cel.common.ast.CelExpr.CelComprehension;
import dev.jackdaw.core.cel.check.FreeNames;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.value.IncludedResources;
import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates an expression with terms in place of values. */
record TermBuilder(Function<String, Term> variables) {
  /** Names can be defined by each other, so without a bound a term could double at every step. */
  private static final int MOST_PARTS = 1_000;

  private static final Set<String> TRANSPARENT = Set.of("string", "dyn", "value", "optional.of");
  private static final Pattern ESCAPE = Pattern.compile("__([a-z]+)__");
  private static final Map<String, String> ESCAPED =
      Map.of("dash", "-", "dot", ".", "slash", "/", "underscores", "__");

  static Term of(CelSource source, Function<String, Term> variables) {
    var terms = new TermBuilder(variables);
    List<String> literals = source.literals();
    var pieces = new ArrayList<Term>();
    for (int i = 0; i < source.pieces().size(); i++) {
      pieces.add(Term.of(literals.get(i)));
      pieces.add(terms.of(source.pieces().get(i).root()));
    }
    pieces.add(Term.of(literals.getLast()));
    return bounded(Term.joined(pieces), source.text());
  }

  /** A term that is too large keeps only what it reads. */
  private static Term bounded(Term term, String origin) {
    var parts = new ArrayList<>(List.of(term));
    for (int next = 0; next < parts.size() && parts.size() <= MOST_PARTS; next++) {
      parts.addAll(parts.get(next).parts());
    }
    return parts.size() <= MOST_PARTS
        ? term
        : new Term.Call(
            Term.LOOP, Stream.concat(Stream.of(Term.of(origin)), term.reads().stream()).toList());
  }

  Term of(CelExpr node) {
    return switch (node.getKind()) {
      case CONSTANT -> constant(node.constant());
      case IDENT -> variables.apply(node.ident().name());
      case SELECT ->
          node.select().testOnly()
              ? new Term.Call("has", List.of(selection(node)))
              : selection(node);
      case LIST -> new Term.Items(all(node.list().elements()));
      case MAP -> map(all(CelTrees.children(node)));
      case COMPREHENSION -> loop(node.comprehension());
      case CALL -> CelTrees.selectedField(node).isPresent() ? selection(node) : call(node.call());
      case STRUCT, NOT_SET -> new Term.Absent();
    };
  }

  private List<Term> all(List<CelExpr> nodes) {
    return nodes.stream().map(this::of).toList();
  }

  private Term selection(CelExpr node) {
    CelExpr operand = CelTrees.children(node).getFirst();
    String field = CelTrees.selectedField(node).orElseThrow();
    return CelTrees.identifier(operand).equals(IncludedResources.NAME)
            && of(operand) instanceof Term.Absent
        ? new Term.Call(Term.ONE_OF, List.of(variables.apply(field), new Term.Absent()))
        : of(operand)
            .get(
                ESCAPE.matcher(field).replaceAll(word -> unescaped(requireNonNull(word.group(1)))));
  }

  private Term call(CelCall call) {
    String qualifier = call.target().map(CelTrees::identifier).orElse("");
    boolean isQualified =
        FreeNames.isQualified(call, CelLibrary.ofDefinitions())
            && (!FreeNames.mayEditVariable(call)
                || variables.apply(qualifier) instanceof Term.Absent);
    String function = isQualified ? qualifier + "." + call.function() : call.function();
    List<Term> operands = all(isQualified ? call.args() : CelTrees.operands(call));
    if (TRANSPARENT.contains(function)) {
      return operands.getFirst();
    }
    return switch (function) {
      case "omit", "optional.none" -> new Term.Absent();
      case "orValue", "or" -> new Term.Call(Term.ONE_OF, operands);
      case "_[_]", "_[?_]" ->
          operands.getLast() instanceof Term.Constant key
              ? operands.getFirst().get(key.constant())
              : new Term.Call(function, operands);
      case "_+_" ->
          operands.stream().anyMatch(TermBuilder::isText)
              ? Term.joined(operands)
              : new Term.Call(function, operands);
      case "format" -> formatted(operands).orElse(new Term.Call(function, operands));
      default -> new Term.Call(function, operands);
    };
  }

  private static boolean isText(Term term) {
    return term instanceof Term.Text
        || (term instanceof Term.Constant(var value) && value.isString());
  }

  private static Optional<Term> formatted(List<Term> operands) {
    List<String> around = List.of(operands.getFirst().constant().split("%[sd]", -1));
    if (!(operands.getLast() instanceof Term.Items(var arguments))
        || arguments.isEmpty()
        || arguments.size() != around.size() - 1
        || around.stream().anyMatch(text -> text.contains("%"))) {
      return Optional.empty();
    }
    var pieces = new ArrayList<>(List.of(Term.of(around.getFirst())));
    for (int i = 0; i < arguments.size(); i++) {
      pieces.addAll(List.of(arguments.get(i), Term.of(around.get(i + 1))));
    }
    return Optional.of(Term.joined(pieces));
  }

  private static Term map(List<Term> keysAndValues) {
    var entries = new LinkedHashMap<String, Term>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      if (!(keysAndValues.get(i) instanceof Term.Constant key)) {
        return new Term.Call("map", keysAndValues);
      }
      entries.put(key.constant(), keysAndValues.get(i + 1));
    }
    return new Term.Fields(entries, new Term.Absent());
  }

  /** {@code cel.bind} is a loop over nothing, whose accumulator is the name. */
  private Term loop(CelComprehension loop) {
    Term range = of(loop.iterRange());
    if (range.equals(new Term.Items(List.of()))) {
      return with(loop.accuVar(), of(loop.accuInit())).of(loop.result());
    }
    Term item = range.get(Term.ITEM);
    TermBuilder body =
        with(loop.accuVar(), new Term.Absent())
            .with(loop.iterVar(), item)
            .with(loop.iterVar2(), item);
    return new Term.Call(Term.LOOP, List.of(range, body.of(loop.loopStep())));
  }

  TermBuilder with(String name, Term value) {
    Term bound = bounded(value, name);
    return new TermBuilder(other -> other.equals(name) ? bound : variables.apply(other));
  }

  private static Term constant(CelConstant constant) {
    return switch (constant.getKind()) {
      case STRING_VALUE -> Term.of(constant.stringValue());
      case INT64_VALUE -> new Term.Constant(Json.NODES.numberNode(constant.int64Value()));
      case DOUBLE_VALUE -> new Term.Constant(Json.NODES.numberNode(constant.doubleValue()));
      case BOOLEAN_VALUE -> new Term.Constant(Json.NODES.booleanNode(constant.booleanValue()));
      case NULL_VALUE -> new Term.Absent();
      default -> new Term.Call(constant.toString(), List.of());
    };
  }

  private static String unescaped(String word) {
    return ESCAPED.getOrDefault(word, word);
  }
}
