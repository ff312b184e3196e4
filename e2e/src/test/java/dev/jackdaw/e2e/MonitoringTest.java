package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.e2e.Monitoring.Query;
import dev.jackdaw.sandbox.Ports;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Takes real controllers through the states that the alerts, dashboard and manual speak of. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MonitoringTest {
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: shop}
      spec:
        rollout: {batch: 1, progressDeadline: %s, onFailure: Pause}
        schema: {apiVersion: v1, kind: Shop, spec: {share: "integer | default=1"}}
        resources:
          - id: main
            readyWhen: ["${main.data.edition != 'bad'}"]
            failWhen: [{when: "${main.data.edition == 'broken'}", message: it is broken}]
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: "${schema.metadata.name}"}
              data: {edition: "%s", part: "${string(6 / schema.spec.share)}"}
      """;
  private static final String PLAIN =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: plain}
      spec:
        schema: {apiVersion: v1, kind: Plain}
        resources:
          - {id: main, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "%s"}}}
      """;
  private static final String SHOP =
      "apiVersion: kro.run/v1\nkind: Shop\nmetadata: {name: %s}\nspec: {share: %s}";

  /** With no such Service, the API server answers 500 to each write that it matches. */
  private static final String BROKEN_WEBHOOK =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: broken}
      webhooks:
        - name: broken.test.jackdaw.dev
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {service: {namespace: default, name: absent}}
          rules:
            - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}
            - {apiGroups: [kro.run], apiVersions: [v2], resources: [plains], operations: [UPDATE]}
      """;

  /** It takes a 429, which an API server gives only under load. */
  private static final String UNPROVOKED = "rest_client_request_retries_total";

  private static final String REQUEST_METRICS =
      "controller/src/main/java/dev/jackdaw/controller/telemetry/RequestMetrics.java";

  private final Scrapes scrapes = new Scrapes();
  private int leaderPort = Ports.reserve();

  @BeforeAll
  void goThroughEveryState() throws IOException {
    Sandbox sandbox = Sandbox.start();
    try {
      sandbox.install(Ran.jackdaw("crds").stdout());
      sandbox.install(Ran.jackdaw("crds", "--crossplane").stdout());
      var namespace = new Namespace(sandbox.kubectl(), sandbox.newNamespace("shops"));
      try (Program leader = controller(sandbox, leaderPort)) {
        failAnInstance(namespace);
        int standbyPort = Ports.reserve();
        try (Program standby = controller(sandbox, standbyPort)) {
          failARollout(sandbox, namespace);
          standBy(standby, standbyPort);
          rejectADefinition(namespace);
          leader.signal("TERM");
          leaderPort = standbyPort;
          // The new leader has no graph of the rejected definition to go on with.
          await("instance_graph_resolution_failures_total", "dynamic_controller_gvr_count 2.0");
          failRequests(namespace);
          failAMigration(namespace);
          deleteTheDefinition(namespace);
          sandbox.close();
          await("rest_client_requests_total{code=\"<error>\"");
        }
      }
    } finally {
      sandbox.close();
    }
  }

  @Test
  void alertsAndDashboardNameOnlyMetricsLabelsAndValuesThatAreExported() {
    assertThat(Stream.concat(Monitoring.alerts(), Monitoring.dashboard()))
        .hasSizeGreaterThan(30)
        .allSatisfy(query -> assertThat(scrapes.lacking(query)).as(query.title()).isEmpty());
  }

  @Test
  void aMisspeltQueryIsNoticed() {
    var misspelt =
        new Query(
            "misspelt",
            "sum by (kind) (jackdaw_instances{state=~\"ERROR|FAILED\"}) or jackdaw_instance",
            "{{sate}}");
    assertThat(scrapes.lacking(misspelt))
        .containsExactly(
            "jackdaw_instances{state=~\"ERROR|FAILED\"}",
            "jackdaw_instance",
            "label kind",
            "label sate");
  }

  @Test
  void theManualHasJustTheExportedMetricsWithTheirLabels() {
    String page = Checkout.read("docs/reference/metrics.md");
    var documented = new TreeMap<String, Set<String>>();
    page.substring(0, page.indexOf("## Events"))
        .lines()
        .filter(line -> line.startsWith("| `"))
        .map(row -> row.split("\\|", -1))
        .forEach(cells -> names(cells[1]).forEach(name -> documented.put(name, names(cells[2]))));
    Map<String, Set<String>> exported = scrapes.families();
    exported.keySet().removeIf(name -> name.matches("(jvm|process)_.*"));
    assertThat(Checkout.read(REQUEST_METRICS)).contains(UNPROVOKED.replace("rest_client_", ""));
    exported.putIfAbsent(UNPROVOKED, Set.of("code", "method"));

    assertThat(documented).containsExactlyInAnyOrderEntriesOf(exported);
  }

  private static Set<String> names(String cell) {
    return Pattern.compile("`(\\w+)`")
        .matcher(cell)
        .results()
        .map(r -> r.group(1))
        .collect(toSet());
  }

  private void failAnInstance(Namespace namespace) {
    namespace.define(DEFINITION.formatted("1h", "first"));
    namespace.apply(SHOP.formatted("a", 1));
    namespace.apply(SHOP.formatted("b", 2));
    namespace.apply(SHOP.formatted("c", 0));
    await(
        "jackdaw_instances{definition=\"shop\",state=\"ACTIVE\"} 2.0",
        "jackdaw_instances{definition=\"shop\",state=\"ERROR\"} 1.0",
        "jackdaw_instances{definition=\"shop\",state=\"NONE\"} 0.0",
        condition("Ready", "True", "Ready"));
    namespace.kubectl("delete", "shop/c");
    await("jackdaw_instances{definition=\"shop\",state=\"ERROR\"} 0.0");
  }

  /** The alerts tell a replica that works from one that does not by these two metrics. */
  private void standBy(Program standby, int standbyPort) throws IOException {
    eventually(() -> assertThat(standby.stderr()).contains("Standing by"));
    assertThat(scrapes.take(standbyPort))
        .anyMatch(line -> line.startsWith("jackdaw_build_info{version="))
        .noneMatch(line -> line.startsWith("dynamic_controller_gvr_count"));
  }

  private void failARollout(Sandbox sandbox, Namespace namespace) {
    namespace.apply(DEFINITION.formatted("1h", "bad"));
    await("jackdaw_rollout_phase{definition=\"shop\",phase=\"Progressing\"} 1.0");
    namespace.await("configmap/a", "data: {edition: bad}");
    namespace.apply(DEFINITION.formatted("1s", "bad"));
    await(condition("RolledOut", "False", "ProgressDeadlineExceeded"));

    // A child that cannot be put back keeps the rollback going for long enough to be seen.
    namespace.apply(DEFINITION.formatted("1h", "bad"));
    namespace.patch("configmap/a", "immutable: true");
    Ran undo = Ran.jackdaw("rollout", "undo", "shop", "--kubeconfig", sandbox.kubeconfig());
    assertThat(undo.exitCode()).as(undo.stderr()).isZero();
    await("jackdaw_rollout_phase{definition=\"shop\",phase=\"RollingBack\"} 1.0");
    namespace.kubectl("delete", "configmap/a");
    await(condition("RolledOut", "False", "RolledBack"));

    namespace.apply(DEFINITION.formatted("1h", "broken"));
    await(condition("RolledOut", "False", "BatchFailed"));
  }

  private void rejectADefinition(Namespace namespace) {
    namespace.define(PLAIN.formatted("${schema.metadata.name}"));
    namespace.apply("apiVersion: kro.run/v1\nkind: Plain\nmetadata: {name: plain}\nspec: {}");
    namespace.apply(PLAIN.formatted("${schema.spec.missing}"));
    await(
        "jackdaw_definition_condition{definition=\"plain\",reason=\"InvalidResourceGraph\",status=\"False\",type=\"Ready\"} 1.0");
    namespace.kubectl("delete", "graphrevisions", "--field-selector=spec.snapshot.name=plain");
  }

  private void failRequests(Namespace namespace) {
    namespace.kubectl("create", "quota", "none", "--hard=configmaps=0");
    namespace.await("quota/none", "status: {hard: {configmaps: '0'}}");
    namespace.apply(SHOP.formatted("d", 1));
    await("rest_client_requests_total{code=\"403\"");
    namespace.apply(BROKEN_WEBHOOK);
    await("rest_client_requests_total{code=\"500\"");
  }

  private void failAMigration(Namespace namespace) {
    namespace.apply(
        PLAIN
            .formatted("plain")
            .replace("v1, kind: Plain", "v2, kind: Plain, previousVersions: [{apiVersion: v1}]"));
    await("jackdaw_definition_condition{definition=\"plain\",reason=\"MigrationFailed\"");
  }

  private void deleteTheDefinition(Namespace namespace) {
    namespace.kubectl("delete", "rgd/shop", "--wait=false");
    await(condition("Ready", "False", "InstancesRemain"));
    namespace.kubectl("annotate", "rgd/shop", "jackdaw.dev/abandon-instances=true");
    await("rgd_deletions_total", "dynamic_controller_handler_detach_total");
  }

  private static String condition(String type, String status, String reason) {
    return "jackdaw_definition_condition{definition=\"shop\",reason=\"%s\",status=\"%s\",type=\"%s\"} 1.0"
        .formatted(reason, status, type);
  }

  private void await(String... starts) {
    eventually(
        () -> {
          List<String> page = scrapes.take(leaderPort);
          for (String start : starts) {
            assertThat(page).as(start).anyMatch(line -> line.startsWith(start));
          }
        });
  }

  private static Program controller(Sandbox sandbox, int port) {
    return Program.start(
        "controller",
        Program.jackdaw(
            "controller",
            "--kubeconfig=" + sandbox.kubeconfig(),
            "--metrics-bind-address=127.0.0.1:" + port,
            "--health-probe-bind-address=0",
            "--enable-crossplane",
            "--feature-gates=InstanceConditionMetrics=true",
            "--leader-elect",
            "--leader-election-namespace=default",
            // So that it outlives the API server.
            "--leader-election-lease-duration=3m",
            "--leader-election-renew-deadline=2m"));
  }
}
