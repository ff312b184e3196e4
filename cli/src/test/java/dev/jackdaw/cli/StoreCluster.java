package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.Controller;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** A controller in this process, with a definition and a namespace of each test's own. */
final class StoreCluster implements BeforeEachCallback, AfterEachCallback {
  static final String DATA =
      """
      {id: data, template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}-data"}}}""";

  private static final Sandbox SANDBOX = Sandbox.shared();
  private static final AtomicInteger TESTS = new AtomicInteger();

  static {
    SANDBOX.install(OwnCrds.yaml());
  }

  private final int number = TESTS.incrementAndGet();
  final String name = "store" + number;
  final String kind = "Store" + number;
  String namespace;
  private ApiServer api;
  private Controller controller;

  @Override
  public void beforeEach(ExtensionContext context) {
    namespace = SANDBOX.newNamespace("store");
    start();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    stop();
  }

  void start() {
    start(ShardAssignment.WHOLE);
  }

  void start(ShardAssignment share) {
    api = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()));
    controller = Controller.start(api, Settings.defaults(), new Metrics(), share);
  }

  void stop() {
    controller.close();
    api.close();
  }

  Sandbox sandbox() {
    return SANDBOX;
  }

  String definition(String fields, String... resources) {
    return """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: %s}
        spec:
          schema: {apiVersion: v1, kind: %s, spec: {%s}}
          resources: [%s]
        """
        .formatted(name, kind, fields, String.join(", ", resources));
  }

  String instance(String called, String spec) {
    return "{apiVersion: kro.run/v1, kind: %s, metadata: {name: %s, namespace: %s}, spec: {%s}}\n"
        .formatted(kind, called, namespace, spec);
  }

  void define(String definition) {
    apply(definition);
    awaitReady("rgd/" + name);
  }

  void create(String called) {
    apply(instance(called, ""));
    awaitReady(name + "/" + called);
  }

  void apply(String manifests) {
    SANDBOX.kubectl().runWithInput(manifests, "apply", "-f", "-").orThrow();
  }

  String kubectl(String... arguments) {
    return SANDBOX
        .kubectl(
            Stream.concat(Stream.of("-n", namespace), Stream.of(arguments)).toArray(String[]::new))
        .orThrow();
  }

  /** A missing node if there is none. */
  JsonNode get(String object) {
    String json =
        kubectl("get", object, "--ignore-not-found", "--show-managed-fields", "-o", "json");
    return json.isBlank() ? Json.NODES.missingNode() : Json.parse(json);
  }

  boolean exists(String object) {
    return !get(object).isMissingNode();
  }

  void awaitReady(String object) {
    eventually(
        () -> {
          JsonNode live = get(object);
          assertThat(live.at("/status/conditions").valueStream())
              .as(live.toString())
              .anyMatch(
                  one ->
                      Json.text(one.path("type")).equals("Ready")
                          && Json.text(one.path("status")).equals("True")
                          && one.path("observedGeneration").asLong(0)
                              == Metadata.of(live).generation());
        });
  }

  void awaitHeld(int count) {
    eventually(() -> assertThat(listed("prune", "list", name)).hasSize(count));
  }

  Transcript jackdaw(String... arguments) {
    return Transcript.of(withKubeconfig(arguments));
  }

  /** As "reason name" for each object that a prune command prints. */
  List<String> listed(String... arguments) {
    Transcript run =
        jackdaw(
            Stream.concat(Stream.of(arguments), Stream.of("-o", "json")).toArray(String[]::new));
    assertThat(run.exitCode()).as(run.stderr()).isZero();
    return Json.parse(run.stdout())
        .path("objects")
        .valueStream()
        .map(one -> Json.text(one.path("reason")) + " " + Json.text(one.at("/object/name")))
        .toList();
  }

  String[] withKubeconfig(String... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of("--kubeconfig=" + SANDBOX.kubeconfig()))
        .toArray(String[]::new);
  }

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval((polls, _) -> Duration.ofMillis(Math.min(400, 20L * polls)))
        .atMost(Duration.ofSeconds(Long.getLong("jackdaw.patience", 90)))
        .untilAsserted(assertion);
  }
}
