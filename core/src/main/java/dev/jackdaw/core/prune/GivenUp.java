package dev.jackdaw.core.prune;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * An object that an edit of the instance's spec has stopped rendering.
 *
 * @param isSuperseded whether the same edit gave its resource an object of a new name
 */
public record GivenUp(ObjectRef object, boolean isSuperseded) {
  /** The objects that were rendered before, and certainly are not by the plan after the edit. */
  public static List<GivenUp> between(
      Collection<Step.Apply> before, Collection<Step.Apply> after, Plan plan) {
    Set<ObjectRef.Identity> earlier = before.stream().map(GivenUp::objectOf).collect(toSet());
    Set<ObjectRef.Identity> later = after.stream().map(GivenUp::objectOf).collect(toSet());
    Set<String> renamed =
        after.stream()
            .filter(step -> !earlier.contains(objectOf(step)))
            .map(step -> step.node().id())
            .collect(toSet());
    return before.stream()
        .filter(step -> !later.contains(objectOf(step)) && plan.isDecided(step.node().id()))
        .map(step -> new GivenUp(step.ref(), renamed.contains(step.node().id())))
        .toList();
  }

  private static ObjectRef.Identity objectOf(Step.Apply step) {
    return step.ref().identity();
  }
}
