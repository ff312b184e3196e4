package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The API server copies a Secret's {@code stringData} to {@code data}, where no manager owns the
 * copy, so no apply removes it. We therefore claim the copy of a key that has left the template,
 * and the update that follows removes it like any other field of ours.
 */
final class DroppedSecretKeys {
  private DroppedSecretKeys() {}

  /** An apply that changes no value. Empty if no key has left the template. */
  static Optional<IgnoredFields.HandOver> claim(ChildManifests manifests) {
    ObjectNode live = manifests.live().object();
    ObjectNode wanted = manifests.spec().manifest();
    if (manifests.owner().keepsDroppedSecretKeys() || !ApiKind.of(wanted).isSecret()) {
      return Optional.empty();
    }
    String manager = manifests.owner().fieldManager();
    JsonNode fields = ManagedFields.appliedBy(manager, live);
    JsonNode ignored = manifests.ignored().successor(Json.object()).path("data");
    JsonNode texts = AppliedFields.withStringData(live).path("stringData");
    ObjectNode claim = manifests.lastApplied().deepCopy();
    if (fields.path("f:data").isEmpty()) {
      claim.remove("data"); // An empty map was applied, and none of its present keys.
    }
    boolean dropsAny = false;
    for (String key : live.path("data").propertyNames()) {
      if (!fields.path("f:stringData").has("f:" + key) || ignored.has(key)) {
        continue;
      }
      if (wanted.path("stringData").has(key) || wanted.path("data").has(key)) {
        claim.withObjectProperty("stringData").set(key, texts.path(key));
      } else {
        claim.withObjectProperty("data").set(key, live.path("data").path(key));
        dropsAny = true;
      }
    }
    return dropsAny ? Optional.of(new IgnoredFields.HandOver(manager, claim)) : Optional.empty();
  }
}
