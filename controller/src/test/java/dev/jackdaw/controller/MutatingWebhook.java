package dev.jackdaw.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An admission webhook on loopback that applies one JSON patch in the test's namespace. */
final class MutatingWebhook implements AutoCloseable {
  private final TestBed bed;
  private final String patch;
  private final HttpsServer server;
  private final ObjectRef configuration;

  /** Returns once the API server calls it for a dry run of {@code probe}. */
  MutatingWebhook(TestBed bed, ResourceType type, String operations, String patch, String probe)
      throws IOException {
    this(bed, List.of(type), operations, patch, probe);
  }

  MutatingWebhook(
      TestBed bed, List<ResourceType> types, String operations, String patch, String probe)
      throws IOException {
    this(bed, types, operations, "true", patch, probe);
  }

  /** The webhook is called only for the requests that meet the CEL {@code condition}. */
  MutatingWebhook(
      TestBed bed,
      List<ResourceType> types,
      String operations,
      String condition,
      String patch,
      String probe)
      throws IOException {
    this.bed = bed;
    this.patch = TestBed.yaml(patch).toString();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(TestBed.SANDBOX.serverTls()));
    server.setExecutor(Thread::startVirtualThread);
    var called = new AtomicBoolean();
    server.createContext(
        "/",
        exchange -> {
          called.set(true);
          answer(exchange);
        });
    server.start();
    configuration =
        bed.ref(
            TestBed.type(
                "admissionregistration.k8s.io/v1",
                "MutatingWebhookConfiguration",
                "mutatingwebhookconfigurations",
                false),
            bed.namespace);
    bed.put(
        configuration,
        """
        webhooks:
          - name: mutate.test.jackdaw.dev
            clientConfig: {url: "https://127.0.0.1:%s/", caBundle: "%s"}
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
            rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [%s], operations: [%s]}]
            matchConditions: [{name: wanted, expression: "%s"}]
            admissionReviewVersions: [v1]
            sideEffects: None
        """
            .formatted(
                server.getAddress().getPort(),
                TestBed.SANDBOX.caBundle(),
                bed.namespace,
                types.stream().map(ResourceType::plural).collect(Collectors.joining(", ")),
                operations,
                condition));
    TestBed.eventually(
        () -> {
          TestBed.SANDBOX
              .kubectl(
                  "create %s --dry-run=server -n %s".formatted(probe, bed.namespace).split(" "))
              .orThrow();
          assertThat(called).isTrue();
        });
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Json.parse(exchange.getRequestBody().readAllBytes()).path("request");
      ObjectNode review =
          Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
      review
          .putObject("response")
          .put("uid", Json.text(request.path("uid")))
          .put("allowed", true)
          .put("patchType", "JSONPatch")
          .put("patch", base64(patch));
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(review.toString().getBytes(UTF_8));
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Override
  public void close() {
    bed.delete(configuration);
    server.stop(0);
  }
}
