package dev.jackdaw.core.cel.syntax;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelComprehension;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Refuses an expression on which the checker, which has no budget, would run too long. */
final class Complexity {
  static final int MAX_CHARACTERS = 100_000;
  static final int MAX_DEPTH = 250;

  /** The checker's time grows with the square of the nodes that are not literals. */
  private static final int MAX_OPERATIONS = 5_000;

  private static final int MAX_TYPE_DEPTH = 64;

  /**
   * A map is the one type with two parts, so only a map whose key has the type of a variable can
   * double a type's size.
   */
  private static final int MAX_VARIABLE_KEYS = 10;

  private int deepestType;
  private int variableKeys;

  private Complexity() {}

  /** The limit that the expression is past, in words. */
  static Optional<String> excess(Parsed parsed) {
    if (parsed.nodes().stream().filter(node -> !Trees.isConstant(node)).count() > MAX_OPERATIONS) {
      return Optional.of(
          "the expression has more than the limit of " + MAX_OPERATIONS + " operations");
    }
    var complexity = new Complexity();
    complexity.typeDepth(parsed.root(), Map.of());
    if (complexity.variableKeys > MAX_VARIABLE_KEYS) {
      return Optional.of(
          "the expression has more than the limit of "
              + MAX_VARIABLE_KEYS
              + " maps whose key is a macro's variable; write such a key as string(k) or dyn(k)");
    }
    return complexity.deepestType > MAX_TYPE_DEPTH
        ? Optional.of(
            "the expression nests lists and maps deeper than the limit of " + MAX_TYPE_DEPTH)
        : Optional.empty();
  }

  /** How many lists, maps and optionals the expression may put around a variable's type. */
  private int typeDepth(CelExpr node, Map<String, Integer> locals) {
    int depth =
        switch (node.getKind()) {
          case IDENT -> locals.getOrDefault(node.ident().name(), 0);
          case COMPREHENSION -> loopDepth(node.comprehension(), locals);
          default -> {
            int deepest = 0;
            for (CelExpr child : Trees.children(node)) {
              deepest = Math.max(deepest, typeDepth(child, locals));
            }
            yield deepest + (wraps(node) ? 1 : 0);
          }
        };
    if (Trees.isMap(node)
        && node.map().entries().stream()
            .anyMatch(entry -> mayHaveTypeOfLocal(entry.key(), locals))) {
      variableKeys++;
    }
    deepestType = Math.max(deepestType, depth);
    return depth;
  }

  private int loopDepth(CelComprehension loop, Map<String, Integer> locals) {
    int range = typeDepth(loop.iterRange(), locals);
    int start = typeDepth(loop.accuInit(), locals);
    var inner = new HashMap<>(locals);
    inner.put(loop.iterVar(), Math.max(0, range - 1));
    inner.put(loop.iterVar2(), Math.max(0, range - 1));
    inner.put(loop.accuVar(), start);
    inner.put(loop.accuVar(), Math.max(start, typeDepth(loop.loopStep(), inner)));
    return typeDepth(loop.result(), inner);
  }

  private static boolean wraps(CelExpr node) {
    return Trees.isList(node)
        || Trees.isMap(node)
        || Set.of("of", "ofNonZeroValue", "type", "cel.@mapInsert").contains(Trees.function(node));
  }

  private static boolean mayHaveTypeOfLocal(CelExpr key, Map<String, Integer> locals) {
    String function = Trees.function(key);
    if (Set.of("string", "dyn", "int", "format").contains(function)
        || (function.equals("_+_") && key.call().args().stream().anyMatch(Trees::isConstant))) {
      return false;
    }
    return locals.containsKey(Trees.identifier(key))
        || Trees.children(key).stream().anyMatch(child -> mayHaveTypeOfLocal(child, locals));
  }
}
