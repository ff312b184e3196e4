package dev.jackdaw.core.cel.library;

import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.OpaqueValue;
import dev.jackdaw.core.cel.value.Values;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One signature of a function.
 *
 * @param member whether the first parameter is written before the dot
 * @param body null for an operator that the evaluator runs itself, because it is lazy or may wait
 */
public record Overload(
    String function,
    boolean member,
    List<Type> parameters,
    Type result,
    @Nullable Function<Arguments, Object> body) {

  /**
   * Whether values of these classes may be passed. As in kro, a list is judged by its first item.
   */
  public boolean admits(Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (!admits(parameters.get(i), arguments[i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean admits(Type type, Object value) {
    if (type instanceof Scalar scalar) {
      return scalar == Scalar.DYN || scalar == Values.scalarOf(value);
    }
    return switch (type) {
      case ListOf of ->
          value instanceof List<?> list
              && (!(of.element() instanceof Scalar)
                  || list.isEmpty()
                  || admits(of.element(), Values.items(list).getFirst()));
      case MapOf _ -> value instanceof MapValue;
      case OptionalOf _ -> value instanceof Optional;
      case Opaque _ -> value instanceof OpaqueValue opaque && opaque.type().equals(type);
      default -> true;
    };
  }

  /** For example {@code string.charAt(int)}. Unique in a library. */
  public String signature() {
    return describe(function, member, parameters);
  }

  /** A call as an author would write it, with types in place of the arguments. */
  public static String describe(String function, boolean member, List<?> types) {
    List<String> names = types.stream().map(Object::toString).toList();
    if (function.equals("@in")) {
      return String.join(" in ", names);
    }
    if (function.endsWith("_") || function.startsWith("_")) {
      return function
          .replaceAll("_([^_\\[]+)(?=_)", "_ $1 ")
          .replace("%", "%%")
          .replace("_", "%s")
          .formatted(names.toArray());
    }
    String receiver = member ? names.getFirst() + "." : "";
    String name = function.startsWith("@sortBy") ? "sortBy" : function;
    String arguments = String.join(", ", names.subList(member ? 1 : 0, names.size()));
    return receiver + name + "(" + arguments + ")";
  }
}
