package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * The note on a {@code Recreate} child of what was rendered for it. The live object cannot tell,
 * since a webhook or a restore may have changed it.
 */
public final class RenderedDigest {
  public static final String ANNOTATION = "jackdaw.dev/rendered";

  private RenderedDigest() {}

  /**
   * Metadata is left out: it can always be updated, and changes with the instance's UID. An unset
   * field counts as null, as it did in the digests that are stored.
   */
  public static String of(ChildSpec spec) {
    ObjectNode manifest = spec.unset().asNullsIn(spec.manifest());
    ObjectNode content = Json.object().setAll(manifest).without("metadata");
    return Digest.base64(
        Json.mapper()
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsString(content));
  }

  public static ObjectNode stamped(ChildSpec spec) {
    ObjectNode copy = spec.manifest().deepCopy();
    copy.withObject("/metadata/annotations").put(ANNOTATION, of(spec));
    return copy;
  }
}
