package dev.jackdaw.core.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The last spec of a Graph that compiled, as its status keeps it. An annotation would let whoever
 * edits the Graph run a spec that no admission policy has seen.
 */
public final class AcceptedSpec {
  public static final String FIELD = "lastAcceptedSpec";

  private static final int LONGEST_RECORD = 256 * 1024;
  private static final int LARGEST_SPEC = 3 << 20;

  private AcceptedSpec() {}

  /** The record of the Graph's present spec. Empty if that is too large to keep twice. */
  public static Optional<String> recordOf(JsonNode graph) {
    String json = graph.path("spec").toString();
    String prefix = Digest.base64(json) + ":";
    String stored = Json.text(graph.path("status").path(FIELD));
    if (stored.startsWith(prefix)) {
      return Optional.of(stored);
    }
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(json.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Optional.of(prefix + Base64.getEncoder().encodeToString(bytes.toByteArray()))
        .filter(record -> record.length() <= LONGEST_RECORD);
  }

  /** The Graph with the spec that it last ran. Empty if there is no readable record. */
  public static Optional<ObjectNode> restoredIn(JsonNode graph) {
    String stored = Json.text(graph.path("status").path(FIELD));
    try (var in =
        new GZIPInputStream(
            new ByteArrayInputStream(
                Base64.getDecoder().decode(stored.substring(stored.indexOf(':') + 1))))) {
      return Optional.of(Json.fieldsOf(graph).set("spec", Json.parse(in.readNBytes(LARGEST_SPEC))));
    } catch (IOException | IllegalArgumentException | JacksonException _) {
      return Optional.empty();
    }
  }
}
