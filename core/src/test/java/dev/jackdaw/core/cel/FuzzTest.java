package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Any input gives a result or a diagnostic, never a crash. */
class FuzzTest {
  private static final String SECRET = "hunter2";

  /** For each parser, an expression that feeds it the variable {@code s}, and texts to mutate. */
  private static final Map<String, String> PARSERS =
      Map.ofEntries(
          Map.entry("quantity(s).add(1).asApproximateFloat()", "1.5Gi -100m 1e3 9E .5n"),
          Map.entry("semver(s).compareTo(semver('1.0.0-a'))", "1.2.3 1.0.0-a.1+b.01"),
          Map.entry(
              "string(ip(s)) + string(ip(s).isGlobalUnicast())",
              "10.0.0.1 fe80::1 ::ffff:1.2.3.4 1:2:3:4:5:6:7:8"),
          Map.entry("string(cidr(s).masked())", "10.1.2.3/8 2001:db8::/32"),
          Map.entry(
              "[url(s).getQuery(), url(s).getEscapedPath(), url(s).getHostname(), url(s).getPort()]",
              "https://u:p@[::1]:80/a%20b?x=%C3%A9&y#f /é a:b"),
          Map.entry("[duration(s), string(duration(s))]", "1h30m -1.5µs 2562047h .1ns"),
          Map.entry(
              "[timestamp(s), string(timestamp(s))]",
              "2031-05-06T07:08:09.12+02:00 9999-12-31T23:59:59Z"),
          Map.entry("timestamp(1).getHours(s)", "+02:00 Europe/Paris"),
          Map.entry("s.format([1.5, -1, s, [null]])", "%.2e%x%X%s %f%%%b%s %.100f%o"),
          Map.entry("[double(s), int(s), uint(s)]", "12 1e3 0x1p2 9223372036854775807"),
          Map.entry("json.marshal(json.unmarshal(s))", "{\"a\":[1e3,null,\"\\u00e9\"]} -0.5"),
          Map.entry("string(base64.decode(s))", "aGk= aGVsbG8h"),
          Map.entry(
              "'aab😀'.findAll(s)",
              "(a{2,3}|[[:alpha:]\\]])+? \\Qa(\\E\\p{L}\\x{41} (?i)(?P<n>b*)"));

  private static final List<String> FRAGMENTS =
      List.of(
          "${",
          "}",
          "{",
          "\"",
          "'",
          "\\",
          "(",
          ")",
          "[",
          "]",
          ".",
          "?",
          ":",
          ",",
          "%",
          "-",
          "+",
          "/",
          "0",
          "99999999999999999999",
          "e",
          " ",
          "\n",
          "😀",
          "é",
          "\0",
          "#",
          "@",
          "*",
          "`",
          "dyn(",
          "omit()",
          "null",
          SECRET);

  private static String mutate(String text, Random random) {
    var points = new ArrayList<>(text.codePoints().mapToObj(Character::toString).toList());
    for (int edits = random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(points.size() + 1);
      if (at < points.size() && random.nextBoolean()) {
        points.remove(at);
      } else {
        points.add(at, pick(random.nextBoolean() || points.isEmpty() ? FRAGMENTS : points, random));
      }
    }
    return String.join("", points);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  @TestFactory
  Stream<DynamicTest> aParserGivesAValueOrAFailureThatKeepsItsInputSecret() {
    return PARSERS.entrySet().stream()
        .map(
            parser ->
                dynamicTest(
                    parser.getKey(),
                    () -> {
                      Expression expression =
                          Trial.of(
                                  "${" + parser.getKey() + "}",
                                  Scope.empty().with("s", StaticType.dyn()),
                                  new Field(Optional.empty(), false))
                              .expression()
                              .orElseThrow();
                      var random = new Random(1);
                      var outcomes = new HashSet<Class<?>>();
                      for (int i = 0; i < 3000; i++) {
                        String input =
                            mutate(
                                pick(Splitter.on(' ').splitToList(parser.getValue()), random),
                                random);
                        Evaluation outcome =
                            expression.evaluate(
                                _ -> Json.NODES.stringNode(input),
                                new Budget(Budget.DEFAULT_UNITS));
                        outcomes.add(outcome.getClass());
                        if (outcome instanceof Evaluation.Failed(var message)) {
                          assertThat(message).doesNotContain(SECRET);
                        }
                      }
                      assertThat(outcomes)
                          .containsExactlyInAnyOrder(
                              Evaluation.Value.class, Evaluation.Failed.class);
                    }));
  }

  @Test
  void aStringGivesAnExpressionOrADiagnosticInsideIt() {
    List<String> seeds =
        Resource.lines("kro-answers.txt").stream()
            .map(line -> "${" + line.substring(0, line.indexOf(" => ")) + "}")
            .toList();
    var random = new Random(1);
    for (int i = 0; i < 8000; i++) {
      String text = mutate(pick(seeds, random), random);
      assertThatCode(
              () -> {
                Trial trial = Trial.of(text);
                assertThat(trial.expression().isEmpty()).isEqualTo(trial.findings().hasErrors());
                assertThat(trial.outcome()).isNotEmpty();
                for (Diagnostic error : trial.findings().errors()) {
                  if (error.at() instanceof Place.Within(_, var start, var end)) {
                    assertThat(List.of(0, start, end, text.length())).isSorted();
                  }
                }
              })
          .as(text)
          .doesNotThrowAnyException();
    }
  }
}
