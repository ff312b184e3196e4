package dev.jackdaw.core.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.GeneratedKeys;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.RotationRequest;
import dev.jackdaw.core.plan.Step;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills a Secret's generated keys as the controller does, but with a fixed text. */
final class Placeholders {
  private static final String GENERATED = "GENERATED-PLACEHOLDER";

  /** It differs, so that a diff of two files shows a rotation and whatever follows from it. */
  private static final String ROTATED = "ROTATED-PLACEHOLDER";

  private static final Map<String, String> BY_ENCODING =
      Map.of(encode(GENERATED), GENERATED, encode(ROTATED), ROTATED);

  private Placeholders() {}

  static GeneratedKeys fill(
      Step.Apply step, Optional<ExistingChild> live, ClusterView view, Ownership owner) {
    Optional<ObjectNode> stored =
        live.filter(_ -> step.ref().type().isSecret()).map(child -> storedOf(child, view));
    boolean mayRotate =
        stored.isPresent() && !RotationRequest.on(Metadata.of(step.manifest())).isEmpty();
    GeneratedKeys filled =
        GeneratedKeys.fill(
            ChildSpec.of(step),
            stored,
            view.history(),
            owner,
            _ -> mayRotate ? ROTATED : GENERATED);
    ObjectNode manifest =
        readable(filled.spec().manifest(), stored.orElseGet(Json::object).path("data"));
    return new GeneratedKeys(filled.spec().withManifest(manifest), filled.obstacle());
  }

  private static ObjectNode storedOf(ExistingChild child, ClusterView view) {
    ObjectNode patch = Json.object();
    if (!GeneratedKeys.in(child.object()).isEmpty()) {
      // A child lacks its managedFields, which tell whether a backup was written over it.
      view.find(child.ref())
          .ifFound()
          .flatMap(stored -> stored.path("metadata").optional("managedFields"))
          .ifPresent(fields -> patch.withObjectProperty("metadata").set("managedFields", fields));
    }
    // A value that was only observed must not replace the placeholder, and be printed.
    for (var entry : child.manifest().path("stringData").properties()) {
      String text = Json.text(entry.getValue());
      if (BY_ENCODING.containsValue(text)) {
        patch.withObjectProperty("data").put(entry.getKey(), encode(text));
      }
    }
    return (ObjectNode) Trees.patch(child.object(), patch);
  }

  /**
   * Moves each placeholder to {@code stringData}, since in Base64 it would pass for a value. One
   * that replaces a real value stays, so that the two are compared as one field.
   */
  private static ObjectNode readable(ObjectNode manifest, JsonNode stored) {
    JsonNode data = manifest.path("data");
    List<String> keys =
        GeneratedKeys.in(manifest).stream()
            .filter(key -> isPlaceholder(data.path(key)))
            .filter(key -> !stored.has(key) || isPlaceholder(stored.path(key)))
            .toList();
    if (keys.isEmpty()) {
      return manifest;
    }
    ObjectNode copy = manifest.deepCopy();
    for (String key : keys) {
      copy.withObjectProperty("stringData").put(key, BY_ENCODING.get(Json.text(data.path(key))));
    }
    return copy.withObjectProperty("data").remove(keys).isEmpty() ? copy.without("data") : copy;
  }

  private static boolean isPlaceholder(JsonNode encoded) {
    return BY_ENCODING.containsKey(Json.text(encoded));
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
