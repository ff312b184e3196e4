package dev.jackdaw.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Base64;
import java.util.Locale;

/** What the console's tests share, with a browser or without. */
final class ConsoleFixtures {
  /** A Webshop's Secret holds this and the pin. */
  static final String PASSWORD = "correct-horse-battery";

  static final String PIN = "Q7!x";

  /** A console, which gives the first response for a view. */
  interface Views {
    String read(String view) throws IOException, InterruptedException;
  }

  private ConsoleFixtures() {}

  /** The controller serves Graphs, and has the ClusterRole {@code everything}. */
  static void startController(CompositeCluster cluster) {
    cluster.grant(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: everything}
        rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]
        """);
    cluster.start("--feature-gates=GraphKind=true");
  }

  /** Defines Webshop, Database, Team and Login. */
  static void defineExamples(Namespace namespace) {
    namespace.define(Checkout.read(Checkout.path("e2e/src/test/console/definitions.yaml")));
  }

  /** Defines a namespaced kind of XR in {@code example.com/v1}. */
  static void defineXr(Namespace namespace, String kind, String schema) {
    CompositeCluster.define(
        namespace,
        """
        apiVersion: apiextensions.crossplane.io/v2
        kind: CompositeResourceDefinition
        metadata: {name: %2$s.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: %1$s, plural: %2$s}
          versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: %3$s}}]
        """
            .formatted(kind, kind.toLowerCase(Locale.ROOT) + "s", schema));
  }

  /** The responses for an instance itself, and for each of these resources. */
  static String resourcesOf(Views from, String namespace, String plural, String name, String... ids)
      throws IOException, InterruptedException {
    String view =
        "instance?kind=%s.kro.run&namespace=%s&name=%s".formatted(plural, namespace, name);
    var responses = new StringBuilder(from.read(view));
    for (String id : ids) {
      responses.append(from.read(view + "&resource=" + id));
    }
    assertThat(responses).doesNotContain("\"trouble\"");
    return responses.toString();
  }

  static void assertNoSecretIn(String responses) {
    assertThat(responses)
        .contains("[redacted]")
        .doesNotContainIgnoringCase(PASSWORD)
        .doesNotContain(PIN, base64(PIN), base64(PASSWORD), "last-applied-configuration");
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
