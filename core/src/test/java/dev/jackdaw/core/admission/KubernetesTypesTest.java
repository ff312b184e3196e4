package dev.jackdaw.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.KubernetesTypes;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class KubernetesTypesTest {
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String POD =
      """
      resources:
        - id: pod
          template:
            apiVersion: v1
            kind: Pod
            metadata: {name: a}
            spec: {containers: [{name: a, %s: "${schema.spec.f}"}]}
      """;

  @Test
  @Tag("cluster")
  void theApiServerAcceptsACrdOfEveryType() {
    assertThat(KubernetesTypes.names())
        .hasSizeGreaterThan(400)
        .contains("k8s.meta.v1.LabelSelector", "k8s.networking.v1.IngressTLS");
    ObjectNode definition = definition("spec: {}", "");
    for (String name : KubernetesTypes.names()) {
      definition.withObject("/spec/schema/spec").put(name.replace(".", ""), name);
    }

    Kubectl.Result server = Oracle.dryRun(CRDS, accepted(definition).crd());

    assertThat(server.succeeded()).as(server.stderr()).isTrue();
  }

  @Test
  @Tag("cluster")
  void theApiServerAndTheToolsRefuseTheSameValues() {
    ObjectNode definition =
        definition(
            """
            spec: {resources: k8s.core.v1.ResourceRequirements, probe: k8s.core.v1.Probe,
              tolerations: "[]k8s.core.v1.Toleration", port: intOrString | default=http maximum=99,
              size: 'quantity | default=1Gi validation="type(self) == int || quantity(self).isLessThan(quantity(''9Gi''))" message="is too large"'}
            """,
            "");
    ObjectNode crd = accepted(definition).crd();
    assertThat(CrdCheck.of(definition, Imports.none("t"))).isEmpty();
    Sandbox.shared().install(crd.toString());

    Map.ofEntries(
            Map.entry(
                "{resources: {limits: {memory: 1Gi, cpu: 2}, requests: {cpu: '.5'}}, port: 80}",
                ""),
            Map.entry(
                "{probe: {httpGet: {port: http}}, tolerations: [{operator: Exists}], size: 1e3m}",
                "quantity"),
            Map.entry("{probe: {periodSeconds: 2147483648}}", "at most 2147483647"),
            Map.entry(
                "{probe: {httpGet: {port: http}}, tolerations: [{operator: Exists}], size: 3}", ""),
            Map.entry("{resources: {limits: {memory: 1GB}}}", "must be a quantity"),
            Map.entry("{resources: {limit: {memory: 1Gi}}}", "did you mean `limits`?"),
            Map.entry("{resources: {limits: {cpu: 0.5}}}", "put it in quotes"),
            Map.entry("{probe: {grpc: {}}}", "required field `port`"),
            Map.entry("{tolerations: [{operator: Exist}]}", "did you mean `Exists`?"),
            Map.entry("{port: 100}", "at most 99"),
            Map.entry("{size: 10Gi}", "is too large"))
        .forEach(
            (spec, words) -> {
              JsonNode instance =
                  yaml(
                      "{apiVersion: kro.run/v1, kind: Typed, metadata: {name: a}, spec: %s}"
                          .formatted(spec));
              Kubectl.Result server =
                  Oracle.dryRun("/apis/kro.run/v1/namespaces/default/typeds", instance);
              List<Diagnostic> ours = ObjectCheck.of(instance, Crds.kinds(crd).getFirst()).errors();

              assertThat(server.succeeded()).as(spec + server.stderr()).isEqualTo(words.isEmpty());
              assertThat(ours.isEmpty()).as(spec + ours).isEqualTo(words.isEmpty());
              assertThat(ours.toString()).contains(words);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "k8s.core.v1.ResourceRequirements, resources, true",
    "k8s.core.v1.Probe, livenessProbe, true",
    "[]k8s.core.v1.EnvVar, env, true",
    "k8s.core.v1.Probe, resources, false",
    "k8s.core.v1.PodSecurityContext, securityContext, false"
  })
  void aValueFitsOnlyAFieldOfItsType(String type, String field, boolean fits) {
    Compilation compiled =
        compile(definition("spec: {f: '%s'}".formatted(type), POD.formatted(field)));

    assertThat(compiled instanceof Compilation.Accepted).as("%s", compiled).isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource({
    "io.k8s.api.core.v1.Probe, true",
    "com.example.Copied, true",
    "io.k8s.api.core.v1.Other, false"
  })
  void aValueFitsItsTypeInAnOlderCluster(String component, boolean fits) {
    JsonNode components =
        yaml(
            "%s: {type: object, properties: {periodSeconds: {type: integer}}}"
                .formatted(component));
    ObjectNode pod = KubernetesTypes.find("k8s.core.v1.Pod").orElseThrow();
    pod.withObject("/properties/spec/properties/containers/items/properties")
        .putObject("livenessProbe")
        .put("$ref", "#/components/schemas/" + component);
    Catalog older =
        new Catalog() {
          @Override
          public Optional<KindSchema> find(ApiKind kind) {
            return new BuiltInKinds()
                .find(kind)
                .map(found -> new KindSchema(found.type(), Schema.of(pod, components)));
          }

          @Override
          public List<ApiKind> kinds() {
            return List.of();
          }
        };

    Compilation compiled =
        new Compiler(older, Compiler.Options.DEFAULTS)
            .compile(definition("spec: {f: k8s.core.v1.Probe}", POD.formatted("livenessProbe")));

    assertThat(compiled instanceof Compilation.Accepted).as("%s", compiled).isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Probe                                         => `k8s.core.v1.Probe`
          k8s.apps.v1.Toleration                        => `k8s.core.v1.Toleration`
          k8s.core.v1.Tolerations                       => `k8s.core.v1.Toleration`
          Quantity                                      => `quantity`
          quantity | maximum=2                          => would not bound
          quantity | default=1GB                        => must be a quantity
          quantity | pattern=a                          => only for string fields, not quantity
          k8s.core.v1.Probe | default={"exe":{}}        => did you mean `exec`?
          integer | message=a                           => straight after the `validation`
          integer | validation=true default=1 message=a => straight after the `validation`
          integer | validation=true message=""          => one line of text
          """)
  void aMistakeIsNamed(String declaration, String words) {
    ObjectNode definition = definition("spec: {f: '%s'}".formatted(declaration), "");

    List<Diagnostic> errors =
        compile(definition) instanceof Compilation.Rejected rejected
            ? rejected.errors()
            : CrdCheck.of(definition, Imports.none("t"));

    assertThat(errors).singleElement().asString().contains(words);
  }

  @Test
  void eachIsAnAdditionUnlessTheDefinitionHasATypeOfThatName() {
    Compilation.Accepted compiled =
        accepted(
            definition(
                """
                types: {quantity: integer},
                spec: {a: quantity, b: intOrString, c: k8s.core.v1.Probe, d: integer | validation=true message=m}
                """,
                ""));

    assertThat(
            Crds.kinds(compiled.crd())
                .getFirst()
                .schema()
                .json()
                .at("/properties/spec/properties/a"))
        .isEqualTo(yaml("type: integer"));
    assertThat(compiled.differences())
        .extracting(KroDifference::message)
        .containsExactly(
            "kro has no type `intOrString`",
            "kro has no type `k8s.core.v1.Probe`",
            "kro has no marker `message`");
  }

  private static ObjectNode definition(String schema, String resources) {
    ObjectNode spec = resources.isEmpty() ? Json.object() : (ObjectNode) yaml(resources);
    spec.set("schema", yaml("{apiVersion: v1, kind: Typed, %s}".formatted(schema)));
    return Json.object().set("spec", spec);
  }

  private static Compilation compile(JsonNode definition) {
    return new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS).compile(definition);
  }

  private static Compilation.Accepted accepted(JsonNode definition) {
    Compilation compiled = compile(definition);
    assertThat(compiled).isInstanceOf(Compilation.Accepted.class);
    return (Compilation.Accepted) compiled;
  }

  private static JsonNode yaml(String text) {
    return Yaml.parse(text).getFirst();
  }
}
