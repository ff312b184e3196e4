package dev.jackdaw.inspect.live;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Adds what an instance or XR records as held to its tree. */
final class HeldRows {
  private HeldRows() {}

  /** {@code arguments} name the owner to {@code jackdaw prune}, apart from its namespace. */
  static TreeRow addedTo(TreeRow tree, String arguments, ObjectRef owner, Metadata metadata) {
    Holds holds = Holds.on(metadata);
    if (metadata.isTerminating() || holds.pending().isEmpty()) {
      return tree;
    }
    var children = new ArrayList<>(tree.children());
    for (Hold hold : holds.pending()) {
      if (hold.reason() == Hold.Reason.PRUNE || hold.reason() == Hold.Reason.SUPERSEDED) {
        Optional<ObjectRef.Identity> unwanted = Optional.of(hold.object().identity());
        children.removeIf(child -> child.object().map(ObjectRef::identity).equals(unwanted));
      }
    }
    String target = arguments + (owner.namespace().isEmpty() ? "" : " -n " + owner.namespace());
    for (Hold hold : holds.pending()) {
      String approve = purposeOf(hold.reason()) + ": jackdaw prune approve " + target;
      List<String> details =
          List.of(hold.cause(), approve, "to keep it as it is: jackdaw prune release " + target);
      children.add(TreeRow.leaf(hold.resource(), hold.object(), TreeRow.State.HELD, details));
    }
    var details = new ArrayList<>(tree.details());
    if (holds.unlisted() > 0) {
      details.add("%s more objects are held than are shown".formatted(holds.unlisted()));
    }
    return new TreeRow(
        tree.resource(), tree.kind(), tree.object(), tree.state(), details, children);
  }

  private static String purposeOf(Hold.Reason reason) {
    return switch (reason) {
      case PRUNE -> "to delete it";
      case REPLACE -> "to replace it";
      case OVERWRITE -> "to overwrite it";
      case SUPERSEDED -> "to delete it before its successor is ready";
    };
  }
}
