package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.BuiltInKinds;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddedFunctionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          'a😀b'.truncate(2)                                  => "a😀"
          'ab'.truncate(0)                                    => ""
          regex.replace('banana', 'a', 'x', 0)                => "banana"
          regex.replace('banana', 'a', 'x', -2)               => "bxnxnx"
          regex.replace('b😀aac', 'a*', '-')                  => "-b-😀-c-"
          regex.replace('aaa', '^a', '')                      => "aa"
          regex.replace('ab', '(x)?(b)', r'\\1\\0\\\\\\2$1')  => "ab\\\\b$1"
          yaml.marshal({'b': 0.0001, 'a': [1.0, null]})       => "a:\\n- 1\\n- null\\nb: 0.0001\\n"
          regex.replace('a', 'a', 'b' + 'c')                  => "bc"
          cel.bind(regex, 'a', regex.replace('a', regex, regex + 'b')) => "ab"
          yaml.marshal({'a': [1e-7, 1e21]})                   => "a:\\n- 1.0E-7\\n- 1.0E+21\\n"
          yaml.marshal({})                                    => "{}\\n"
          """)
  void eachGivesItsValueAndIsNotPortable(String expression, String result) {
    Trial trial = Trial.of("${" + expression + "}");

    assertThat(trial.outcome()).isEqualTo(result);
    assertThat(trial.faults()).contains("Additions");
    assertThat(readsOf(trial)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          regex.replace('a', '(', '')                         => rejected => is not valid
          regex.replace('a', 'a', r'\\x')                     => rejected => needs a digit
          regex.replace('a', 'no' + 'match', r'\\1')          => error    => names a group
          regex.replaceAll('a', 'a', '')                      => rejected => regex.replace
          'a'.trunc(1)                                        => rejected => `truncate`
          toYaml(1)                                           => rejected => `yaml.marshal`
          yaml.marshal({1: 2})                                => error    => key of type int
          """)
  void aMistakeIsNamed(String expression, String outcome, String words) {
    assertThat(Trial.of("${" + expression + "}").outcome()).startsWith(outcome).contains(words);
  }

  @Test
  void aMacrosVariableMayBeNamedRegex() {
    Trial trial = Trial.of("${['((('].map(regex, regex.replace('(', '(x', 1 + 1))}");

    assertThat(trial.outcome()).isEqualTo("[\"(x(x(\"]");
    assertThat(trial.faults()).isEmpty();
  }

  @Test
  void anIteratorNamedRegexHidesTheFunctionAndAResourceDoesNot() {
    var withIterator =
        (Compilation.Accepted)
            compile(
                """
                - id: many
                  forEach: [{regex: "${['a']}"}]
                  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${regex.replace('a', 'b', schema.spec.count)}"}}
                """);
    var withResource =
        (Compilation.Accepted)
            compile(
                """
                - id: regex
                  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${regex.replace('a', 'b', schema.spec.text)}"}}
                """);

    assertThat(withIterator.differences()).isEmpty();
    assertThat(withResource.differences()).singleElement().asString().contains("regex.replace");
  }

  private static Collection<Term.Read> readsOf(Trial trial) {
    return trial.expression().orElseThrow().term(name -> new Term.Read(name, List.of())).reads();
  }

  private static Compilation compile(String resources) {
    String definition =
        """
        spec:
          schema: {apiVersion: v1, kind: Named, spec: {count: integer, text: string}}
          resources:
        """
            + resources.indent(2);
    return new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS)
        .compile(Yaml.parse(definition).getFirst());
  }

  @Test
  void yamlReadsBackAsTheSameValue() {
    String value =
        """
        {"on": ["yes", "1e3", "0644", "", " a", "a: b", "~", "1:30", "x\\n y\\n\\n", 12345678.5],
         "<<": {"": {}, "é": []}}
        """;

    String written = Json.parse(Trial.of("${yaml.marshal(" + value + ")}").outcome()).stringValue();

    assertThat(Json.same(Yaml.parse(written).getFirst(), Json.parse(value))).as(written).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "regex.replace('a', 'b')",
        "regex.replace('a', 'b', 1)",
        "regex.replace('a', 'b', 1 + 1)",
        "regex.replace('a', 'b', dyn(1))",
        "yaml.trim()",
        "yaml.replace('a', 'b', 1 + 1)"
      })
  void aVariableMayStillHaveAQualifiersName(String expression) {
    Scope scope =
        Scope.empty().withRaw("regex", StaticType.dyn()).withRaw("yaml", StaticType.dyn());

    Trial trial = Trial.of("${" + expression + "}", scope, new Field(Optional.empty(), false));

    assertThat(trial.expression().orElseThrow().references()).hasSize(1);
    assertThat(readsOf(trial)).hasSize(1);
    assertThat(trial.faults()).isEmpty();
  }
}
