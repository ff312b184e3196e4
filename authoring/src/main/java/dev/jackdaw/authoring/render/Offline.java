package dev.jackdaw.authoring.render;

import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.ClusterView;
import dev.jackdaw.core.simulate.ExistingChild;
import dev.jackdaw.core.simulate.SimulatedObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster that is made up from files. An observed object under a child's name is that child's
 * live state, and never an obstacle.
 */
public record Offline(ExistingObjects observed, List<ExistingChild> children, Catalog kinds)
    implements ClusterView {
  public Offline(ExistingObjects observed, Catalog kinds) {
    this(observed, List.of(), kinds);
  }

  @Override
  public Optional<ResourceType> typeOf(ApiKind kind) {
    return kinds.typeOf(kind);
  }

  @Override
  public StepResult read(Step step) {
    return observed.read(step);
  }

  /** An existing child has its observed state already, and an update must win over that. */
  @Override
  public ObjectNode withObservedState(Step.Apply step, ObjectNode applied, boolean isNew) {
    return isNew
        ? observed
            .get(step.ref())
            .map(state -> SimulatedObject.of(applied, withoutGenerated(step, state)))
            .orElse(applied)
        : applied;
  }

  /** The objects that read a generated key must get its placeholder too, since they are printed. */
  private static ObjectNode withoutGenerated(Step.Apply step, ObjectNode state) {
    Set<String> keys = step.node().policies().generated().keySet();
    if (keys.isEmpty()) {
      return state;
    }
    ObjectNode copy = state.deepCopy();
    for (String map : List.of("data", "stringData")) {
      if (copy.get(map) instanceof ObjectNode values) {
        values.remove(keys);
      }
    }
    return copy;
  }
}
