package dev.jackdaw.core.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simpleschema.SimpleSchema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CrdUpdateTest {
  private static final String STATUS = "/versions/0/schema/openAPIV3Schema/properties/status";

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          {a: string} => {} => spec.a was removed
          {} => {a: "string | required=true"} => spec.a was added as required, with no default
          {a: string} => {a: "integer | minimum=1"} => spec.a changed type from string to integer
          {a: "[]string"} => {a: "[]float"} => spec.a[*] changed type from string to number
          {a: string} => {a: "string | required=true default=x"} => spec.a became required
          {a: "string | required=true default=x"} => {a: "string | required=true"} => spec.a is required and lost its default
          {a: "string | enum=x,y"} => {a: "string | enum=y,z"} => spec.a no longer allows "x"
          {a: string} => {a: "string | pattern=x"} => spec.a has a new pattern "x"
          {a: integer} => {a: "integer | maximum=9"} => spec.a gained maximum 9
          {a: {b: "string | minLength=1"}} => {a: {b: "string | minLength=2"}} => spec.a.b changed minLength from 1 to 2
          {a: "[]string | maxItems=3"} => {a: "[]string | maxItems=2"} => spec.a changed maxItems from 3 to 2
          """)
  void breakingChanges(String before, String after, String change) {
    CrdUpdate update = CrdUpdate.plan(crd("spec: " + before), crd("spec: " + after));
    assertThat(update.breaking()).containsExactly(change);
    assertThat(update.tightening()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          {a: "map[string]string"} => {a: "map[string]integer"} => spec.a.* changed type from string to integer
          {a: string} => {a: "string | enum=x"} => spec.a is now limited to ["x"]
          {a: string} => {a: "string | immutable=true"} => spec.a gained the rule `self == oldSelf`
          {a: "[]string"} => {a: "[]string | uniqueItems=true"} => spec.a has a new x-kubernetes-list-type "set"
          {a: object} => {a: {b: string}} => spec.a no longer keeps every key and value
          """)
  void d4ChangesThatKroMissesAreReportedApart(String before, String after, String change) {
    CrdUpdate update = CrdUpdate.plan(crd("spec: " + before), crd("spec: " + after));
    assertThat(update.breaking()).isEmpty();
    assertThat(update.tightening()).containsExactly(change);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          spec: {} => spec: {a: string, b: "string | required=true default=x"}
          spec: {a: "string | required=true pattern=x minLength=2 maxLength=3"} => spec: {a: "string | minLength=1 maxLength=4"}
          spec: {a: "string | enum=x default=x"} => spec: {a: "string | enum=x,y default=y description=z"}
          spec: {a: "string | enum=x immutable=true"} => spec: {a: string}
          shortNames: [w] => categories: [all]
          {} => additionalPrinterColumns: [{name: A, type: string, jsonPath: .spec.a}]
          """)
  void d3EveryOtherChangeIsWrittenToo(String before, String after) {
    ObjectNode wanted = crd(after);
    assertThat(CrdUpdate.plan(crd(before), wanted))
        .isEqualTo(new CrdUpdate((ObjectNode) wanted.path("spec"), true, List.of(), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          '' => maxLength=9 => metadata.name gained maxLength 9
          maxLength=9 => maxLength=8 => metadata.name changed maxLength from 9 to 8
          '' => enum=a,b => metadata.name is now limited to ["a","b"]
          maxLength=9 => maxLength=10 =>
          maxLength=9 pattern=a => '' =>
          """)
  void onlyANarrowerRuleForNamesBreaks(String before, String after, String change) {
    String schema = "metadata: {validation: {name: '%s'}}";
    CrdUpdate update = CrdUpdate.plan(crd(schema.formatted(before)), crd(schema.formatted(after)));
    assertThat(update.differs()).isTrue();
    assertThat(update.needingAnnotation(true))
        .isEqualTo(change == null ? List.of() : List.of(change));
  }

  /** The last column says when the standard comparison refuses the change. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          {nullable: true} => {} => spec.a no longer allows null => in a new spec
          {} => {format: date} => spec.a has a new format "date" => in a new spec
          {} => {x-kubernetes-list-type: set} => spec.a has a new x-kubernetes-list-type "set" => in a new spec
          {x-kubernetes-list-type: set} => {} => spec.a changed its x-kubernetes-list-type from "set" to none => never
          {} => {x-kubernetes-map-type: atomic} => spec.a changed its x-kubernetes-map-type from none to "atomic" => never
          {} => {multipleOf: 2} => spec.a changed its multipleOf from none to 2 => never
          {} => {anyOf: [{format: date}]} => spec.a changed its anyOf from none to a schema => never
          {additionalProperties: {}} => {additionalProperties: {maxProperties: 1}} => spec.a.* changed its maxProperties from none to 1 => never
          {} => {x-kubernetes-list-type: atomic, nullable: true, description: b} => => never
          {format: date, maxLength: 3, enum: [a]} => {default: a} => => never
          """)
  void theConservativeComparisonRefusesWhatIsNotKnownToBeHarmless(
      String before, String after, String change, String standard) {
    ObjectNode live = withField(before);
    ObjectNode wanted = withField(after);
    List<String> changes = change == null ? List.of() : List.of(change);
    assertThat(CrdUpdate.plan(live, wanted, CrdComparison.CONSERVATIVE).needingAnnotation(false))
        .isEqualTo(changes);
    assertThat(CrdUpdate.plan(live, wanted).needingAnnotation(false)).isEmpty();
    assertThat(CrdUpdate.plan(live, wanted).needingAnnotation(true))
        .isEqualTo(standard.equals("never") ? List.of() : changes);
  }

  private static ObjectNode withField(String schema) {
    ObjectNode crd = crd("{}");
    crd.withObject("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties")
        .set("a", Yaml.parse(schema).getFirst());
    return crd;
  }

  @Test
  void whatTheServerAddsOrDropsIsNoDifference() {
    String column = "additionalPrinterColumns: [{name: A, type: string, jsonPath: .a%s}]\n";
    ObjectNode live = crd(column.formatted("") + "spec: {a: 'float | default=1'}");
    live.withObject("/spec/conversion").put("strategy", "None");
    ObjectNode wanted =
        crd(column.formatted(", priority: 0") + "spec: {a: 'float | default=1.0'}\ncategories: []");
    assertThat(CrdUpdate.plan(live, wanted).differs()).isFalse();
  }

  @Test
  void d8ChangesAreListedByName() {
    ObjectNode live = crd("spec: {z: string, a: string}");
    live.withObject("/spec/versions/0").put("name", "v0");
    assertThat(CrdUpdate.plan(live, crd("{}")).breaking())
        .containsExactly(
            "the version changed from v0 to v1", "spec.a was removed", "spec.z was removed");
  }

  @Test
  void d7TheTypesThatKroChoseAreKept() {
    JsonNode text = Json.object().put("type", "string");
    JsonNode number = Json.object().put("type", "integer");
    ObjectNode wanted =
        crd("{}", Map.of("mixed", StatusSchema.list(List.of(text, number)), "state", number));
    assertThat(wanted.path("spec").at(STATUS + "/properties/mixed/items").has("type")).isFalse();
    assertThat(wanted.path("spec").at(STATUS + "/properties/state/type").stringValue())
        .isEqualTo("string");

    ObjectNode live = crd("{}", Map.of("mixed", StatusSchema.list(List.of(number))));
    live.path("spec").withObject(STATUS + "/properties").set("state", number);
    assertThat(CrdUpdate.plan(live, wanted))
        .isEqualTo(new CrdUpdate((ObjectNode) live.path("spec"), false, List.of(), List.of()));
  }

  @Test
  void aStatusFieldThatBecomesOpenIsBreaking() {
    ObjectNode live = crd("{}", Map.of("port", Json.object().put("type", "integer")));
    ObjectNode wanted =
        crd("{}", Map.of("port", Json.object().put("x-kubernetes-preserve-unknown-fields", true)));
    assertThat(CrdUpdate.plan(live, wanted).breaking())
        .containsExactly("status.port changed type from integer to any");
  }

  private static ObjectNode crd(String schema) {
    return crd(schema, Map.of());
  }

  private static ObjectNode crd(String yaml, Map<String, JsonNode> status) {
    JsonNode schema = Yaml.parse(yaml).getFirst();
    return InstanceCrd.of(
        new ResourceType(new ApiKind("kro.run", "v1", "Web"), "webs", true),
        schema,
        SimpleSchema.toOpenApi(schema, FieldPath.ROOT, new Findings()),
        StatusSchema.of(status),
        Json.array());
  }
}
