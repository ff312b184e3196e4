package dev.jackdaw.core.cel.check;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelMap;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the results that kro lets through though no API server would (E7). They are accepted, since
 * they may never be computed.
 */
public final class DoubtfulResults {
  private DoubtfulResults() {}

  /** Why the expression's result may not fit the field. */
  public static Optional<String> of(Checked expression, Type field) {
    return in(expression, expression.root(), field).findFirst();
  }

  private static Stream<String> in(Checked whole, CelExpr written, Type field) {
    return Assignability.branches(written)
        .flatMap(
            node -> {
              if (CelTrees.function(node).equals("dyn")) {
                return in(whole, node.call().args().getFirst(), field);
              }
              if (CelTrees.isList(node) && field instanceof ListOf list) {
                return node.list().elements().stream()
                    .flatMap(item -> in(whole, item, list.element()));
              }
              if (CelTrees.isMap(node) && !(field instanceof ListOf)) {
                return node.map().entries().stream().flatMap(entry -> in(whole, entry, field));
              }
              return between(whole.typeOf(node), field).stream();
            });
  }

  private static Stream<String> in(Checked whole, CelMap.Entry entry, Type field) {
    if (field instanceof MapOf map) {
      return in(whole, entry.value(), map.value());
    }
    Optional<String> key = CelTrees.stringLiteral(entry.key());
    if (key.isEmpty() || !(field instanceof ObjectType object)) {
      return Stream.empty();
    }
    ObjectType.Member member = object.find(key.get());
    if (member != null) {
      return in(whole, entry.value(), member.type());
    }
    if (object.preservesUnknownFields()) {
      return Stream.empty();
    }
    return Stream.of(
        "there is no field `" + key.get() + "`" + Assignability.hintFor(key.get(), object));
  }

  private static Optional<String> between(Type result, Type field) {
    return switch (result) {
      case OptionalOf(var value) -> between(value, field);
      case ListOf from when field instanceof ListOf to -> between(from.element(), to.element());
      case MapOf from when field instanceof MapOf to -> between(from.value(), to.value());
      case MapOf _ when field instanceof ListOf ->
          Optional.of("a map is given where a list is wanted");
      case ListOf _ when field instanceof ObjectType ->
          Optional.of("a list is given where an object is wanted");
      case Scalar scalar
          when field instanceof ObjectType && scalar != Scalar.DYN && scalar != Scalar.NULL ->
          Optional.of("a value of type %s is given where an object is wanted".formatted(scalar));
      default -> Optional.empty();
    };
  }
}
