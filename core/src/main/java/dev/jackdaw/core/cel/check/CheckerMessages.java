package dev.jackdaw.core.cel.check;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.cel.common.ast.CelExpr;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the checker's messages into diagnostics. They carry no data, so their text is matched. */
record CheckerMessages(
    Parsed parsed,
    CelLibrary library,
    Set<String> variables,
    List<FreeNames.Use> uses,
    CelTypes types) {
  private static final Pattern NO_OVERLOAD =
      Pattern.compile(
          "found no matching overload for '.*' applied to '(?:(.*)\\.)?\\((.*?)\\)'(?: \\(candidates.*)?");

  /** What other languages call our functions. */
  private static final Map<String, String> SYNONYMS =
      Map.ofEntries(
          Map.entry("len", "size"),
          Map.entry("length", "size"),
          Map.entry("lower", "lowerAscii"),
          Map.entry("toLower", "lowerAscii"),
          Map.entry("toLowerCase", "lowerAscii"),
          Map.entry("upper", "upperAscii"),
          Map.entry("toUpper", "upperAscii"),
          Map.entry("toUpperCase", "upperAscii"),
          Map.entry("includes", "contains"),
          Map.entry("toJson", "json.marshal"),
          Map.entry("toYaml", "yaml.marshal"),
          Map.entry("yaml.encode", "yaml.marshal"),
          Map.entry("trunc", "truncate"),
          Map.entry("regexReplaceAll", "regex.replace"));

  /** Empty if the mistake merely follows from another. */
  Optional<Diagnostic> explain(String message, CelExpr node) {
    if (message.startsWith("undeclared reference")) {
      return CelTrees.function(node).isEmpty()
          ? unknownIdentifier(node)
          : Optional.of(unknownFunction(node));
    }
    if (message.startsWith("undefined field")) {
      return Optional.of(undefinedField(node, CelTrees.selectedField(node).orElse("")));
    }
    if (message.contains("*error*")) {
      return Optional.empty();
    }
    Matcher overload = NO_OVERLOAD.matcher(message);
    if (overload.matches() && !CelTrees.function(node).isEmpty()) {
      boolean member = overload.group(1) != null;
      String arguments = (member ? overload.group(1) + ", " : "") + overload.group(2);
      return Optional.of(noOverload(node, member, split(types.reworded(arguments))));
    }
    Code code = message.contains("field selection") ? Code.UNKNOWN_FIELD : Code.TYPE_MISMATCH;
    String reworded = types.reworded(message);
    var error = new Diagnostic(code, parsed.placeOf(node), reworded);
    return Optional.of(
        code == Code.UNKNOWN_FIELD && reworded.startsWith("type 'list(")
            ? error.withHint("take one item of the list with `[0]`, or each with `.map(x, ...)`")
            : error);
  }

  private Optional<Diagnostic> unknownIdentifier(CelExpr node) {
    if (isQualifier(node)) {
      return Optional.empty();
    }
    String name = CelTrees.path(node);
    return Optional.of(
        new Diagnostic(
            Code.UNKNOWN_IDENTIFIER,
            parsed.placeOf(node),
            "nothing named `" + name + "` is available here",
            Spelling.hint(name, variables)));
  }

  private Diagnostic unknownFunction(CelExpr node) {
    String name = nameOf(node);
    List<String> macros =
        List.of(
            "has",
            "all",
            "exists",
            "exists_one",
            "existsOne",
            "map",
            "filter",
            "sortBy",
            "optMap",
            "optFlatMap",
            "transformList",
            "transformMap",
            "transformMapEntry");
    if (macros.contains(name)) {
      return new Diagnostic(
          Code.UNKNOWN_FUNCTION,
          parsed.placeOf(node),
          "the macro `" + name + "` does not take these arguments");
    }
    List<String> known = Stream.concat(library.names().stream(), macros.stream()).toList();
    return new Diagnostic(
        Code.UNKNOWN_FUNCTION,
        parsed.placeOf(node),
        "unknown function `" + name + "`",
        Optional.ofNullable(SYNONYMS.get(name))
            .map("did you mean `%s`?"::formatted)
            .or(() -> Spelling.hint(name, known)));
  }

  private Diagnostic undefinedField(CelExpr node, String field) {
    Optional<ObjectType> object = types.takeMiss(field);
    String written = CelTrees.children(node).stream().findFirst().map(CelTrees::path).orElse("…");
    String owner = written.contains("…") ? object.map(ObjectType::path).orElse(written) : written;
    return new Diagnostic(
        Code.UNKNOWN_FIELD,
        parsed.placeOf(node),
        "undefined field '" + field + "' in `" + owner + "`",
        object
            .flatMap(
                type ->
                    Optional.ofNullable(type.find(field))
                        .map(member -> "write it as `" + member.name() + "`")
                        .or(() -> Spelling.hint(field, type.spellings())))
            .or(() -> instanceHint(owner, field)));
  }

  private static Optional<String> instanceHint(String owner, String field) {
    if (!owner.equals("schema")) {
      return Optional.empty();
    }
    return Optional.of(
        field.equals("status")
            ? "an instance's status is written from resources; read the resource instead"
            : "the instance's fields are under `schema.spec` and `schema.metadata`");
  }

  private Diagnostic noOverload(CelExpr node, boolean member, List<String> arguments) {
    String function = nameOf(node);
    return new Diagnostic(
        Code.TYPE_MISMATCH,
        parsed.placeOf(node),
        "found no matching overload for `" + Overload.describe(function, member, arguments) + "`",
        overloadHint(function, arguments));
  }

  private Optional<String> overloadHint(String function, List<String> arguments) {
    if (function.equals("_?_:_") && arguments.getFirst().equals("bool")) {
      if (arguments.contains("null")) {
        return Optional.of(
            "to leave a field of a template out, write `omit()` in place of `null`;"
                + " elsewhere, write `condition ? optional.of(...) : optional.none()`");
      }
      if (arguments.stream().filter(type -> type.startsWith("optional(")).count() == 1) {
        return Optional.of(
            "wrap the other branch in `optional.of(...)`,"
                + " or take the value out of the optional with `.orValue(...)`");
      }
    }
    if (arguments.stream().anyMatch(type -> type.startsWith("optional("))
        && !function.startsWith("or")) {
      return Optional.of("take the value out of an optional with `.orValue(...)`");
    }
    if (Character.isLetter(function.charAt(0))) {
      return Optional.of(
          library.overloads(function).stream()
              .map(Overload::signature)
              .collect(Collectors.joining("`, `", "there is `", "`")));
    }
    if (function.equals("_+_") && arguments.contains("string")) {
      return Optional.of("convert the other side with `string(...)`");
    }
    return arguments.stream().anyMatch(type -> type.contains("object("))
        ? Optional.of("wrap an object in `dyn(...)` to use it as a map")
        : Optional.empty();
  }

  private String nameOf(CelExpr call) {
    Optional<String> qualifier =
        call.call().target().filter(this::isQualifier).map(CelTrees::identifier);
    return qualifier.map(name -> name + ".").orElse("") + CelTrees.function(call);
  }

  private boolean isQualifier(CelExpr node) {
    return uses.stream()
        .filter(use -> use.node().id() == node.id())
        .map(FreeNames.Use::role)
        .anyMatch(
            role ->
                role == FreeNames.Role.QUALIFIER || role == FreeNames.Role.QUALIFIER_OR_VARIABLE);
  }

  /** Splits a list of types at the commas that are outside parentheses. */
  private static List<String> split(String types) {
    var parts = new ArrayList<String>();
    int depth = 0;
    for (String piece : Splitter.on(',').split(types)) {
      parts.add(depth == 0 ? piece : parts.removeLast() + "," + piece);
      depth += CharMatcher.is('(').countIn(piece) - CharMatcher.is(')').countIn(piece);
    }
    return parts.stream().map(String::strip).filter(part -> !part.isEmpty()).toList();
  }
}
