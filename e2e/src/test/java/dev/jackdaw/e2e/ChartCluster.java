package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** An empty sandbox to install charts on. It has no kubelet, so processes stand in for pods. */
final class ChartCluster implements AutoCloseable {
  static final String DEFINITION = Checkout.read("examples/nginx-app/definition.yaml");
  static final String EXAMPLE = Checkout.read("examples/nginx-app/instance.yaml");
  static final String HELLO = "nginxapp/hello";
  static final String DEFINITIONS_CRD = "crd/resourcegraphdefinitions.kro.run";

  final Sandbox sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
  final Namespace system = new Namespace(sandbox.kubectl(), "kro-system");
  final Namespace shop = new Namespace(sandbox.kubectl(), sandbox.newNamespace("shop"));
  final Helm helm = Helm.in(system);
  private final List<Program> started = new ArrayList<>();

  ChartCluster() {
    system.kubectl("create", "namespace", system.name());
    system.kubectl(
        "label", "namespace", system.name(), "pod-security.kubernetes.io/enforce=restricted");
  }

  JsonNode pod(String deployment) {
    return system.get("deployment/" + deployment).at("/spec/template/spec");
  }

  Program runJackdaw() {
    return run("jackdaw", Program.jackdaw("controller"));
  }

  /** Runs a program with a Deployment's arguments and account, and with no listener. */
  Program run(String deployment, ProcessBuilder program) {
    JsonNode pod = pod(deployment);
    for (JsonNode argument : pod.at("/containers/0/args")) {
      String text = Json.text(argument);
      for (JsonNode variable : pod.at("/containers/0/env")) {
        text =
            text.replace(
                "$(%s)".formatted(Json.text(variable.path("name"))),
                Json.text(variable.path("value")));
      }
      program.command().add(text);
    }
    String account = Json.text(pod.path("serviceAccountName"));
    // A binding takes a moment to reach the authorizer.
    awaitAnswer("yes", userOf(account), "watch", "customresourcedefinitions");
    started.add(
        Program.start(
            deployment, Cluster.against(sandbox.kubeconfigFor(system.name(), account), program)));
    return started.getLast();
  }

  String userOf(String account) {
    return "system:serviceaccount:%s:%s".formatted(system.name(), account);
  }

  void awaitAnswer(String answer, String user, String verb, String resource) {
    eventually(
        () ->
            assertThat(
                    sandbox.kubectl("auth", "can-i", verb, resource, "-A", "--as=" + user).stdout())
                .as("may %s %s %s", user, verb, resource)
                .startsWith(answer));
  }

  /** Runs the command that the chart's notes give. */
  void grantForDefinitions(String notes) {
    assertThat(notes)
        .contains(
            "kubectl get rgd -o yaml | jackdaw rbac - --name jackdaw:definitions"
                + " --kubeconfig ~/.kube/config | kubectl apply -f -");
    Program rbac =
        Program.start(
            "rbac",
            Program.jackdaw(
                    "rbac",
                    "-",
                    "--name=jackdaw:definitions",
                    "--kubeconfig=" + sandbox.kubeconfig())
                .redirectInput(Ran.file(system.kubectl("get", "rgd", "-o", "yaml")).toFile()));
    assertThat(rbac.awaitExit()).as(rbac.stderr()).isZero();
    system.apply(rbac.stdout());
  }

  void assertCrdsAreOurs() {
    for (JsonNode crd : Yaml.parse(Checkout.read(Helm.CHART.resolve("files/crds.yaml")))) {
      JsonNode live = system.get("crd/" + Json.text(crd.at("/metadata/name")));
      assertThat(Json.same(live.at("/spec/versions"), crd.at("/spec/versions")))
          .as("%s is as the chart has it", crd.at("/metadata/name"))
          .isTrue();
    }
  }

  /** Of the example and all that it stands on. A write to a spec or a deletion changes these. */
  List<String> identities() {
    List<String> found =
        shop.kubectl(
                "get",
                "rgd,graphrevisions,nginxapps,deployments,services",
                "--no-headers",
                "-o",
                "custom-columns=:.kind,:.metadata.uid,:.metadata.generation,:.metadata.deletionTimestamp")
            .lines()
            .toList();
    assertThat(found).hasSize(5);
    return found;
  }

  void scaleExample(int replicas) {
    shop.patch(HELLO, "{\"spec\": {\"replicas\": %d}}".formatted(replicas));
    shop.await(HELLO, "status: {availableReplicas: %d}".formatted(replicas));
    shop.awaitReady(HELLO);
  }

  void deleteExample() {
    shop.kubectl("delete", HELLO, "--timeout=2m");
    assertThat(shop.list("deployments,services")).isEmpty();
    shop.kubectl("delete", "rgd/nginx-app", "--timeout=2m");
  }

  List<AuditRecord> requestsOf(String account) {
    return sandbox.auditLog().stream()
        .filter(request -> request.user().equals(userOf(account)))
        .toList();
  }

  @Override
  public void close() {
    started.forEach(Program::close);
    sandbox.close();
  }
}
