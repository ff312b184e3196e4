package dev.jackdaw.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.connect.TlsKeyPair;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The time that a running controller's webhook takes to convert one stored instance. */
record ConversionWorkload(Trial trial) {
  private static final int WARM_UP = 2_000;
  private static final int TIMED = 10_000;
  private static final ResourceType SHOP =
      new ResourceType(new ApiKind("kro.run", "v1", "Shop"), "shops", true);

  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: shop}
      spec:
        schema:
          apiVersion: v1
          kind: Shop
          spec:
            image: string
            hostname: string
            tier: string
            scale: {replicas: integer, max: integer}
            env: map[string]string
          previousVersions:
            - apiVersion: v1alpha1
              spec: {image: string, host: string, size: integer, env: "map[string]string"}
              conversion:
                toHub:
                  spec: {hostname: "${schema.spec.host}", scale: {replicas: "${schema.spec.size}"}}
                fromHub:
                  spec: {host: "${schema.spec.hostname}", size: "${schema.spec.scale.replicas}"}
        resources:
          - {id: map, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: shop}}}
      """;

  private static final String INSTANCE =
      """
      apiVersion: kro.run/v1
      kind: Shop
      metadata: {name: shop, namespace: default}
      spec:
        image: registry.example/shop:1.2.3
        hostname: shop.example
        tier: gold
        scale: {replicas: 3, max: 10}
        env: {LOG_LEVEL: info, REGION: east, CURRENCY: EUR}
      """;

  void measure() throws IOException {
    try (BenchCluster cluster = trial.newCluster()) {
      cluster.start("--webhook-bind-address=127.0.0.1:0");
      createReady(cluster, KroKinds.DEFINITION, DEFINITION);
      createReady(cluster, SHOP, INSTANCE);
      cluster.settle();
      JsonNode webhook =
          cluster
              .admin()
              .get(new ObjectRef(Crds.TYPE, "", SHOP.resource()))
              .orElseThrow()
              .at("/spec/conversion/webhook/clientConfig");
      ObjectNode stored = cluster.admin().get(new ObjectRef(SHOP, "default", "shop")).orElseThrow();
      var call =
          new Call(
              URI.create(Json.text(webhook.path("url"))).toURL(),
              trusting(Json.text(webhook.path("caBundle"))),
              reviewOf(stored));
      var _ = millisecondsOf(WARM_UP, call);
      double[] sorted = millisecondsOf(TIMED, call);
      trial.note("Conversion: one object, median (ms)", sorted[TIMED / 2]);
      trial.note("Conversion: one object, p99 (ms)", sorted[TIMED * 99 / 100]);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** A blocking client, which adds no hand-overs between threads to the time. */
  private static final class Call {
    private final URL url;
    private final SSLSocketFactory sockets;
    private final byte[] body;

    Call(URL url, SSLSocketFactory sockets, byte[] body) {
      this.url = url;
      this.sockets = sockets;
      this.body = body;
    }

    String send() throws IOException {
      var connection = (HttpsURLConnection) url.openConnection(Proxy.NO_PROXY);
      connection.setSSLSocketFactory(sockets);
      connection.setDoOutput(true);
      connection.getOutputStream().write(body);
      try (InputStream answer = connection.getInputStream()) {
        return new String(answer.readAllBytes(), UTF_8);
      }
    }
  }

  private static void createReady(BenchCluster cluster, ResourceType type, String yaml) {
    try (var ready = WatchCounter.ready(cluster.admin(), type)) {
      cluster.createAll(type, 1, _ -> (ObjectNode) Yaml.parse(yaml).getFirst());
      ready.await(1);
    }
  }

  private static byte[] reviewOf(ObjectNode instance) {
    return """
        {"kind": "ConversionReview", "apiVersion": "apiextensions.k8s.io/v1",
         "request": {"uid": "1", "desiredAPIVersion": "kro.run/v1alpha1", "objects": [%s]}}
        """
        .formatted(instance)
        .getBytes(UTF_8);
  }

  private static double[] millisecondsOf(int count, Call call) throws IOException {
    var times = new double[count];
    for (int i = 0; i < count; i++) {
      long start = System.nanoTime();
      String answer = call.send();
      times[i] = (System.nanoTime() - start) / 1e6;
      if (!answer.contains("\"size\":3")) {
        throw new IllegalStateException("the instance was not converted: " + answer);
      }
    }
    Arrays.sort(times);
    return times;
  }

  private static SSLSocketFactory trusting(String caBundle)
      throws IOException, GeneralSecurityException {
    KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
    authorities.load(null, null);
    authorities.setCertificateEntry(
        "ca", TlsKeyPair.readBundle(Base64.getDecoder().decode(caBundle)).getFirst());
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(authorities);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return tls.getSocketFactory();
  }
}
