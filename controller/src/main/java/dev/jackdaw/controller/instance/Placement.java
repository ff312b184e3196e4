package dev.jackdaw.controller.instance;

import java.util.Optional;

/** The revision that one instance is to run. */
sealed interface Placement {
  /**
   * It is known.
   *
   * @param revision empty if none of the definition's compiles
   * @param isRecorded whether a rollout needs it noted on the instance
   * @param isOnTrial whether it may yet be rolled back with its batch, so that nothing is pruned
   */
  record On(Optional<ActiveRevision> revision, boolean isRecorded, boolean isOnTrial)
      implements Placement {}

  /** Its definition has yet to have a pass, which will wake it. */
  record Unknown() implements Placement {}

  record Refused(String why) implements Placement {}
}
