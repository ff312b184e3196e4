package dev.jackdaw.core.cel.check;

import com.google.common.collect.ImmutableList;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelReference;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.Scalar;
import java.util.List;
import java.util.stream.IntStream;

/** An expression whose types are known. */
public record Checked(
    Parsed parsed, CelAbstractSyntaxTree tree, CelTypes types, CelLibrary library) {
  /** The parsed tree, with each qualified name made one name. */
  public CelExpr root() {
    return tree.getExpr();
  }

  public Type type() {
    return typeOf(root());
  }

  Type typeOf(CelExpr node) {
    return tree.getType(node.id()).map(types::fromCel).orElse(Scalar.DYN);
  }

  /** The function that a parsed node calls, with its qualifier, or the empty string. */
  String functionOf(CelExpr node) {
    return tree.getReference(node.id()).stream()
        .flatMap(reference -> reference.overloadIds().stream())
        .findFirst()
        .map(Checker::functionOfOverload)
        .orElse("");
  }

  /**
   * The overloads among which a call chooses when it runs. As in kro, a function that the checker
   * narrowed to one overload keeps to it, while an operator takes whatever it is given.
   */
  public List<Overload> candidates(CelExpr call) {
    String function = CelTrees.function(call);
    int count = CelTrees.operands(call.call()).size();
    List<String> chosen =
        tree.getReference(call.id()).map(CelReference::overloadIds).orElse(ImmutableList.of());
    boolean narrowed =
        chosen.size() == 1 && Character.isLetter(function.charAt(0)) && !function.equals("size");
    List<Overload> all = library.overloads(function);
    return IntStream.range(0, all.size())
        .filter(index -> !narrowed || chosen.contains(Checker.overloadId(function, index)))
        .mapToObj(all::get)
        .filter(
            overload ->
                overload.parameters().size() == count
                    && overload.member() == call.call().target().isPresent())
        .toList();
  }
}
