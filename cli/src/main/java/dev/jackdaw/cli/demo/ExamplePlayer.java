package dev.jackdaw.cli.demo;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.test.Match;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Sandbox;
import java.util.List;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Plays an example's first test in a sandbox. A step is ticked off only once the cluster has what
 * it expects.
 */
final class ExamplePlayer implements AutoCloseable {
  private final Script script;
  private final Sandbox sandbox;
  private final DemoDisplay display;
  private final ApiServer admin;
  private final FakeOperators operators;
  private final ObjectRef instance;
  private final String subject;

  ExamplePlayer(Script script, Sandbox sandbox, DemoDisplay display) {
    this.script = script;
    this.sandbox = sandbox;
    this.display = display;
    admin = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
    operators = new FakeOperators(admin, script.nested());
    instance = script.instance();
    subject = instance.type().plural() + "/" + instance.name();
  }

  void play() {
    display.scene("A platform engineer defines an API");
    if (!script.crds().isEmpty()) {
      display.aside(
          "No cloud or GPU operator runs here. Their CRDs are real, and the demo writes their statuses.");
      display.step("Their CRDs are installed", this::installCrds);
    }
    script.example().nested().forEach(inner -> display.apply(inner, "definition.yaml", sandbox));
    apply("definition.yaml");
    if (script.example().has("name-policy.yaml")) {
      apply("name-policy.yaml");
    }
    var definition = new ObjectRef(KroKinds.DEFINITION, "", script.api().name());
    await(
        instance.type().kind().kind() + " is a new kind",
        () -> admin.get(definition).filter(LocalCluster::isReady).isPresent());
    display.scene("A developer asks for one");
    display.aside(script.example().file("instance.yaml").indent(2));
    apply("instance.yaml");
    script.steps().forEach(this::take);
    display.output(kubectl("get", subject));
  }

  List<String> suggestions() {
    return List.of(
        "jackdaw explain " + subject,
        "kubectl get -o yaml " + subject,
        "kubectl delete " + subject);
  }

  void deleteTheInstance() {
    display.scene("The developer deletes it");
    kubectl("delete", subject, "--wait=false");
    List<Node> written = script.api().writtenResources();
    await(
        "Its objects were deleted first, and now it is gone too",
        () ->
            admin.get(instance).isEmpty()
                && written.stream().allMatch(node -> operators.objectsOf(node).isEmpty()));
    for (Node node : written) {
      if (node.policies().deletion() == Policies.Deletion.ORPHAN) {
        await(
            "Its %s stays, with the data".formatted(node.type().kind().kind()),
            () -> !admin.list(ListOptions.all(node.type())).items().isEmpty());
      }
    }
  }

  private boolean installCrds() {
    sandbox.install(script.crds().stream().map(JsonNode::toString).collect(joining("\n")));
    return true;
  }

  private void take(FieldPath step) {
    JsonNode edit = script.at(step.key("edit"));
    if (!edit.isMissingNode()) {
      display.scene("The developer edits it");
      kubectl("patch", subject, "--type=merge", "-p", edit.toString());
    }
    script
        .at(step.key("observe"))
        .forEachEntry(
            (id, state) -> operators.observe(script.node(id), state).ifPresent(display::aside));
    FieldPath expect = step.key("expect");
    for (String id : script.at(expect.key("objects")).propertyNames()) {
      Node node = script.node(id);
      await(
          "The %s `%s` is as the test expects".formatted(node.type().kind().kind(), id),
          () -> {
            ArrayNode objects = Json.array().addAll(operators.objectsOf(node));
            return Match.holds(
                script.tests(),
                expect.key("objects").key(id),
                node.form().isList() ? objects : objects.path(0),
                FieldPath.of(id));
          });
    }
    String state = Json.text(script.at(expect.key("status").key("state")));
    if (!state.isEmpty()) {
      await(
          "%s is %s".formatted(instance.name(), state),
          () ->
              admin
                  .get(instance)
                  .filter(live -> hasStatus(live, expect.key("status")))
                  .isPresent());
    }
    List<String> absent = Json.texts(script.at(expect.key("absent")));
    if (!absent.isEmpty()) {
      await(
          "There is no " + String.join(" or ", absent),
          () -> absent.stream().allMatch(id -> operators.objectsOf(script.node(id)).isEmpty()));
    }
  }

  private boolean hasStatus(JsonNode live, FieldPath expected) {
    long observed = live.at("/status/conditions/0/observedGeneration").asLong(0);
    return observed == Metadata.of(live).generation()
        && Match.holds(script.tests(), expected, live.path("status"), FieldPath.of("status"));
  }

  private void await(String outcome, BooleanSupplier condition) {
    display.await(
        outcome,
        () -> {
          operators.reconcile();
          return condition.getAsBoolean();
        },
        () -> admin.get(instance).map(live -> live.path("status").toString()).orElse(""));
  }

  private void apply(String file) {
    display.apply(script.example(), file, sandbox);
  }

  private String kubectl(String... arguments) {
    return display.kubectl(sandbox, arguments);
  }

  @Override
  public void close() {
    admin.close();
  }
}
