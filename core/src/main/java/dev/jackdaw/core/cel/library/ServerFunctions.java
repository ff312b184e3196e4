package dev.jackdaw.core.cel.library;

import dev.jackdaw.core.cel.value.ValueSet;
import java.util.List;

/** The functions that only a CRD's validation rules have. */
final class ServerFunctions {
  private static final List<String> NUMBERS = List.of("int", "uint", "double");

  private ServerFunctions() {}

  static void declare(CelDeclarations all) {
    NamedFormat.declare(all);
    Semver.declareNormalizing(all);
    all.global("sets.contains(list(T), list(T)) bool", a -> containsAll(a, 0, 1));
    all.global(
        "sets.equivalent(list(T), list(T)) bool",
        a -> containsAll(a, 0, 1) && containsAll(a, 1, 0));
    all.global(
        "sets.intersects(list(T), list(T)) bool",
        a -> a.list(1).stream().anyMatch(new ValueSet(a.list(0), a.budget())::contains));
    for (String operator : CelOperators.COMPARISONS.keySet()) {
      for (String left : NUMBERS) {
        NUMBERS.stream()
            .filter(right -> !right.equals(left))
            .forEach(
                right -> all.intrinsic(false, operator + "(" + left + ", " + right + ") bool"));
      }
    }
  }

  private static boolean containsAll(Arguments a, int whole, int part) {
    return a.list(part).stream().allMatch(new ValueSet(a.list(whole), a.budget())::contains);
  }
}
