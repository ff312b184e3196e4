package dev.jackdaw.controller.webhook;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.connect.TlsKeyPair;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The webhook's own CA, in a Secret that the leader creates and renews. Each replica issues itself
 * a certificate from it, whose key never leaves the process.
 */
final class CaSecret implements CertificateSource {
  private static final Logger LOG = LoggerFactory.getLogger(CaSecret.class);
  private static final ResourceType SECRET =
      new ResourceType(ApiKind.of("v1", "Secret"), "secrets", true);

  private static final Duration LIFETIME = Duration.ofDays(365);
  private static final Duration RENEW_BEFORE = Duration.ofDays(120);

  /** An API server's clock may be behind ours. */
  private static final Duration BACKDATING = Duration.ofDays(1);

  private static final String CURRENT = "ca";

  /** Lets a replica that starts in the middle of a renewal serve what the CRDs still trust. */
  private static final String PREVIOUS = "previous-ca";

  private final ApiServer reader;
  private final ApiServer writer;
  private final ObjectRef ref;
  private final String host;
  private List<ServingCertificate> issued = List.of();

  CaSecret(ApiServer reader, ApiServer writer, String namespace, String name, String host) {
    this.reader = reader;
    this.writer = writer;
    this.ref = new ObjectRef(SECRET, namespace, name);
    this.host = host;
  }

  @Override
  public List<ServingCertificate> load(boolean leads) {
    ObjectNode secret;
    try {
      Optional<ObjectNode> found = reader.get(ref);
      secret =
          (leads ? renewedIfDue(found) : found)
              .orElseThrow(() -> unusable("the leader has not created it yet"));
    } catch (ApiException e) {
      if (e.isOutage()) {
        throw e.redacted();
      }
      throw unusable(e.redacted().getMessage());
    }
    ServingCertificate newest = certificateFrom(authorityIn(secret, CURRENT));
    Optional<String> fault = newest.faultAt(host);
    if (fault.isPresent()) {
      throw unusable(fault.get());
    }
    Optional<TlsKeyPair> previous =
        secret.path("data").has(PREVIOUS + ".crt")
            ? Optional.of(authorityIn(secret, PREVIOUS))
            : Optional.empty();
    issued =
        Stream.concat(Stream.of(newest), previous.map(this::certificateFrom).stream()).toList();
    return issued;
  }

  private Optional<ObjectNode> renewedIfDue(Optional<ObjectNode> found) {
    Instant now = Instant.now();
    Optional<TlsKeyPair> current = found.map(secret -> authorityIn(secret, CURRENT));
    if (current.filter(ca -> ca.expiry().isAfter(now.plus(RENEW_BEFORE))).isPresent()) {
      return found;
    }
    ObjectNode next = ref.named(Json.object());
    // With the version "1", an apply can only create. So of two writers, only one succeeds.
    next.withObjectProperty("metadata")
        .put("resourceVersion", found.map(old -> Metadata.of(old).resourceVersion()).orElse("1"));
    put(
        next,
        CURRENT,
        TlsKeyPair.newAuthority("jackdaw-webhook", now.minus(BACKDATING), now.plus(LIFETIME)));
    current.ifPresent(old -> put(next, PREVIOUS, old));
    try {
      ObjectNode written = writer.apply(ref, next, "jackdaw-webhook");
      LOG.atInfo().addKeyValue("secret", name()).log("Made a CA for the conversion webhook");
      return Optional.of(written);
    } catch (ApiException e) {
      if (e.isConflict()) {
        return reader.get(ref);
      }
      if (current.filter(ca -> ca.expiry().isAfter(now)).isEmpty()) {
        throw e;
      }
      LOG.atWarn()
          .addKeyValue("secret", name())
          .addKeyValue("error", e.redacted().getMessage())
          .log("Could not renew the CA of the conversion webhook");
      return found;
    }
  }

  private ServingCertificate certificateFrom(TlsKeyPair authority) {
    List<X509Certificate> authorities = List.of(authority.certificate());
    return issued.stream()
        .filter(known -> known.authorities().equals(authorities))
        .findFirst()
        .orElseGet(() -> new ServingCertificate(authority.issueFor(host), authorities));
  }

  /** A Secret that holds no CA may be someone else's, and so is never overwritten. */
  private TlsKeyPair authorityIn(ObjectNode secret, String name) {
    try {
      return TlsKeyPair.read(value(secret, name + ".crt"), value(secret, name + ".key"));
    } catch (IllegalArgumentException e) {
      throw unusable(
          "%s.crt and %s.key are not a CA (%s); delete the Secret to have a new one made"
              .formatted(name, name, e.getMessage()));
    }
  }

  private static byte[] value(ObjectNode secret, String key) {
    return Base64.getDecoder().decode(Json.text(secret.path("data").path(key)));
  }

  private static void put(ObjectNode secret, String name, TlsKeyPair authority) {
    Base64.Encoder base64 = Base64.getEncoder();
    secret
        .withObjectProperty("data")
        .put(name + ".crt", base64.encodeToString(TlsKeyPair.writeBundle(authority.chain())))
        .put(name + ".key", base64.encodeToString(authority.keyAsPem()));
  }

  private String name() {
    return ref.namespace() + "/" + ref.name();
  }

  private WebhookUnavailable unusable(String why) {
    return new WebhookUnavailable("the Secret %s cannot be used: %s".formatted(name(), why));
  }
}
