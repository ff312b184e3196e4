package dev.jackdaw.core.plan;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Something that the planner needs done outside. The steps of one round are independent. */
public sealed interface Step {
  Node node();

  /**
   * Make this object match its manifest, and return it as it then is.
   *
   * @param unset the fields that an empty optional has left out of the manifest
   */
  record Apply(
      Node node, ObjectRef ref, ObjectNode manifest, Optional<Position> position, UnsetFields unset)
      implements Step {}

  /** Set these fields of an existing object, and return it. A missing object is not created. */
  record Patch(Node node, ObjectRef ref, ObjectNode manifest) implements Step {
    /** Whether it goes to the status subresource, where it overrules other managers. */
    public boolean isOfStatus() {
      return manifest.has("status");
    }
  }

  /** Return this object, if it exists. */
  record Read(Node node, ObjectRef ref) implements Step {}

  /** Return the objects of the resource's kind that match. An empty namespace means all. */
  record Select(Node node, String namespace, String labelSelector) implements Step {
    public boolean matches(JsonNode object) {
      return (namespace.isEmpty()
              || namespace.equals(ObjectRef.of(node.type(), object).namespace()))
          && LabelSelectors.matches(labelSelector, Metadata.of(object).labels());
    }
  }

  /** Where an object stands in its collection, counting from 0. */
  record Position(int index, int size) {}
}
