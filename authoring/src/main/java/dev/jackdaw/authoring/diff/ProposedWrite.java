package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.schema.ObjectRef;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request that a change comes to, which an API server can check in a dry run. The manifest is not
 * masked, so it must never be shown.
 *
 * @param manager the field manager of an apply
 * @param holdsSecret whether the server's answer must not be quoted
 * @param change what a rejection is reported as a version of
 */
public record ProposedWrite(
    Mode mode,
    ObjectRef ref,
    ObjectNode manifest,
    String manager,
    boolean holdsSecret,
    Change change) {

  public enum Mode {
    /** The controller applies the manifest. */
    APPLY,
    /** The same, but the object is replaced if the server refuses to change one of its fields. */
    APPLY_OR_REPLACE,
    /** The object is created, or else gets the manifest's spec, labels and annotations. */
    EDIT
  }

  static ProposedWrite edit(ObjectRef ref, ObjectNode object, boolean holdsSecret, Change change) {
    return new ProposedWrite(Mode.EDIT, ref, object, "", holdsSecret, change);
  }

  /** Whether the diff shows it as a mere update. */
  public boolean isUpdate() {
    return change.what().action() == Action.UPDATE;
  }

  public Change rejected(String why) {
    return change.as(Action.REJECT, why);
  }

  @Override
  public String toString() {
    return ref.toString();
  }
}
