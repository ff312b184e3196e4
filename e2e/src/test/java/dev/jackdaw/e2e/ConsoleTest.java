package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.ConsoleFixtures.PASSWORD;
import static dev.jackdaw.e2e.ConsoleFixtures.PIN;
import static dev.jackdaw.e2e.ConsoleFixtures.assertNoSecretIn;
import static dev.jackdaw.e2e.ConsoleFixtures.resourcesOf;
import static dev.jackdaw.e2e.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.e2e.packages.Release;
import dev.jackdaw.sandbox.Chromium;
import dev.jackdaw.sandbox.Gateway;
import dev.jackdaw.sandbox.Kubectl;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/**
 * {@code jackdaw console} in Chromium, from the unpacked archive. {@code -Djackdaw.console=jar}
 * uses the jar instead, which saves building the archive.
 */
class ConsoleTest {
  private static final String QUEUE =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: queue}
      spec:
        rollout: {batch: 1, progressDeadline: 1h}
        schema: {apiVersion: v1, kind: Queue}
        resources:
          - id: broker
            readyWhen: ["${broker.data.edition == 'first' || has(broker.data.started)}"]
            template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {edition: %s}}
      """;

  private static final String VAULT =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: vault}
      spec:
        schema: {apiVersion: v1, kind: Vault}
        resources:
          - {id: key, includeWhen: ["${%s}"], template: {apiVersion: v1, kind: Secret, metadata: {name: key}}}
      """;

  @TempDir static Path outside;
  @AutoClose private static CompositeCluster cluster;
  @AutoClose private static Gateway gateway;
  @AutoClose private static RunningConsole console;
  @AutoClose private static ConsoleBrowser browser;
  private static Optional<Path> launcher;

  private record RunningConsole(Program program, String address, String token)
      implements AutoCloseable {
    static RunningConsole start(Path kubeconfig, String... flags) {
      Program program =
          jackdaw(
              Stream.concat(Stream.of("console", "--kubeconfig=" + kubeconfig), Stream.of(flags))
                  .toList());
      eventually(() -> assertThat(program.stdout()).as(program.stderr()).endsWith("\n"));
      assertThat(program.stdout()).matches("http://127\\.0\\.0\\.1:\\d+/#/\\?token=[0-9a-f]{64}\n");
      String[] parts = program.stdout().strip().split("/#/\\?token=", -1);
      return new RunningConsole(program, parts[0], parts[1]);
    }

    void show(String view) {
      browser.open("%s/#/%s&token=%s".formatted(address, view, token));
    }

    String read(String view) throws IOException, InterruptedException {
      return ConsoleEvents.first(URI.create(address + "/#/?token=" + token), view);
    }

    @Override
    public void close() {
      program.close();
    }
  }

  @BeforeAll
  static void start() {
    Optional<Chromium> chromium = Chromium.find();
    assumeTrue(chromium.isPresent(), Chromium.MISSING);
    launcher =
        "jar".equals(System.getProperty("jackdaw.console"))
            ? Optional.empty()
            : Optional.of(Release.unpackInto(outside));
    cluster = new CompositeCluster();
    ConsoleFixtures.startController(cluster);
    gateway = new Gateway(cluster.sandbox);
    console = RunningConsole.start(gateway.kubeconfig(cluster.sandbox.kubeconfig()), "--no-open");
    browser = new ConsoleBrowser(chromium.get());

    console.show("instances?");
    browser.await("main", "No instances yet");
    browser.screenshot("instances-empty");
    browser.click(".bar a", "Definitions");
    browser.await("main", "No definitions yet");
    browser.screenshot("definitions-empty");
    ConsoleFixtures.defineExamples(new Namespace(cluster.sandbox.kubectl(), "default"));
    browser.await("tbody", "Ready database", "Ready team", "Ready webshop");
  }

  @AfterEach
  void thePageRanCleanlyAndNothingWasWritten() {
    assertThat(browser.errors()).isEmpty();
    assertThat(
            gateway.calls(
                call -> call.isWrite() && !call.target().contains("selfsubjectaccessreviews")))
        .isEmpty();
  }

  @Test
  void aStuckInstanceIsFoundExplainedAndSeenToRecover() {
    Namespace shop = namespace("shop");
    backup(shop, "nightly", "Restored");
    backup(shop, "archive", "Downloading");
    shop.apply(webshop("books", "{}") + webshop("toys", "{backup: archive}"));
    shop.awaitReady("webshop/books");

    console.show("instances?namespace=shop");
    eventually(
        () ->
            assertThat(browser.texts("tbody th"))
                .containsExactly("toys", "toys-db", "books", "books-db"));
    assertThat(browser.link()).doesNotContain(console.token());
    browser.await("tbody tr:first-child", "Waiting", "waiting for database");
    browser.screenshot("instances");
    browser.click(".row-link", "toys");
    browser.await(".card[data-key=app]", "Blocked");
    browser.await(".card[data-key=regions]", "Ready", "3 of 3 ready");
    browser.await(".card[data-key=ingress]", "Excluded");
    browser.await("aside .items", "database Waiting");
    browser.screenshot("instance");
    browser.click(".card", "database");
    browser.await(
        "aside", "${database.status.state == 'ACTIVE'}", "database.status.state = \"IN_PROGRESS\"");
    browser.screenshot("instance-resource");
    String link = browser.link();

    browser.click("aside a", "Open its graph");
    browser.await("h1", "toys-db");
    browser.click(".card", "backup");
    browser.await(
        "aside",
        "backup.data.phase = \"Downloading\"",
        "phase: Downloading",
        "kubectl describe configmaps/archive -n shop --kubeconfig=",
        "--context=");
    browser.screenshot("instance-nested");
    event(shop, "configmap/archive", "the disk is slow");
    browser.await("aside .event", "Rejected", "the disk is slow");

    browser.open("about:blank");
    browser.open(link);
    browser.await("aside h2", "database Waiting");
    backup(shop, "archive", "Restored");
    browser.await("h1", "toys Ready");
    browser.await(".card[data-key=service]", "Ready");
    browser.click(".card", "app");
    browser.await("aside", "env[0].value: ${database.metadata.name}");
    browser.screenshot("instance-ready");

    shop.kubectl("delete", "webshop/toys");
    browser.await("[role=alert]", "This has been deleted");
    browser.screenshot("instance-deleted");
    browser.open("about:blank");
    browser.open(link);
    browser.await("main", "Not found", "there is no Webshop shop/toys");
    browser.screenshot("not-found");
  }

  @Test
  void theKeyboardReachesAnObjectOfACollection() {
    Namespace space = namespace("space");
    backup(space, "nightly", "Restored");
    space.apply(webshop("rockets", "{regions: [eu, us, moon]}"));
    console.show("instances?namespace=space");
    browser.await("tbody", "waiting for regions", "Ready rockets-db");

    browser.press("/", "for regions");
    eventually(() -> assertThat(browser.texts("tbody th")).containsExactly("rockets"));
    browser.press(Keys.ARROW_DOWN, Keys.ENTER);
    browser.await(".card[data-key=regions]", "Waiting", "2 of 3 ready");
    browser.press(Keys.ARROW_DOWN);
    browser.await(".card:focus", "Webshop");
    browser.press(Keys.ARROW_RIGHT);
    assertThat(browser.texts(".card:focus:not(.root)")).hasSize(1);
    browser.press(Keys.ARROW_LEFT);
    int position = browser.texts(".card b").indexOf("regions");
    browser.press(Keys.TAB.toString().repeat(position), Keys.ENTER);
    browser.await("aside", "each.data.region = \"moon\"");
    browser.await(".items", "rockets-moon Waiting rockets-eu Ready rockets-us Ready");
    browser.press(Keys.TAB.toString().repeat(browser.texts(".card").size() - position), Keys.ENTER);
    browser.await("aside", "ConfigMap space/rockets-moon", "region: moon");
    browser.screenshot("instance-collection");
    browser.press(Keys.ESCAPE);
    browser.await("aside h2", "Webshop");
  }

  @Test
  void aRolloutIsFollowedAndAHeldDeletionComesWithACommandThatWorks() throws IOException {
    Namespace queues = namespace("queues");
    queues.define(QUEUE.formatted("first") + "---\n" + VAULT.formatted("true"));
    queues.apply(instance("Vault", "main", "{}"));
    List<String> names = List.of("audit", "mail", "orders");
    names.forEach(name -> queues.apply(instance("Queue", name, "{}")));
    queues.await(
        "rgd/queue", "status: {revisions: [{revision: 1, instances: 3, ready: 3, pinned: 0}]}");
    queues.awaitReady("vault/main");
    console.show("definitions?");
    browser.click(".row-link", "queue");
    browser.await(".tiles", "3 Ready");

    queues.apply(QUEUE.formatted("second") + "---\n" + VAULT.formatted("false"));
    browser.await("#rollout", "Progressing", "1 of 3 on revision 2", "jackdaw rollout pause queue");
    queues.patch("configmap/audit", "data: {started: 'yes'}");
    browser.await("#rollout", "2 of 3 on revision 2");
    browser.await("#revisions", "2 target 2", "~broker");
    browser.screenshot("definition-rollout");
    browser.click(".bar a", "Definitions");
    browser.await("tbody", "1 held", "Progressing 2 of 3");
    browser.screenshot("definitions");
    browser.click(".row-link", "queue");
    names.forEach(name -> queues.patch("configmap/" + name, "data: {started: 'yes'}"));
    browser.await("#rollout", "Complete", "3 of 3 on revision 2");

    console.show("definition?name=rgd/vault&namespace=queues");
    browser.await("#held", "Secret queues/key", "jackdaw prune approve rgd/vault -n queues");
    browser.screenshot("definition-held");
    browser.click("#held a", "queues/main");
    browser.click(".card.held", "key");
    browser.await("aside h2", "key Held");
    browser.screenshot("instance-held");
    String approve = browser.texts("aside .command code").getFirst();
    assertThat(approve).startsWith("jackdaw prune approve vault --instance main -n queues ");
    // Not through the gateway, which must see no write.
    String direct =
        approve.replaceFirst("--kubeconfig=\\S+", "--kubeconfig=" + cluster.sandbox.kubeconfig());
    Ran approved = Ran.jackdaw(Stream.of(direct.split(" ", -1)).skip(1).toArray());
    assertThat(approved.exitCode()).as(approved.stderr()).isZero();
    eventually(() -> assertThat(browser.texts(".card.held")).isEmpty());
  }

  @Test
  void graphsAndXrsOpenAsInstancesDo() {
    Namespace edge = namespace("edge");
    ConsoleFixtures.defineXr(edge, "Bucket", "{type: object}");
    account(edge, "writer", "{apiGroups: ['*'], resources: ['*'], verbs: ['*']}");
    edge.apply(
        """
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: site}
        spec:
          serviceAccountName: writer
          nodes:
            - {id: token, template: {apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {pin: '%s'}}}
            - {id: assets, template: {apiVersion: example.com/v1, kind: Bucket, metadata: {name: assets}, spec: {}}}
        """
            .formatted(PIN));

    console.show("instances?namespace=edge");
    browser.await("tbody", "Failed assets edge Bucket", "site edge Graph");
    browser.click(".row-link", "site");
    browser.await("aside pre", "kind: Graph");
    assertThat(browser.texts("body").getFirst()).doesNotContain(PIN);
    browser.screenshot("instance-graph");
    browser.click(".card.failed", "assets");
    browser.click("aside a", "Open its graph");
    browser.await("h1", "assets Failed");
    browser.await("aside .reason", "Composition");
    browser.screenshot("instance-xr");
    browser.click(".heading a", "Definition");
    browser.await("main", "buckets.example.com Ready", "1 Failed");
  }

  @Test
  void hostileNamesAndMessagesStayText() {
    Namespace teams = namespace("teams");
    String markup = "<img src=x onerror=alert(1)>";
    teams.apply(
        instance(
            "Team", "red", "{role: \"%s'; $(id)\", motto: \"%1$s\\u202e\"}".formatted(markup)));
    event(teams, "configmap/red", markup);

    console.show("instance?kind=teams.kro.run&namespace=teams&name=red&resource=page");
    browser.await("aside .reading", "page.data.motto = \"" + markup + "\\u202e\"");
    browser.await("aside .event", markup);
    browser.await("aside pre", markup);
    assertThat(browser.texts("main img")).isEmpty();
    browser.screenshot("hostile");
    browser.click(".card", "role");
    browser.await(
        "aside .command",
        "kubectl describe 'roles.rbac.authorization.k8s.io/" + markup + "'\\''; $(id)' -n teams");
    assertThat(browser.texts("main img")).isEmpty();

    teams.apply(VAULT.formatted("'" + markup + "'").replace("ault", "ase"));
    console.show("definition?name=rgd/vase");
    browser.await("main", "vase Failed", "includeWhen");
    browser.screenshot("definition-failed");
    console.show("definition?name=" + URLEncoder.encode(markup, UTF_8));
    browser.await("main", "there is no definition " + markup);
    console.show("instances?namespace=..");
    browser.await("main", "This link is not valid", "A namespace has at most");
  }

  @Test
  void aUserWithRightsInOneNamespaceSeesItAndNobodySeesASecret() throws Exception {
    Namespace tenant = namespace("tenant");
    backup(tenant, "nightly", "Restored");
    tenant.apply(webshop("games", "{}"));
    tenant.await("webshop/games", "status: {state: ACTIVE, pin: '%s'}".formatted(PIN));
    event(tenant, "deployment/games", "cannot log in with " + PASSWORD);
    event(tenant, "configmap/games-settings", "the pin " + PIN + " is too short");
    Path kubeconfig =
        account(
            tenant,
            "viewer",
            "{apiGroups: ['', apps, kro.run], verbs: [get, list, watch], resources: [configmaps, deployments, services, events, webshops]}");

    assertNoSecretFrom(console);
    console.show("instance?kind=webshops.kro.run&namespace=tenant&name=games&resource=settings");
    browser.await("aside pre", "currency: euro", "[redacted]");
    browser.screenshot("instance-redacted");
    browser.click(".card", "app");
    browser.await("aside .event", "cannot log in with [redacted]");

    try (var viewer = RunningConsole.start(kubeconfig, "--no-open")) {
      viewer.show("instances?");
      browser.await("main", "You may not list instances here");
      browser.screenshot("instances-forbidden");
      browser.click("input[name=namespace]", "");
      browser.press("tenant", Keys.ENTER);
      eventually(() -> assertThat(browser.texts("tbody th")).containsExactly("games"));
      browser.screenshot("instances-tenant");
      browser.click(".row-link", "games");
      browser.await(".card[data-key=app]", "Ready");
      browser.await("aside", "you may not list secrets in tenant");
      browser.screenshot("instance-tenant");
      assertNoSecretFrom(viewer);
      browser.click(".bar a", "Definitions");
      browser.await("main", "You may not list definitions");
      browser.screenshot("definitions-forbidden");
      viewer.show("instance?kind=webshops.kro.run&namespace=default&name=games");
      browser.await("main", "You may not see this");
      browser.screenshot("forbidden");
    }
    browser.await("main", "The console has stopped");

    // With the definitions, values are traced, though the Secret itself cannot be read.
    tenant.apply(
        role(
            "ClusterRole",
            "definitions",
            "{apiGroups: [kro.run, internal.kro.run], verbs: [get, list, watch], resources: [resourcegraphdefinitions, graphrevisions]}"));
    tenant.kubectl(
        "create",
        "clusterrolebinding",
        "viewer",
        "--clusterrole=definitions",
        "--serviceaccount=tenant:viewer");
    var asViewer = new Kubectl(cluster.sandbox.kubectl().program(), kubeconfig);
    eventually(() -> assertThat(asViewer.run("get", "rgd").exitCode()).isZero());
    try (var viewer = RunningConsole.start(kubeconfig, "--no-open", "-n", "tenant")) {
      viewer.show("definitions?");
      browser.await("tbody", "Database Forbidden", "1 ready");
      browser.await("main", "You may not list databases.kro.run", "so this shows tenant");
      browser.screenshot("definitions-tenant");
      assertNoSecretFrom(viewer);
    }
  }

  @Test
  void thePageSaysWhenItIsLoadingCutOffOrWithoutItsToken() throws IOException {
    Namespace lab = namespace("lab");
    backup(lab, "nightly", "Restored");
    lab.apply(instance("Database", "scratch", "{backup: nightly}"));
    var answer = new CompletableFuture<Gateway.Action>();
    gateway.decide(
        call -> call.target().endsWith("/scratch") ? answer.join() : Gateway.Action.FORWARD);
    try {
      console.show("instance?kind=databases.kro.run&namespace=lab&name=scratch");
      browser.await("main", "Reading the cluster");
      browser.screenshot("loading");
      answer.complete(Gateway.Action.FORWARD);
      browser.await("h1", "scratch Ready");

      gateway.decide(_ -> new Gateway.Action.HangUp());
      gateway.endWatches();
      browser.await("[role=alert]", "The cluster cannot be reached", "out of date");
      browser.await("h1", "scratch Ready");
      browser.screenshot("disconnected");
      backup(lab, "nightly", "Lost");
    } finally {
      answer.complete(Gateway.Action.FORWARD);
      gateway.forwardAll();
    }
    browser.await("h1", "scratch Waiting");
    browser.await(".bar", "Live");

    browser.open(console.address() + "/#/instances?token=wrong");
    browser.await("main", "This page needs its token");
    assertThat(browser.texts("tbody tr")).isEmpty();
    browser.screenshot("no-token");
  }

  @Test
  void theBrowserIsOpenedWithNoTokenAmongItsArguments() throws IOException {
    Path desktop = Files.createDirectories(outside.resolve("desktop"));
    Path opened = Files.createFile(desktop.resolve("opened"));
    for (String opener : List.of("xdg-open", "open")) {
      Path script =
          Files.writeString(desktop.resolve(opener), "#!/bin/sh\necho \"$@\" >'" + opened + "'\n");
      assertThat(script.toFile().setExecutable(true)).isTrue();
    }
    Path page;
    try (var second = RunningConsole.start(cluster.sandbox.kubeconfig())) {
      eventually(() -> assertThat(Checkout.read(opened)).endsWith(".html\n"));
      page = Path.of(Checkout.read(opened).strip());
      assertThat(page.toString()).doesNotContain(second.token());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(page)))
          .isEqualTo("rw-------");
      browser.open(page.toUri().toString());
      browser.await(".bar", "Live");
      eventually(() -> assertThat(browser.texts(".sheet[aria-busy=false]")).hasSize(1));
      assertThat(browser.link()).startsWith(second.address());
    }
    assertThat(page).doesNotExist();
    browser.await("[role=alert]", "The console has stopped");
    browser.screenshot("stopped");

    Ran refused = cluster.run("console", "--port=" + URI.create(console.address()).getPort());
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.stderr()).startsWith("jackdaw: cannot listen on 127.0.0.1:");
  }

  @Test
  void theDemoEndsWithALinkToItsInstance() {
    try (Program demo = jackdaw(List.of("demo"))) {
      Eventually.atLength(
          () -> assertThat(demo.stdout()).as(demo.stderr()).contains("Ctrl-C stops"));
      browser.open(demo.stdout().replaceFirst("(?s).*in the console:\\s+(\\S+).*", "$1"));
      browser.await("tbody", "Ready hello default NginxApp");
      browser.click(".row-link", "hello");
      browser.await(".card[data-key=ingress]", "Ready");
    }
  }

  /** It runs outside the checkout, and opens a link only with what is in {@code desktop}. */
  private static Program jackdaw(List<String> arguments) {
    ProcessBuilder command =
        launcher.map(path -> new ProcessBuilder(path.toString())).orElseGet(Program::jackdaw);
    command.command().addAll(arguments);
    command.environment().remove("JAVA_HOME");
    command.environment().merge("PATH", outside + "/desktop", (path, first) -> first + ":" + path);
    return Program.start("console", command.directory(outside.toFile()));
  }

  /** The pin is too short to be masked by its value, and one copy of the password is changed. */
  private static void assertNoSecretFrom(RunningConsole from) throws Exception {
    var responses = new StringBuilder();
    for (String view :
        List.of("instances?namespace=tenant", "definitions", "definition?name=rgd/webshop")) {
      responses.append(from.read(view));
    }
    responses.append(
        resourcesOf(
            from::read,
            "tenant",
            "webshops",
            "games",
            "credentials",
            "settings",
            "app",
            "database",
            "regions"));
    assertThat(responses).contains("name: games-settings");
    assertNoSecretIn(responses.toString());
  }

  private static Namespace namespace(String name) {
    cluster.sandbox.kubectl("create", "namespace", name).orThrow();
    return new Namespace(cluster.sandbox.kubectl(), name);
  }

  private static Path account(Namespace namespace, String name, String rule) {
    namespace.apply(role("Role", name, rule));
    namespace.kubectl("create", "serviceaccount", name);
    namespace.kubectl(
        "create",
        "rolebinding",
        name,
        "--role=" + name,
        "--serviceaccount=" + namespace.name() + ":" + name);
    return cluster.sandbox.kubeconfigFor(namespace.name(), name);
  }

  private static String role(String kind, String name, String rule) {
    return "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: %s}, rules: [%s]}\n"
        .formatted(kind, name, rule);
  }

  private static String webshop(String name, String spec) {
    return instance("Webshop", name, spec);
  }

  private static String instance(String kind, String name, String spec) {
    return "---\n{apiVersion: kro.run/v1, kind: %s, metadata: {name: %s}, spec: %s}\n"
        .formatted(kind, name, spec);
  }

  private static void backup(Namespace namespace, String name, String phase) {
    namespace.apply(
        "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {phase: %s}}"
            .formatted(name, phase));
  }

  private static void event(Namespace namespace, String about, String message) {
    namespace.await(about, "{}");
    JsonNode object = namespace.get(about);
    Metadata metadata = Metadata.of(object);
    namespace.apply(
        "---\n"
            + """
      {apiVersion: v1, kind: Event, metadata: {name: %s}, type: Warning, reason: Rejected, message: %s,
       involvedObject: {apiVersion: %s, kind: %s, namespace: %s, name: %s, uid: %s}}
      """
                .formatted(
                    metadata.uid(),
                    Json.NODES.stringNode(message),
                    object.path("apiVersion"),
                    object.path("kind"),
                    namespace.name(),
                    metadata.name(),
                    metadata.uid()));
  }
}
