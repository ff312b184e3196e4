package dev.jackdaw.core.cel.library;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Parameter;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.type.Type.TypeOf;
import dev.jackdaw.core.cel.value.OpaqueValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gathers overloads from signatures such as {@code slice(list(T), int, int) list(T)}. The first
 * parameter of a member function is its receiver.
 */
final class CelDeclarations {
  private static final Pattern TOKEN = Pattern.compile("[()]|\\w+");

  private final Map<String, List<Overload>> functions = new HashMap<>();
  private final Map<String, Type> named = new HashMap<>();

  CelDeclarations() {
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

  /** Declares a member function both with and without its last parameter. */
  void memberWithOptional(String signature, Function<Arguments, Object> body) {
    int comma = signature.lastIndexOf(',');
    member(
        signature.substring(0, comma) + signature.substring(signature.indexOf(')', comma)), body);
    member(signature, body);
  }

  /** Declares a type, a function that makes one from text, and a function that tests the text. */
  <T extends OpaqueValue> void parsed(
      String name,
      Opaque type,
      String maker,
      String test,
      String description,
      Function<String, Optional<T>> parser) {
    type(name, type);
    global(test + "(string) bool", a -> parser.apply(a.toParse(0)).isPresent());
    global(maker + "(string) " + name, a -> a.parse(0, parser, description));
  }

  /** Declares the comparisons that Kubernetes gives its own types in place of operators. */
  <T extends Comparable<T>> void ordered(String name, Class<T> type) {
    ToLongFunction<Arguments> order = a -> Integer.signum(a.get(0, type).compareTo(a.get(1, type)));
    String parameters = "(" + name + ", " + name + ") ";
    member("compareTo" + parameters + "int", order::applyAsLong);
    member("isLessThan" + parameters + "bool", a -> order.applyAsLong(a) < 0);
    member("isGreaterThan" + parameters + "bool", a -> order.applyAsLong(a) > 0);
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
    TOKEN.matcher(signature.substring(open)).results().forEach(token -> rest.add(token.group()));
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
