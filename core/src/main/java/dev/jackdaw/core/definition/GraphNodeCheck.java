package dev.jackdaw.core.definition;

import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.graph.Node.Form;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The rules for a Graph's nodes that a definition's resources do not have. */
record GraphNodeCheck(Resource node, Findings findings) {
  private static final Set<String> IDENTITY = Set.of("apiVersion", "kind", "metadata");
  private static final Set<String> ADDRESS = Set.of("name", "namespace");

  /** Setting any of these would decide when someone else's object is deleted. */
  private static final List<String> LIFECYCLE =
      List.of("ownerReferences", "finalizers", "deletionTimestamp", "uid");

  void run() {
    if (node.form() == Form.NESTED) {
      List.of("includeWhen", "readyWhen", "forEach")
          .forEach(
              field ->
                  refuse(field, "a nested graph takes no " + field, "put it on the nodes inside"));
    } else if (node.form().isPatch()) {
      refuse("readyWhen", "a patch takes no readyWhen", "read the object with a `ref` that has it");
      checkPatch();
    }
    if (node.form().isWritten() || node.form().isPatch()) {
      checkMarks("labels", GraphMarks.LABELS);
      checkMarks("annotations", GraphMarks.ANNOTATIONS);
    }
  }

  private void refuse(String field, String message, String hint) {
    if (!node.json().path(field).isEmpty()) {
      findings.error(Code.INVALID_RESOURCE, new Place.Key(node.path().key(field)), message, hint);
    }
  }

  private void checkMarks(String map, List<String> marks) {
    FieldPath path = FieldPath.of("metadata", map);
    for (String key : marks) {
      if (path.in(node.manifest()).has(key)) {
        invalid(path.key(key), "the controller sets `%s`, so a node cannot".formatted(key));
      }
    }
  }

  private void checkPatch() {
    JsonNode patch = node.manifest();
    JsonNode metadata = patch.path("metadata");
    if (metadata.isObject() && !metadata.hasNonNull("name")) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(node.manifestPath().key("metadata")),
          "a patch needs the `name` of its object");
    }
    LIFECYCLE.stream()
        .filter(metadata::has)
        .forEach(
            key ->
                invalid(
                    FieldPath.of("metadata", key),
                    "a patch cannot set `metadata.%s`".formatted(key)));
    List<FieldPath> fields =
        Stream.concat(
                metadata.propertyNames().stream()
                    .filter(key -> !ADDRESS.contains(key))
                    .map(key -> FieldPath.of("metadata", key)),
                patch.propertyNames().stream()
                    .filter(key -> !IDENTITY.contains(key))
                    .map(FieldPath::of))
            .toList();
    if (fields.isEmpty()) {
      findings.error(
          Code.MISSING_FIELD,
          new Place.Key(node.manifestPath()),
          "the patch only names its object, and sets no field");
    } else if (patch.has("status")) {
      fields.stream()
          .filter(field -> !field.equals(FieldPath.of("status")))
          .forEach(
              field ->
                  invalid(
                      field,
                      "a patch of `status` can set nothing else, so put `%s` in a second patch"
                          .formatted(field)));
    }
  }

  private void invalid(FieldPath field, String message) {
    findings.error(
        Code.INVALID_RESOURCE, new Place.Key(node.manifestPath().resolve(field)), message);
  }
}
