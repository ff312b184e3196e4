package dev.jackdaw.controller.webhook;

import com.sun.net.httpserver.HttpHandler;
import dev.jackdaw.controller.config.WebhookSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** A webhook that is listening, and the state of its certificates. */
record Offer(WebhookSettings.Route route, WebhookServer server, Rotation rotation) {
  /**
   * Starts to listen.
   *
   * @throws WebhookUnavailable if the address cannot be used
   */
  static Offer open(WebhookSettings.Listener listener, Rotation rotation, HttpHandler handler) {
    InetSocketAddress address = listener.address();
    try {
      var server = new WebhookServer(address, rotation.serving().pair(), handler);
      return new Offer(listener.route(), server, rotation);
    } catch (IOException e) {
      throw new WebhookUnavailable(
          "the controller cannot listen on %s:%d (%s); give --webhook-bind-address another address"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()));
    }
  }

  Offer rotate(List<ServingCertificate> offered, Set<List<X509Certificate>> bundles) {
    Rotation next = rotation.next(offered, bundles, Instant.now());
    server.present(next.serving().pair());
    return new Offer(route, server, next);
  }

  /** The CRD as it should be stored, given the CAs that it trusts now. */
  ObjectNode appliedTo(WebhookCrd crd, List<X509Certificate> trusted) {
    return crd.pointedAt(route, server.port(), rotation.bundleAfter(trusted, Instant.now()));
  }

  Instant expiry() {
    return rotation.serving().pair().expiry();
  }
}
