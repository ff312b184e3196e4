package dev.jackdaw.core.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The CRDs that a cluster needs before the controller can run in it. */
public final class OwnCrds {
  private OwnCrds() {}

  /** ResourceGraphDefinition, GraphRevision and Graph. */
  public static List<ObjectNode> all() {
    try (InputStream in = requireNonNull(OwnCrds.class.getResourceAsStream("own-crds.yaml"))) {
      return Yaml.parse(new String(in.readAllBytes(), UTF_8))
          .getFirst()
          .path("crds")
          .valueStream()
          .map(ObjectNode.class::cast)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same, as a stream of documents for kubectl. */
  public static String yaml() {
    return all().stream().map(Yaml::write).collect(joining("---\n"));
  }
}
