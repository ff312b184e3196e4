package dev.jackdaw.gate.judge;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * One instance of the guarded kind, with its defaults.
 *
 * @param previous empty if it is new
 * @param peers all of its kind in its namespace after the change, itself included
 */
record Subject(Version now, Optional<Version> previous, List<ObjectNode> peers) {
  ObjectRef ref() {
    return now.ref();
  }

  /** An instance and its definition, which it runs unless it is pinned to some revision. */
  public record Version(Api api, ObjectNode object, boolean isPinned) {
    ObjectRef ref() {
      return ObjectRef.of(api.type(), object);
    }

    boolean isSameAs(Version other) {
      return Json.same(object, other.object)
          && (isPinned
              || Json.same(api.definition().path("spec"), other.api.definition().path("spec")));
    }
  }
}
