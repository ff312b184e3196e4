package dev.jackdaw.core.graph;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.Buckets;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Annotations that apply only to the instance that carries them, and must not be copied. */
public final class RecordAnnotations {
  public static final String PRUNE_BASIS = "jackdaw.dev/prune-basis";
  public static final String HELD = "jackdaw.dev/held-deletions";
  public static final String HOLD_ROUND = "jackdaw.dev/hold-round";
  public static final String APPROVE = "jackdaw.dev/approve-prune";
  public static final String RELEASE = "jackdaw.dev/release-prune";
  public static final String INDIRECT_EDIT = "jackdaw.dev/indirect-edit";
  public static final String UNLABELLED = "jackdaw.dev/unlabelled-children";
  public static final String MISLABELLED_AT = "jackdaw.dev/mislabelled-at";
  public static final String ROTATE = "jackdaw.dev/rotate";
  public static final String CONVERSION_DATA = "jackdaw.dev/conversion-data";

  private static final List<String> HIDDEN =
      Stream.concat(
              RevisionAnnotations.ALL.stream(),
              Stream.of(
                  PRUNE_BASIS,
                  HELD,
                  HOLD_ROUND,
                  APPROVE,
                  RELEASE,
                  INDIRECT_EDIT,
                  UNLABELLED,
                  MISLABELLED_AT,
                  CONVERSION_DATA,
                  ROTATE))
          .toList();

  private RecordAnnotations() {}

  /**
   * The instance as expressions see it, without these annotations. Otherwise a template that copies
   * the instance's annotations would pin a nested instance or approve its deletions, and would be
   * applied again whenever one of them changed. The labels of {@link Buckets} are hidden too.
   */
  public static JsonNode hiddenIn(JsonNode stored) {
    JsonNode instance = stored instanceof ObjectNode object ? Buckets.hiddenIn(object) : stored;
    if (HIDDEN.stream().noneMatch(Metadata.of(instance).annotations()::has)) {
      return instance;
    }
    JsonNode copy = instance.deepCopy();
    copy.withObject("/metadata/annotations").remove(HIDDEN);
    return copy;
  }
}
