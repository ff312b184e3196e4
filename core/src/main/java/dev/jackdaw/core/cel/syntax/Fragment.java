package dev.jackdaw.core.cel.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The beginning of an expression, which need not parse. Offsets count in its whole string. */
public final class Fragment {
  /** Each macro that binds variables, with how many it may bind. */
  public static final Map<String, Integer> MACROS =
      Map.ofEntries(
          Map.entry("all", 2),
          Map.entry("exists", 2),
          Map.entry("exists_one", 1),
          Map.entry("existsOne", 2),
          Map.entry("map", 1),
          Map.entry("filter", 1),
          Map.entry("sortBy", 1),
          Map.entry("transformList", 2),
          Map.entry("transformMap", 2),
          Map.entry("transformMapEntry", 2),
          Map.entry("optMap", 1),
          Map.entry("optFlatMap", 1));

  private static final Pattern TOKEN = Pattern.compile("(?s)\\s++|//[^\\n]*+|\\w++|\\.\\??|.");

  public record Token(String text, int start) {
    boolean isName() {
      return text.matches("[A-Za-z_]\\w*") && !text.equals("in");
    }
  }

  /**
   * A macro whose body the fragment ends in.
   *
   * @param source the expression that gives the variables their values
   * @param ranges whether they take each of its items in turn, and not its value
   */
  public record Binding(List<Token> variables, String source, boolean ranges) {}

  private final String whole;
  private final List<Token> tokens = new ArrayList<>();

  /** For each token that closes a bracket, the one that opened it. */
  private final Map<Integer, Integer> openers = new HashMap<>();

  private final List<Integer> stillOpen = new ArrayList<>();
  private String word = "";
  private boolean endsInText;

  private Fragment(String whole, int start) {
    this.whole = whole;
    String padded = whole + " "; // A literal that is still open takes in this space.
    Matcher token = TOKEN.matcher(padded);
    for (int at = start, end; at < whole.length(); at = end) {
      boolean isLiteral = whole.charAt(at) == '"' || whole.charAt(at) == '\'';
      if (isLiteral) {
        end = Scanner.CEL.endOfString(padded, at);
      } else {
        end = token.region(at, padded.length()).lookingAt() ? token.end() : at + 1;
      }
      String text = padded.substring(at, end);
      if (!text.isBlank()) {
        endsInText = end > whole.length();
        add(new Token(text, at), end == whole.length());
      }
    }
  }

  /** The {@code ${ }} that is open at the end of the string, unless that ends in a literal. */
  public static Optional<Fragment> openIn(String text) {
    Scanner.Scan scan = Scanner.CEL.scan(text);
    int open =
        scan.nested().isPresent()
            ? text.lastIndexOf("${")
            : scan.unclosed().stream().findFirst().orElse(-1);
    return open < 0 ? Optional.empty() : from(text, open + 2);
  }

  /** The same for a string that is an expression, with no delimiters. */
  public static Optional<Fragment> of(String text) {
    return from(text, 0);
  }

  private static Optional<Fragment> from(String text, int start) {
    return Optional.of(new Fragment(text, start)).filter(fragment -> !fragment.endsInText);
  }

  private void add(Token token, boolean isLast) {
    if (isLast && token.text().matches("\\w+")) {
      word = token.text();
    } else if (!token.text().startsWith("//")) {
      if ("([{".contains(token.text())) {
        stillOpen.add(tokens.size());
      } else if (")]}".contains(token.text()) && !stillOpen.isEmpty()) {
        openers.put(tokens.size(), stillOpen.removeLast());
      }
      tokens.add(token);
    }
  }

  /** The name that it ends with, which may be empty or incomplete. */
  public String word() {
    return word;
  }

  /** The expression before the dot, if the word follows one. */
  public Optional<String> receiver() {
    return isDot(tokens.size() - 1) ? Optional.of(operandOf(tokens.size() - 1)) : Optional.empty();
  }

  /** Outermost first. */
  public List<Binding> bindings() {
    return stillOpen.stream().flatMap(open -> bindingAt(open).stream()).toList();
  }

  private Optional<Binding> bindingAt(int open) {
    if (!textOf(open).equals("(") || !isDot(open - 2) || !isVariable(open + 1)) {
      return Optional.empty();
    }
    String macro = textOf(open - 1);
    String operand = operandOf(open - 2);
    if (macro.equals("bind") && operand.strip().equals("cel")) {
      return commaAfter(open + 2)
          .map(
              comma -> new Binding(List.of(tokens.get(open + 1)), between(open + 3, comma), false));
    }
    int most = MACROS.getOrDefault(macro, 0);
    List<Token> variables =
        most == 2 && isVariable(open + 3)
            ? List.of(tokens.get(open + 1), tokens.get(open + 3))
            : List.of(tokens.get(open + 1));
    return most == 0 ? Optional.empty() : Optional.of(new Binding(variables, operand, true));
  }

  /** The next comma of the same call. */
  private Optional<Integer> commaAfter(int comma) {
    int depth = 0;
    for (int i = comma + 1; i < tokens.size(); i++) {
      depth += "([{".contains(textOf(i)) ? 1 : ")]}".contains(textOf(i)) ? -1 : 0;
      if (depth == 0 && textOf(i).equals(",")) {
        return Optional.of(i);
      }
    }
    return Optional.empty();
  }

  /** The chain of selections, indexes and calls that ends at a dot. */
  private String operandOf(int dot) {
    int first = dot;
    while (first > 0) {
      Integer opener = openers.get(first - 1);
      first = opener != null ? opener : first - 1;
      if (opener == null && isDot(first - 1)) {
        first--;
      } else if (opener == null || !endsOperand(first - 1)) {
        break;
      }
    }
    return between(first, dot);
  }

  private boolean endsOperand(int token) {
    return openers.containsKey(token) || (token >= 0 && tokens.get(token).isName());
  }

  private boolean isVariable(int token) {
    return textOf(token + 1).equals(",") && tokens.get(token).isName();
  }

  private boolean isDot(int token) {
    return textOf(token).startsWith(".");
  }

  private String between(int first, int after) {
    return whole.substring(tokens.get(first).start(), tokens.get(after).start());
  }

  private String textOf(int token) {
    return token >= 0 && token < tokens.size() ? tokens.get(token).text() : "";
  }
}
