package dev.jackdaw.core.cel;

import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.check.Checker;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.syntax.Fragment;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.ListOf;
import dev.jackdaw.core.cel.type.Type.MapOf;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Parameter;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what the last word of an unfinished expression can be. The checker supplies the types. */
public final class Symbols {
  private static final Pattern STEP = Pattern.compile("\\[\\*]|[^.\\[]+");
  private static final List<Symbol.Callable> GLOBAL_MACROS =
      List.of(
          new Symbol.Callable("has", List.of("has(object.field) bool")),
          new Symbol.Callable("cel.bind", List.of("cel.bind(name, value, expression)")));

  private final CelLibrary library;
  private final boolean hasRuntime;
  private final Map<String, Type> types = new HashMap<>();
  private final Map<String, Symbol> variables = new TreeMap<>();

  private Symbols(Scope scope, CelLibrary library) {
    this.library = library;
    hasRuntime = scope.hasRuntime();
    for (String name : scope.names()) {
      Type type = scope.find(name).orElseThrow().type();
      types.put(name, type);
      variables.put(name, new Symbol.Variable(name, type.toString()));
    }
  }

  /** In a {@code ${ }}. */
  public static List<Symbol> inExpression(Fragment fragment, Scope scope) {
    return new Symbols(scope, CelLibrary.ofDefinitions()).at(fragment);
  }

  /** In a bare expression, such as a validation rule or a {@link Formula}. */
  public static List<Symbol> inRule(Fragment fragment, Scope scope) {
    return new Symbols(scope, CelLibrary.ofRules()).at(fragment);
  }

  private List<Symbol> at(Fragment fragment) {
    fragment.bindings().forEach(this::bind);
    if (fragment.receiver().isEmpty()) {
      return Stream.concat(variables.values().stream(), globals("")).toList();
    }
    String receiver = fragment.receiver().get().strip();
    return Stream.concat(
            typeOf(receiver).stream()
                .flatMap(type -> Stream.concat(fieldsOf(type), methodsOf(type))),
            globals(receiver + "."))
        .toList();
  }

  private void bind(Fragment.Binding binding) {
    Type source = typeOf(binding.source()).orElse(Scalar.DYN);
    boolean isPair = binding.variables().size() == 2;
    List<Type> values =
        switch (source) {
          case Type _ when !binding.ranges() -> List.of(source);
          case ListOf list ->
              isPair ? List.of(Scalar.INT, list.element()) : List.of(list.element());
          case MapOf map -> List.of(map.key(), map.value());
          case OptionalOf(var value) -> List.of(value, Scalar.DYN);
          default -> List.of(Scalar.DYN, Scalar.DYN);
        };
    for (int i = 0; i < binding.variables().size(); i++) {
      Fragment.Token name = binding.variables().get(i);
      types.put(name.text(), values.get(i));
      variables.put(
          name.text(), new Symbol.Bound(name.text(), values.get(i).toString(), name.start()));
    }
  }

  private Optional<Type> typeOf(String expression) {
    var ignored = new Findings();
    return Parsed.of(expression, FieldPath.ROOT, ignored)
        .flatMap(parsed -> Checker.check(parsed, library, types, ignored))
        .map(Checked::type);
  }

  private static Stream<Symbol> fieldsOf(Type type) {
    if (!((type instanceof OptionalOf(var value) ? value : type) instanceof ObjectType object)) {
      return Stream.empty();
    }
    return object.spellings().stream()
        .map(
            name -> {
              ObjectType.Member field = object.select(name).orElseThrow();
              return new Symbol.Member(
                  name,
                  field.type().toString(),
                  object.descriptionOf(field.key()),
                  originOf(object).key(field.key()));
            });
  }

  private static FieldPath originOf(ObjectType object) {
    return new FieldPath(
        STEP.matcher(object.path())
            .results()
            .map(MatchResult::group)
            .<FieldPath.Step>map(
                step -> step.equals("[*]") ? new FieldPath.Index(0) : new FieldPath.Key(step))
            .toList());
  }

  private Stream<Symbol.Callable> methodsOf(Type type) {
    Stream<Symbol.Callable> macros =
        Fragment.MACROS.keySet().stream()
            .filter(name -> takesMacro(type, name))
            .sorted()
            .map(name -> new Symbol.Callable(name, List.of(name + "(variable, expression)")));
    return Stream.concat(
        macros, functions(one -> one.member() && takes(one.parameters().getFirst(), type)));
  }

  private static boolean takesMacro(Type receiver, String macro) {
    return macro.startsWith("opt")
        ? receiver instanceof OptionalOf
        : receiver instanceof ListOf
            || receiver == Scalar.DYN
            || (receiver instanceof MapOf && !macro.equals("sortBy"));
  }

  private static boolean takes(Type parameter, Type value) {
    return switch (parameter) {
      case Type _ when value == Scalar.DYN -> true;
      case Parameter _ -> true;
      case ListOf list -> value instanceof ListOf given && takes(list.element(), given.element());
      case MapOf _ -> value instanceof MapOf;
      case OptionalOf _ -> value instanceof OptionalOf;
      default -> parameter == Scalar.DYN || parameter.equals(value);
    };
  }

  /** Those whose names start with the qualifier, which is then left out. */
  private Stream<Symbol.Callable> globals(String qualifier) {
    return Stream.concat(GLOBAL_MACROS.stream(), functions(one -> !one.member()))
        .filter(one -> one.name().startsWith(qualifier))
        .filter(one -> hasRuntime || !one.name().startsWith(CelSource.RUNTIME + "."))
        .map(
            one -> new Symbol.Callable(one.name().substring(qualifier.length()), one.signatures()));
  }

  private Stream<Symbol.Callable> functions(Predicate<Overload> wanted) {
    return library.names().stream()
        .sorted()
        .map(
            name ->
                new Symbol.Callable(
                    name,
                    library.overloads(name).stream()
                        .filter(wanted)
                        .map(one -> one.signature() + " " + one.result())
                        .toList()))
        .filter(function -> !function.signatures().isEmpty());
  }
}
