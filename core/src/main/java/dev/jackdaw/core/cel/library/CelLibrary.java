package dev.jackdaw.core.cel.library;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The functions that one kind of expression may call. */
public final class CelLibrary {
  private final Map<String, List<Overload>> functions;
  private final Set<String> qualifiers;

  private CelLibrary(Consumer<CelDeclarations> own) {
    var all = new CelDeclarations();
    CelOperators.declare(all);
    Conversions.declare(all);
    Optionals.declare(all);
    Strings.declare(all);
    Regex.declare(all);
    Lists.declare(all);
    Times.declare(all);
    Quantity.declare(all);
    Semver.declare(all);
    Ip.declare(all);
    Cidr.declare(all);
    Url.declare(all);
    own.accept(all);
    functions = all.functions();
    qualifiers =
        functions.keySet().stream()
            .filter(name -> name.contains("."))
            .map(name -> name.substring(0, name.lastIndexOf('.')))
            .collect(toUnmodifiableSet());
  }

  /** What a definition's expressions have. */
  public static CelLibrary ofDefinitions() {
    return OfDefinitions.LIBRARY;
  }

  /** What the API server gives a CRD's validation rules. */
  public static CelLibrary ofRules() {
    return OfRules.LIBRARY;
  }

  /** None if there is no such function. */
  public List<Overload> overloads(String function) {
    return functions.getOrDefault(function, List.of());
  }

  /** The names that an author can write. */
  public List<String> names() {
    return functions.keySet().stream()
        .filter(name -> Character.isLetter(name.charAt(0)) && !name.contains("@"))
        .toList();
  }

  /**
   * Whether {@code qualifier.function(...)} is meant as a global function, though perhaps misspelt.
   */
  public boolean isQualifier(String qualifier, String function) {
    return qualifiers.contains(qualifier)
        && (functions.containsKey(qualifier + "." + function)
            || overloads(function).stream().noneMatch(Overload::member));
  }

  private static final class OfDefinitions {
    static final CelLibrary LIBRARY =
        new CelLibrary(
            all -> {
              KroFunctions.declare(all);
              AddedFunctions.declare(all);
            });
  }

  private static final class OfRules {
    static final CelLibrary LIBRARY = new CelLibrary(ServerFunctions::declare);
  }
}
