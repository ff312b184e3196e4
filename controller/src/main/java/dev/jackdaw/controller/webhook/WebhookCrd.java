package dev.jackdaw.controller.webhook;

import com.google.common.hash.Hashing;
import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.kube.connect.TlsKeyPair;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes the parts of a CRD that send its conversions to the webhook. */
public record WebhookCrd(ObjectNode object) {
  /** Lets a replica watch these CRDs, and no others. */
  static final String LABEL = "jackdaw.dev/conversion-webhook";

  static final String PATH = "/convert/";

  private static final String CLIENT_CONFIG = "/spec/conversion/webhook/clientConfig";

  String name() {
    return Metadata.of(object).name();
  }

  boolean needsWebhook() {
    return new CrdVersions(object).needsWebhook();
  }

  /** This outlasts the need for the webhook, which API servers call until the CRD is edited. */
  boolean hasConversions() {
    var versions = new CrdVersions(object);
    return versions.previous().stream().anyMatch(one -> versions.conversion(one).isPresent());
  }

  /**
   * Names the CRD and a digest of its schemas and conversions. So a replica can tell that an API
   * server is ahead of its watch. An edit of the conversions also becomes an edit of the CRD's
   * spec, without which API servers would go on serving the objects that they have already
   * converted.
   */
  String path() {
    var versions = new CrdVersions(object);
    ArrayNode inputs = Json.array().add(Metadata.of(object).annotation(CrdVersions.ANNOTATION));
    versions.names().forEach(version -> inputs.add(version).add(versions.schema(version)));
    byte[] canonical =
        Json.mapper()
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsBytes(inputs);
    return prefix() + Hashing.sha256().hashBytes(canonical).toString().substring(0, 16);
  }

  /** The CRD after an edit of its schemas, with the digest in its path brought up to date. */
  public ObjectNode withCurrentPath() {
    if (!isAttached()) {
      return object;
    }
    ObjectNode copy = object.deepCopy();
    ObjectNode client = copy.withObject(CLIENT_CONFIG);
    if (client.path("service") instanceof ObjectNode service) {
      service.put("path", path());
    } else {
      String url = Json.text(client.path("url"));
      client.put("url", url.substring(0, url.indexOf(prefix())) + path());
    }
    return copy;
  }

  List<X509Certificate> bundle() {
    String encoded = Json.text(object.at(CLIENT_CONFIG + "/caBundle"));
    return TlsKeyPair.readBundle(Base64.getDecoder().decode(encoded));
  }

  /** A copy that points at the webhook, written as the API server stores it. */
  ObjectNode pointedAt(WebhookSettings.Route route, int boundPort, List<X509Certificate> bundle) {
    ObjectNode copy = object.deepCopy();
    copy.withObject("/metadata/labels").put(LABEL, "true");
    ObjectNode webhook = strategy(copy, "Webhook").putObject("webhook");
    webhook.putArray("conversionReviewVersions").add("v1");
    ObjectNode client =
        webhook
            .putObject("clientConfig")
            .put("caBundle", Base64.getEncoder().encodeToString(TlsKeyPair.writeBundle(bundle)));
    switch (route) {
      case WebhookSettings.Service(String namespace, String name, int port) ->
          client
              .putObject("service")
              .put("namespace", namespace)
              .put("name", name)
              .put("path", path())
              .put("port", (long) port);
      case WebhookSettings.Url(URI url) -> {
        String base =
            url.getPort() == 0 ? "https://" + url.getHost() + ":" + boundPort : url.toString();
        client.put("url", base + path());
      }
    }
    return copy;
  }

  /** The CRD with no trace of this webhook. Any other webhook is left as it is. */
  ObjectNode detached() {
    if (!isAttached() && !Metadata.of(object).labels().has(LABEL)) {
      return object;
    }
    ObjectNode copy = object.deepCopy();
    copy.withObject("/metadata/labels").remove(LABEL);
    strategy(copy, "None");
    return copy;
  }

  private boolean isAttached() {
    JsonNode client = object.at(CLIENT_CONFIG);
    String target = Json.text(client.path("url")) + Json.text(client.at("/service/path"));
    return target.contains(prefix());
  }

  private String prefix() {
    return PATH + name() + "/";
  }

  private static ObjectNode strategy(ObjectNode crd, String strategy) {
    return crd.withObjectProperty("spec").putObject("conversion").put("strategy", strategy);
  }
}
