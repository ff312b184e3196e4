package dev.jackdaw.controller;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.graph.RevisionAnnotations;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/**
 * Five instances for the tests of rollouts. Each child is ready while its {@code health} is {@code
 * good}, which an edit of the definition can spoil.
 */
@Tag("cluster")
abstract class RolloutFixture {
  static final String PIN = "metadata: {annotations: {jackdaw.dev/pin-revision: %s}}";
  static final String PATIENT = "{batch: 2, progressDeadline: 1h}";
  static final String ROLLS_BACK = "{batch: 2, progressDeadline: 1h, onFailure: Rollback}";
  static final String EXTRA =
      "  - {id: %1$s, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: '${schema.metadata.name}-%1$s'}}}\n";
  static final List<String> NAMES = List.of("a", "b", "c", "d", "e");

  @RegisterExtension final TestBed bed = new TestBed();
  final Map<ObjectRef, ObjectNode> backup = new LinkedHashMap<>();

  static String graph(String rollout, int edition, String health) {
    return """
        %s
        schema: {spec: {sick: boolean | default=false, note: string | default=none}}
        resources:
          - id: main
            readyWhen: ["${main.data.health == 'good' || has(main.data.excused)}"]
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: "${schema.metadata.name}"}
              data: {edition: "%s", note: "${schema.spec.note}", health: "${schema.spec.sick ? 'sick' : '%s'}"}
        """
        .formatted(rollout.isEmpty() ? "" : "rollout: " + rollout, edition, health);
  }

  void start(String graph) {
    bed.define(graph);
    NAMES.stream().map(name -> bed.instance(name, "{}")).toList().forEach(bed::awaitReady);
    if (graph.startsWith("rollout")) {
      bed.await(
          bed.definition,
          "status: {revisions: [{revision: 1, instances: 5, ready: 5, pinned: 0}]}");
    }
  }

  /**
   * Lets the deadline of the graph's rollout pass, but only once these instances have been
   * reconciled on revision 2, however long that takes. The graph has a deadline of an hour.
   */
  void missDeadline(String graph, String... batch) {
    String tried = "metadata: {annotations: {%s: '2'}}".formatted(RevisionAnnotations.REPORTED);
    Stream.of(batch).forEach(name -> bed.await(instance(name), tried));
    bed.define(graph.replace("progressDeadline: 1h", "progressDeadline: 2s"));
  }

  /** Past the deadline, a rollback is over without waiting for instances that are not Ready. */
  void awaitRolledBack() {
    awaitPhase("RolledBack");
    awaitEditions("11111");
    bed.await(
        bed.definition, "status: {revisions: [{revision: 1, instances: 5, ready: 5, pinned: 0}]}");
  }

  /** Runs the steps under one more replica, which has only this share of the work. */
  static void underReplica(ShardAssignment share, Runnable steps) {
    try (var api = ApiServer.connect(Connection.to(TestBed.SANDBOX.kubeconfig()));
        var _ = Controller.start(api, Settings.defaults(), new Metrics(), share)) {
      steps.run();
    }
  }

  ObjectRef instance(String name) {
    return bed.ref(bed.kind, name);
  }

  void excuse(String... names) {
    Stream.of(names).forEach(name -> bed.patch(bed.configMap(name), "data: {excused: 'yes'}"));
  }

  void request(String wish) {
    String text = wish + "@" + bed.metadata(bed.definition).resourceVersion();
    bed.patch(
        bed.definition,
        "metadata: {annotations: {jackdaw.dev/rollout-request: '%s'}}".formatted(text));
    bed.await(bed.definition, "status: {rolloutRequest: '%s'}".formatted(text));
  }

  String editions() {
    return NAMES.stream()
        .map(name -> bed.get(bed.configMap(name)).at("/data/edition").asString())
        .collect(joining());
  }

  void awaitEditions(String expected) {
    TestBed.eventually(() -> assertThat(editions()).isEqualTo(expected));
  }

  void awaitPhase(String phase) {
    bed.await(
        bed.definition,
        "status: {rollout: {phase: %s, generation: %s}}"
            .formatted(phase, bed.metadata(bed.definition).generation()));
  }

  void loseCluster() {
    bed.stop();
    for (ResourceType type : List.of(bed.kind, KroKinds.REVISION, KroKinds.DEFINITION)) {
      for (ObjectNode object : bed.list(ListOptions.all(type))) {
        ObjectRef ref = ObjectRef.of(type, object);
        bed.unhold(ref);
        bed.delete(ref);
        bed.awaitGone(ref);
        object
            .without("status")
            .withObjectProperty("metadata")
            .remove(
                List.of(
                    "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"));
        backup.put(ref, object);
      }
    }
  }

  /** Takes D for the definition, R for its revisions and I for its instances. */
  void restore(String order) {
    Map<String, ResourceType> types =
        Map.of("D", KroKinds.DEFINITION, "R", KroKinds.REVISION, "I", bed.kind);
    for (String part : order.chars().mapToObj(Character::toString).toList()) {
      backup.forEach(
          (ref, object) -> {
            if (ref.type().equals(types.get(part)) && !bed.exists(ref)) {
              bed.putAs("restore", ref, object);
            }
          });
      if (part.equals("D")) {
        bed.awaitReady(bed.definition);
      }
    }
  }

  List<String> events() {
    return bed
        .list(
            ListOptions.all(TestBed.type("v1", "Event", "events", true))
                .withField("involvedObject.name=" + bed.definition.name()))
        .stream()
        .map(event -> event.path("reason").asString())
        .toList();
  }
}
