package dev.jackdaw.inspect.prune;

import dev.jackdaw.core.child.Leftover;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;

/** An object that waits for a person's decision. */
public sealed interface Pending {
  ApiDefinition definition();

  /** Its instance, if that is known. */
  Optional<ObjectRef> owner();

  ObjectRef object();

  String uid();

  String resource();

  String reason();

  String cause();

  /** As its instance's annotation tells it, which the instance's editor may have written. */
  record Held(ApiDefinition definition, ObjectRef instance, Hold hold) implements Pending {
    @Override
    public Optional<ObjectRef> owner() {
      return Optional.of(instance);
    }

    @Override
    public ObjectRef object() {
      return hold.object();
    }

    @Override
    public String uid() {
      return hold.uid();
    }

    @Override
    public String resource() {
      return hold.resource();
    }

    @Override
    public String reason() {
      return hold.reason().id();
    }

    @Override
    public String cause() {
      return hold.cause();
    }
  }

  /** As it was read from the API server. */
  record Left(ApiDefinition definition, Leftover leftover) implements Pending {
    @Override
    public Optional<ObjectRef> owner() {
      return leftover.instance();
    }

    @Override
    public ObjectRef object() {
      return leftover.child().ref();
    }

    @Override
    public String uid() {
      return Metadata.of(leftover.child().object()).uid();
    }

    @Override
    public String resource() {
      return leftover.child().nodeId();
    }

    @Override
    public String reason() {
      return Leftover.REASON;
    }

    @Override
    public String cause() {
      return leftover.cause();
    }
  }
}
