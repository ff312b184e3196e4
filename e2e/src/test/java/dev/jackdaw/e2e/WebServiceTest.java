package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The examples web-service and tenant, as a developer with only kubectl sees them. They have a
 * sandbox of their own, so that no other test can install the ServiceMonitor's CRD.
 */
class WebServiceTest {
  private static final String IMAGE = "image: {repository: example.com/shop, tag: '1'}";
  private static final String FAILING_MIGRATION = "migration: {command: [up], timeoutSeconds: 1}";
  private static final String SERVICE_MONITORS =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        names: {kind: ServiceMonitor, plural: servicemonitors}
        scope: Namespaced
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
      """;

  private static Sandbox sandbox;
  private static Program controller;

  @BeforeAll
  static void install() {
    sandbox = Sandbox.start();
    sandbox.install(Ran.jackdaw("crds").stdout());
    ProcessBuilder command = Program.jackdaw("controller", "--wait-warning-delay=3s");
    controller = Program.start("controller", Cluster.against(sandbox.kubeconfig(), command));

    // The outer definition comes first, since a GitOps tool may apply the two in any order.
    String tenant = Checkout.read("examples/tenant/definition.yaml");
    String service = Checkout.read("examples/web-service/definition.yaml");
    namespace("default")
        .define(
            String.join(
                "---\n",
                tenant,
                service,
                withOwnConditions(tenant, "tenant", "Tenant"),
                withOwnConditions(service, "web-service", "WebService")));
  }

  @AfterAll
  static void stop() {
    try (Sandbox _ = sandbox) {
      controller.close();
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aServiceIsEditedScaledUpgradedRolledBackAndDeleted() {
    Namespace team = newNamespace();
    String shop = "webservice/shop";
    assertThatThrownBy(() -> team.apply(instance("WebService", "typo", "resources: {limit: {}}")))
        .hasMessageContaining("spec.resources.limit");

    team.apply(Checkout.read("examples/web-service/instance.yaml"));
    String firstMigration = awaitMigrationTo("1", team);
    team.assertAbsent("deployment/shop");
    finish(firstMigration, team);
    team.awaitReady(shop);
    team.await(shop, "status: {availableReplicas: 3}");
    String password = password(team);
    assertThat(password).matches("[a-zA-Z0-9]{32}");

    List<String> pods = servers(team);
    edit(team, "env: {LOG_LEVEL: debug}");
    team.await("configmap/shop-env", "data: {LOG_LEVEL: debug}");
    eventually(() -> assertThat(servers(team)).hasSize(3).doesNotContainAnyElementsOf(pods));

    // Even a brief change of the count would raise the Deployment's generation.
    long generation = team.get("deployment/shop").at("/metadata/generation").asLong();
    edit(
        team,
        "autoscaling: {enabled: true}, ingress: {enabled: true}, disruptionBudget: {enabled: true}");
    assertThat(team.list("horizontalpodautoscalers,ingresses,poddisruptionbudgets")).hasSize(3);
    team.await(shop, "status: {url: 'https://shop.%s.apps.example.com'}".formatted(team.name()));
    team.await(
        "deployment/shop",
        "{metadata: {generation: %d}, spec: {replicas: 3}}".formatted(generation));
    team.kubectl("scale", "deployment/shop", "--replicas=4");

    team.patch(shop, "spec: {image: {tag: '2'}}");
    String secondMigration = awaitMigrationTo("2", team);
    assertThat(team.awaitCondition(shop, "Ready", "False")).contains("migration");
    assertThat(image(team)).endsWith(":1");
    finish(secondMigration, team);
    team.awaitReady(shop);
    assertThat(image(team)).endsWith(":2");
    team.awaitAbsent(firstMigration);

    // Nothing finishes a Job here, so the instance could not become ready if it started one.
    edit(team, "image: {tag: '1'}");
    assertThat(image(team)).endsWith(":1");
    team.assertAbsent(firstMigration);
    team.await("deployment/shop", "spec: {replicas: 4}");
    assertThat(password(team)).isEqualTo(password);

    List<String> beforeRotation = servers(team);
    team.kubectl("annotate", shop, "jackdaw.dev/rotate=shop-login=1");
    eventually(
        () -> assertThat(servers(team)).hasSize(4).doesNotContainAnyElementsOf(beforeRotation));
    assertThat(password(team)).isNotEqualTo(password);

    edit(team, "autoscaling: {enabled: false}");
    team.await("deployment/shop", "spec: {replicas: 3}");
    team.awaitAbsent("horizontalpodautoscaler/shop");

    team.kubectl("delete", shop, "--timeout=2m");
    String kinds = "deployments,jobs,pods,secrets,services,ingresses,poddisruptionbudgets";
    eventually(() -> assertThat(team.list(kinds)).isEmpty());
    team.assertAbsent("configmap/shop-env");
    team.assertAbsent("serviceaccount/shop");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aTenantGainsAndLosesServicesAndIsDeleted() {
    Namespace home = namespace("tenant-acme");
    String acme = "tenant/acme";
    home.apply(Checkout.read("examples/tenant/instance.yaml"));
    home.awaitReady(acme);
    // The pods exist, so they meet the namespace's restricted Pod Security Standard.
    home.await("webservice/shop", "status: {state: ACTIVE, availableReplicas: 2}");
    String password = password(home);

    assertThatThrownBy(
            () ->
                home.patch(acme, "spec: {services: {shop: {resources: {limits: {memory: 1GB}}}}}"))
        .hasMessageContaining("spec.services.shop.resources.limits.memory");
    home.patch(
        acme,
        "spec: {services: {shop: {replicas: 1}, wiki: {%s, migration: {command: [up]}}}}"
            .formatted(IMAGE));
    String migration = awaitMigrationTo("1", home);
    assertThat(home.awaitCondition(acme, "Ready", "False")).contains("services");
    finish(migration, home);
    home.awaitReady(acme);
    home.await("deployment/shop", "spec: {replicas: 1}");
    home.await("deployment/wiki", "status: {availableReplicas: 2}");

    home.patch(acme, "spec: {services: {wiki: null}}");
    home.awaitAbsent("webservice/wiki");
    home.assertAbsent("secret/wiki-login");
    assertThat(password(home)).isEqualTo(password);

    home.kubectl("delete", acme, "--timeout=2m");
    home.assertAbsent("namespace/tenant-acme");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void kubectlDescribeNamesEachCauseAndARemedyWorks() {
    record Stuck(Namespace namespace, String instance, List<String> cause) {
      Stuck(Namespace namespace, String instance, String... cause) {
        this(namespace, instance, List.of(cause));
      }
    }
    Namespace team = newNamespace();
    Namespace full = newNamespace();
    full.kubectl("create", "quota", "small", "--hard=requests.cpu=50m");
    full.await("resourcequota/small", "status: {used: {requests.cpu: '0'}}");

    var cases = new ArrayList<Stuck>();
    var secretsToDelete = new ArrayList<String>();
    for (var variant : Map.of("", "plain-", "Own", "own-").entrySet()) {
      String service = variant.getKey() + "WebService";
      String prefix = variant.getValue();
      String tenant =
          """
          apiVersion: platform.example.com/v1alpha1
          kind: %sTenant
          metadata: {name: %snested}
          spec: {services: {shop: {%s, %s}}}
          """
              .formatted(variant.getKey(), prefix, IMAGE, FAILING_MIGRATION);
      full.apply(instance(service, prefix + "quota", ""));
      team.apply(
          String.join(
              "\n---\n",
              instance(service, prefix + "job", FAILING_MIGRATION),
              instance(service, prefix + "value", "env: {'LOG LEVEL': info}"),
              instance(
                  service, prefix + "request", "resources: {requests: {cpu: 2}, limits: {cpu: 1}}"),
              instance(service, prefix + "kind", "monitoring: {enabled: true}"),
              instance(service, prefix + "secret", ""),
              tenant));
      String named = service + "/" + prefix;
      secretsToDelete.add(prefix + "secret");
      cases.addAll(
          List.of(
              new Stuck(full, named + "quota", "exceeded quota: small", "requests.cpu=100m"),
              new Stuck(team, named + "job", prefix + "job-migrate-", "DeadlineExceeded"),
              new Stuck(team, named + "value", "LOG LEVEL", "a valid config key"),
              new Stuck(team, named + "request", "Invalid", "containers[0].resources.requests"),
              new Stuck(team, named + "kind", "ServiceMonitor is not installed"),
              new Stuck(team, named + "secret", prefix + "secret-login has been deleted"),
              new Stuck(
                  team,
                  variant.getKey() + "Tenant/" + prefix + "nested",
                  "WebService tenant-" + prefix + "nested/shop",
                  "DeadlineExceeded")));
    }
    for (String name : secretsToDelete) {
      team.await("deployment/" + name, "{}");
      team.kubectl("delete", "secret", name + "-login");
    }

    for (Stuck stuck : cases) {
      eventually(
          () -> {
            String described = stuck.namespace().kubectl("describe", stuck.instance());
            int status = described.indexOf("\nStatus:");
            int events = described.indexOf("\nEvents:");
            assertThat(status).as(described).isPositive();
            assertThat(described.substring(events)).as(described).contains(stuck.cause());
            if (stuck.instance().startsWith("Own")) {
              assertThat(described.substring(status, events)).doesNotContain("ResourcesReady");
            } else {
              assertThat(described.substring(status, events)).contains(stuck.cause());
            }
          });
    }

    sandbox.install(SERVICE_MONITORS);
    team.patch("webservice/plain-job", "spec: {migration: {timeoutSeconds: 600}}");
    Ran retry =
        Ran.jackdaw(
            "retry",
            "webservice/plain-job",
            "migration",
            "--namespace=" + team.name(),
            "--kubeconfig=" + sandbox.kubeconfig());
    assertThat(retry.exitCode()).as(retry.stderr()).isZero();
    finish(awaitMigrationTo("1", team), team);
    team.awaitReady("webservice/plain-job");
    team.awaitReady("webservice/plain-kind");
    team.await("servicemonitor/plain-kind", "spec: {endpoints: [{port: http, path: /metrics}]}");
  }

  /** A copy of the definition, as the kind {@code Own…}, whose status does not give the cause. */
  private static String withOwnConditions(String definition, String name, String kind) {
    return definition
        .replace("\n  name: " + name + "\n", "\n  name: own-" + name + "\n")
        .replace("\n    kind: " + kind + "\n", "\n    kind: Own" + kind + "\n")
        .replace(
            "\n    status:\n",
            """

                status:
                  conditions:
                    - "${runtime.newCondition({type: 'Accepted', status: 'True'})}"
            """);
  }

  private static String instance(String kind, String name, String fields) {
    return """
      apiVersion: platform.example.com/v1alpha1
      kind: %s
      metadata: {name: %s}
      spec: {%s, %s}
      """
        .formatted(kind, name, IMAGE, fields);
  }

  private static void edit(Namespace namespace, String fields) {
    namespace.patch("webservice/shop", "spec: {" + fields + "}");
    namespace.awaitReady("webservice/shop");
  }

  /** Returns the Job, once it has a pod. */
  private static String awaitMigrationTo(String tag, Namespace namespace) {
    var jobs = new ArrayList<String>();
    eventually(
        () -> {
          jobs.clear();
          Json.parse(namespace.kubectl("get", "pods", "-l", "job-name", "-o", "json"))
              .path("items")
              .valueStream()
              .filter(pod -> !pod.path("metadata").has("deletionTimestamp"))
              .filter(pod -> pod.at("/spec/containers/0/image").asString().endsWith(":" + tag))
              .forEach(pod -> jobs.add("job/" + pod.at("/metadata/labels/job-name").asString()));
          assertThat(jobs).hasSize(1);
        });
    return jobs.getFirst();
  }

  /** Does a kubelet's part. The real Job controller then completes the Job. */
  private static void finish(String job, Namespace namespace) {
    String pod = namespace.kubectl("get", "pods", "-l", job.replace("/", "-name="), "-o", "name");
    namespace.setStatus(pod.strip(), "{phase: Succeeded}");
  }

  private static List<String> servers(Namespace namespace) {
    return namespace
        .kubectl("get", "pods", "-l", "app.kubernetes.io/instance=shop", "-o", "name")
        .lines()
        .toList();
  }

  private static String image(Namespace namespace) {
    return namespace.get("deployment/shop").at("/spec/template/spec/containers/0/image").asString();
  }

  private static String password(Namespace namespace) {
    String stored = namespace.get("secret/shop-login").at("/data/PASSWORD").asString();
    return new String(Base64.getDecoder().decode(stored), UTF_8);
  }

  private static Namespace newNamespace() {
    return namespace(sandbox.newNamespace("team"));
  }

  private static Namespace namespace(String name) {
    return new Namespace(sandbox.kubectl(), name);
  }
}
