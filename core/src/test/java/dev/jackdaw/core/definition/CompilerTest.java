package dev.jackdaw.core.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.definition.Compilation.Accepted;
import dev.jackdaw.core.definition.Compilation.Rejected;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class CompilerTest {
  private static final String SHOP =
      """
      metadata: {name: shop}
      spec:
        schema:
          apiVersion: v1
          kind: Policy
          group: example.com
          spec: {replicas: integer}
          status:
            state: ${gate.data.state}
            names: [{}, "${gate.metadata.name}"]
            conditions: ["${runtime.condition(schema, 'Ready')}"]
        resources:
          - id: copies
            includeWhen: ["${has(gate.data)}"]
            forEach: [{source: "${sources}"}]
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: "${source.metadata.name}", labels: "${web.metadata.labels}"}
          - id: gate
            externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: gate, namespace: ""}}
          - id: sources
            externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {selector: {}}}
          - id: web
            template:
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: web}
              spec: {replicas: "${schema.spec.replicas}"}
      """;

  @Test
  void theGraphHoldsEachFormOfResource() {
    Graph graph = accepted(parse(SHOP)).graph();

    assertThat(graph.nodes())
        .extracting(Node::form)
        .containsExactly(Form.EXTERNAL, Form.EXTERNAL_COLLECTION, Form.SINGLE, Form.COLLECTION);
    assertThat(graph.nodes().getFirst().template())
        .isEqualTo(
            new Template.Literal(
                parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: gate}}")));
    assertThat(holes(graph.nodes().getLast().template()))
        .containsExactly("metadata.name", "metadata.labels");
    assertThat(holes(graph.status())).containsExactly("names[0]");
    assertThat(graph.conditions()).hasSize(1);
  }

  @Test
  void d6TheOrderIsThatOfTheSpecGivenThoughTheHashIsOne() {
    ObjectNode reordered = parse(SHOP);
    ArrayNode resources = reordered.withArray("/spec/resources");
    resources.insert(0, resources.remove(3));

    assertThat(SpecHash.of(reordered.path("spec")))
        .isEqualTo(SpecHash.of(parse(SHOP).path("spec")));
    assertThat(accepted(reordered).graph().nodes())
        .extracting(Node::id)
        .containsExactly("web", "gate", "sources", "copies");
  }

  @Test
  void d8DependenciesComeFromTheTemplateThenForEachThenIncludeWhen() {
    assertThat(accepted(parse(SHOP)).graph().nodes().getLast().dependencies())
        .containsExactly("web", "sources", "gate");
  }

  @Test
  void d8OneRunReportsTheMistakesOfEveryPass() {
    String broken =
        SHOP.replace("group:", "groop:")
            .replace("{replicas: integer}", "{replicas: integer, tier: strng}")
            .replace("{name: web}", "{nmae: web}")
            .replace("${sources}", "${sorces}")
            .replace("spec.replicas", "spec.replica")
            .replace("${gate.data.state}", "fixed");

    assertThat(rejected(parse(broken)).errors())
        .extracting(Diagnostic::code)
        .containsExactly(
            Code.UNKNOWN_FIELD,
            Code.UNKNOWN_TYPE,
            Code.UNKNOWN_FIELD,
            Code.UNKNOWN_IDENTIFIER,
            Code.UNKNOWN_FIELD,
            Code.MISPLACED_EXPRESSION);
  }

  @Test
  void d9ANameTooLongForALabelIsReported() {
    accepted(parse(SHOP.replace("shop", "s".repeat(63))));
    assertThat(rejected(parse(SHOP.replace("shop", "s".repeat(64)))).errors())
        .extracting(Diagnostic::describe)
        .containsExactly(
            "metadata.name: the name has 64 characters, but it goes in a label, which holds at most 63");
  }

  @Test
  void anUnknownNameIsPointedAtWithinItsString() {
    Place at = rejected(parse(SHOP.replace("has(gate.", "has(gait."))).errors().getFirst().at();
    assertThat(at).isEqualTo(new Place.Within(at.path(), 6, 10));
  }

  @Test
  void aRejectedDefinitionStillOffersItsKindIfThatIsSound() {
    ObjectNode crd = rejected(parse(SHOP.replace("Deployment", "Deploy"))).crd().orElseThrow();
    JsonNode fields = crd.at("/spec/versions/0/schema/openAPIV3Schema/properties");

    assertThat(fields.at("/spec/properties/replicas/type").stringValue()).isEqualTo("integer");
    assertThat(fields.at("/status/x-kubernetes-preserve-unknown-fields").booleanValue()).isTrue();
    assertThat(rejected(parse(SHOP.replace("integer", "int"))).crd()).isEmpty();
  }

  @Test
  void omitNeedsItsGateOnlyToBePortable() {
    var compiler = new Compiler(Cases.CATALOG, Compiler.Options.DEFAULTS);
    Compilation result = compiler.compile(Cases.definition("omit in a template"));

    assertThat(result).isInstanceOf(Compilation.Accepted.class);
    assertThat(result.differences()).extracting(KroDifference::fault).containsOnly("E17");
  }

  @Test
  void kindsAreFoundWithoutCompiling() {
    assertThat(Compiler.kindsUsedBy(parse(SHOP)))
        .containsExactly(ApiKind.of("v1", "ConfigMap"), ApiKind.of("apps/v1", "Deployment"));
    assertThat(Compiler.typeDeclaredBy(parse(SHOP)))
        .contains(new ResourceType(ApiKind.of("example.com/v1", "Policy"), "policies", true));
    assertThat(Compiler.kindsUsedBy(Json.array())).isEmpty();
    assertThat(Compiler.typeDeclaredBy(parse("spec: {schema: {kind: [App]}}"))).isEmpty();
  }

  @Test
  void aCatalogThatFailsIsNoMistakeOfTheAuthors() {
    var failure = new UncheckedIOException(new IOException("connection reset"));
    var unreachable =
        new Catalog() {
          @Override
          public Optional<KindSchema> find(ApiKind kind) {
            throw failure;
          }

          @Override
          public List<ApiKind> kinds() {
            return List.of();
          }
        };
    var compiler = new Compiler(unreachable, Compiler.Options.DEFAULTS);
    assertThatThrownBy(() -> compiler.compile(parse(SHOP))).isSameAs(failure);
  }

  private static List<String> holes(Template template) {
    return template.computedFields().stream().map(hole -> hole.path().toString()).toList();
  }

  private static Accepted accepted(JsonNode rgd) {
    return (Accepted) Cases.COMPILER.compile(rgd);
  }

  private static Rejected rejected(JsonNode rgd) {
    return (Rejected) Cases.COMPILER.compile(rgd);
  }

  private static ObjectNode parse(String yaml) {
    return (ObjectNode) Yaml.parse(yaml).getFirst();
  }
}
