package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.List;
import java.util.Optional;

/**
 * One thing that would happen.
 *
 * @param instance empty if it happens to the definition
 * @param object empty if no one object is concerned, or its name is not known yet
 * @param approval for a change that is held, the value that approves it, if that can be known yet
 * @param isOrphan whether the object is written with {@code deletionPolicy: Orphan}
 */
public record Change(
    What what,
    Optional<ObjectRef> instance,
    Optional<ObjectRef> object,
    Optional<String> approval,
    boolean isOrphan) {

  /**
   * All that identical changes have in common.
   *
   * @param resource the id, or empty
   * @param kind that of the resource, or else of the instance
   */
  public record What(
      Action action,
      String definition,
      String resource,
      String kind,
      String reason,
      List<FieldChange> fields) {}

  public static Change toDefinition(
      Action action, String name, ApiKind kind, String reason, List<FieldChange> fields) {
    var what = new What(action, name, "", kind.kind(), reason, fields);
    return new Change(what, Optional.empty(), Optional.empty(), Optional.empty(), false);
  }

  /**
   * This deletion or replacement, waiting for approval.
   *
   * @param isLive whether the object is real. Otherwise its UID, and so its token, is made up
   */
  Change held(Hold hold, boolean isLive) {
    // A replacement's own reason names the field, which the controller cannot know.
    Optional<String> value = isLive ? Optional.of(hold.approval()) : hold.edit();
    return what.action() == Action.REPLACE
        ? as(Action.HOLD_REPLACE, what.reason(), what.fields(), value)
        : as(Action.HOLD_DELETE, hold.cause(), what.fields(), value);
  }

  Change ofOrphan() {
    return new Change(what, instance, object, approval, true);
  }

  /** Another action on the same object, which changes none of its fields. */
  Change as(Action action, String reason) {
    return as(action, reason, List.of(), Optional.empty());
  }

  private Change as(
      Action action, String reason, List<FieldChange> fields, Optional<String> value) {
    var other = new What(action, what.definition(), what.resource(), what.kind(), reason, fields);
    return new Change(other, instance, object, value, isOrphan);
  }

  /** Whether the object is gone afterwards, or is certain not to be an Orphan. */
  boolean leavesNoOrphan() {
    return switch (what.action()) {
      case DELETE, REPLACE, ADOPT, UPDATE, RELABEL -> !isOrphan;
      default -> false;
    };
  }
}
