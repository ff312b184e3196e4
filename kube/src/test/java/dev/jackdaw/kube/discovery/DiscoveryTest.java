package dev.jackdaw.kube.discovery;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.NAMESPACES;
import static dev.jackdaw.kube.Fixtures.SANDBOX;
import static dev.jackdaw.kube.Fixtures.apply;
import static dev.jackdaw.kube.Fixtures.eventually;
import static dev.jackdaw.kube.Fixtures.install;
import static dev.jackdaw.kube.Fixtures.meta;
import static dev.jackdaw.kube.Fixtures.newWidgetType;
import static dev.jackdaw.kube.Fixtures.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class DiscoveryTest {
  private static final ApiKind DEPLOYMENT = ApiKind.of("apps/v1", "Deployment");

  private final Discovery discovery = new Discovery(ADMIN);

  @Test
  void findsBuiltInKindsWithSchemasButNoProse() {
    KindSchema found = discovery.find(DEPLOYMENT).orElseThrow();
    assertThat(found.type()).isEqualTo(new ResourceType(DEPLOYMENT, "deployments", true));
    Schema status = found.schema().property("status").orElseThrow();
    assertThat(status.propertyNames()).contains("availableReplicas");
    assertThat(status.json().findValue("description")).isNull();

    Schema priorityClass =
        discovery.find(ApiKind.of("scheduling.k8s.io/v1", "PriorityClass")).orElseThrow().schema();
    assertThat(priorityClass.propertyNames()).contains("description");
    assertThat(discovery.find(NAMESPACES.kind()).orElseThrow().type()).isEqualTo(NAMESPACES);
    assertThat(discovery.kinds()).contains(DEPLOYMENT, NAMESPACES.kind());
  }

  @Test
  void resolvesToThePreferredVersion() {
    assertThat(discovery.resolve(GroupKind.parse("HorizontalPodAutoscaler.autoscaling")))
        .map(type -> type.kind().version())
        .contains("v2");
    assertThat(discovery.resolve(GroupKind.parse("Namespace"))).contains(NAMESPACES);
    assertThat(discovery.resolve(GroupKind.parse("Scale.apps"))).isEmpty();
    assertThat(discovery.find(ApiKind.of("apps/v1/deployments", "Deployment"))).isEmpty();
    ApiKind unserved = ApiKind.of("apps/v9", "Deployment");
    assertThat(discovery.find(unserved)).isEmpty();
    assertThat(discovery.typeOf(unserved)).isEmpty();
    assertThat(discovery.addressOf(unserved))
        .contains(new ResourceType(unserved, "deployments", true));
  }

  @Test
  void aHitCostsNoRequest() {
    try (var server = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()))) {
      var cached = new Discovery(server);
      assertThat(cached.find(DEPLOYMENT)).isPresent();
      assertThat(cached.resolve(DEPLOYMENT.groupKind())).isPresent();
      var requests = new AtomicInteger();
      server.observe(_ -> requests.incrementAndGet());

      assertThat(cached.find(ApiKind.of("apps/v1", "DaemonSet"))).isPresent();
      assertThat(cached.resolve(DEPLOYMENT.groupKind())).isPresent();
      assertThat(requests).hasValue(0);
    }
  }

  @Test
  void groupsAndVersionsThatDoNotExistAreNotRememberedWithoutBound() {
    try (var server = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()))) {
      var asked = new Discovery(server);
      for (int i = 0; i < 3 * ApiGroup.MOST_VERSIONS; i++) {
        assertThat(asked.find(ApiKind.of("apps/x" + i, "Deployment"))).isEmpty();
      }
      assertThat(asked.find(DEPLOYMENT)).isPresent();
      String served = asked.stamp("apps");
      String absent = asked.stamp("absent.example.com");
      for (int i = 0; i < Discovery.MOST_EMPTY_GROUPS; i++) {
        var _ = asked.stamp(i + ".example.com");
      }
      assertThat(asked.stamp("apps")).isEqualTo(served);
      assertThat(asked.stamp("absent.example.com")).isNotEqualTo(absent);

      var requests = new AtomicInteger();
      server.observe(_ -> requests.incrementAndGet());
      asked.refresh();
      assertThat(requests).hasValueLessThan(3 * ApiGroup.MOST_VERSIONS);
    }
  }

  @Test
  void followsAKindThatArrivesLateAndThenChanges() {
    ResourceType widgets = newWidgetType();
    assertThat(discovery.find(widgets.kind())).isEmpty();
    assertThat(discovery.resolve(widgets.kind().groupKind())).isEmpty();

    install(widgets, "{'type': 'object', 'properties': {'old': {'type': 'string'}}}");
    eventually().until(() -> discovery.find(widgets.kind()).isPresent());
    eventually().until(() -> discovery.resolve(widgets.kind().groupKind()).isPresent());

    // As if the change had been announced, and the old schema was still being published.
    discovery.invalidate(widgets.kind().group());
    assertThat(specFields(widgets)).containsExactly("old");
    install(widgets, "{'type': 'object', 'properties': {'new': {'type': 'string'}}}");
    eventually().until(() -> specFields(widgets).equals(List.of("new")));
  }

  @Test
  void aGroupWhoseServerIsDownIsAnErrorRatherThanAbsent() {
    ApiKind kind = newWidgetType().kind();
    var apiServices = type("apiregistration.k8s.io/v1", "APIService", "apiservices", false);
    var ref = new ObjectRef(apiServices, "", "v1." + kind.group());
    String spec =
        """
        {'spec': {'group': '%s', 'version': 'v1', 'groupPriorityMinimum': 1, 'versionPriority': 1,
          'service': {'namespace': 'default', 'name': 'absent'}}}
        """
            .formatted(kind.group());
    String uid = meta(apply(ref, spec), "uid");
    try {
      eventually()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> discovery.resolve(kind.groupKind()))
                      .isInstanceOfSatisfying(
                          ApiException.class, e -> assertThat(e.code()).isEqualTo(503)));
      assertThat(discovery.resolve(DEPLOYMENT.groupKind())).isPresent();
    } finally {
      ADMIN.delete(ref, uid);
    }
  }

  private List<String> specFields(ResourceType type) {
    Schema schema = discovery.find(type.kind()).orElseThrow().schema();
    return schema.property("spec").orElseThrow().propertyNames();
  }
}
