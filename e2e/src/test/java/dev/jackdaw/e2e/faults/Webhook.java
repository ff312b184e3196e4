package dev.jackdaw.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A mutating admission webhook for the namespace of the {@link Stores}, on a loopback port. It
 * gives each new Job a mirror's image, and replaces all the labels of one ConfigMap of each store.
 */
final class Webhook implements AutoCloseable {
  static final String MIRROR = "mirror.example.com/";

  private final HttpsServer server;
  private final History history;

  Webhook(Sandbox sandbox, History history) {
    this.history = history;
    try {
      server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 64);
      server.setHttpsConfigurator(new HttpsConfigurator(sandbox.serverTls()));
      server.setExecutor(Thread::startVirtualThread);
      server.createContext("/", this::review);
      server.start();
      sandbox
          .kubectl()
          .runWithInput(configuration(sandbox.caBundle()), "create", "-f", "-")
          .orThrow();
    } catch (IOException e) {
      throw new IllegalStateException("The webhook could not start.", e);
    }
  }

  private String configuration(String caBundle) {
    return """
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: house-rules}
      webhooks:
        - name: house-rules.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          timeoutSeconds: 30
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
          matchConditions: [{name: few, expression: "object.kind == 'Job' || object.metadata.name.endsWith('-bare')"}]
          clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
          rules:
            - {operations: [CREATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}
            - {operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}
      """
        .formatted(Key.DATA, server.getAddress().getPort(), caBundle);
  }

  private void review(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Json.parse(exchange.getRequestBody().readAllBytes()).path("request");
      ObjectNode review =
          Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
      review
          .putObject("response")
          .put("uid", Json.text(request.path("uid")))
          .put("allowed", true)
          .put("patchType", "JSONPatch")
          .put("patch", base64(Json.array().add(mutation(request.path("object"))).toString()));
      byte[] body = review.toString().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
      history.count("writes mutated by the webhook");
    }
  }

  private static ObjectNode mutation(JsonNode object) {
    String image = "/spec/template/spec/containers/0/image";
    ObjectNode operation = Json.object().put("op", "add");
    return object.at(image).isMissingNode()
        ? operation.put("path", "/metadata/labels").set("value", Json.object().put("team", "data"))
        : operation
            .put("path", image)
            .put("value", MIRROR + Json.text(object.at(image)).replace(MIRROR, ""));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
