package dev.jackdaw.core.cel.syntax;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What to write instead, when an expression that does not parse is in another language's idiom. */
final class SyntaxHints {
  private static final Pattern STRING = Pattern.compile("\"[^\"]*+\"|'[^']*+'");

  private record Idiom(Pattern pattern, String hint) {
    Idiom(String pattern, String hint) {
      this(Pattern.compile(pattern), hint);
    }
  }

  private static final List<Idiom> IDIOMS =
      List.of(
          new Idiom(
              "^[#!]?[A-Z_][A-Z0-9_]*+[:#%/@]",
              "to keep a shell variable as text, write ${\"${NAME}\"}"),
          new Idiom(
              "^\\{[^:]*\\}$",
              "expressions are written `${ }`, not `${{ }}`; to keep this as text, put it in a"
                  + " string: ${\"${{ x }}\"}"),
          new Idiom("\\?\\?|\\|\\s*+default\\b", "for a fallback, write `a.?b.orValue(fallback)`"),
          new Idiom("\\w\\?\\.[A-Za-z]", "an optional field is written `a.?b`"),
          new Idiom("\\s(and|or)\\s|(^|[\\s(])not\\s", "write `&&`, `||` and `!`"),
          new Idiom("[^=!<>]=[^=]|[=!]==", "compare with `==` and `!=`"),
          new Idiom(
              "\\bhas\\([^()]{0,200}\\]\\s*+\\)",
              "`has` takes only a field; for a key, write `\"key\" in map`"));

  private SyntaxHints() {}

  static Optional<String> of(String expression) {
    String code = STRING.matcher(expression).replaceAll("\"\"");
    return IDIOMS.stream()
        .filter(idiom -> idiom.pattern().matcher(code).find())
        .map(Idiom::hint)
        .findFirst();
  }
}
