package dev.jackdaw.core.simpleschema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SimpleSchemaTest {
  private final Findings findings = new Findings();

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          string => {type: string}
          float => {type: number}
          object => {type: object, x-kubernetes-preserve-unknown-fields: true}
          ` [] map[string] boolean ` => {type: array, items: {type: object, additionalProperties: {type: boolean}}}
          string|default=abc => {type: string, default: abc}
          string | default="a | b=c" => {type: string, default: a | b=c}
          string | default="" => {type: string, default: ""}
          string | default= description=d => {type: string, default: "", description: d}
          string | default="a\\nb" => {type: string, default: "a\\nb"}
          string | default='x' => {type: string, default: "'x'"}
          string | default =a default=b => {type: string, default: b}
          integer | default=-7 minimum=-10 maximum=1e3 => {type: integer, default: -7, minimum: -10, maximum: 1000}
          float | default=0.5 minimum=.25 => {type: number, default: 0.5, minimum: 0.25}
          boolean | default=false => {type: boolean, default: false}
          []string | default=["a", "b ]"] => {type: array, items: {type: string}, default: [a, "b ]"]}
          []string | default="[]" minItems=0 maxItems=2 => {type: array, items: {type: string}, default: [], minItems: 0, maxItems: 2}
          string | enum="b, a" => {type: string, enum: [b, a]}
          integer | enum=2,1 => {type: integer, enum: [2, 1]}
          string | pattern="^\\d+$" minLength=1 maxLength=9 => {type: string, pattern: '^\\d+$', minLength: 1, maxLength: 9}
          string | pattern="^\\\\d+$" => {type: string, pattern: '^\\d+$'}
          []string | uniqueItems=T listType=set => {type: array, items: {type: string}, x-kubernetes-list-type: set}
          []string | uniqueItems=false immutable=0 => {type: array, items: {type: string}}
          []string | listMapKey=a listType=map listMapKey=b => {type: array, items: {type: string}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b]}
          string | immutable=true validation="self != \\"\\"" => {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: field is immutable}, {rule: 'self != ""', message: validation failed}]}
          """)
  void declarationsBecomeOpenApi(String declaration, String expected) {
    assertSame(field(declaration), expected);
    assertThat(findings.errors()).isEmpty();
    assertThat(findings.differences()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          | required=true => | required=true => has no type
          [] => [] => no element type
          map[string] | required=true => map[string] => no element type
          map[int]string => map[int]string => keys of a map must be strings
          []number | minItems=1 => number => float
          strng | minLength=1 => strng => did you mean
          string required=true => string required=true => between the type and its markers
          string | => | => nothing after
          string | required => required => required=true
          string | required=true | default=a => | => separate markers with spaces
          string | =a => =a => no name
          string | Required=true => Required => did you mean
          string | required=yes => required=yes => true or false
          string | default=" => default=" => unclosed quote
          string | default=[a => default=[a => unbalanced
          string | default=a} => default=a} => unbalanced
          []string | minLength=1 => minLength => declare an alias
          boolean | enum=true => enum => only for string and integer
          string | enum=a,,b => enum=a,,b => no empty item
          integer | enum=9223372036854775808 => enum=9223372036854775808 => 64 bits
          string | pattern="(?=a)" => pattern="(?=a)" => RE2
          string | pattern=((a{1000}){1000}){1000} => pattern=((a{1000}){1000}){1000} => regular expression
          string | pattern="" => pattern="" => regular expression
          string | maxLength=1.5 => maxLength=1.5 => whole number
          integer | minimum=low => minimum=low => a number
          []string | uniqueItems=true listType=atomic => listType=atomic => already
          []string | listType=atomic uniqueItems=true => uniqueItems=true => already
          []string | listType=mop listMapKey=a => listType=mop => atomic, set or map
          []string | listMapKey=a => listMapKey=a => needs
          []string | listType=map listMapKey=a listMapKey="a" => listMapKey="a" => not yet a key
          string | validation=" " => validation=" " => CEL rule
          boolean | default=True => default=True => size
          integer | default=007 => default=007 => size
          integer | default=1.5 => default=1.5 => size
          float | default=1e999 => default=1e999 => size
          []string | default=[a] => default=[a] => size
          """)
  void eachMistakeIsReportedOnceWhereItIs(String declaration, String excerpt, String words) {
    field(declaration);

    assertThat(findings.errors()).hasSize(1);
    Diagnostic error = findings.errors().getFirst();
    assertThat(error.message() + error.hint().orElse("")).contains(words);
    assertThat(
            error.at() instanceof Place.Within(_, var start, var end)
                ? declaration.substring(start, end)
                : declaration)
        .isEqualTo(excerpt);
  }

  @Test
  void d1AStringDefaultThatIsNoJsonIsTakenLiterally() {
    assertThat(field("string | default=\"say \\\"hi\\\"\"").path("default").stringValue())
        .isEqualTo("say \"hi\"");
    assertThat(field("string | default=\"C:\\\\dir\"").path("default").stringValue())
        .isEqualTo("C:\\dir");
    assertThat(findings.errors()).isEmpty();
    assertThat(findings.differences()).extracting(KroDifference::fault).containsExactly("D1", "D1");
  }

  @Test
  void d2WhitespaceAfterTheLastMarkerIsIgnored() {
    assertSame(field("string | default=a \n"), "{type: string, default: a}");
    assertThat(findings.errors()).isEmpty();
    assertThat(findings.differences()).extracting(KroDifference::fault).containsExactly("D2");
  }

  @Test
  void d2ARequiredAliasListsItsFieldsOnce() {
    JsonNode spec =
        compile(
            """
            types: {Name: "string | required=true", Alias: Name}
            spec:
              b: Name | required=true
              a: Name | required=false
              Z: Alias
              list: "[]Name"
            """);
    assertSame(spec.path("required"), "[Z, a, b]");
  }

  @Test
  void markersAtThePlaceOfUseApplyToACopy() {
    JsonNode fields =
        compile(
                """
                types: {Port: "integer | minimum=1 validation=self!=22", string: integer}
                spec: {high: "Port | minimum=1024 immutable=true", any: Port, text: string}
                """)
            .path("properties");
    assertSame(fields.path("high").path("minimum"), "1024");
    assertThat(fields.path("high").path("x-kubernetes-validations")).hasSize(2);
    assertSame(fields.path("any").path("minimum"), "1");
    assertThat(fields.path("any").path("x-kubernetes-validations")).hasSize(1);
    assertSame(fields.path("text"), "{type: string}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          {tls: {port: "integer | default=443"}} => true => true
          {tls: {port: "integer | default=443"}, name: "string | required=true"} => false => true
          {tls: {port: "integer | default=443", host: "string | required=true"}} => false => false
          {tls: {port: "integer | default=443 required=true"}} => false => false
          {tls: "[]Tls"} => false => false
          {tls: Tls} => true => true
          """)
  void anEmptyDefaultClimbsUntilARequiredField(String spec, boolean onSpec, boolean onTls) {
    JsonNode schema = compile("types: {Tls: {port: 'integer | default=443'}}\nspec: " + spec);
    assertThat(schema.path("default").isObject()).isEqualTo(onSpec);
    assertThat(schema.at("/properties/tls/default").isObject()).isEqualTo(onTls);
  }

  @Test
  void everyCustomTypeIsCheckedUsedOrNot() {
    compile("types: {A: {next: '[]B'}, B: 'map[string]A', Self: Self, Lost: Gone, Odd: 3}");
    assertThat(findings.errors())
        .extracting(Diagnostic::message)
        .containsExactly(
            "a type cannot contain itself: A -> B -> A",
            "a type cannot contain itself: Self -> Self",
            "unknown type `Gone`",
            "a field is declared by a type or by a map of fields");
  }

  @Test
  void sixteenContainersAreTheMost() {
    field("[]".repeat(16) + "string");
    assertThat(findings.errors()).isEmpty();
    field("[]".repeat(17) + "string");
    assertThat(findings.errors()).extracting(Diagnostic::code).containsExactly(Code.LIMIT_EXCEEDED);
  }

  @Test
  void typesThatDoubleAtEachStepAreRefused() {
    var types = new StringBuilder("spec: {a: T0}\ntypes:\n  T60: string\n");
    for (int i = 0; i < 60; i++) {
      types.append("  T%d: {a: T%d, b: T%d}\n".formatted(i, i + 1, i + 1));
    }
    compile(types.toString());
    assertThat(findings.errors())
        .extracting(Diagnostic::message)
        .containsExactly("a schema may expand to at most 4 MiB");
  }

  @Test
  void aLongChainOfTypesIsRefused() {
    ObjectNode schema = Json.object();
    ObjectNode types = schema.putObject("types").put("T20000", "string");
    for (int i = 0; i < 20_000; i++) {
      types.put("T" + i, "[]T" + (i + 1));
    }
    SimpleSchema.toOpenApi(schema, FieldPath.ROOT, findings);
    assertThat(findings.errors())
        .extracting(Diagnostic::message)
        .containsExactly("fields and types may nest at most 128 deep");
  }

  private JsonNode field(String declaration) {
    ObjectNode schema = Json.object();
    schema.putObject("spec").put("size", declaration);
    return SimpleSchema.toOpenApi(schema, FieldPath.ROOT, findings).at("/properties/size");
  }

  private JsonNode compile(String schema) {
    return SimpleSchema.toOpenApi(Yaml.parse(schema).getFirst(), FieldPath.ROOT, findings);
  }

  private static void assertSame(JsonNode actual, String expected) {
    JsonNode wanted = Yaml.parse("value: " + expected).getFirst().path("value");
    assertThat(Json.same(actual, wanted)).as("%s is %s", actual, wanted).isTrue();
  }
}
