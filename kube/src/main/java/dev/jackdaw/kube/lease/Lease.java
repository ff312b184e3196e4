package dev.jackdaw.kube.lease;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A Lease object, and the edits that an election makes to it. */
record Lease(ObjectNode object) {
  static final ResourceType TYPE =
      new ResourceType(ApiKind.of("coordination.k8s.io/v1", "Lease"), "leases", true);

  /** The server takes a MicroTime only with exactly six decimals. */
  private static final DateTimeFormatter MICRO_TIME =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter();

  static Lease blank(ObjectRef ref) {
    return new Lease(ref.named(Json.object()));
  }

  ObjectRef ref() {
    return ObjectRef.of(TYPE, object);
  }

  boolean isStored() {
    return object.path("metadata").has("resourceVersion");
  }

  /** Empty if nobody holds it. */
  String holder() {
    return Json.text(object.at("/spec/holderIdentity"));
  }

  Duration duration() {
    return Duration.ofSeconds(object.at("/spec/leaseDurationSeconds").asLong(0));
  }

  /** The time of the last renewal, on the holder's clock. */
  Optional<Instant> renewTime() {
    return object.at("/spec/renewTime").stringValueOpt().map(Instant::parse);
  }

  boolean isSameClaimAs(Lease other) {
    return object.path("spec").equals(other.object.path("spec"));
  }

  Lease heldBy(String identity, Duration duration) {
    ObjectNode next = object.deepCopy();
    String now = MICRO_TIME.format(Instant.now());
    ObjectNode spec = next.withObjectProperty("spec");
    if (!holder().equals(identity)) {
      spec.put("holderIdentity", identity)
          .put("acquireTime", now)
          .put("leaseTransitions", isStored() ? spec.path("leaseTransitions").asLong(0) + 1 : 0);
    }
    spec.put("renewTime", now).put("leaseDurationSeconds", Math.ceilDiv(duration.toMillis(), 1000));
    return new Lease(next);
  }

  /** Creates or updates the Lease. Empty if anyone has written it since this version was read. */
  Optional<Lease> storeIn(ApiServer server) {
    return ApiException.unless(
        ApiException::isConflict,
        () -> new Lease(isStored() ? server.update(ref(), object) : server.create(TYPE, object)));
  }

  Lease released() {
    ObjectNode next = object.deepCopy();
    next.withObjectProperty("spec").put("holderIdentity", "").put("leaseDurationSeconds", 1);
    return new Lease(next);
  }
}
