package dev.jackdaw.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.sandbox.Kubectl;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class CrdCheckTest {
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

  private static Document definition(String schema) {
    return Oracle.read(
        "{metadata: {name: t}, spec: {schema: {apiVersion: v1, kind: Thing, %s}}}"
            .formatted(schema));
  }

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "definitions.txt", delimiterString = "=>", quoteCharacter = '`')
  @Tag("cluster")
  void refusesWhatTheApiServerRefuses(String schema, String blamed) {
    Document definition = definition(schema);
    Compilation compiled =
        new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS).compile(definition.root());
    assertThat(compiled).isInstanceOf(Compilation.Accepted.class);

    Kubectl.Result server = Oracle.dryRun(CRDS, ((Compilation.Accepted) compiled).crd());

    assertThat(server.succeeded()).as("the server: %s", server.stderr()).isEqualTo(blamed == null);
    assertThat(Oracle.underlined(CrdCheck.of(definition.root(), Imports.none("t")), definition))
        .as("the server: %s", server.stderr())
        .isEqualTo(blamed == null ? List.of() : List.of(blamed));
  }

  @Test
  void goesOnPastABrokenFieldWithoutBlamingItsUsers() {
    Document definition =
        definition(
            """
            types: {P: {a: strng}},
            spec: {p: 'P | validation="self.a != null"', q: 'integer | default=0 minimum=1',
                   r: '[]P | listType=map listMapKy=a'}
            """);

    assertThat(Oracle.underlined(CrdCheck.of(definition.root(), Imports.none("t")), definition))
        .containsExactly("default=0");
  }
}
