package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.console.Console;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the console sends to its page. These tests need no browser. */
class ConsoleViewsTest {
  /** Both are too short to be masked by their value. */
  private static final String INPUT = "q7%x";

  private static final String CONSTANT = "z9%k";

  @AutoClose private static CompositeCluster cluster;
  @AutoClose private static Viewer admin;
  private static Namespace home;

  private record Viewer(Gateway gateway, ApiServer server, Console console)
      implements AutoCloseable {
    static Viewer with(Path kubeconfig) throws IOException {
      var gateway = new Gateway(cluster.sandbox);
      ApiServer server = ApiServer.connect(Connection.to(gateway.kubeconfig(kubeconfig)));
      var options = new Console.Options(0, "default", Optional.empty(), Limits.DEFAULTS);
      return new Viewer(gateway, server, new Console(server, options));
    }

    String read(String view) throws IOException, InterruptedException {
      return ConsoleEvents.first(console.link(), view);
    }

    @Override
    public void close() {
      console.close();
      server.close();
      gateway.close();
    }
  }

  @BeforeAll
  static void start() throws IOException {
    cluster = new CompositeCluster();
    cluster.grant(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: everything}
        rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]
        """);
    cluster.start();
    home = new Namespace(cluster.sandbox.kubectl(), "default");
    home.define(Checkout.read(Checkout.path("e2e/src/test/console/secrets.yaml")));
    home.apply(
        """
        ---
        {apiVersion: kro.run/v1, kind: Bank, metadata: {name: main}, spec: {pin: '%1$s', town: Leeds}}
        ---
        {apiVersion: kro.run/v1, kind: Branch, metadata: {name: main}, spec: {pin: '%1$s'}}
        """
            .formatted(INPUT));
    home.await("configmap/copy", "data: {code: '%s'}".formatted(CONSTANT));
    home.await("configmap/relayed", "data: {word: '%s'}".formatted(INPUT));
    home.await("bank/main", "status: {echo: 'Q7%X'}");
    admin = Viewer.with(cluster.sandbox.kubeconfig());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a status computed from an input        | Bank   | main    | ''    | town: Leeds
          a child computed from input and status | Bank   | main    | copy  | copy.data.town = \\"Leeds
          an input of a child that is left out   | Branch | main    | ''    | pin:
          that input in an expression            | Branch | main    | safe  | schema.spec.pin = [redacted]
          a def that goes into a Secret          | Safe   | main    | fixed | fixed.own = [redacted]
          an instance that is given the input    | Relay  | main    | ''    | word:
          an instance two levels down            | Note   | relayed | ''    | word:
          the child of that instance             | Note   | relayed | page  | word:
          """)
  void aValueIsRedactedWhereverItGoes(
      String route, String kind, String name, String resource, String shown) throws Exception {
    String view =
        "instance?kind=%s&namespace=default&name=%s&resource=%s".formatted(kind, name, resource);

    assertThat(admin.read(view))
        .as(route)
        .doesNotContainIgnoringCase(INPUT)
        .doesNotContain(CONSTANT)
        .contains(shown, "[redacted]");
  }

  @Test
  void aListIsWithdrawnWithTheRightToSeeIt() throws Exception {
    home.kubectl("create", "serviceaccount", "teller");
    home.kubectl("create", "role", "teller", "--verb=list,watch", "--resource=banks.kro.run");
    home.kubectl(
        "create", "rolebinding", "teller", "--role=teller", "--serviceaccount=default:teller");
    try (Viewer teller = Viewer.with(cluster.sandbox.kubeconfigFor("default", "teller"))) {
      eventually(() -> assertThat(teller.read("instances")).contains("\"name\":\"main\""));

      home.kubectl("delete", "rolebinding", "teller");

      eventually(
          () -> {
            teller.gateway().endWatches();
            assertThat(teller.read("instances"))
                .contains("\"isForbidden\":true")
                .doesNotContain("\"name\":\"main\"");
          });
    }
  }

  @Test
  void aListIsNotShownAsLiveOnceTheCredentialsHaveExpired() throws Exception {
    try (Viewer viewer = Viewer.with(cluster.sandbox.kubeconfig())) {
      eventually(() -> assertThat(viewer.read("instances")).contains("\"name\":\"relayed\""));

      viewer.gateway().decide(_ -> new Gateway.Action.Reply(401, "Unauthorized"));
      eventually(
          () -> {
            viewer.gateway().endWatches();
            assertThat(viewer.read("instances")).contains("Unauthorized");
          });
      assertThat(viewer.read("instances")).contains("\"trouble\":\"FAILED\"", "credentials");

      viewer.gateway().forwardAll();
      eventually(() -> assertThat(viewer.read("instances")).contains("\"name\":\"relayed\""));
    }
  }
}
