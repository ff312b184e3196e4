package dev.jackdaw.kube;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Sandbox;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The shared sandbox, and small objects to put in it. */
public final class Fixtures {
  public static final Sandbox SANDBOX = Sandbox.shared();
  public static final ApiServer ADMIN = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()));

  public static final ResourceType CONFIG_MAPS = type("v1", "ConfigMap", "configmaps", true);
  public static final ResourceType NAMESPACES = type("v1", "Namespace", "namespaces", false);
  public static final ResourceType CRDS =
      type(
          "apiextensions.k8s.io/v1",
          "CustomResourceDefinition",
          "customresourcedefinitions",
          false);

  private Fixtures() {}

  public static ResourceType type(String apiVersion, String kind, String plural, boolean inside) {
    return new ResourceType(ApiKind.of(apiVersion, kind), plural, inside);
  }

  public static ConditionFactory eventually() {
    return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(60));
  }

  public static ApiException failureOf(Runnable call) {
    return Objects.requireNonNull(
        catchThrowableOfType(ApiException.class, call::run), "no failure");
  }

  public static String uniqueName() {
    return "t" + UUID.randomUUID().toString().substring(0, 8);
  }

  public static String newNamespace() {
    var ref = new ObjectRef(NAMESPACES, "", uniqueName());
    ADMIN.create(NAMESPACES, object(ref, "{}"));
    return ref.name();
  }

  /** A service account with no permissions yet, called {@code robot}. */
  public static ApiServer asRobotOf(String namespace) {
    SANDBOX.kubectl("create", "serviceaccount", "robot", "-n", namespace).orThrow();
    return ApiServer.connect(Connection.to(SANDBOX.kubeconfigFor(namespace, "robot")));
  }

  /** JSON written with single quotes. */
  public static ObjectNode json(String text) {
    return (ObjectNode) Json.parse(text.replace('\'', '"'));
  }

  public static ObjectNode object(ObjectRef ref, String fields) {
    ApiKind kind = ref.type().kind();
    ObjectNode object = json(fields).put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
    object.withObjectProperty("metadata").put("name", ref.name()).put("namespace", ref.namespace());
    return object;
  }

  public static ObjectNode apply(ObjectRef ref, String fields) {
    return ADMIN.apply(ref, object(ref, fields), "test");
  }

  public static String meta(JsonNode object, String field) {
    return Json.text(object.path("metadata").path(field));
  }

  /** A kind in a group of its own, not installed yet. */
  public static ResourceType newWidgetType() {
    return type(uniqueName() + ".example.com/v1", "Widget", "widgets", true);
  }

  /** Installs or changes the kind, and waits until it is served. */
  public static void install(ResourceType widgets, String specSchema) {
    var crd = new ObjectRef(CRDS, "", widgets.resource());
    apply(
        crd,
        """
        {'spec': {'group': '%s', 'scope': 'Namespaced',
          'names': {'kind': 'Widget', 'plural': 'widgets'},
          'versions': [{'name': 'v1', 'served': true, 'storage': true,
            'subresources': {'status': {}},
            'schema': {'openAPIV3Schema': {'type': 'object', 'properties': {'spec': %s,
              'status': {'type': 'object', 'x-kubernetes-preserve-unknown-fields': true}}}}}]}}
        """
            .formatted(widgets.kind().group(), specSchema));
    String path = "apis/" + widgets.kind().apiVersion();
    eventually().until(() -> ADMIN.document(path, "application/json").isPresent());
  }

  public static ResourceType installWidgets() {
    ResourceType widgets = newWidgetType();
    install(widgets, "{'type': 'object', 'x-kubernetes-preserve-unknown-fields': true}");
    return widgets;
  }
}
