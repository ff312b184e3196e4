package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Reads objects that carry none of our labels, through watches narrowed to just those objects. */
public record ExternalRefReader(Identity identity, WatchTracker tracker) {
  public StepResult read(Step.Read step) {
    return observed(follow(step.ref()).stream().toList());
  }

  public StepResult select(Step.Select step) {
    identity.requireList(step.node().type(), step.namespace());
    ListOptions listOptions =
        ListOptions.all(step.node().type())
            .inNamespace(step.namespace())
            .labelled(step.labelSelector());
    return observed(tracker.read(keyOf(listOptions), "").all());
  }

  Optional<ObjectNode> follow(ObjectRef ref) {
    return cacheOf(ref).get(ref.namespace(), ref.name());
  }

  Informer cacheOf(ObjectRef ref) {
    identity.requireGet(ref);
    return tracker.read(named(ref), "");
  }

  boolean follows(ObjectRef ref) {
    return tracker.holds(named(ref));
  }

  private static InformerKey named(ObjectRef ref) {
    return keyOf(ListOptions.all(ref.type()).inNamespace(ref.namespace()).named(ref.name()));
  }

  private static InformerKey keyOf(ListOptions selection) {
    return new InformerKey(selection, "", InformerKey.EVERY_MANAGER);
  }

  private static StepResult observed(List<ObjectNode> objects) {
    return new StepResult.Observed(objects.stream().map(ManagedFields::without).toList());
  }
}
