package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A CRD's validation rules. */
class RuleTest {
  private final Findings findings = new Findings();

  private Optional<Rule> compile(String rule) {
    return Rule.compile(
        rule,
        Trial.schemaOf("schema").property("spec").orElseThrow(),
        new Place.Value(FieldPath.of("rule")),
        findings);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "self.replicas > 2.5 && self.ratio == 2.0",
        "type(self.name) == string",
        "sets.contains(self.tags, ['a']) && sets.equivalent(self.tags, ['b', 'a']) && !sets.intersects(self.tags, ['c'])",
        "self.tags == ['b', 'a']",
        "!format.dns1123Label().validate(self.name).hasValue() && format.named('uuid').value().validate('x').hasValue()",
        "format.qualifiedName().validate('example.com/a_b') == optional.none()",
        "semver('v1.02', true).minor() == 2 && !isSemver('1.2-a', true)"
      })
  void holds(String rule) {
    Optional<Rule> compiled = compile(rule);
    assertThat(findings.errors()).isEmpty();
    assertThat(compiled.orElseThrow().usesOldSelf()).isFalse();
    assertThat(
            compiled
                .orElseThrow()
                .evaluate(Trial.valueOf("schema").path("spec"), new Budget(10_000)))
        .isEqualTo(new Evaluation.Value(Json.parse("true")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"self == oldSelf", "!oldSelf.hasValue() || oldSelf.value().name == self.name"})
  void judgesAChange(String rule) {
    assertThat(compile(rule).orElseThrow().usesOldSelf()).isTrue();
    assertThat(findings.errors()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      self.replica > 1 => did you mean `replicas`?
      self.name => must evaluate to a bool
      this.name == "" => nothing named `this`
      omit() == 1 => unknown function `omit`
      self.name == => does not parse
      """)
  void isRefused(String rule, String phrase) {
    assertThat(compile(rule)).isEmpty();
    assertThat(findings.errors())
        .singleElement()
        .satisfies(error -> assertThat(error.describe()).startsWith("rule: ").contains(phrase));
  }
}
