package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;

/** The state of a resource at the end of a reconcile. */
public sealed interface Outcome {
  record Ready() implements Outcome {}

  /**
   * Its objects exist, but one is not ready.
   *
   * @param why a sentence that names the object
   * @param readyWhen the condition that is not met, or empty if something else is not
   */
  record Unready(ObjectRef object, String why, Optional<Expression> readyWhen) implements Outcome {
    /** What a simulation takes as met, if it takes the object as ready. */
    public String requirement() {
      return readyWhen.map(met -> "readyWhen " + met.source()).orElse("readiness: Auto");
    }
  }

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
      case Unready(_, var why, _) -> why;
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
