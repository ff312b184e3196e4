package dev.jackdaw.core.simpleschema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ImportsTest {
  private static final JsonNode OTHERS =
      yaml(
          """
          web: {types: {Port: integer | default=80}, spec: {port: Port, tls: "[]rgd.tls"}}
          tls: {spec: {host: string | required=true}}
          back: {spec: {to: "map[string]rgd.own"}}
          broken: {spec: {a: strng}}
          lacking: {spec: {a: rgd.gone}}
          """);

  private final Findings findings = new Findings();

  @Test
  void aSpecIsTheTypeThatItsFieldsWouldBeIfWrittenOut() {
    JsonNode imported =
        expand(
            "{types: {Port: string, rgd.tls: boolean}, spec: {a: rgd.web, b: rgd.tls}}",
            OTHERS::optional);

    assertThat(findings.errors()).isEmpty();
    assertThat(findings.differences()).singleElement().asString().contains("no type `rgd.web`");
    assertThat(imported)
        .isEqualTo(
            expand(
                """
                types: {Tls: {host: string | required=true}}
                spec: {a: {port: integer | default=80, tls: "[]Tls"}, b: boolean}
                """,
                OTHERS::optional));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          rgd.own     => cannot contain itself: own -> own
          rgd.back    => cannot contain itself: own -> back -> own
          rgd.gone    => there is no definition named `gone`
          rgd.a/b     => there is no definition named `a/b`
          rgd.lacking => `lacking` cannot be used: there is no definition named `gone`
          rgd.broken  => `broken` cannot be used: unknown type `strng`
          """)
  void aMistakeIsReportedAtTheName(String type, String words) {
    expand("spec: {a: %s}".formatted(type), OTHERS::optional);

    Diagnostic mistake = findings.errors().getFirst();
    assertThat(findings.errors()).hasSize(1);
    assertThat(mistake.message()).contains(words);
    assertThat(mistake.at().path()).isEqualTo(FieldPath.of("spec", "a"));
  }

  @ParameterizedTest
  @CsvSource({"40, MiB", "500, deep", "5000, KiB"})
  void definitionsThatDoubleAtEachStepEndAtALimit(int steps, String limit) {
    expand(
        "spec: {a: rgd.%d}".formatted(steps),
        name ->
            Optional.of(
                yaml(
                    name.equals("0")
                        ? "spec: {}"
                        : "spec: {a: rgd.%d, b: rgd.%<d}".formatted(Integer.parseInt(name) - 1))));

    assertThat(findings.errors()).singleElement().asString().contains(limit);
  }

  private JsonNode expand(String schema, Function<String, Optional<JsonNode>> others) {
    ObjectNode definition = Json.object();
    definition.putObject("metadata").put("name", "own");
    definition.putObject("spec").set("schema", yaml(schema));
    return SimpleSchema.toOpenApi(
        yaml(schema), FieldPath.ROOT, Imports.of(definition, others), findings);
  }

  private static JsonNode yaml(String text) {
    return Yaml.parse(text).getFirst();
  }
}
