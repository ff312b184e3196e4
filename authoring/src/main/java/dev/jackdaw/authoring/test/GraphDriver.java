package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.simulate.Assumptions;
import dev.jackdaw.core.simulate.Simulation;
import dev.jackdaw.core.status.InstanceStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Plays steps against a definition's graph, or a Graph. */
record GraphDriver(Api initial, FakeCluster cluster, Assumptions assume, Coverage coverage)
    implements TestDriver {
  @Override
  public Scene play(LocatedValue step, ObjectNode stored) {
    // The status is the graph's own, whichever version the test writes.
    ObjectNode instance = initial.defaulted(Json.fieldsOf(stored).without("status"));
    stored.optional("status").ifPresent(last -> instance.set("status", last));
    step.key("observe").entries().forEach((id, state) -> cluster.observe(id, state.value()));
    // A step may edit a Graph's nodes. StepCheck has made sure that they compile.
    Api api =
        initial.isGraphKind() ? Graphs.compile(instance, cluster.kinds()).orElseThrow() : initial;
    Simulation simulation = cluster.converge(api.graph(), instance, assume);
    Optional<InstanceStatus> status =
        api.isGraphKind() ? Optional.empty() : Optional.of(simulation.status(cluster.members()));
    coverage.note(api, simulation, status.map(InstanceStatus::builtIn).orElseGet(Json::array));
    ObjectNode json =
        status.map(InstanceStatus::json).orElseGet(() -> simulation.graphStatus(instance));
    List<String> faults = status.map(InstanceStatus::faults).orElse(List.of());
    var expectations = new Expectations(api, cluster, simulation, json, faults);
    var failures = new ArrayList<>(expectations.of(step));
    if (api.versions().served().size() > 1) {
      ObjectNode reported =
          api.versions()
              .convertFields(
                  Json.fieldsOf(instance).set("status", json), ApiKind.of(stored).version());
      ObjectNode both = Json.fieldsOf(stored).set("status", reported.path("status"));
      failures.addAll(new RoundTrip(api.versions(), step).of(both));
    }
    return new Scene(json, failures, expectations.snapshot());
  }
}
