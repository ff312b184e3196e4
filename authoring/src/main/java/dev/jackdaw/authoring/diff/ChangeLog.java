package dev.jackdaw.authoring.diff;

import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** Collects what would happen to one instance or XR, and to its children. */
final class ChangeLog {
  final ObjectRef owner;
  final List<Change> changes = new ArrayList<>();
  final List<Transition> children = new ArrayList<>();
  final List<ProposedWrite> writes = new ArrayList<>();

  /** Each completes a sentence whose subject is the owner, as in "is suspended". */
  final SequencedSet<String> notes = new LinkedHashSet<>();

  private final String definition;

  ChangeLog(String definition, ObjectRef owner) {
    this.definition = definition;
    this.owner = owner;
  }

  void add(Action action, String id, ObjectRef object, String reason, List<FieldChange> fields) {
    add(action, id, object.type(), Optional.of(object), reason, fields);
  }

  void add(Action action, ManagedChild child, String reason) {
    add(action, child.nodeId(), child.ref(), reason, List.of());
  }

  /** For a resource whose object's name is not known. */
  void add(Action action, Node node, String reason, List<FieldChange> fields) {
    add(action, node.id(), node.type(), Optional.empty(), reason, fields);
  }

  private void add(
      Action action,
      String id,
      ResourceType type,
      Optional<ObjectRef> object,
      String reason,
      List<FieldChange> fields) {
    var what = new Change.What(action, definition, id, type.kind().kind(), reason, fields);
    changes.add(new Change(what, Optional.of(owner), object, Optional.empty(), false));
  }

  /** For the owner itself, and none of its children. */
  void addOwn(Action action, String reason) {
    add(action, "", owner.type(), Optional.empty(), reason, List.of());
  }

  /** For an edit of a Graph that its objects do not show. */
  void addEdit(String reason, List<FieldChange> fields) {
    add(Action.DEFINE, "", owner.type(), Optional.empty(), reason, fields);
  }

  /** Records that the owner itself is created or edited. */
  void proposeOwn(ObjectNode object, boolean holdsSecret) {
    var what =
        new Change.What(Action.UPDATE, definition, "", owner.type().kind().kind(), "", List.of());
    var change = new Change(what, Optional.of(owner), Optional.empty(), Optional.empty(), false);
    writes.add(ProposedWrite.edit(owner, object, holdsSecret, change));
  }

  void amendLast(UnaryOperator<Change> amendment) {
    changes.add(amendment.apply(changes.removeLast()));
  }
}
