package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** kro's own fixtures, unchanged. */
class UpgradeFixturesTest {
  private static final Path FIXTURES = Checkout.path("../shared/conformance/upgrade-fixtures");
  private static final String CHILDREN = "configmaps,deployments,services";

  @Test
  void theyBecomeReadySurviveAnEditAndARestartAndDeleteCleanly() {
    assumeTrue(Files.isDirectory(FIXTURES), "kro's fixtures are not at " + FIXTURES);
    Cluster cluster = Cluster.shared();
    var namespace = new Namespace(Sandbox.shared().kubectl(), "upgrade-test");
    namespace.apply(fixture("00-namespace.yaml"));
    List<String> names = List.of("simple-deployment", "multi-dependency", "conditional");
    names.forEach(name -> namespace.define(fixture(name + "/rgd.yaml")));

    List<String> instances =
        names.stream()
            .flatMap(n -> namespace.apply(fixture(n + "/instance.yaml")).stream())
            .toList();
    instances.forEach(namespace::awaitReady);
    assertThat(namespace.list(CHILDREN))
        .containsExactlyInAnyOrder(
            "configmap/test-conditional-off-configmap",
            "configmap/test-conditional-on-configmap",
            "configmap/test-conditional-on-monitoring",
            "configmap/test-multidep-config",
            "deployment.apps/test-multidep-deployment",
            "deployment.apps/test-simple-deployment",
            "service/test-multidep-deployment",
            "service/test-simple-service");

    namespace.patch("upgradesimpleapp/test-simple", "spec: {replicas: 3}");
    namespace.patch("upgrademultidep/test-multidep", "spec: {name: renamed}");
    namespace.patch("upgradeconditionalapp/test-conditional-off", "spec: {enableMonitoring: true}");
    namespace.patch("upgradeconditionalapp/test-conditional-on", "spec: {enableMonitoring: false}");
    namespace.await("upgradesimpleapp/test-simple", "status: {availableReplicas: 3}");
    namespace.await("service/renamed-deployment", "spec: {selector: {app: renamed}}");
    namespace.await("configmap/test-conditional-off-monitoring", "data: {monitoring: enabled}");
    List.of(
            "configmap/test-conditional-on-monitoring",
            "configmap/test-multidep-config",
            "deployment/test-multidep-deployment",
            "service/test-multidep-deployment")
        .forEach(namespace::awaitAbsent);
    instances.forEach(namespace::awaitReady);

    String identities = uids(namespace);
    cluster.stopController();
    namespace.patch("upgradesimpleapp/test-simple", "spec: {replicas: 2}");
    namespace.patch("configmap/renamed-config", "data: {app: edited}");
    namespace.patch("configmap/test-conditional-off-monitoring", "data: {monitoring: edited}");
    cluster.startController();
    namespace.await("upgradesimpleapp/test-simple", "status: {availableReplicas: 2}");
    namespace.await("configmap/renamed-config", "data: {app: renamed}");
    namespace.await("configmap/test-conditional-off-monitoring", "data: {monitoring: enabled}");
    instances.forEach(namespace::awaitReady);
    assertThat(uids(namespace)).isEqualTo(identities);

    instances.forEach(instance -> namespace.kubectl("delete", instance, "--timeout=2m"));
    assertThat(namespace.list(CHILDREN)).isEmpty();
  }

  @Test
  void renderGivesWhatTheControllerAppliedForEveryOne() throws IOException {
    assumeTrue(Files.isDirectory(FIXTURES), "kro's fixtures are not at " + FIXTURES);
    Cluster.shared();
    var namespace = new Namespace(Sandbox.shared().kubectl(), "upgrade-test");
    namespace.apply(fixture("00-namespace.yaml"));
    List<String> existing = namespace.apply(fixture("01-external-configmap.yaml"));
    List<String> names;
    try (var folders = Files.list(FIXTURES)) {
      names =
          folders.filter(Files::isDirectory).map(one -> "" + one.getFileName()).sorted().toList();
    }
    List<String> definitions =
        names.stream()
            .flatMap(name -> namespace.apply(fixture(name + "/rgd.yaml")).stream())
            .toList();
    definitions.forEach(namespace::awaitReady);
    List<String> instances =
        names.stream()
            .flatMap(name -> namespace.apply(fixture(name + "/instance.yaml")).stream())
            .toList();
    instances.forEach(namespace::awaitReady);

    assertThat(Rerender.assertAgrees(namespace, definitions)).isGreaterThanOrEqualTo(names.size());

    Stream.concat(instances.stream(), existing.stream())
        .forEach(object -> namespace.kubectl("delete", object, "--timeout=2m"));
  }

  private static String uids(Namespace namespace) {
    return namespace.kubectl("get", CHILDREN, "-o", "jsonpath={.items[*].metadata.uid}");
  }

  private static String fixture(String file) {
    return Checkout.read(FIXTURES.resolve(file));
  }
}
