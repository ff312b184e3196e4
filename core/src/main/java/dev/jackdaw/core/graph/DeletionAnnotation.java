package dev.jackdaw.core.graph;

import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** kro's way to write {@code deletionPolicy}: an annotation, on a template or on a live object. */
public final class DeletionAnnotation {
  public static final String KEY = "kro.run/deletion-policy";
  public static final String DELETE = "Delete";
  public static final String ORPHANED = "Orphaned";
  public static final FieldPath PATH = FieldPath.of("metadata", "annotations", KEY);

  private static final List<String> KEEPING = List.of(ORPHANED, "Orphan");

  private DeletionAnnotation() {}

  /**
   * Nothing checks a value that is computed or set by hand. kro deletes the object unless it is
   * exactly {@code Orphaned}, but a near miss plainly asks for the opposite.
   */
  public static boolean keeps(String value) {
    String word = value.strip();
    return !word.isEmpty()
        && !word.contains("${") // A template's own text may be an expression.
        && (KEEPING.contains(word) || Spelling.closest(word, KEEPING).isPresent());
  }

  public static boolean keeps(Metadata object) {
    return keeps(object.annotation(KEY));
  }

  /** Whether a definition's resource says in either way to keep its objects. Takes any input. */
  public static boolean isOrphanIn(JsonNode resource) {
    return Json.text(resource.path("deletionPolicy")).equals("Orphan")
        || keeps(Metadata.of(resource.path("template")));
  }

  /** The expression that may set the annotation: its own, or that of a map which holds it. */
  public static Optional<Template.Computed> computedIn(Node node) {
    return Optional.of(node.template())
        .filter(_ -> node.form().isWritten())
        .flatMap(manifest -> manifest.entry("metadata"))
        .flatMap(metadata -> metadata.entry("annotations"))
        .flatMap(annotations -> annotations.entry(KEY))
        .filter(Template.Computed.class::isInstance)
        .map(Template.Computed.class::cast);
  }
}
