package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.ConsoleFixtures.PASSWORD;
import static dev.jackdaw.e2e.ConsoleFixtures.PIN;
import static dev.jackdaw.e2e.ConsoleFixtures.assertNoSecretIn;
import static dev.jackdaw.e2e.ConsoleFixtures.resourcesOf;
import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.jackdaw.console.Console;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.InstanceReport;
import dev.jackdaw.inspect.live.LiveInstance;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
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
    ConsoleFixtures.startController(cluster);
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
      String route, String kind, String name, String resource, String shown) {
    assertThat(page(kind, name, resource))
        .as(route)
        .doesNotContainIgnoringCase(INPUT)
        .doesNotContain(CONSTANT)
        .contains(shown, "[redacted]");
  }

  /** No engine composes it, so that the test can write what a function might. */
  @Test
  void whatAFunctionWroteIsRedacted() throws Exception {
    ConsoleFixtures.defineXr(
        home,
        "Till",
        "{type: object, properties: {status: {type: object, properties: {state: {type: string}}}}}");
    home.apply(
        """
        apiVersion: example.com/v1
        kind: Till
        metadata: {name: front, annotations: {crossplane.io/paused: 'true'}}
        spec:
          crossplane:
            compositionRevisionRef: {name: till-1}
            resourceRefs: [{apiVersion: v1, kind: ConfigMap, name: drawer}]
        """);
    eventually(
        () ->
            assertThat(home.kubectl("get", "till/front", "-o", "yaml"))
                .contains("ReconcilePaused"));
    home.kubectl(
        "patch",
        "till/front",
        "--subresource=status",
        "--type=json",
        "-p",
        """
        [{"op": "add", "path": "/status/state", "value": "%1$s"},
         {"op": "add", "path": "/status/conditions/-", "value": {"type": "Ready", "status": "False",
          "reason": "Jammed", "message": "%1$s", "lastTransitionTime": "2025-01-01T00:00:00Z"}}]
        """
            .formatted(INPUT));
    home.apply(
        """
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: drawer
          labels: {crossplane.io/composite: front}
          annotations: {crossplane.io/composition-resource-name: drawer}
          ownerReferences: [{apiVersion: example.com/v1, kind: Till, name: front, controller: true, uid: %s}]
        data: {code: '%s'}
        """
            .formatted(home.kubectl("get", "till/front", "-o", "jsonpath={.metadata.uid}"), INPUT));

    String view = "instance?kind=tills.example.com&namespace=default&name=front&resource=";
    assertThat(admin.read(view + "drawer")).doesNotContain(INPUT).contains("name: drawer", "code:");
    assertThat(admin.read(view))
        .doesNotContain(INPUT)
        .contains("Ready is False: Jammed", "is paused by");

    home.define(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: kiosk}
        spec:
          schema: {apiVersion: v1, kind: Kiosk}
          resources:
            - {id: till, externalRef: {apiVersion: example.com/v1, kind: Till, metadata: {name: front}}}
            - {id: note, template: {apiVersion: kro.run/v1, kind: Note, metadata: {name: rung}, spec: {word: "${till.status.state}"}}}
            - {id: tag, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: tag, labels: {code: "${till.status.state}"}}}}
            - {id: sum, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: sum}, data: {total: "${string(int(till.status.state))}"}}}
            - {id: named, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${till.status.state.replace('%', '-')}"}}}
        """);
    home.apply("{apiVersion: kro.run/v1, kind: Kiosk, metadata: {name: corner}}");
    home.await("configmap/rung", "data: {word: '%s'}".formatted(INPUT));
    eventually(() -> assertThat(home.get("kiosk/corner").toString()).contains("Invalid value"));

    assertSoftly(
        softly ->
            Map.of(
                    page("Note", "rung", ""), "word:",
                    page("Note", "rung", "page"), "word:",
                    page("Kiosk", "corner", ""), "ResourcesReady",
                    page("Kiosk", "corner", "tag"), "metadata.labels: Invalid value: [redacted]",
                    page("Kiosk", "corner", "sum"),
                        "data.total: ${string(int(till.status.state))}: ",
                    page("Kiosk", "corner", "named"), "ConfigMap [redacted] not found")
                .forEach(
                    (page, shown) ->
                        softly.assertThat(page).doesNotContain(INPUT, "q7-x").contains(shown)));
  }

  @Test
  void anInstanceThatAFunctionComposedIsRedactedOnItsOwnPage() {
    home.apply(
        """
        apiVersion: kro.run/v1
        kind: Note
        metadata: {name: composed, annotations: {crossplane.io/composition-resource-name: note}}
        spec: {word: '%s'}
        """
            .formatted(INPUT));
    home.awaitReady("note/composed");

    assertThat(page("Note", "composed", "") + page("Note", "composed", "page"))
        .doesNotContain(INPUT)
        .contains("word:");
  }

  @Test
  void anInstanceWithNoSecretInAnyRevisionHidesNothingWhileItIsStuck() {
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: poster}
        spec:
          schema: {apiVersion: v1, kind: Poster, spec: {text: string}, status: {text: "${sheet.data.text}"}}
          resources:
            - {id: sheet, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: poster, labels: {tag: "%s"}}, data: {text: "${schema.spec.text}"}}}
            - {id: note, template: {apiVersion: kro.run/v1, kind: Note, metadata: {name: posted}, spec: {word: "${sheet.data.text}"}}}
        """;
    home.define(definition.formatted("first"));
    home.apply(
        "{apiVersion: kro.run/v1, kind: Poster, metadata: {name: sale}, spec: {text: on sale}}");
    home.awaitReady("poster/sale");

    home.define(definition.formatted("${schema.spec.text}"));
    eventually(() -> assertThat(page("Poster", "sale", "sheet")).contains("Invalid value"));
    assertThat(page("Poster", "sale", "sheet"))
        .contains("Invalid value: \\\"on sale", "text: on sale");
    assertThat(page("Poster", "sale", "") + page("Note", "posted", ""))
        .doesNotContain("[redacted]");

    home.define(definition.formatted("${schema.spec.text + schema.metadata.labels.tag}"));
    eventually(
        () ->
            assertThat(page("Poster", "sale", "sheet"))
                .contains("schema.spec.text = \\\"on sale", "text: on sale")
                .doesNotContain("[redacted]"));

    home.patch("configmap/poster", "metadata: {finalizers: [example.com/hold]}");
    home.kubectl("delete", "poster/sale", "--wait=false");
    assertThat(page("Poster", "sale", "sheet"))
        .contains("text: on sale")
        .doesNotContain("[redacted]");
  }

  @Test
  void aSecretThatAnEditAddsIsRedactedBeforeTheConsoleHearsOfTheEdit() {
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: memo}
        spec:
          schema: {apiVersion: v1, kind: Memo}
          resources:
            - {id: page, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: memo}, data: {code: "%s"}}}
        """;
    home.define(definition.formatted("plain"));
    home.apply("{apiVersion: kro.run/v1, kind: Memo, metadata: {name: first}}");
    home.awaitReady("memo/first");
    var memo = new LiveInstance(admin.server(), "Memo", "default", "first");
    Supplier<String> shown =
        () -> {
          InstanceReport report = memo.report(Limits.DEFAULTS).orElseThrow();
          var page =
              new ObjectRef(
                  new ResourceType(ApiKind.of("v1", "ConfigMap"), "configmaps", true),
                  "default",
                  "memo");
          return report.child(Optional.of("page"), page).orElseThrow().object().toString();
        };
    assertThat(shown.get()).contains("plain");

    home.define(
        definition.formatted("${string(key.data.pin)}")
            + "    - {id: key, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: main}}}");
    home.await("configmap/memo", "data: {code: '%s'}".formatted(INPUT));

    assertThat(shown.get()).doesNotContain(INPUT);
  }

  @Test
  void aGraphShowsOnlyWhatDoesNotComeFromASecret() throws Exception {
    home.kubectl("create", "serviceaccount", "porter");
    home.kubectl(
        "create",
        "rolebinding",
        "porter",
        "--clusterrole=everything",
        "--serviceaccount=default:porter");
    home.apply(
        """
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: lobby}
        spec:
          serviceAccountName: porter
          nodes:
            - {id: key, template: {apiVersion: v1, kind: Secret, metadata: {name: lobby}, stringData: {pin: '%s'}}}
            - {id: sign, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: sign}, data: {pin: "${string(key.data.pin)}", town: York}}}
            - {id: note, template: {apiVersion: kro.run/v1, kind: Note, metadata: {name: signed}, spec: {word: "${string(key.data.pin)}"}}}
        """
            .formatted(INPUT));
    home.await("configmap/sign", "data: {town: York}");

    String view = "instance?kind=graphs.kro.run&namespace=default&name=lobby&resource=";
    assertThat(admin.read(view) + admin.read(view + "key") + admin.read(view + "sign"))
        .doesNotContain(INPUT, "cTcleA")
        .contains("town: York");
    home.awaitReady("note/signed");
    assertThat(page("Note", "signed", "") + page("Note", "signed", "page")).doesNotContain(INPUT);
    // The status keeps the whole spec, compressed.
    eventually(() -> assertThat(admin.read(view)).contains("lastAcceptedSpec"));
    assertThat(admin.read(view)).containsPattern("lastAcceptedSpec: .{0,2}\\[redacted]");
  }

  @Test
  void whatAnEarlierRevisionWroteIsRedactedUntilItIsWrittenAgain() throws Exception {
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: ledger}
        spec:
          schema: {apiVersion: v1, kind: Ledger, status: {code: "${page.data.code}"}}
          resources:
            - {id: key, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: main}}}
            - {id: page, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: ledger}, data: {code: "%1$s"}}}
            - {id: note, template: {apiVersion: kro.run/v1, kind: Note, metadata: {name: entered}, spec: {word: "%1$s"}}}
        """;
    home.define(definition.formatted("${string(key.data.pin)}"));
    home.apply("{apiVersion: kro.run/v1, kind: Ledger, metadata: {name: old}}");
    home.await("ledger/old", "status: {code: '%s'}".formatted(INPUT));
    home.awaitReady("note/entered");
    String view = "instance?kind=ledgers.kro.run&namespace=default&name=old&resource=";

    // The new revision cannot be rendered, so the object keeps the value.
    home.define(definition.formatted("${schema.metadata.labels.code}"));
    eventually(() -> assertThat(admin.read(view + "page")).contains("schema.metadata.labels"));
    home.await("configmap/ledger", "data: {code: '%s'}".formatted(INPUT));
    assertThat(admin.read(view) + admin.read(view + "page"))
        .doesNotContain(INPUT)
        .contains("UNTRACED");
    eventually(() -> assertThat(home.get("ledger/old").toString()).contains("data pending"));
    assertThat(page("Note", "entered", "") + page("Note", "entered", "page")).doesNotContain(INPUT);

    home.kubectl("label", "ledger/old", "code=public");
    eventually(() -> assertThat(admin.read(view + "page")).contains("code: public", "PLAIN"));
    eventually(() -> assertThat(page("Note", "entered", "")).contains("word: public"));
  }

  @Test
  void aListThatMayNotBeWatchedIsReadAgain() throws Exception {
    try (Viewer clerk = viewerWhoMay("clerk", "list", "notes.kro.run")) {
      eventually(() -> assertThat(clerk.read("instances")).contains("\"name\":\"relayed\""));

      home.apply("{apiVersion: kro.run/v1, kind: Note, metadata: {name: late}, spec: {word: hi}}");

      eventually(
          () ->
              assertThat(clerk.read("instances"))
                  .contains("\"name\":\"late\"", "You may not watch notes.kro.run"));
    }
  }

  @Test
  void anInstanceThatIsUpToDateKeepsItsPlainValues() throws Exception {
    applyWebshop();

    String view = "instance?kind=webshops.kro.run&namespace=default&name=games&resource=";
    assertThat(admin.read(view + "app")).contains("example.com/shop:1.4", "PLAIN");
    assertThat(admin.read(view + "settings")).contains("currency: euro");
  }

  @Test
  void aNestedInstanceThatNamesAnObjectAfterASecretShowsNeitherValue() throws Exception {
    applyWebshop();
    home.apply("{apiVersion: kro.run/v1, kind: Login, metadata: {name: door}, spec: {}}");
    home.await("role/" + PASSWORD, "{}");
    home.await("configmap/fed", "data: {motto: '%s'}".formatted(PIN));

    assertNoSecretIn(
        resourcesOf(admin::read, "default", "logins", "door", "credentials", "team")
            + resourcesOf(admin::read, "default", "teams", "fed", "role", "page"));
  }

  @Test
  void aListIsWithdrawnWithTheRightToSeeIt() throws Exception {
    try (Viewer teller = viewerWhoMay("teller", "list,watch", "banks.kro.run")) {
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

  private static void applyWebshop() {
    ConsoleFixtures.defineExamples(home);
    home.apply(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: nightly}, data: {phase: Restored}}");
    home.apply("{apiVersion: kro.run/v1, kind: Webshop, metadata: {name: games}, spec: {}}");
    home.awaitReady("webshop/games");
  }

  private static Viewer viewerWhoMay(String name, String verbs, String resource)
      throws IOException {
    home.kubectl("create", "serviceaccount", name);
    home.kubectl("create", "role", name, "--verb=" + verbs, "--resource=" + resource);
    home.kubectl(
        "create", "rolebinding", name, "--role=" + name, "--serviceaccount=default:" + name);
    return Viewer.with(cluster.sandbox.kubeconfigFor("default", name));
  }

  private static String page(String kind, String name, String resource) {
    String view =
        "instance?kind=%s&namespace=default&name=%s&resource=%s".formatted(kind, name, resource);
    return assertDoesNotThrow(() -> admin.read(view));
  }
}
