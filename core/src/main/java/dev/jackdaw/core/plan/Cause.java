package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why a resource is left out, has to wait, or fails. Code branches on the type, and the text is
 * only for display.
 */
public sealed interface Cause {
  // Why a resource is left out.

  /** An {@code includeWhen} is false. */
  record NotIncluded(Expression condition) implements Cause {}

  record DependencyExcluded(String dependency) implements Cause {}

  /** The object of an optional external reference does not exist. */
  record OptionalAbsent(ObjectRef object) implements Cause {}

  // Why a resource fails.

  /** Expressions are compared by source, so that a failure is the same in two revisions. */
  record ExpressionFailed(String where, Expression expression, String error) implements Cause {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ExpressionFailed that
          && where.equals(that.where)
          && expression.source().equals(that.expression.source())
          && error.equals(that.error);
    }

    @Override
    public int hashCode() {
      return Objects.hash(where, expression.source(), error);
    }
  }

  /** What was rendered or read is unusable, or is over a limit. */
  record Invalid(String problem) implements Cause {}

  /**
   * An object that nobody owns has the child's name, and may not be adopted.
   *
   * @param overwrites the fields that an adoption would change, if they were worked out
   */
  record Unowned(ObjectRef object, String ownerNoun, String howToAdopt, Optional<String> overwrites)
      implements Cause {
    /** The owner's noun follows. */
    public static final String PHRASE = "already exists and was not made by this";
  }

  /** An object of another owner has the child's name. The explanation follows the object's name. */
  record OwnedByOther(ObjectRef object, String explanation) implements Cause {}

  /** The API server refused a request, or would refuse it. */
  record Rejected(String message) implements Cause {}

  /** A create-only object is gone, and is not known to have completed. */
  record CreateOnlyLost(ObjectRef object, String explanation) implements Cause {}

  /** More than one object of a collection fails. */
  record Several(List<Cause> causes) implements Cause {
    private static final int SHOWN = 3;
  }

  // Why a write has to wait.

  /** The resource's kind is not installed. An optional reference is left out instead. */
  record SchemaPending(Unresolved.Absent kind) implements Cause {}

  /** The object is being deleted, and can be created again only once it has gone. */
  record Terminating(ObjectRef object) implements Cause {}

  /** The guard on pruning holds the deletion that a replacement needs. */
  record ReplacementHeld(ObjectRef object, String reason) implements Cause {}

  /** The object was rendered from the UID that the instance had before it was restored. */
  record EarlierUid(ObjectRef object) implements Cause {}

  /** The resource's object has been created too often in a short time. */
  record Throttled() implements Cause {}

  /** The instance runs a fallback revision, and the newer revision changed this resource. */
  record Frozen(ObjectRef object) implements Cause {}

  /** A patch would change fields that another manager has set. */
  record FieldConflict(ObjectRef object, String detail) implements Cause {}

  // Why a tool, which writes nothing, cannot go further.

  record NotCreated(ObjectRef object) implements Cause {}

  record NotAdopted(ObjectRef object) implements Cause {}

  /** The user who runs the tool may not read the object. */
  record Unreadable(String message) implements Cause {}

  /** The tool has no cluster to look at. */
  record Unobserved() implements Cause {}

  /** The only one of the causes, or all of them as one. */
  static Cause of(List<Cause> causes) {
    return causes.size() == 1 ? causes.getFirst() : new Several(List.copyOf(causes));
  }

  default String text() {
    return switch (this) {
      case NotIncluded(var condition) -> condition.source() + " is false";
      case DependencyExcluded(var id) -> "so is its dependency \"%s\"".formatted(id);
      case OptionalAbsent(var object) -> "it is optional, and " + object + " does not exist";
      case ExpressionFailed(var where, var expression, var error) ->
          "%s: %s: %s".formatted(where, expression.source(), error);
      case Invalid(var problem) -> problem;
      case Unowned(var object, var ownerNoun, var howToAdopt, var overwrites) ->
          "%s %s %s, so it is left untouched. %s%s"
              .formatted(
                  object,
                  Unowned.PHRASE,
                  ownerNoun,
                  howToAdopt,
                  overwrites.map(fields -> ". Adopting it would overwrite " + fields).orElse(""));
      case OwnedByOther(var object, var explanation) -> object + " " + explanation;
      case Rejected(var message) -> message;
      case CreateOnlyLost(var object, var explanation) -> object + " " + explanation;
      case Several(var causes) -> {
        String shown =
            causes.stream().limit(Several.SHOWN).map(Cause::text).collect(Collectors.joining("; "));
        int more = causes.size() - Several.SHOWN;
        yield more > 0 ? "%s; and %s more".formatted(shown, more) : shown;
      }
      case SchemaPending(var kind) -> kind.text();
      case Terminating(var object) -> object + " will be created again once it has gone";
      case ReplacementHeld(var object, var reason) ->
          "replacing %s waits for approval, since %s".formatted(object, reason);
      case EarlierUid(var object) -> object + " was made from an earlier UID of the instance";
      case Throttled() ->
          "its object has had to be created again and again, so the next one is delayed: check"
              + " whether its name changes at each reconcile, or something keeps deleting it";
      case Frozen(var object) ->
          object + " is not created, since a newer revision that does not compile changed it";
      case FieldConflict(var object, var detail) ->
          "another field manager owns fields of %s that the patch would change: %s"
              .formatted(object, detail);
      case NotCreated(var object) -> object + " does not exist yet";
      case NotAdopted(var object) -> object + " is yet to be adopted";
      case Unreadable(var message) -> "you cannot read it: " + message;
      case Unobserved() -> "nothing has been observed";
    };
  }
}
