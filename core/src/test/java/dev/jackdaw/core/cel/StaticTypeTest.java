package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Schema;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Types from schemas, and status schemas from types. */
class StaticTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      a${"b"} => {"type":"string"}
      ${1u} => {"type":"integer"}
      ${{"a": [1.5]}} => {"type":"object","additionalProperties":{"type":"array","items":{"type":"number"}}}
      ${secret.data.k} => {"type":"string","format":"byte"}
      ${timestamp(1)} => {"type":"string","format":"date-time","description":"Timestamp representing a creation time"}
      ${deployment.spec.port} => {OPEN}
      ${null} => {OPEN,"description":"null type - any value allowed"}
      ${schema.spec.?name} => {OPEN,"description":"unknown CEL type: optional_type(string)"}
      ${deployment.spec.timeout} => {OPEN,"description":"unknown CEL type: google.protobuf.Duration"}
      ${schema.spec.ports[0]} => {"type":"object","properties":{"name":{"type":"string"},"port":{"type":"integer"}}}
      ${schema.spec.values} => {"type":"object",OPEN}
      """)
  void statusSchema(String text, String schema) {
    assertThat(schemaOf(text))
        .isEqualTo(
            Json.parse(schema.replace("OPEN", "\"x-kubernetes-preserve-unknown-fields\":true")));
  }

  @Test
  void anObjectDeclaresKrosPropertiesAndKeepsTheRest() {
    Schema metadata = Schema.of(schemaOf("${deployment.metadata}"));
    assertThat(metadata.propertyNames()).contains("__namespace__").doesNotContain("namespace");
    assertThat(metadata.preservesUnknownFields()).isTrue();
    assertThat(metadata.property("creationTimestamp").orElseThrow().json().propertyNames())
        .containsExactly("x-kubernetes-preserve-unknown-fields");
    Schema spec = Schema.of(schemaOf("${deployment.spec}"));
    assertThat(spec.propertyNames()).doesNotContain("sizeLimit");
    assertThat(spec.preservesUnknownFields()).isTrue();
  }

  @Test
  void aRecursiveReferenceHasNoFields() {
    JsonNode components =
        Json.parse(
            """
        {"Node": {"type": "object", "properties": {"name": {"type": "string"}, "next": {"$ref": "#/components/schemas/Node"}}}}""");
    StaticType node = StaticType.of(Schema.of(components.path("Node"), components));
    assertThat(node.statusSchema().at("/properties/next").has("properties")).isFalse();
  }

  @Test
  void anEmbeddedResourceGainsItsIdentity() {
    StaticType embedded =
        StaticType.of(
            Schema.of(
                Json.object().put("type", "object").put("x-kubernetes-embedded-resource", true)));
    Trial trial =
        Trial.of(
            "${r.kind + r.metadata.generateName}",
            Scope.empty().with("r", embedded),
            new Field(Optional.empty(), false));
    assertThat(trial.expression().orElseThrow().type()).hasToString("string");
  }

  @Test
  void anIteratorHasTheTypeOfItsListsItems() {
    StaticType port = typeOf("${schema.spec.ports}").element().orElseThrow();
    Trial trial =
        Trial.of(
            "${p == schema.spec.ports[0]}",
            Trial.SCOPE.withRaw("p", port),
            new Field(Optional.empty(), false));
    assertThat(trial.expression().orElseThrow().type().isBoolOrOptionalBool()).isTrue();
    assertThat(trial.faults()).isEmpty();
    assertThat(Stream.of("${dyn([])}", "${schema.spec.?ports}", "${{}}"))
        .allMatch(text -> typeOf(text).element().isEmpty());
  }

  private static StaticType typeOf(String text) {
    return Trial.of(text).expression().orElseThrow().type();
  }

  private static JsonNode schemaOf(String text) {
    return typeOf(text).statusSchema();
  }
}
