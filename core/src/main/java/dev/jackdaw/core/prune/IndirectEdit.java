package dev.jackdaw.core.prune;

import com.google.common.primitives.Longs;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * The annotation that an owner sets on a nested instance or XR just before it edits that object's
 * spec, when no edit of the owner's own spec asked for the change. The nested object then does not
 * treat the edit as a request to delete anything.
 */
public final class IndirectEdit {
  public static final String ANNOTATION = RecordAnnotations.INDIRECT_EDIT;

  private IndirectEdit() {}

  /** Includes the UID, since a restored object's generation starts again. */
  public static String noteBeforeEditing(Metadata nested) {
    return nested.uid() + "/" + (nested.generation() + 1);
  }

  public static String noteAfterEditing(Metadata nested) {
    return nested.uid() + "/" + nested.generation();
  }

  /**
   * Whether applying the manifest would neither change nor remove anything in the spec. A key that
   * the server defaulted in a list item looks like a key to remove, so the result is then false.
   *
   * @param applied the fields that were last applied
   */
  public static boolean leavesSpecAsItIs(JsonNode manifest, JsonNode live, JsonNode applied) {
    return Json.covers(live.path("spec"), manifest.path("spec"))
        && hasKeysOf(applied.path("spec"), manifest.path("spec"));
  }

  private static boolean hasKeysOf(JsonNode applied, JsonNode wanted) {
    if (applied.isArray()) {
      return IntStream.range(0, applied.size())
          .allMatch(i -> hasKeysOf(applied.path(i), wanted.path(i)));
    }
    return applied.propertyNames().stream()
        .allMatch(key -> wanted.has(key) && hasKeysOf(applied.path(key), wanted.path(key)));
  }

  /** Whether any edit after this generation was indirect, or is about to be. */
  public static boolean happenedSince(long generation, Metadata nested) {
    String note = nested.annotation(ANNOTATION);
    String prefix = nested.uid() + "/";
    Long edited = note.startsWith(prefix) ? Longs.tryParse(note.substring(prefix.length())) : null;
    return edited != null && edited > generation;
  }
}
