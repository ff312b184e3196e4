package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.RotationRequest;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a Secret records of its generated keys. It is stored in the same write as their values, so
 * no crash can separate a rotation from the note that it was done.
 *
 * @param uid the Secret's own, which tells when it was restored. Empty until it is known
 * @param rotations a digest of each request that has been seen, the latest last
 */
record GenerationRecord(String uid, List<String> keys, List<String> rotations) {
  static final String ANNOTATION = "jackdaw.dev/generated";

  static Optional<GenerationRecord> on(JsonNode secret) {
    JsonNode json = Metadata.of(secret).jsonAnnotation(ANNOTATION);
    return json.isObject()
        ? Optional.of(
            new GenerationRecord(
                Json.text(json.path("uid")),
                Json.texts(json.path("keys")),
                Json.texts(json.path("rotations"))))
        : Optional.empty();
  }

  static String digestOf(RotationRequest request) {
    return Digest.base64(request.key() + "=" + request.token()).substring(0, 12);
  }

  /**
   * False if the record came with a restored or copied Secret. A backup that is written over the
   * Secret keeps the UID, but takes the annotation from our field manager.
   */
  boolean isOf(JsonNode secret, String fieldManager) {
    JsonNode applied = ManagedFields.appliedBy(fieldManager, secret);
    boolean isOverwritten =
        !applied.isMissingNode() && !applied.at("/f:metadata/f:annotations").has("f:" + ANNOTATION);
    return !isOverwritten && (uid.isEmpty() || uid.equals(Metadata.of(secret).uid()));
  }

  String toAnnotation() {
    ObjectNode json = Json.object();
    keys.forEach(json.putArray("keys")::add);
    if (!rotations.isEmpty()) {
      rotations.forEach(json.putArray("rotations")::add);
    }
    return (uid.isEmpty() ? json : json.put("uid", uid)).toString();
  }
}
