package dev.jackdaw.inspect.prune;

import dev.jackdaw.core.child.Leftover;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;

/** An object that waits for a person's decision. */
public sealed interface Pending {
  ApiDefinition definition();

  Summary summary();

  /**
   * What is listed of the object.
   *
   * @param owner its instance, if that is known
   */
  record Summary(
      Optional<ObjectRef> owner,
      ObjectRef object,
      String uid,
      String resource,
      String reason,
      String cause) {}

  /** As its instance's annotation tells it, which the instance's editor may have written. */
  record Held(ApiDefinition definition, ObjectRef instance, Hold hold) implements Pending {
    @Override
    public Summary summary() {
      return new Summary(
          Optional.of(instance),
          hold.object(),
          hold.uid(),
          hold.resource(),
          hold.reason().id(),
          hold.cause());
    }
  }

  /** As it was read from the API server. */
  record Left(ApiDefinition definition, Leftover leftover) implements Pending {
    @Override
    public Summary summary() {
      ManagedChild child = leftover.child();
      String uid = Metadata.of(child.object()).uid();
      return new Summary(
          leftover.instance(), child.ref(), uid, child.nodeId(), Leftover.REASON, leftover.cause());
    }
  }
}
