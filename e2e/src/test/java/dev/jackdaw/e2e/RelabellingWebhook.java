package dev.jackdaw.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import tools.jackson.databind.node.ObjectNode;

/** A mutating webhook on loopback that replaces the labels of every Secret in one namespace. */
final class RelabellingWebhook implements AutoCloseable {
  private static final String PATCH =
      "[{\"op\": \"add\", \"path\": \"/metadata/labels\", \"value\": {\"team\": \"blue\"}}]";

  private final Namespace namespace;
  private final HttpsServer server;

  RelabellingWebhook(Namespace namespace, Sandbox sandbox) throws IOException {
    this.namespace = namespace;
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(sandbox.serverTls()));
    server.createContext("/", RelabellingWebhook::answer);
    server.start();
    namespace.apply(
"""
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %s}
webhooks:
  - name: relabel.test.jackdaw.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://127.0.0.1:%s/", caBundle: %s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}]
"""
            .formatted(namespace.name(), server.getAddress().getPort(), sandbox.caBundle()));
    Eventually.eventually(
        () ->
            assertThat(
                    namespace.kubectl(
                        "create", "secret", "generic", "probe", "--dry-run=server", "-o", "yaml"))
                .contains("team: blue"));
  }

  @Override
  public void close() {
    namespace.kubectl("delete", "mutatingwebhookconfiguration", namespace.name());
    server.stop(0);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      ObjectNode review = (ObjectNode) Json.parse(exchange.getRequestBody().readAllBytes());
      review
          .putObject("response")
          .put("uid", review.at("/request/uid").asString())
          .put("allowed", true)
          .put("patchType", "JSONPatch")
          .put("patch", base64(PATCH));
      byte[] body = review.without("request").toString().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
