package dev.jackdaw.core.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.admission.EmptyFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Base64;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the object that an API server would store. */
public final class SimulatedObject {
  private SimulatedObject() {}

  /** The manifest, with the changes that an API server is certain to make to it. */
  public static ObjectNode of(ObjectNode manifest) {
    return EmptyFields.droppedFrom(withEncodedData(manifest));
  }

  /**
   * The instance with a UID, if it has none. The UID is made from its address, so that it is the
   * same in every run and differs between instances.
   */
  public static ObjectNode withUid(ObjectNode instance) {
    Metadata metadata = Metadata.of(instance);
    if (!metadata.uid().isEmpty()) {
      return instance;
    }
    String namespace = Json.text(instance.at("/metadata/namespace"));
    String address = ApiKind.of(instance).groupKind() + "/" + namespace + "/" + metadata.name();
    ObjectNode copy = instance.deepCopy();
    copy.withObjectProperty("metadata")
        .put("uid", UUID.nameUUIDFromBytes(address.getBytes(UTF_8)).toString());
    return copy;
  }

  private static ObjectNode withEncodedData(ObjectNode manifest) {
    if (!ApiKind.of(manifest).isSecret() || !manifest.has("stringData")) {
      return manifest;
    }
    ObjectNode secret = manifest.deepCopy();
    ObjectNode data =
        secret.get("data") instanceof ObjectNode given ? given : secret.putObject("data");
    for (var entry : secret.remove("stringData").properties()) {
      byte[] value = entry.getValue().asString("").getBytes(UTF_8);
      data.put(entry.getKey(), Base64.getEncoder().encodeToString(value));
    }
    return secret;
  }

  /** The same, with some of its live state known. */
  public static ObjectNode of(ObjectNode manifest, JsonNode observed) {
    return of(observed.isObject() ? (ObjectNode) Trees.overlay(of(manifest), observed) : manifest);
  }

  /** An object with nothing but its address. */
  public static ObjectNode named(ObjectRef ref) {
    return ref.named(Json.object());
  }
}
