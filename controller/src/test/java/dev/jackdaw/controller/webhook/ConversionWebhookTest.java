package dev.jackdaw.controller.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.controller.telemetry.Endpoint;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.connect.TlsKeyPair;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Webhooks with no controller around them, called by a real API server. */
@Tag("cluster")
class ConversionWebhookTest {
  private static final Sandbox SANDBOX = Sandbox.shared();
  private static final Duration NEVER = Duration.ofHours(1);
  private static final String HOST = "127.0.0.1";

  private final ApiServer api = ApiServer.connect(Connection.to(SANDBOX.kubeconfig()));
  private final String namespace = SANDBOX.newNamespace("webhook");
  private final String group = namespace + ".jackdaw.dev";
  private final ObjectRef crd = new ObjectRef(Crds.TYPE, "", "shops." + group);
  private final ObjectRef secret =
      new ObjectRef(new ResourceType(ApiKind.of("v1", "Secret"), "secrets", true), namespace, "ca");
  private final List<ConversionWebhook> started = new ArrayList<>();

  private Metrics metrics;
  private Duration linger = NEVER;
  private ApiServer limited;

  /** As in the chart, the webhook has rights to one Secret, and to no other. */
  @BeforeEach
  void grantRights() {
    SANDBOX
        .kubectl()
        .runWithInput(
            """
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: webhook, namespace: NAME}}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRole
            metadata: {name: NAME}
            rules:
              - {apiGroups: [""], resources: [secrets], resourceNames: [ca], verbs: [get, create, patch]}
              - apiGroups: [apiextensions.k8s.io]
                resources: [customresourcedefinitions]
                verbs: [get, list, watch, update]
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: NAME}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NAME}
            subjects: [{kind: ServiceAccount, name: webhook, namespace: NAME}]
            """
                .replace("NAME", namespace),
            "create",
            "-f",
            "-")
        .orThrow();
    limited = ApiServer.connect(Connection.to(SANDBOX.kubeconfigFor(namespace, "webhook")));
    eventually(() -> assertThat(limited.canI("get", secret)).isTrue());
  }

  @Test
  void replicasShareOneCaAndReplaceItWithoutAGap() throws Exception {
    // Two that both believe that they lead end up with one CA.
    List<List<X509Certificate>> raced =
        List.of(leader(NEVER, Optional.empty()), leader(NEVER, Optional.empty())).stream()
            .map(
                one ->
                    CompletableFuture.supplyAsync(
                        () -> one.configure(compiled("size"), Json.object())))
            .toList()
            .stream()
            .map(configured -> new WebhookCrd(configured.join()).bundle())
            .toList();
    X509Certificate first = authority();
    assertThat(raced).containsOnly(List.of(first));
    stopAll();

    install(leader(NEVER, Optional.empty()));
    api.delete(secret, Metadata.of(api.get(secret).orElseThrow()).uid());
    eventually(() -> assertThat(stored().bundle()).containsExactly(first, authority()));
    X509Certificate second = authority();
    assertThat(statusTrusting(first, stored().path())).isEqualTo(200);
    stopAll();

    // A backup is restored, with a CA that has come close to its end.
    TlsKeyPair aged = authorityFor(Duration.ofDays(30));
    api.update(secret, holding(aged));
    linger = Duration.ZERO;
    leader(Duration.ZERO, Optional.empty());
    eventually(
        () -> {
          X509Certificate renewed = authority();
          assertThat(renewed).isNotIn(first, second, aged.certificate());
          assertThat(stored().bundle()).containsExactly(renewed);
          assertThat(statusTrusting(renewed, stored().path())).isEqualTo(200);
        });
    assertThat(certificateIn("previous-ca.crt")).isEqualTo(aged.certificate());

    try (Endpoint endpoint = metrics.serve(new InetSocketAddress(InetAddress.ofLiteral(HOST), 0))) {
      String expiry = "jackdaw_conversion_certificate_expiry_timestamp_seconds ";
      eventually(
          () ->
              assertThat(scrape(endpoint))
                  .contains("jackdaw_conversion_webhook_crds 1.0", expiry)
                  .containsPattern("requests_total\\{result=\"success\"} [1-9]")
                  .doesNotContain(expiry + "0.0"));
      eventually(() -> api.update(crd, stored().detached()));
      eventually(() -> assertThat(scrape(endpoint)).as("not listening").contains(expiry + "0.0"));
    }
  }

  @Test
  void mountedCertificatesAreCheckedAndReloaded(@TempDir Path folder) throws Exception {
    ConversionWebhook webhook = leader(Duration.ZERO, Optional.of(folder));
    TlsKeyPair first = authorityFor(Duration.ofDays(30));
    TlsKeyPair second = authorityFor(Duration.ofDays(30));
    assertThatThrownBy(() -> install(webhook)).hasMessageContaining("ca.crt cannot be read");
    mount(folder, first, first.issueFor("other.example"));
    assertThatThrownBy(() -> install(webhook)).hasMessageContaining("not valid for " + HOST);
    mount(folder, first, second.issueFor(HOST));
    assertThatThrownBy(() -> install(webhook)).hasMessageContaining("does not vouch");

    mount(folder, first, first.issueFor(HOST));
    install(webhook);
    assertThat(statusTrusting(first.certificate(), stored().path())).isEqualTo(200);
    mount(folder, second, second.issueFor(HOST));

    eventually(
        () -> {
          assertThat(stored().bundle()).containsExactly(second.certificate());
          assertThat(statusTrusting(second.certificate(), stored().path())).isEqualTo(200);
        });
    assertThat(api.get(secret)).isEmpty();
  }

  @Test
  void largeListsAreReadableAndAnEditedConversionTakesEffect() throws Exception {
    install(leader(NEVER, Optional.empty()));
    for (int i = 0; i < 12; i++) {
      ObjectNode shop = new ObjectRef(shops("v2"), namespace, "s" + i).named(Json.object());
      shop.putObject("spec").put("replicas", 2).put("text", "x".repeat(900_000));
      eventually(() -> api.apply(ObjectRef.of(shops("v2"), shop), shop, "test"));
    }
    eventually(() -> assertThat(sizes()).hasSize(12).containsOnly(2L));
    assertThat(statusTrusting(authority(), "/convert/absent.example/0123456789abcdef"))
        .isEqualTo(404);

    api.mergePatch(crd, Json.object().set("metadata", compiled("size * 0").path("metadata")));

    eventually(() -> assertThat(sizes()).hasSize(12).containsOnly(0L));
  }

  @AfterEach
  void deleteTheKind() {
    stopAll();
    if (api.get(crd).isPresent()) {
      api.mergePatch(
          crd,
          yaml(
              """
              metadata: {labels: null}
              spec: {conversion: {strategy: None, webhook: null}}
              """));
      api.delete(crd, Metadata.of(stored().object()).uid());
    }
    limited.close();
    api.close();
  }

  /** Each step of a rotation takes this long. */
  private ConversionWebhook leader(Duration step, Optional<Path> folder) {
    var settings =
        new WebhookSettings(
            WebhookSettings.onLoopback().listener(), secret.name(), Optional.of(namespace), folder);
    var timing =
        new ConversionWebhook.Timing(
            Duration.ofMillis(100), linger, new Rotation.Timing(step, step));
    metrics = new Metrics();
    started.add(ConversionWebhook.start(limited, settings, metrics, timing));
    started.getLast().setLeading(true);
    return started.getLast();
  }

  private void stopAll() {
    started.forEach(ConversionWebhook::close);
    started.clear();
  }

  private void install(ConversionWebhook webhook) {
    api.create(Crds.TYPE, webhook.configure(compiled("size"), Json.object()));
    eventually(this::sizes);
  }

  /**
   * Takes the old version's {@code size} as an expression in which {@code size} is the replicas.
   */
  private ObjectNode compiled(String size) {
    ObjectNode definition =
        yaml(
            """
            metadata: {name: shop}
            spec:
              schema:
                group: %s
                apiVersion: v2
                kind: Shop
                spec: {replicas: integer, text: string}
                previousVersions:
                  - apiVersion: v1
                    spec: {size: integer, text: string}
                    conversion:
                      toHub: {spec: {replicas: "${schema.spec.size}"}}
                      fromHub: {spec: {size: "${%s}"}}
              resources: [{id: map, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}]
            """
                .formatted(group, size.replace("size", "schema.spec.replicas")));
    var compiler = new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS);
    return ((Compilation.Accepted) compiler.compile(definition)).crd();
  }

  private ResourceType shops(String version) {
    return new ResourceType(new ApiKind(group, version, "Shop"), "shops", true);
  }

  private List<Long> sizes() {
    return api.list(ListOptions.all(shops("v1"))).items().stream()
        .map(shop -> shop.at("/spec/size").asLong())
        .toList();
  }

  private WebhookCrd stored() {
    return new WebhookCrd(api.get(crd).orElseThrow());
  }

  private X509Certificate authority() {
    return certificateIn("ca.crt");
  }

  private X509Certificate certificateIn(String key) {
    String encoded = Json.text(api.get(secret).orElseThrow().path("data").path(key));
    return TlsKeyPair.readBundle(Base64.getDecoder().decode(encoded)).getFirst();
  }

  private ObjectNode holding(TlsKeyPair authority) {
    ObjectNode object = secret.named(Json.object());
    object
        .putObject("stringData")
        .put("ca.crt", new String(TlsKeyPair.writeBundle(authority.chain()), UTF_8))
        .put("ca.key", new String(authority.keyAsPem(), UTF_8));
    return object;
  }

  private static TlsKeyPair authorityFor(Duration time) {
    Instant now = Instant.now();
    return TlsKeyPair.newAuthority("test", now.minus(Duration.ofDays(1)), now.plus(time));
  }

  private static void mount(Path folder, TlsKeyPair authority, TlsKeyPair server)
      throws IOException {
    Files.write(folder.resolve("ca.crt"), TlsKeyPair.writeBundle(authority.chain()));
    Files.write(folder.resolve("tls.crt"), TlsKeyPair.writeBundle(server.chain()));
    Files.write(folder.resolve("tls.key"), server.keyAsPem());
  }

  /** Sends an empty review to the CRD's webhook, on a new connection that trusts only this CA. */
  private int statusTrusting(X509Certificate authority, String path) throws Exception {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    store.setCertificateEntry("ca", authority);
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    String url = Json.text(stored().object().at("/spec/conversion/webhook/clientConfig/url"));
    var connection = (HttpsURLConnection) URI.create(url).resolve(path).toURL().openConnection();
    try {
      connection.setSSLSocketFactory(tls.getSocketFactory());
      connection.setDoOutput(true);
      String review = "{'request': {'uid': '1', 'desiredAPIVersion': 'a/v1', 'objects': []}}";
      connection.getOutputStream().write(review.replace('\'', '"').getBytes(UTF_8));
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }

  private static String scrape(Endpoint endpoint) throws IOException {
    URI page = URI.create("http://%s:%d/metrics".formatted(HOST, endpoint.port()));
    try (InputStream in = page.toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }

  private static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(Long.getLong("jackdaw.patience", 90)))
        .ignoreExceptions()
        .untilAsserted(assertion);
  }
}
