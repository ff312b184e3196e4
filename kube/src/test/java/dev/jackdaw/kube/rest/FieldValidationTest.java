package dev.jackdaw.kube.rest;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.CONFIG_MAPS;
import static dev.jackdaw.kube.Fixtures.SANDBOX;
import static dev.jackdaw.kube.Fixtures.apply;
import static dev.jackdaw.kube.Fixtures.failureOf;
import static dev.jackdaw.kube.Fixtures.install;
import static dev.jackdaw.kube.Fixtures.json;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static dev.jackdaw.kube.Fixtures.newWidgetType;
import static dev.jackdaw.kube.Fixtures.object;
import static dev.jackdaw.kube.Fixtures.type;
import static dev.jackdaw.kube.Fixtures.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/** Writes turn the server's field validation off, which must let no more typos through. */
@Tag("cluster")
class FieldValidationTest {
  private static final ResourceType SERVICES = type("v1", "Service", "services", true);
  private static final ResourceType WIDGETS = newWidgetType();
  private static final String NAMESPACE = newNamespace();
  private static final String[] REFUSAL = {".tpyo", "field not declared in schema"};

  @BeforeAll
  static void installWidgets() {
    install(
        WIDGETS,
        """
        {'type': 'object', 'properties': {
          'open': {'type': 'object', 'x-kubernetes-preserve-unknown-fields': true},
          'openEmbedded': {'type': 'object', 'x-kubernetes-embedded-resource': true,
            'x-kubernetes-preserve-unknown-fields': true},
          'embedded': {'type': 'object', 'x-kubernetes-embedded-resource': true,
            'properties': {'size': {'type': 'integer'}}}}}
        """);
  }

  static List<Arguments> typos() {
    String embedded = "{'spec': {'%s': {'apiVersion': 'a/v1', 'kind': 'A', %s}}}";
    return List.of(
        arguments(CONFIG_MAPS, "{'tpyo': 1}"),
        arguments(CONFIG_MAPS, "{'metadata': {'tpyo': 1}}"),
        arguments(SERVICES, "{'spec': {'ports': [{'port': 80, 'tpyo': 1}]}}"),
        arguments(
            type("apiregistration.k8s.io/v1", "APIService", "apiservices", false),
            "{'spec': {'tpyo': 1}}"),
        arguments(WIDGETS, "{'spec': {'tpyo': 1}}"),
        arguments(WIDGETS, "{'metadata': {'tpyo': 1}}"),
        arguments(WIDGETS, embedded.formatted("embedded", "'tpyo': 1")),
        arguments(WIDGETS, embedded.formatted("embedded", "'metadata': {'tpyo': 1}")),
        arguments(WIDGETS, embedded.formatted("openEmbedded", "'metadata': {'tpyo': 1}")));
  }

  @ParameterizedTest
  @MethodSource("typos")
  void anApplyRefusesAnUnknownField(ResourceType type, String fields) {
    ObjectRef ref = newRef(type);

    assertThat(failureOf(() -> apply(ref, fields))).hasMessageContainingAll(REFUSAL);
    assertThat(ADMIN.get(ref)).isEmpty();
  }

  @Test
  void anApplyOfAStatusRefusesAnUnknownField() {
    ObjectRef ref = newRef(SERVICES);
    apply(ref, "{'spec': {'ports': [{'port': 80}]}}");
    ObjectNode status = object(ref, "{'status': {'tpyo': 1}}");

    assertThat(failureOf(() -> ADMIN.applyStatus(ref, status, "test")))
        .hasMessageContainingAll(REFUSAL);
  }

  @Test
  void whereTheSchemaIsOpenAnApplyStoresWhatAStrictOneWould() {
    String fields = "{'spec': {'open': {'any': {'thing': 1}}}}";
    ObjectRef strict = newRef(WIDGETS);
    SANDBOX
        .kubectl()
        .runWithInput(
            object(strict, fields).toString(), "apply", "--server-side", "--validate=strict", "-f-")
        .orThrow();

    assertThat(apply(newRef(WIDGETS), fields).path("spec"))
        .isEqualTo(json(fields).path("spec"))
        .isEqualTo(ADMIN.get(strict).orElseThrow().path("spec"));
  }

  @Test
  void aStrictCreateRefusesAnUnknownField() {
    ObjectNode widget = object(newRef(WIDGETS), "{'spec': {'tpyo': 1}}");

    assertThat(failureOf(() -> ADMIN.createStrict(WIDGETS, widget)))
        .hasMessageContaining("unknown field \"spec.tpyo\"");
  }

  private static ObjectRef newRef(ResourceType type) {
    return new ObjectRef(type, type.namespaced() ? NAMESPACE : "", uniqueName());
  }
}
