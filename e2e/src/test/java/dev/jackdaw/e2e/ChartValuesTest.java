package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Helm.CHART;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the chart renders with no cluster, and whether its copies agree with the program. */
@Execution(ExecutionMode.CONCURRENT)
class ChartValuesTest {
  private static final Helm HELM = Helm.withNoCluster("kro-system");
  private static final Path KRO_VALUES = Checkout.path("e2e/src/test/chart/kro-values.yaml");
  private static final JsonNode DEFAULTS = Yaml.parse(chartFile("values.yaml")).getFirst();
  private static final List<String> KEYS = chartFile("files/keys.txt").lines().toList();

  @Test
  void theCrdsAreThePrograms() {
    assertThat(chartFile("files/crds.yaml") + "---\n" + chartFile("files/crossplane-crds.yaml"))
        .as("the chart's two files, which together are `jackdaw crds --crossplane`")
        .isEqualTo(Ran.jackdaw("crds", "--crossplane").stdout());
    assertThat(chartFile("files/crds.yaml")).isEqualTo(Ran.jackdaw("crds").stdout());

    Map<String, JsonNode> objects = render("--set=crossplane.installCRDs=true");
    for (String file : List.of("files/crds.yaml", "files/crossplane-crds.yaml")) {
      for (JsonNode crd : Yaml.parse(chartFile(file))) {
        assertThat(Namespace.holds(objects.get(keyOf(crd)), crd)).as(keyOf(crd)).isTrue();
        assertThat(objects.get(keyOf(crd)).at("/metadata/annotations").toString())
            .contains("keep", "Prune=false,Delete=false", "disabled");
      }
    }
    assertThat(render().keySet()).noneMatch(key -> key.contains("crossplane"));
    assertThat(render("--set=crds.install=false").keySet())
        .noneMatch(key -> key.contains("Custom"));
  }

  @Test
  void theControllersRightsAreThoseThatRbacPrints() {
    List<JsonNode> base =
        Yaml.parse(Ran.jackdaw("rbac", "--base", Ran.file(Puppet.BUNDLE)).stdout()).subList(0, 2);

    assertThat(controllersRights("--set=config.allowCRDDeletion=true"))
        .isEqualTo(rights(base.stream().limit(1)));
    assertThat(controllersRights("--set=crossplane.enabled=true")).isEqualTo(rights(base.stream()));
    assertThat(rights(render().values().stream()))
        .filteredOn(right -> right.contains("*"))
        .containsExactlyInAnyOrder("get kro.run *", "list kro.run *", "watch kro.run *");
  }

  @Test
  void theGateGraphKindBringsItsRightsAndFlagsAndHidesGraphsFromViewers() {
    Map<String, JsonNode> objects = render("--set=config.featureGates.GraphKind=true");

    assertThat(rights(Stream.of(objects.get("ClusterRole/jackdaw:controller:static"))))
        .contains(
            "watch kro.run graphs", "update kro.run graphs/status", "impersonate  serviceaccounts");
    assertThat(rights(Stream.of(objects.get("ClusterRole/jackdaw-view"))))
        .isNotEmpty()
        .allMatch(right -> right.endsWith(" resourcegraphdefinitions"));
    assertThat(Json.texts(container(objects.get("Deployment/jackdaw")).path("args")))
        .contains("--graph-concurrent-reconciles=16", "--controller-service-account=jackdaw");
  }

  @Test
  void itCannotDeleteCrdsOrWriteLeasesBeyondItsElection() {
    Map<String, JsonNode> objects = render("--set=config.leaderElectionNamespace=votes");

    assertThat(rights(Stream.of(objects.get("ClusterRole/jackdaw:controller:static"))))
        .doesNotContain("delete apiextensions.k8s.io customresourcedefinitions")
        .filteredOn(right -> right.endsWith(" leases"))
        .containsOnly("list coordination.k8s.io leases", "watch coordination.k8s.io leases");
    assertThat(Json.text(objects.get("Role/jackdaw:election").at("/metadata/namespace")))
        .isEqualTo("votes");
  }

  /** Kubernetes could revive the aggregated role when both are deleted. */
  @Test
  void noneOfItsRolesIsAMemberOfItsAggregatedOne() {
    assertThat(render("--set=crossplane.enabled=true").values())
        .noneMatch(role -> role.at("/metadata/labels").has("rbac.kro.run/aggregate-to-controller"));
  }

  @Test
  void aDefaultInstallationGetsTheProgramsDefaults() {
    JsonNode container = container(render().get("Deployment/jackdaw"));
    assertThat(Json.text(container.path("image")))
        .isEqualTo(Ran.jackdaw("--version").stdout().strip().replace(' ', ':'));
    String manual = Checkout.read("docs/reference/controller.md").replace("`", "");
    assertThat(container.path("args").valueStream().map(Json::text))
        .filteredOn(
            flag ->
                !flag.matches("--(zap-.*|webhook-.*|leader-elect|leader-election-namespace)=.*"))
        .hasSizeGreaterThan(10)
        .allSatisfy(flag -> assertThat(manual).contains("| " + flag.replace("=", " | ") + " |"));
  }

  @Test
  void everyValueOfKrosChartIsTaken() {
    Map<String, JsonNode> objects = new HashMap<>(render("-f", KRO_VALUES));
    JsonNode container = container(objects.get("Deployment/platform"));
    objects.put("container", container);
    Yaml.parse(Checkout.read(KRO_VALUES.resolveSibling("kro-values.expected.yaml")))
        .getFirst()
        .forEachEntry(
            (key, expected) ->
                assertThat(Namespace.holds(objects.get(key), expected))
                    .as("%s should hold %s, but is %s", key, expected, objects.get(key))
                    .isTrue());
    assertThat(Json.text(container.path("image"))).matches("jackdaw:[0-9].*");

    // The kubeconfig is opened only once every flag has been accepted.
    ProcessBuilder command = Program.jackdaw("controller");
    container.path("args").forEach(flag -> command.command().add(Json.text(flag)));
    Program controller = Program.start("controller", Cluster.against(HELM.kubeconfig(), command));
    assertThat(controller.awaitExit()).isEqualTo(2);
    assertThat(controller.stderr()).contains("no-kubeconfig");

    assertThat(HELM.run("install", "jackdaw", CHART, "--dry-run=client", "-f", KRO_VALUES))
        .contains(
            "rbac.mode is unrestricted",
            "names kro's image",
            "debug.pprof has no effect",
            "instances take turns",
            "is 1000s",
            "is 128Mi");
  }

  @Test
  void krosTagIsNotPutOnOurImage() {
    JsonNode deployment =
        render("-f", KRO_VALUES, "--set=image.repository=mine").get("Deployment/platform");
    assertThat(Json.text(container(deployment).path("image")))
        .matches("mine:.*")
        .doesNotContain("0.9.4");
    String newer =
        "--set=image.repository=mine,image.tag=v0.10.0,config.graphConcurrentReconciles=1";
    assertThat(HELM.run("install", "jackdaw", CHART, "--dry-run=client", newer))
        .contains("with the image mine:", "names kro's image", "Graphs take turns")
        .doesNotContain("mine:v0.10.0");
    deployment =
        render("--set=image.repository=kro/jackdaw,image.tag=v7").get("Deployment/jackdaw");
    assertThat(Json.text(container(deployment).path("image"))).isEqualTo("kro/jackdaw:v7");
  }

  @Test
  void krosDigestGoesWithItsTag() {
    JsonNode deployment =
        render("--set=image.repository=mine,image.tag=v0.9.4@sha256:ab").get("Deployment/jackdaw");
    assertThat(Json.text(container(deployment).path("image"))).doesNotContain("sha256");
  }

  @Test
  void numbersMayBeLongOrQuoted() {
    Path values =
        Ran.file(
            """
            additionalLabels: {budget: 12345678, dropped: null}
            image: {tag: 20260301}
            deployment: {replicaCount: "2", containerPort: "9078", dnsPolicy: ""}
            config: {rgd: {maxCollectionSize: "2000"}}
            """);
    JsonNode deployment = render("-f", values).get("Deployment/jackdaw");
    JsonNode container = container(deployment);

    assertThat(Json.text(deployment.at("/metadata/labels/budget"))).isEqualTo("12345678");
    assertThat(deployment.at("/metadata/labels").has("dropped")).isFalse();
    assertThat(deployment.at("/spec/replicas").toString()).isEqualTo("2");
    assertThat(Json.text(container.path("image"))).isEqualTo("jackdaw:20260301");
    assertThat(container.at("/ports/0/containerPort").toString()).isEqualTo("9078");
    assertThat(container.path("args").toString()).contains("--rgd-max-collection-size=2000");
    // As a number, this would be the tag 1.1.
    assertThat(HELM.refusal("template", CHART, "-f", Ran.file("image: {tag: 1.10}")))
        .contains("tag");
  }

  @Test
  void theGuardOnPruningIsSetByValues() {
    JsonNode deployment =
        render("--set=config.prunePolicy=Automatic,config.statelessAPIGroups={a.example,b.example}")
            .get("Deployment/jackdaw");

    assertThat(Json.texts(container(deployment).path("args")))
        .contains("--prune-policy=Automatic", "--stateless-api-groups=a.example,b.example");
    assertThat(HELM.refusal("template", CHART, "--set=config.prunePolicy=Confrim"))
        .contains("prunePolicy");
  }

  @Test
  void theWebhookHasAServiceAndOneSourceOfCertificates() {
    Map<String, JsonNode> own = render("--set=webhook.port=10250");
    JsonNode container = container(own.get("Deployment/jackdaw"));
    assertThat(Json.texts(container.path("args")))
        .filteredOn(flag -> flag.startsWith("--webhook"))
        .containsExactly(
            "--webhook-bind-address=:10250",
            "--webhook-ca-secret=kro-system/jackdaw-webhook-ca",
            "--webhook-service=kro-system/jackdaw-webhook");
    assertThat(container.at("/ports/1/containerPort").toString()).isEqualTo("10250");
    JsonNode service = own.get("Service/jackdaw-webhook").path("spec");
    assertThat(service.at("/ports/0/targetPort")).isEqualTo(container.at("/ports/1/name"));
    assertThat(service.path("publishNotReadyAddresses").booleanValue()).isTrue();
    assertThat(own.get("Role/jackdaw:webhook").path("rules"))
        .singleElement()
        .satisfies(
            rule ->
                assertThat(Json.texts(rule.path("resourceNames")))
                    .containsExactly("jackdaw-webhook-ca"));

    Map<String, JsonNode> mounted = render("--set=webhook.tlsSecret=mine");
    assertThat(mounted).doesNotContainKey("Role/jackdaw:webhook");
    assertThat(mounted.get("Deployment/jackdaw").toString())
        .contains("--webhook-cert-dir=/tls/webhook", "\"/tls/webhook\"", "\"mine\"")
        .doesNotContain("webhook-ca");

    Map<String, JsonNode> off = render("--set=webhook.enabled=false");
    assertThat(off.keySet()).noneMatch(key -> key.contains("webhook"));
    assertThat(off.get("Deployment/jackdaw").toString()).doesNotContain("webhook");
    // As after an upgrade with --reuse-values, from a chart that had no webhook.
    assertThat(render("--set=webhook=null")).isEqualTo(off);
  }

  @Test
  void onTheHostsNetworkAnOldPodMakesWay() {
    JsonNode deployment = render("--set=deployment.hostNetwork=true").get("Deployment/jackdaw");
    assertThat(deployment.at("/spec/strategy/rollingUpdate/maxUnavailable").toString())
        .isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rbca.mode=aggregation                       | did you mean `rbac`?
          config.rgd.maxGraphRevision=3               | did you mean `config.rgd.maxGraphRevisions`?
          config.clientQPS=3                          | did you mean `config.clientQps`?
          config.featureGates.OmitFunction=true       | did you mean `config.featureGates.CELOmitFunction`?
          deployment.replicas=2                       | did you mean `deployment.replicaCount`?
          deployment.resources.limts.cpu=1            | did you mean `deployment.resources.limits`?
          crossplane.functions.ready.imgae=ready      | did you mean `crossplane.functions.ready.image`?
          shards=2                                    | did you mean `config.shards`?
          rbac.nonsense=1                             | the keys there are mode, editableResources
          rbac.mode=aggregated                        | aggregation
          config.shards=257                           | shards
          config.rgd=null                             | missing property
          config.gracefulShutdownTimeout=60           | gracefulShutdownTimeout
          config.shards=2,config.enableLeaderElection=false           | `config.shards` needs
          deployment.replicaCount=2,config.enableLeaderElection=false | every replica would write
          crossplane.functions.ready.image=ready                      | needs `crossplane.enabled`
          crossplane.enabled=true,crossplane.functions.a.tlsSecret=a  | needs an `image`
          crossplane.tlsSecret=mine,crossplane.functions.a.image=a    | go together
          """)
  void aMistakeIsRefusedByName(String values, String complaint) {
    assertThat(HELM.refusal("template", "jackdaw", CHART, "--set=" + values)).contains(complaint);
  }

  @Test
  void crossplanesCrdsAreRefusedWhereItServesItsOwn() {
    assertThat(
            HELM.refusal(
                "template",
                CHART,
                "--set=crossplane.installCRDs=true",
                "--api-versions=pkg.crossplane.io/v1/Provider"))
        .contains("Crossplane's CRDs from elsewhere");
  }

  @Test
  void withSecretsOfOnesOwnEveryRenderingIsTheSame() {
    String values =
        "--set=global.any=thing,crossplane.enabled=true,crossplane.tlsSecret=client,"
            + "crossplane.functions.ready.image=ready,crossplane.functions.ready.tlsSecret=server";
    Map<String, JsonNode> objects = render(values);

    assertThat(objects).isEqualTo(render(values));
    assertThat(objects.keySet()).noneMatch(key -> key.startsWith("Secret/"));
    assertThat(objects.get("Deployment/jackdaw").findValuesAsString("secretName"))
        .containsExactly("client");
    assertThat(objects.get("Deployment/jackdaw-fn-ready").findValuesAsString("secretName"))
        .containsExactly("server");
  }

  @Test
  void alertsAndTheDashboardAreShippedUnchanged() {
    Map<String, JsonNode> objects =
        render("--set=metrics.prometheusRule.enabled=true,metrics.dashboard.enabled=true");
    JsonNode dashboard = objects.get("ConfigMap/jackdaw-dashboard");

    assertThat(objects.get("PrometheusRule/jackdaw").path("spec"))
        .isEqualTo(Yaml.parse(chartFile("files/alerts.yaml")).getFirst());
    assertThat(Json.parse(Json.text(dashboard.at("/data/jackdaw.json"))))
        .isEqualTo(Json.parse(chartFile("files/dashboard.json")));
    assertThat(Json.text(dashboard.at("/metadata/labels/grafana_dashboard"))).isEqualTo("1");
  }

  @Test
  void theKnownKeysAreTheSchemas() {
    assertThat(KEYS)
        .containsExactlyElementsOf(
            pathsIn(Json.parse(chartFile("values.schema.json")), "").toList());
  }

  @Test
  void theManualHasEachAddedValueAndItsDefault() {
    Map<String, String> rows =
        Pattern.compile("(?m)^\\| `([\\w.]+)` \\| `([^`]+)` \\|")
            .matcher(Checkout.read("docs/reference/chart.md"))
            .results()
            .collect(toMap(row -> row.group(1), row -> row.group(2)));
    rows.forEach(
        (key, value) ->
            assertThat(at(DEFAULTS, key))
                .as(key)
                .isEqualTo(Yaml.parse("a: " + value).getFirst().path("a")));

    JsonNode kro = Yaml.parse(Checkout.read(KRO_VALUES)).getFirst();
    assertThat(KEYS)
        .filteredOn(key -> !at(DEFAULTS, key).isMissingNode() && at(kro, key).isMissingNode())
        .filteredOn(key -> KEYS.stream().noneMatch(other -> other.startsWith(key + ".")))
        .filteredOn(key -> !key.matches("deployment\\.(podS|s)ecurityContext.*"))
        .isNotEmpty()
        .allSatisfy(
            key ->
                assertThat(rows.keySet())
                    .as(key)
                    .anyMatch(row -> (key + ".").startsWith(row + ".")));
  }

  private static JsonNode at(JsonNode values, String key) {
    return values.at("/" + key.replace('.', '/'));
  }

  private static Stream<String> pathsIn(JsonNode schema, String prefix) {
    return Stream.concat(
            schema.path("properties").propertyStream(),
            schema.optional("additionalProperties").stream().map(any -> Map.entry("*", any)))
        .flatMap(
            child ->
                Stream.concat(
                    Stream.of(prefix + child.getKey()),
                    pathsIn(child.getValue(), prefix + child.getKey() + ".")));
  }

  private static Set<String> controllersRights(String option) {
    return rights(
        Stream.of("ClusterRole/jackdaw:controller:static", "Role/jackdaw:election")
            .map(render(option)::get));
  }

  private static Set<String> rights(Stream<JsonNode> roles) {
    return roles
        .flatMap(role -> role.path("rules").valueStream())
        .<String>mapMulti(
            (rule, rights) -> {
              for (JsonNode verb : rule.path("verbs")) {
                for (JsonNode group : rule.path("apiGroups")) {
                  for (JsonNode resource : rule.path("resources")) {
                    rights.accept(
                        String.join(" ", Json.text(verb), Json.text(group), Json.text(resource)));
                  }
                }
              }
            })
        .collect(toSet());
  }

  private static Map<String, JsonNode> render(Object... options) {
    var arguments = new ArrayList<Object>(List.of("template", "jackdaw", CHART));
    arguments.addAll(List.of(options));
    return Yaml.parse(HELM.run(arguments.toArray())).stream()
        .collect(toMap(ChartValuesTest::keyOf, object -> object));
  }

  private static String keyOf(JsonNode object) {
    return Json.text(object.path("kind")) + "/" + Json.text(object.at("/metadata/name"));
  }

  private static JsonNode container(JsonNode deployment) {
    return deployment.at("/spec/template/spec/containers/0");
  }

  private static String chartFile(String name) {
    return Checkout.read(CHART.resolve(name));
  }
}
