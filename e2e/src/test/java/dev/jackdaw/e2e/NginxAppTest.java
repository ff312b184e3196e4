package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.sandbox.AuditRecord;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The controller's promises, shown on the example that the demo uses. */
class NginxAppTest {
  private static final String DEFINITION = Checkout.read("examples/nginx-app/definition.yaml");
  private static final String INSTANCE = Checkout.read("examples/nginx-app/instance.yaml");
  private static final String HELLO = "nginxapp/hello";

  private final Cluster cluster = Cluster.shared();
  private final Namespace namespace = cluster.newNamespace();

  @BeforeEach
  void define() {
    namespace.define(DEFINITION);
  }

  @Test
  void childrenAreCreatedInOrderAndDeletedInReverse() {
    namespace.apply(INSTANCE + "  ingress: {enabled: true}\n");
    namespace.await(
        HELLO, "status: {url: 'https://hello." + namespace.name() + ".apps.example.com'}");
    namespace.kubectl("delete", HELLO, "--timeout=2m");

    eventually(
        () -> {
          assertThat(childrenIn("patch")).containsExactly("deployments", "services", "ingresses");
          assertThat(childrenIn("delete")).containsExactly("ingresses", "services", "deployments");
        });
  }

  @Test
  void aReadyAndUnchangedInstanceCostsNoRequestEvenAcrossARestart() {
    namespace.apply(INSTANCE);
    namespace.awaitReady(HELLO);
    letAnotherInstanceConverge();
    List<AuditRecord> whenReady = cluster.controllerRequests(namespace);
    assertThat(whenReady).anyMatch(AuditRecord::isWrite);

    // Its watch reports this, so the instance gets a pass that has to find nothing to do.
    namespace.kubectl("annotate", "service/hello-nginx", "example.com/note=not-ours");
    letAnotherInstanceConverge();
    assertThat(cluster.controllerRequests(namespace)).isEqualTo(whenReady);

    cluster.restartController();
    letAnotherInstanceConverge();
    assertThat(cluster.controllerRequests(namespace)).isEqualTo(whenReady);
  }

  @Test
  void aMisspeltFieldDisablesOnlyItsOwnDefinition() {
    namespace.apply(
        DEFINITION
            .replace("name: nginx-app", "name: misspelt")
            .replace("kind: NginxApp", "kind: Misspelt")
            .replace(".?availableReplicas.orValue(0)}", ".availableReplica}"));

    assertThat(namespace.awaitCondition("rgd/misspelt", "GraphAccepted", "False"))
        .contains("deployment.status", "'availableReplica'", "did you mean `availableReplicas`");
    namespace.await("rgd/misspelt", "status: {state: Inactive}");

    namespace.apply(INSTANCE);
    namespace.awaitReady(HELLO);
  }

  @Test
  void thePolicyRefusesANameThatAServiceCouldNotHave() {
    namespace.apply(Checkout.read("examples/nginx-app/name-policy.yaml"));
    String badlyNamed = INSTANCE.replace("name: hello", "generateName: 1web");

    eventually(
        () ->
            assertThat(
                    namespace
                        .client()
                        .runWithInput(badlyNamed, "create", "--dry-run=server", "-f", "-")
                        .stderr())
                .contains("starting with a letter"));
    assertThat(namespace.apply(INSTANCE)).hasSize(1);
  }

  @Test
  void anInputOutOfBoundsIsRefusedAtOnce() {
    assertThatThrownBy(() -> namespace.apply(INSTANCE.replace("replicas: 2", "replicas: 6")))
        .hasMessageContainingAll("spec.replicas", "less than or equal to 5");
  }

  /** A barrier: work that was queued earlier is done by the time that this instance is Ready. */
  private void letAnotherInstanceConverge() {
    Namespace other = cluster.newNamespace();
    other.apply(INSTANCE);
    other.awaitReady(HELLO);
  }

  private List<String> childrenIn(String verb) {
    return cluster.controllerRequests(namespace).stream()
        .filter(request -> request.verb().equals(verb) && request.name().equals("hello-nginx"))
        .map(AuditRecord::resource)
        .toList();
  }
}
