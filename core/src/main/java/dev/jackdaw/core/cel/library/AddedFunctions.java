package dev.jackdaw.core.cel.library;

import dev.jackdaw.core.cel.value.CelFailure;
import java.util.Set;

/** The functions that Jackdaw adds to kro's. */
public final class AddedFunctions {
  public static final String REGEX_REPLACE = "regex.replace";
  public static final Set<String> NAMES = Set.of("truncate", REGEX_REPLACE, "yaml.marshal");

  private AddedFunctions() {}

  static void declare(CelDeclarations all) {
    all.member("truncate(string, int) string", AddedFunctions::truncate);
    all.global("regex.replace(string, string, string) string", Regex::replace);
    all.global("regex.replace(string, string, string, int) string", Regex::replace);
    all.global("yaml.marshal(dyn) string", a -> YamlText.of(a.get(0), a.budget()));
  }

  private static String truncate(Arguments a) {
    String text = a.string(0);
    if (a.integer(1) < 0) {
      throw new CelFailure("the length is negative");
    }
    return a.integer(1) >= text.codePointCount(0, text.length())
        ? text
        : a.newText(text.substring(0, text.offsetByCodePoints(0, (int) a.integer(1))));
  }
}
