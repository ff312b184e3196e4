package dev.jackdaw.crossplane.pipeline;

import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.schema.ApiKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the runs of one reconcile have read. They all get the same answers, so that two of them
 * differ only by the XR's spec, and the Secrets among those answers are kept out of messages.
 */
final class PipelineReads implements PipelineEnvironment.Supply {
  private final PipelineEnvironment.Supply cluster;
  private final Map<PipelineEnvironment.Query, List<ObjectNode>> answers = new HashMap<>();
  private final List<ObjectNode> secrets = new ArrayList<>();

  PipelineReads(PipelineEnvironment.Supply cluster) {
    this.cluster = cluster;
  }

  /** For objects that the functions have seen or made without asking. */
  void note(Collection<ObjectNode> objects) {
    objects.stream().filter(object -> ApiKind.of(object).isSecret()).forEach(secrets::add);
  }

  List<ObjectNode> secrets() {
    return List.copyOf(secrets);
  }

  /** The run, with the values of Secrets taken out of what its functions said. */
  PipelineResult masked(PipelineResult run) {
    SecretValues values = SecretValues.of(secrets);
    return new PipelineResult(
        run.verdict() instanceof PipelineResult.Failed(var step, var why)
            ? new PipelineResult.Failed(step, values.mask(why))
            : run.verdict(),
        run.events().stream()
            .map(
                one -> new PipelineEvent(one.isWarning(), one.reason(), values.mask(one.message())))
            .toList(),
        run.conditions().stream()
            .map(
                one ->
                    new Condition(
                        one.type(), one.status(), one.reason(), values.mask(one.message())))
            .toList());
  }

  @Override
  public List<ObjectNode> find(PipelineEnvironment.Query query) {
    return answers.computeIfAbsent(
        query,
        _ -> {
          List<ObjectNode> found = cluster.find(query);
          note(found);
          return found;
        });
  }
}
