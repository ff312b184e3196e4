package dev.jackdaw.e2e.kro;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.e2e.Namespace;
import dev.jackdaw.e2e.Step;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A control plane of its own, on which scenarios are played all at once, round by round. */
final class Stage implements AutoCloseable {
  /** Longer than the interval at which kro polls, so that it has acted if it is going to. */
  private static final Duration QUIET = Duration.ofMillis(1500);

  private final Sandbox sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
  private final ApiServer server = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
  private final List<Scenario> scenarios;
  private final List<Running> started = new ArrayList<>();

  Stage(Contender installed, List<Scenario> scenarios) {
    this.scenarios = scenarios;
    String crds = installed.crds();
    kubectl(crds, "create", "--field-manager=helm", "--filename=-");
    sandbox.awaitServed(sandbox.kubectl("get", "crds", "-oname").orThrow());
    for (Contender contender : Contender.values()) {
      kubectl("", "create", "serviceaccount", "" + contender);
      kubectl(
          "",
          "create",
          "clusterrolebinding",
          "" + contender,
          "--clusterrole=cluster-admin",
          "--user=" + userOf(contender));
    }
  }

  static String userOf(Contender contender) {
    return "system:serviceaccount:default:" + contender;
  }

  Sandbox sandbox() {
    return sandbox;
  }

  Snapshot snapshot() {
    return Snapshot.of(server);
  }

  List<ObjectNode> list(ListOptions listOptions) {
    return server.list(listOptions).items();
  }

  Running start(Contender contender, String... flags) {
    started.add(Running.start(contender, sandbox.kubeconfigFor("default", "" + contender), flags));
    return started.getLast();
  }

  /** With the command that the manual gives. */
  void upgradeCrds() {
    kubectl(Contender.JACKDAW.crds(), "apply", "--server-side", "--force-conflicts", "-f", "-");
  }

  /** Creates the definitions, and the instances of those that the controller accepts. */
  void populate() {
    define();
    createInstances();
  }

  void define() {
    create(
        scenarios.stream()
            .map(scenario -> Json.object().put("name", scenario.namespace()))
            .map(
                name ->
                    Json.object()
                        .put("apiVersion", "v1")
                        .put("kind", "Namespace")
                        .set("metadata", name)));
    create(inTheirNamespaces(scenarios, Scenario::existing));
    for (int tier = 0; tier < most(Scenario::definitions); tier++) {
      int before = tier;
      create(scenarios.stream().flatMap(s -> s.definitions().stream().skip(before).limit(1)));
      eventually(
          () ->
              assertThat(list(Snapshot.DEFINITIONS))
                  .allMatch(Stage::isJudged, "active or rejected"));
    }
  }

  void createInstances() {
    create(inTheirNamespaces(served(), Scenario::instances));
  }

  int rounds() {
    return most(Scenario::steps);
  }

  /** Takes step {@code round}, counted from 1, of each scenario that has one. */
  void act(int round) {
    forEachStep(round, Step::act);
  }

  /** Waits for what the scenarios expect after that step, or with 0 before any. */
  void check(int round) {
    forEachStep(round, (step, namespace) -> eventually(() -> step.check(namespace)));
  }

  /** Deletes the instances that the scenarios created, and does not wait. */
  void deleteInstances() {
    String instances = documents(inTheirNamespaces(served(), Scenario::instances));
    kubectl(instances, "delete", "--wait=false", "--ignore-not-found", "--filename=-");
  }

  /**
   * Waits until the controller has nothing queued and has stopped changing things. No expectation
   * could stand in for this, since what it will have done is the question.
   */
  Snapshot settle(Running controller) {
    var latest = new AtomicReference<>(snapshot());
    eventually(
        () -> {
          Map<String, JsonNode> before = Normalised.of(latest.get());
          Thread.sleep(QUIET);
          latest.set(snapshot());
          controller.assertIdle();
          assertThat(Difference.between(before, Normalised.of(latest.get()))).isEmpty();
        });
    return latest.get();
  }

  @Override
  public void close() {
    started.forEach(Running::close);
    server.close();
    sandbox.close();
  }

  private void forEachStep(int round, BiConsumer<Step, Namespace> action) {
    served().parallelStream()
        .filter(scenario -> round <= scenario.steps().size())
        .forEach(
            scenario ->
                action.accept(
                    round == 0 ? new Step(scenario.expect()) : scenario.steps().get(round - 1),
                    new Namespace(sandbox.kubectl(), scenario.namespace())));
  }

  private List<Scenario> served() {
    Set<String> served = new HashSet<>();
    list(Snapshot.DEFINITIONS).stream()
        .filter(definition -> definition.path("status").has("lastIssuedRevision"))
        .forEach(definition -> served.add(Snapshot.nameOf(definition)));
    return scenarios.stream()
        .filter(s -> s.definitions().stream().map(Snapshot::nameOf).allMatch(served::contains))
        .toList();
  }

  private static boolean isJudged(JsonNode definition) {
    return definition
        .at("/status/conditions")
        .valueStream()
        .map(
            condition ->
                Json.text(condition.path("type")) + "=" + Json.text(condition.path("status")))
        .anyMatch(Set.of("Ready=True", "GraphAccepted=False")::contains);
  }

  private int most(Function<Scenario, List<?>> part) {
    return scenarios.stream().map(part).mapToInt(List::size).max().orElseThrow();
  }

  /** kubectl drops the namespace again from an object of a cluster-scoped kind. */
  private static Stream<JsonNode> inTheirNamespaces(
      List<Scenario> scenarios, Function<Scenario, List<JsonNode>> part) {
    return scenarios.stream()
        .flatMap(s -> part.apply(s).stream().map(object -> placed(object, s.namespace())));
  }

  private static JsonNode placed(JsonNode object, String namespace) {
    ObjectNode copy = (ObjectNode) object.deepCopy();
    copy.withObjectProperty("metadata").putIfAbsent("namespace", Json.NODES.stringNode(namespace));
    return copy;
  }

  private void create(Stream<? extends JsonNode> objects) {
    String documents = documents(objects);
    if (!documents.isEmpty()) {
      kubectl(documents, "create", "--validate=false", "--filename=-");
    }
  }

  private static String documents(Stream<? extends JsonNode> objects) {
    return objects.map(JsonNode::toString).distinct().collect(joining("\n"));
  }

  private void kubectl(String stdin, String... arguments) {
    sandbox.kubectl().runWithInput(stdin, arguments).orThrow();
  }
}
