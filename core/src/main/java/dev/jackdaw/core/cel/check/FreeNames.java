package dev.jackdaw.core.cel.check;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelCall;
import dev.cel.common.ast.CelExpr.CelComprehension;
import dev.jackdaw.core.cel.library.AddedFunctions;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.value.TypeValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The identifiers that no macro binds, in order of occurrence, scoped as CEL does (D12). */
public final class FreeNames {
  /** What an identifier seems to be, before any variable is known. */
  public enum Role {
    VARIABLE,
    TYPE,
    QUALIFIER,
    /** A qualifier, unless a variable has its name. */
    QUALIFIER_OR_VARIABLE
  }

  public record Use(String name, CelExpr node, Role role) {}

  private final CelLibrary library;
  private final boolean asksForType;
  private final List<Use> uses = new ArrayList<>();

  private FreeNames(CelLibrary library, boolean asksForType) {
    this.library = library;
    this.asksForType = asksForType;
  }

  public static List<Use> in(Parsed parsed, CelLibrary library) {
    var names = new FreeNames(library, !parsed.calls("", "type").isEmpty());
    names.visit(parsed.root(), Set.of(), false);
    Map<Long, Integer> positions = parsed.tree().getSource().getPositionsMap();
    // A macro may repeat its receiver, and may put it after its arguments.
    var ordered = new TreeMap<Integer, Use>();
    names.uses.forEach(use -> ordered.putIfAbsent(positions.getOrDefault(use.node().id(), 0), use));
    return List.copyOf(ordered.values());
  }

  /** Whether the call is of a global function such as {@code json.marshal}, perhaps misspelt. */
  public static boolean isQualified(CelCall call, CelLibrary library) {
    String qualifier = call.target().map(CelTrees::identifier).orElse("");
    // In kro, `regex.replace(old, new)` and `regex.replace(old, new, 1)` edit the variable `regex`.
    boolean editsVariable =
        isRegexReplace(call, 2) || (isRegexReplace(call, 3) && isInt(call.args().get(2)));
    return !editsVariable && library.isQualifier(qualifier, call.function());
  }

  /** Whether only the type of its last argument can tell the function from a variable's method. */
  public static boolean mayEditVariable(CelCall call) {
    return isRegexReplace(call, 3) && !CelTrees.isConstant(call.args().get(2));
  }

  private static boolean isRegexReplace(CelCall call, int arguments) {
    String qualifier = call.target().map(CelTrees::identifier).orElse("");
    return call.args().size() == arguments
        && functionOf(qualifier, call).equals(AddedFunctions.REGEX_REPLACE);
  }

  /** The name of the function that a node calls, with its qualifier, or the empty string. */
  static String functionOf(CelExpr node, CelLibrary library) {
    return !CelTrees.function(node).isEmpty() && isQualified(node.call(), library)
        ? functionOf(CelTrees.identifier(node.call().target().orElseThrow()), node.call())
        : CelTrees.function(node);
  }

  private static String functionOf(String qualifier, CelCall call) {
    return qualifier + "." + call.function();
  }

  private static boolean isInt(CelExpr node) {
    return node.getKind() == CelExpr.ExprKind.Kind.CONSTANT
        && node.constant().getKind() == CelConstant.Kind.INT64_VALUE;
  }

  /**
   * A resource may be called {@code list} or {@code map}, so such a name is taken for a type only
   * where it is compared, in an expression that calls {@code type()}.
   */
  private void visit(CelExpr node, Set<String> bound, boolean compared) {
    switch (node.getKind()) {
      case IDENT -> {
        String name = node.ident().name();
        if (!bound.contains(name)) {
          boolean isType = compared && asksForType && TypeValue.NAMES.contains(name);
          uses.add(new Use(name, node, isType ? Role.TYPE : Role.VARIABLE));
        }
      }
      case SELECT -> {
        if (asksForType && compared && TypeValue.NAMES.contains(CelTrees.path(node))) {
          uses.add(new Use(CelTrees.path(node), node, Role.TYPE));
        } else {
          visit(node.select().operand(), bound, false);
        }
      }
      case CALL -> visitCall(node.call(), bound);
      case COMPREHENSION -> visitLoop(node.comprehension(), bound);
      default -> CelTrees.children(node).forEach(child -> visit(child, bound, compared));
    }
  }

  private void visitCall(CelCall call, Set<String> bound) {
    if (call.target().isPresent()) {
      CelExpr target = call.target().get();
      if (isQualified(call, library)) {
        String name = CelTrees.identifier(target);
        boolean mayBeFree = mayEditVariable(call) && !bound.contains(name);
        uses.add(new Use(name, target, mayBeFree ? Role.QUALIFIER_OR_VARIABLE : Role.QUALIFIER));
      } else {
        visit(target, bound, false);
      }
    }
    boolean compares = Set.of("_==_", "_!=_", "@in").contains(call.function());
    call.args().forEach(argument -> visit(argument, bound, compares));
  }

  private void visitLoop(CelComprehension loop, Set<String> bound) {
    visit(loop.iterRange(), bound, false);
    visit(loop.accuInit(), bound, false);
    var inner = new HashSet<>(bound);
    inner.add(loop.accuVar());
    visit(loop.result(), inner, false);
    inner.add(loop.iterVar());
    inner.add(loop.iterVar2());
    visit(loop.loopStep(), inner, false);
  }
}
