package dev.jackdaw.kube.rest;

import static dev.jackdaw.kube.Fixtures.ADMIN;
import static dev.jackdaw.kube.Fixtures.CONFIG_MAPS;
import static dev.jackdaw.kube.Fixtures.SANDBOX;
import static dev.jackdaw.kube.Fixtures.apply;
import static dev.jackdaw.kube.Fixtures.eventually;
import static dev.jackdaw.kube.Fixtures.failureOf;
import static dev.jackdaw.kube.Fixtures.json;
import static dev.jackdaw.kube.Fixtures.meta;
import static dev.jackdaw.kube.Fixtures.newNamespace;
import static dev.jackdaw.kube.Fixtures.object;
import static dev.jackdaw.kube.Fixtures.type;
import static dev.jackdaw.kube.Fixtures.uniqueName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class WebhookDenialTest {
  private static final ResourceType WEBHOOKS =
      type(
          "admissionregistration.k8s.io/v1",
          "ValidatingWebhookConfiguration",
          "validatingwebhookconfigurations",
          false);

  private final ObjectRef ref = new ObjectRef(CONFIG_MAPS, newNamespace(), "kept");
  private final ObjectRef webhook = new ObjectRef(WEBHOOKS, "", uniqueName());

  /** The last status is that of a webhook which passes on the failure of its own lookup. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'code': 404}",
        "{'code': 404, 'message': 'no such team'}",
        "{'code': 404, 'reason': 'NotFound', 'details': {'kind': 'secrets', 'name': 'other'}}"
      })
  void aDenialWithTheCode404IsNotTakenForAbsence(String status) throws IOException {
    String uid = meta(apply(ref, "{}"), "uid");
    var server =
        HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(SANDBOX.serverTls()));
    server.createContext("/", exchange -> deny(exchange, json(status)));
    String webhookUid = register(server.getAddress().getPort());
    server.start();
    try {
      eventually()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> ADMIN.dryRunApply(ref, object(ref, "{}"), "test"))
                      .hasMessageContaining("denied the request"));

      ApiException denial = failureOf(() -> ADMIN.delete(ref, uid));

      assertThat(denial.code()).isEqualTo(404);
      assertThat(List.of(denial, denial.redacted()))
          .noneMatch(ApiException::isNotFound)
          .noneMatch(ApiException::isOutage)
          .noneMatch(ApiException::outcomeUnknown);
      assertThat(ADMIN.get(ref)).isPresent();
      assertThat(ADMIN.delete(new ObjectRef(CONFIG_MAPS, ref.namespace(), "absent"), uid))
          .isEmpty();
    } finally {
      ADMIN.delete(webhook, webhookUid);
      server.stop(0);
    }
  }

  private String register(int port) throws IOException {
    byte[] authority = Files.readAllBytes(SANDBOX.folder().resolve("apiserver.crt"));
    String fields =
        """
        {'webhooks': [{'name': 'deny.example.com', 'sideEffects': 'None',
          'admissionReviewVersions': ['v1'],
          'clientConfig': {'url': 'https://127.0.0.1:%s/', 'caBundle': '%s'},
          'namespaceSelector': {'matchLabels': {'kubernetes.io/metadata.name': '%s'}},
          'rules': [{'apiGroups': [''], 'apiVersions': ['v1'], 'resources': ['configmaps'],
            'operations': ['UPDATE', 'DELETE']}]}]}
        """
            .formatted(port, Base64.getEncoder().encodeToString(authority), ref.namespace());
    return meta(apply(webhook, fields), "uid");
  }

  private static void deny(HttpExchange exchange, ObjectNode status) throws IOException {
    try (exchange) {
      var review = (ObjectNode) Json.parse(exchange.getRequestBody().readAllBytes());
      String uid = Json.text(review.remove("request").path("uid"));
      review.putObject("response").put("uid", uid).put("allowed", false).set("status", status);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(review.toString().getBytes(UTF_8));
    }
  }
}
