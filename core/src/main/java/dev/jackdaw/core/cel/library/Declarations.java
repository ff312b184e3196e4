package dev.jackdaw.core.cel.library;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Parameter;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.type.Type.TypeOf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gathers overloads from signatures such as {@code slice(list(T), int, int) list(T)}. The first
 * parameter of a member function is its receiver.
 */
final class Declarations {
  private final Map<String, List<Overload>> functions = new HashMap<>();
  private final Map<String, Type> named = new HashMap<>();

  Declarations() {
    for (Scalar scalar : Scalar.values()) {
      named.put(scalar.toString(), scalar);
    }
    List.of("T", "K", "V").forEach(name -> named.put(name, new Parameter(name)));
  }

  /** Lets later signatures use a type by a short name. */
  void type(String name, Type type) {
    named.put(name, type);
  }

  void global(String signature, Function<Arguments, Object> body) {
    add(signature, false, body);
  }

  void member(String signature, Function<Arguments, Object> body) {
    add(signature, true, body);
  }

  /** Declares functions that the evaluator runs itself. */
  void intrinsic(boolean member, String... signatures) {
    for (String signature : signatures) {
      add(signature, member, null);
    }
  }

  Map<String, List<Overload>> functions() {
    return Map.copyOf(functions);
  }

  private void add(String signature, boolean member, @Nullable Function<Arguments, Object> body) {
    int open = signature.indexOf('(');
    String name = signature.substring(0, open);
    var rest = new ArrayDeque<String>();
    for (var tokens = new StringTokenizer(signature.substring(open), "(), ", true);
        tokens.hasMoreTokens(); ) {
      String token = tokens.nextToken();
      if (!token.equals(" ") && !token.equals(",")) {
        rest.add(token);
      }
    }
    List<Type> parameters = readTypes(rest);
    functions
        .computeIfAbsent(name, _ -> new ArrayList<>())
        .add(new Overload(name, member, parameters, readType(rest), body));
  }

  private List<Type> readTypes(Deque<String> rest) {
    var types = new ArrayList<Type>();
    rest.remove();
    while (!rest.element().equals(")")) {
      types.add(readType(rest));
    }
    rest.remove();
    return List.copyOf(types);
  }

  private Type readType(Deque<String> rest) {
    String name = rest.remove();
    return switch (name) {
      case "list" -> new ListOf(readTypes(rest).getFirst());
      case "optional" -> new OptionalOf(readTypes(rest).getFirst());
      case "type" -> new TypeOf(readTypes(rest).getFirst());
      case "map" -> {
        List<Type> parts = readTypes(rest);
        yield new MapOf(parts.getFirst(), parts.getLast());
      }
      default -> requireNonNull(named.get(name), name);
    };
  }
}
