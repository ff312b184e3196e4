package dev.jackdaw.core.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.GeneratedKeys;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.Step;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Fills a Secret's generated keys as the controller does, but with a fixed text. */
final class Placeholders {
  private static final String TEXT = "GENERATED-PLACEHOLDER";
  private static final String ENCODED = Base64.getEncoder().encodeToString(TEXT.getBytes(UTF_8));

  private Placeholders() {}

  static GeneratedKeys fill(Step.Apply step, Optional<ExistingChild> live, CreatedOnce history) {
    Optional<ObjectNode> stored =
        live.filter(_ -> step.ref().type().isSecret()).map(Placeholders::storedOf);
    GeneratedKeys filled = GeneratedKeys.fill(ChildSpec.of(step), stored, history, _ -> TEXT);
    ChildSpec spec = filled.spec();
    return new GeneratedKeys(spec.withManifest(readable(spec.manifest())), filled.obstacle());
  }

  /** A value that was only observed must not replace the placeholder, and be printed. */
  private static ObjectNode storedOf(ExistingChild child) {
    return child.step().isPresent() && child.manifest().has("stringData")
        ? (ObjectNode) Trees.patch(child.object(), placeholdersIn(child.manifest()))
        : child.object();
  }

  private static ObjectNode placeholdersIn(ObjectNode manifest) {
    ObjectNode patch = Json.object();
    for (var entry : manifest.path("stringData").properties()) {
      if (Json.text(entry.getValue()).equals(TEXT)) {
        patch.withObjectProperty("data").put(entry.getKey(), ENCODED);
      }
    }
    return patch;
  }

  /** Moves each placeholder to {@code stringData}, since in Base64 it would pass for a value. */
  private static ObjectNode readable(ObjectNode manifest) {
    List<String> keys =
        GeneratedKeys.in(manifest).stream()
            .filter(key -> Json.text(manifest.path("data").path(key)).equals(ENCODED))
            .toList();
    if (keys.isEmpty()) {
      return manifest;
    }
    ObjectNode copy = manifest.deepCopy();
    keys.forEach(key -> copy.withObjectProperty("stringData").put(key, TEXT));
    return copy.withObjectProperty("data").remove(keys).isEmpty() ? copy.without("data") : copy;
  }
}
