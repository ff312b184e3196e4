package dev.jackdaw.core.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.zip.CRC32;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fixed buckets that shards are made of, and the labels by which a replica of a sharded
 * controller lists only its own. A label only saves reading. An object's bucket is always that of
 * its owner's id, whatever the label says.
 */
public final class Buckets {
  public static final int COUNT = 256;

  /** On an instance, its own bucket. */
  public static final String INSTANCE_LABEL = "jackdaw.dev/bucket";

  /** On a child, its instance's bucket. A nested instance has both labels. */
  public static final String CHILD_LABEL = "jackdaw.dev/owner-bucket";

  public static final List<String> LABELS = List.of(INSTANCE_LABEL, CHILD_LABEL);

  private Buckets() {}

  /** The result is stored in labels and shared by releases, so the hash must never change. */
  public static int of(String id) {
    var hash = new CRC32();
    hash.update(id.getBytes(UTF_8));
    return (int) (hash.getValue() % COUNT);
  }

  public static String labelFor(String id) {
    return String.valueOf(of(id));
  }

  /**
   * The object as expressions and tools see it. Otherwise turning sharding on would roll out every
   * workload whose template copies labels to its pods.
   */
  public static ObjectNode hiddenIn(ObjectNode object) {
    if (LABELS.stream().noneMatch(Metadata.of(object).labels()::has)) {
      return object;
    }
    ObjectNode copy = Json.object().setAll(object);
    ObjectNode metadata = copy.putObject("metadata").setAll(Json.fieldsOf(object.path("metadata")));
    metadata.set("labels", Json.fieldsOf(metadata.path("labels")).remove(LABELS));
    return copy;
  }
}
