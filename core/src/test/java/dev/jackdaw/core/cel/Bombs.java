package dev.jackdaw.core.cel;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Expressions that would exhaust time or memory. Run as a program, it prints what came of each. */
final class Bombs {
  static final Map<String, String> ALL = new LinkedHashMap<>();

  static {
    String text = "cel.bind(s, random.seededString(1000000, 'a'), %s)";
    String spin = "cel.bind(r, lists.range(9999), r.all(i, r.all(j, %s)))";
    add("ranges", "lists.range(100).map(x, lists.range(1000000))");
    add("absorbed", "lists.range(100).map(x, lists.range(1000000)).size() > 0 || true");
    add("loops", spin.formatted("true"));
    add("failures", spin.formatted("1 / 0 == 1 || true"));
    add("maps", "cel.bind(r, lists.range(9999), r.map(i, r.map(j, {'a': j})))");
    add("small strings", "cel.bind(r, lists.range(9999), r.map(i, r.map(j, string(j))))");
    add(
        "times",
        "cel.bind(t, timestamp(1), cel.bind(r, lists.range(9999), r.map(i, r.map(j, t + (t - t)))))");
    add("string doubling", doubled("'ab'", "a + a", 27, "a"));
    add("list doubling", doubled("[1]", "a + a", 40, "a"));
    add("shared output", doubled("[1]", "[a, a]", 40, "a"));
    add("shared equality", doubled("[1]", "[a, a]", 40, "a == a"));
    add("shared text", doubled("[1]", "[a, a]", 40, "json.marshal(a)"));
    add("type doubling", doubled("1", "{a: a}", 22, "a"));
    add("inferred doubling", doubled("1", "cel.bind(m, {}, m[a] == a ? m : m)", 25, "a"));
    add("doubling in loops", "[1]" + ".map(a, [a].transformMapEntry(i, v, {v: v}))".repeat(25));
    add("type depth", doubled("1", "[".repeat(40) + "a" + "]".repeat(40), 100, "a"));
    add("replace", text.formatted("s.replace('', s)"));
    add("wide strings", text.formatted("lists.range(9999).map(i, s + '€')"));
    add("split", text.formatted("lists.range(99).map(i, s.split(''))"));
    add("search", doubled("'a'", "a + a", 20, "(a + a).contains(a + 'b')"));
    add("seeded string", "random.seededString(9000000000, 'a')");
    add("regex repeats", "'a'.matches('(((a{1000}){1000}){1000})')");
    add("regex nesting", doubled("'('", "a + a", 18, "'a'.matches(a)"));
    add("regex matching", doubled("'a'", "a + a", 20, "a.matches('(a?){900}b')"));
    add("regex rescans", doubled("'a'", "a + a", 20, "a.findAll('a*b|a')"));
    add("regex replacing", text.formatted("regex.replace(s, '', s)"));
    add(
        "regex groups",
        doubled("'a'", "a + a", 20, "regex.replace(a, '" + "(a*)".repeat(100) + "', r'\\9')"));
    add(
        "yaml indentation",
        doubled(
            "'a\\n'",
            "a + a",
            18,
            "yaml.marshal(" + "{'k': ".repeat(40) + "a" + "}".repeat(40) + ")"));
    add("yaml writing", spin.formatted("yaml.marshal({'a': [j]}) != ''"));
    add("regex compiling", spin.formatted("!'a'.matches('\\\\pL{900}' + string(j))"));
    add(
        "json trees",
        doubled("'{},'", "a + a", 17, "lists.range(999).map(i, json.unmarshal('[' + a + '1]'))"));
    add("distinct", "lists.range(99999).map(i, [i]).distinct()");
    add("sorting", "cel.bind(r, lists.range(99999), r.all(i, r.sort().size() > 0))");
    add("hashing", text.formatted(spin.formatted("hash.sha256(s).size() > 0")));
    add(
        "parsing",
        spin.formatted(
            "isURL('http://a/b') && isIP('::1') && isQuantity('1e999') && isSemver('1.2.3')"));
    add("formatting", spin.formatted("'%.100f %s'.format([1e-300, 1e300]) != ''"));
    add("long", "'" + "a".repeat(200_000) + "'");
    add("deep", "(".repeat(20_000) + "1" + ")".repeat(20_000));
    add("chain", "schema" + ".a".repeat(40_000));
    add("wide", "[" + "1==1,".repeat(19_000) + "]");
    add(
        "macro chain",
        "optional.of(1)"
            + ".optMap(x, x)".repeat(240)
            + ".hasValue() && "
            + spin.formatted("true"));
    ALL.put("unclosed", "\\\"${".repeat(250_000));
    ALL.put("many", "${1}".repeat(250_000));
  }

  private Bombs() {}

  private static void add(String name, String expression) {
    ALL.put(name, "${" + expression + "}");
  }

  private static String doubled(String first, String step, int times, String result) {
    return "cel.bind(a, "
        + first
        + ", "
        + ("cel.bind(a, " + step + ", ").repeat(times)
        + result
        + ")".repeat(times + 1);
  }

  static void main() {
    ALL.forEach(
        (name, text) -> {
          Duration before = processorTime();
          String outcome = Trial.of(text).outcome();
          System.out.println(
              name
                  + "\t"
                  + processorTime().minus(before).toMillis()
                  + "\t"
                  + Ascii.truncate(outcome, 200, "…"));
        });
  }

  /** Unlike the clock's, this time does not grow when the machine is busy. */
  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
