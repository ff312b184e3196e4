package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Metadata;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The engine starts on a cluster that an operator has changed under it. */
class CompositeRecoveryTest {
  private static final String PARCEL =
      Puppet.BUNDLE
          .replace("bundle", "parcel")
          .replace("Bundle", "Parcel")
          .replace("  group:", "  scope: Cluster\n  group:");
  private static CompositeCluster cluster;
  private static Puppet puppet;

  private final Namespace namespace = cluster.newNamespace();

  @BeforeAll
  static void start() {
    puppet = Puppet.start();
    cluster = new CompositeCluster();
    cluster.grantFor(Ran.file(Puppet.BUNDLE), Ran.file(PARCEL));
    cluster.grant(
"""
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: composed},
 rules: [{apiGroups: ["", example.com], resources: [configmaps, widgets], verbs: [get, list, watch, create, patch, delete]}]}
""");
  }

  @AfterEach
  void stopController() {
    cluster.stop();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    puppet.close();
  }

  @Test
  void whatABackupRestoredWithoutOwnersIsTakenBack() {
    startController();
    CompositeCluster.define(namespace, PARCEL);
    namespace.apply(
        Puppet.xr("x", "keys: [a], home: " + namespace.name()).replace("Bundle", "Parcel"));
    namespace.awaitReady("parcel/x");
    String composed = "configmap/" + Metadata.of(composed("configmaps")).name();
    List<String> restored = List.of("crd/parcels.test.jackdaw.dev", composed);
    List<String> before = restored.stream().map(this::identityAndOwner).toList();
    cluster.stop();
    restored.forEach(object -> namespace.patch(object, "metadata: {ownerReferences: null}"));

    startController();

    eventually(() -> assertThat(restored).map(this::identityAndOwner).isEqualTo(before));
    namespace.awaitCondition("parcel/x", "Synced", "True");
  }

  @Test
  void anObjectIsKeptWhenTheVersionInItsReferenceIsNoLongerServed() {
    String widgets =
"""
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1beta1, served: %s, storage: false, schema: {openAPIV3Schema: {type: object}}}
""";
    String spec = "extra: {a: {apiVersion: example.com/%s, kind: Widget}}";
    cluster.sandbox.install(widgets.formatted(true));
    startController();
    CompositeCluster.define(namespace, Puppet.BUNDLE);
    namespace.apply(Puppet.xr("x", spec.formatted("v1beta1")));
    namespace.awaitReady("bundle/x");
    String uid = Metadata.of(composed("widgets")).uid();

    cluster.sandbox.install(widgets.formatted(false));
    eventually(() -> assertThat(namespace.kubectl("api-versions")).doesNotContain("com/v1beta1"));
    namespace.apply(Puppet.xr("x", spec.formatted("v1")));

    namespace.awaitCondition("bundle/x", "Synced", "True");
    assertThat(namespace.get("bundle/x").at("/spec/crossplane/resourceRefs"))
        .map(ref -> ref.path("apiVersion").asString())
        .containsExactly("example.com/v1");
    assertThat(Metadata.of(composed("widgets")).uid()).isEqualTo(uid);
  }

  @Test
  void itStandsDownUntilItMayLookForCrossplanesLease() {
    startController();
    CompositeCluster.define(namespace, Puppet.BUNDLE);
    cluster.stop();
    String roles = Ran.jackdaw("rbac", "--base", Ran.file(Puppet.BUNDLE)).stdout();
    cluster.grant(roles.replace("leases", "leasecandidates"));
    namespace.apply(Puppet.xr("x", "keys: [a]"));

    startController();
    eventually(() -> assertThat(cluster.log()).contains("Standing down", "list and watch leases"));
    assertThat(cluster.writesIn(namespace)).isEmpty();

    cluster.grant(roles);
    namespace.awaitReady("bundle/x");
  }

  private static void startController() {
    cluster.start(puppet.flag(), "--insecure-functions");
  }

  private JsonNode composed(String kinds) {
    return CompositeCluster.composed(namespace, kinds, "x").get("a");
  }

  private String identityAndOwner(String object) {
    Metadata metadata = Metadata.of(namespace.get(object));
    return metadata.uid() + " controlled by " + metadata.controllerUid();
  }
}
