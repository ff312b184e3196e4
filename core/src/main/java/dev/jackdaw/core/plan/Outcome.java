package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;

/** The state of a resource at the end of a reconcile. */
public sealed interface Outcome {
  record Ready() implements Outcome {}

  /** Its objects exist, but one fails a {@code readyWhen} or lacks a value that it reads. */
  record Unready(ObjectRef object, Expression condition, Optional<String> missing)
      implements Outcome {}

  record Excluded(Cause cause) implements Outcome {}

  /** A dependency is not ready. */
  record Blocked(String dependency) implements Outcome {}

  /** An expression needs a value that is not there yet. */
  record Waiting(String where, Expression expression, String missing) implements Outcome {}

  /** The object that it refers to does not exist. */
  record Absent(ObjectRef object) implements Outcome {}

  record Deferred(Cause cause) implements Outcome {}

  record Failed(Cause cause) implements Outcome {}

  /** Whether the resource needs nothing more. */
  default boolean isDone() {
    return this instanceof Ready || this instanceof Excluded;
  }

  /** Whether we know which objects the resource has, so that any others of its own may go. */
  default boolean isDecided() {
    return isDone() || this instanceof Unready || this instanceof Absent;
  }

  default String explain() {
    return switch (this) {
      case Ready() -> "ready";
      case Unready(var object, var condition, var missing) when missing.isPresent() ->
          "%s has no %s yet, which readyWhen %s reads"
              .formatted(object, missing.get(), condition.source());
      case Unready(var object, var condition, _) ->
          "%s is not ready: readyWhen %s is false".formatted(object, condition.source());
      case Excluded(var cause) -> "left out: " + cause.text();
      case Blocked(var dependency) -> "its dependency \"%s\" is not ready".formatted(dependency);
      case Waiting(var where, var expression, var missing) ->
          "data pending: %s is not set, and %s reads it in %s"
              .formatted(missing, where, expression.source());
      case Absent(var object) -> object + " not found";
      case Deferred(var cause) -> cause.text();
      case Failed(var cause) -> cause.text();
    };
  }
}
