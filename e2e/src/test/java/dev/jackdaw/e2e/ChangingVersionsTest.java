package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.atLength;
import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Follows the guide to a new version, while clients write and the controller is killed. */
class ChangingVersionsTest {
  private static final ResourceType OLD =
      new ResourceType(
          new ApiKind("platform.example.com", "v1alpha1", "WebService"), "webservices", true);
  private static final ResourceType NEW = OLD.at("v1");
  private static final ResourceType PODS =
      new ResourceType(new ApiKind("", "v1", "Pod"), "pods", true);
  private static final String DEFINITION = "rgd/web-service";
  private static final String CRD = "crd/webservices.platform.example.com";

  /** The guide's instances, in which the clients edit only fields that reach no child. */
  private static final List<String> STEADY =
      IntStream.rangeClosed(1, 100).mapToObj(n -> "web-" + n).toList();

  /** Further instances, in which the clients edit the two fields that move. */
  private static final List<String> BUSY = List.of("busy-1", "busy-2");

  /** Stops the migration at half of the instances, however fast the machine is. */
  private static final String OBSTACLE =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: obstacle}
      spec:
        matchConstraints:
          matchPolicy: Exact
          resourceRules:
            - {apiGroups: [platform.example.com], apiVersions: [v1], resources: [webservices], operations: [UPDATE]}
        validations:
          - expression: "!request.userInfo.username.endsWith(':controller') || request.name.matches('[0-4]$')"
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: obstacle}
      spec: {policyName: obstacle, validationActions: [Deny]}
      """;

  private final Sandbox sandbox = Sandbox.start();
  private final ApiServer api = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
  private final Namespace team = new Namespace(sandbox.kubectl(), "default");
  private final VersionClient oldClient = new VersionClient(api, OLD);
  private final VersionClient newClient = new VersionClient(api, NEW);
  private Program controller;

  @TempDir Path folder;
  @TempDir Path bin;

  @AfterEach
  void stop() {
    try (sandbox;
        api;
        oldClient;
        newClient) {
      if (controller != null) {
        killController();
      }
    }
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void noValueIsLostAndNoPodRestarts() throws IOException {
    install();
    Files.copy(
        Checkout.path("examples/web-service/definition.yaml"), folder.resolve("definition.yaml"));
    var guide = new Guide("docs/guides/changing-versions.md", folder, bin, sandbox.kubeconfig());
    guide.follow("Starting with 100 instances");
    for (String name : BUSY) {
      team.apply(
          """
          apiVersion: platform.example.com/v1alpha1
          kind: WebService
          metadata: {name: %s}
          spec: {image: {repository: example.com/shop, tag: "1"}, port: 1000, replicas: 1}
          """
              .formatted(name));
    }
    awaitInstances(OLD);
    Map<String, ObjectNode> before = byName(OLD);
    List<String> pods = steadyPods();
    assertThat(pods).hasSameSizeAs(STEADY);

    try (var deployments = new DeploymentHistory(api)) {
      oldClient.start(
          new VersionClient.Field("/replicas", BUSY, n -> number(n / 2 % 2)),
          new VersionClient.Field("/monitoring/path", STEADY, n -> text("/metrics-" + n)));
      guide.follow("Writing the new version");
      oldClient.awaitWrites();

      guide.follow("Publishing it");
      newClient.start(
          new VersionClient.Field("/containerPort", BUSY, n -> number(2000 + n)),
          new VersionClient.Field("/ingress/tlsSecret", STEADY, n -> text("tls-" + n)));
      awaitWritesOfBoth();
      atLength(
          () ->
              assertThat(team.get(DEFINITION).at("/status/conditions").toString())
                  .contains("52 of 102 instances"));
      killController();
      team.await(CRD, "status: {storedVersions: [v1alpha1, v1]}");
      team.kubectl("delete", "validatingadmissionpolicybinding/obstacle");
      startController();
      awaitWritesOfBoth();

      guide.follow("Waiting for the migration");
      guide.follow("Moving the clients");
      awaitWritesOfBoth();

      guide.follow("Turning the old version off");
      eventually(
          () -> assertThat(team.get(CRD).at("/spec/versions/1/served")).hasToString("false"));
      killController();
      oldClient.close();
      startController();
      newClient.awaitWrites();

      guide.follow("Removing the old version");
      guide.assertFollowed();
      newClient.awaitWrites();
      newClient.close();

      awaitInstances(NEW);
      assertValues(before);
      assertThat(steadyPods()).isEqualTo(pods);
      deployments.catchUp();
      STEADY.forEach(name -> assertThat(deployments.generationsOf(name)).as(name).hasSize(1));
      BUSY.forEach(name -> assertOnlyClientsEdited(name, deployments.generationsOf(name)));
    }
    // An entry of managedFields that named the old version would make this fail.
    team.kubectl("apply", "--server-side", "-f", folder.resolve("instances").toString());
  }

  private void install() {
    sandbox.install(Ran.jackdaw("crds").stdout());
    team.apply(OBSTACLE);
    team.kubectl("create", "serviceaccount", "controller");
    team.kubectl(
        "create",
        "clusterrolebinding",
        "controller",
        "--clusterrole=cluster-admin",
        "--serviceaccount=default:controller");
    startController();
  }

  private void startController() {
    ProcessBuilder command = Program.jackdaw("controller", "--webhook-bind-address=127.0.0.1:0");
    controller =
        Program.start(
            "controller", Cluster.against(sandbox.kubeconfigFor("default", "controller"), command));
  }

  private void killController() {
    controller.process().destroyForcibly();
    controller.awaitExit();
  }

  private void awaitWritesOfBoth() {
    oldClient.awaitWrites();
    newClient.awaitWrites();
  }

  private void awaitInstances(ResourceType type) {
    for (String name : Stream.concat(STEADY.stream(), BUSY.stream()).toList()) {
      atLength(
          () -> {
            JsonNode instance = api.get(VersionClient.ref(type, name)).orElseThrow();
            ObjectNode ready = Json.object().put("type", "Ready").put("status", "True");
            ready.put("observedGeneration", Metadata.of(instance).generation());
            assertThat(instance.at("/status/conditions"))
                .as(name)
                .anyMatch(condition -> Namespace.holds(condition, ready));
            assertThat(
                    Metadata.of(team.get("deployment/" + name)).label("kro.run/instance-version"))
                .isEqualTo(type.kind().version());
          });
    }
  }

  /** Each spec is what it was, with the two fields moved and the clients' last writes made. */
  private void assertValues(Map<String, ObjectNode> before) {
    Map<String, ObjectNode> after = byName(NEW);
    assertThat(after.keySet()).isEqualTo(before.keySet());
    after.forEach(
        (name, instance) -> {
          ObjectNode spec = instance.withObjectProperty("spec").deepCopy();
          spec.set("replicas", spec.remove("scale").path("replicas"));
          ObjectNode expected = before.get(name).withObjectProperty("spec");
          expected.set("containerPort", expected.remove("port"));
          oldClient.checkAndCopy(name, spec, expected);
          newClient.checkAndCopy(name, spec, expected);
          assertThat(spec).as(name).isEqualTo(expected);
          assertThat(Metadata.of(instance).uid()).isEqualTo(Metadata.of(before.get(name)).uid());
          // The API server drops every entry if an update needs the webhook while that is down.
          assertThat(instance.at("/metadata/managedFields").findValuesAsString("apiVersion"))
              .as(name)
              .allMatch(NEW.kind().apiVersion()::equals);
        });
  }

  /** Each generation differs from the one before in values that the clients wrote, in order. */
  private void assertOnlyClientsEdited(String name, List<JsonNode> generations) {
    var replicas = new ArrayList<JsonNode>();
    var ports = new ArrayList<JsonNode>();
    var rests = new ArrayList<JsonNode>();
    for (JsonNode deployment : generations) {
      ObjectNode spec = deployment.withObjectProperty("spec").deepCopy();
      boolean scaled = addIfChanged(replicas, spec.remove("replicas"));
      ObjectNode port = (ObjectNode) spec.at("/template/spec/containers/0/ports/0");
      boolean rolled = addIfChanged(ports, port.remove("containerPort"));
      assertThat(scaled || rolled).as("%s has a client's edit", deployment).isTrue();
      addIfChanged(rests, spec);
    }
    assertThat(rests).as(name).hasSize(1);
    assertFollows(replicas, oldClient.sentTo(name));
    assertFollows(ports, newClient.sentTo(name));
    JsonNode spec = api.get(VersionClient.ref(NEW, name)).orElseThrow().path("spec");
    assertThat(replicas.getLast()).isEqualTo(spec.at("/scale/replicas"));
    assertThat(ports.getLast()).isEqualTo(spec.path("containerPort"));
  }

  private static void assertFollows(List<JsonNode> seen, List<JsonNode> sent) {
    if (seen.size() > 1) {
      assertThat(sent).containsSubsequence(seen.subList(1, seen.size()));
    }
  }

  private static boolean addIfChanged(List<JsonNode> values, JsonNode value) {
    return (values.isEmpty() || !values.getLast().equals(value)) && values.add(value);
  }

  private List<String> steadyPods() {
    return byName(PODS).values().stream()
        .map(Metadata::of)
        .filter(pod -> STEADY.contains(pod.label("app.kubernetes.io/instance")))
        .map(Metadata::uid)
        .sorted()
        .toList();
  }

  private Map<String, ObjectNode> byName(ResourceType type) {
    return api.list(ListOptions.all(type)).items().stream()
        .collect(Collectors.toMap(object -> Metadata.of(object).name(), object -> object));
  }

  private static JsonNode number(int value) {
    return Json.parse(String.valueOf(value));
  }

  private static JsonNode text(String value) {
    return Json.NODES.stringNode(value);
  }
}
