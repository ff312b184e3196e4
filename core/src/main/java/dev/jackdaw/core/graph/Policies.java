package dev.jackdaw.core.graph;

import java.util.List;
import java.util.Optional;

/**
 * How a node's objects are taken, changed and given up.
 *
 * @param adoption empty to leave the choice to the controller's flag
 */
public record Policies(
    Optional<Adoption> adoption, Update update, Deletion deletion, List<FieldPattern> ignored) {

  /** What to do about an existing object that belongs to no instance. */
  public enum Adoption {
    REFUSE,
    ADOPT
  }

  /** What to do when an object differs from its manifest. */
  public enum Update {
    APPLY,
    CREATE_ONLY,
    RECREATE
  }

  /** What to do with an object that is no longer wanted. */
  public enum Deletion {
    DELETE,
    ORPHAN
  }
}
