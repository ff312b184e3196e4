package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.render.Pass;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.status.InstanceStatus;
import tools.jackson.databind.node.ObjectNode;

/** Plays steps against a definition's graph. */
record GraphCast(Api api, Stage stage, Limits limits, Coverage coverage) implements Cast {
  @Override
  public Scene play(Part step, ObjectNode instance) {
    step.key("observe").entries().forEach((id, state) -> stage.observe(id, state.value()));
    Pass pass = stage.converge(api.graph(), instance, limits);
    InstanceStatus status = pass.status(stage.members());
    coverage.note(api, pass, status);
    var expectations = new Expectations(api, stage, pass, status);
    return new Scene(status.json(), expectations.of(step), expectations.snapshot());
  }
}
