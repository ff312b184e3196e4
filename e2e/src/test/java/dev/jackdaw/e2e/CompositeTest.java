package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Ports;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The engine on a real API server, against a function on Crossplane's TypeScript SDK. */
class CompositeTest {
  private static final String XR = "bundle/x";
  private static CompositeCluster cluster;
  private static Puppet puppet;

  private final Namespace namespace = cluster.newNamespace();

  @BeforeAll
  static void start() {
    puppet = Puppet.start();
    cluster = new CompositeCluster();
    cluster.grantFor(Ran.file(Puppet.BUNDLE));
    cluster.grant(
"""
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: composed},
 rules: [{apiGroups: [""], resources: [configmaps, secrets], verbs: [get, list, watch, create, patch, delete]}]}
""");
    startController();
    CompositeCluster.define(cluster.newNamespace(), Puppet.BUNDLE);
  }

  private static void startController() {
    cluster.start(puppet.flag(), "--insecure-functions", "--function-timeout=5s");
  }

  @AfterAll
  static void stop() {
    cluster.close();
    puppet.close();
  }

  @Test
  void anXrIsComposedWithCrossplanesMarksAndPruned() {
    Map<String, JsonNode> objects = ready("keys: [a, b]");
    JsonNode xr = namespace.get(XR);
    String uid = Metadata.of(xr).uid();
    String name = "x-" + sha256(uid + "a").substring(0, 12);

    namespace.await(
        XR,
        "{metadata: {finalizers: [composite.apiextensions.crossplane.io]}, spec: {crossplane: {compositionRef: {name: bundle}}}, status: {seen: 2}}");
    namespace.await(
        "configmap/" + name,
"""
metadata: {ownerReferences: [{apiVersion: test.jackdaw.dev/v1, kind: Bundle, name: x, uid: %s, controller: true, blockOwnerDeletion: true}]}
data: {value: plain, edition: first}
"""
            .formatted(uid));
    assertThat(namespace.kubectl("get", "configmap/" + name, "--show-managed-fields", "-o", "yaml"))
        .contains("apiextensions.crossplane.io/composed/" + sha256("xBundle.test.jackdaw.dev"));
    assertThat(xr.at("/spec/crossplane/resourceRefs").findValuesAsString("name"))
        .isSorted()
        .containsExactlyInAnyOrderElementsOf(names(objects));
    assertThat(namespace.awaitCondition(XR, "Judged", "True")).isEqualTo("the first was here");
    assertThat(
            cluster.writesIn(namespace).stream()
                .map(write -> write.verb() + " " + write.resource()))
        .startsWith("patch bundles", "patch bundles", "patch configmaps");

    namespace.kubectl("label", "configmap/" + name, "unready=yes");
    assertThat(namespace.awaitCondition(XR, "Ready", "False")).isEqualTo("Unready resources: a");
    namespace.patch("configmap/" + name, "data: {value: drifted}");
    namespace.await("configmap/" + name, "data: {value: plain}");

    assertThat(ready("keys: [b]")).containsOnlyKeys("b");
    namespace.awaitAbsent("configmap/" + name);
    namespace.kubectl("delete", XR);
    namespace.awaitAbsent("configmap/" + Metadata.of(objects.get("b")).name());
  }

  @Test
  void anUnchangedXrIsCalledAgainAfterItsTtlAndWritesNothingEvenAfterARestart() {
    ready("keys: [a, b], ttl: 1");
    awaitMoreCalls();
    int writes = cluster.writesIn(namespace).size();

    awaitMoreCalls();
    cluster.stop();
    startController();
    awaitMoreCalls();

    assertThat(cluster.writesIn(namespace)).hasSize(writes);
    namespace.kubectl("delete", XR);
  }

  @ParameterizedTest
  @CsvSource({
    "fatal, reported a fatal error: no room",
    "slow, did not answer within 5 s",
    "huge, too large",
    "garbage, not a RunFunctionResponse",
    "empty, is empty",
    "kindless, an apiVersion and a kind",
    "restless, after 6 calls"
  })
  void aFunctionThatFailsIsNamedAndChangesNothing(String fault, String words) {
    Map<String, JsonNode> before = ready("keys: [a, b]");

    namespace.apply(Puppet.xr("x", "value: other, fault: " + fault));

    // On a busy machine, an earlier call may run out of time instead.
    eventually(
        () ->
            assertThat(namespace.awaitCondition(XR, "Synced", "False"))
                .contains("the XR cannot be composed", "step \"compose\"", "\"puppet\"", words));
    // What a step has composed is judged only after the last step, which has then reported.
    namespace.awaitCondition(XR, "Judged", fault.equals("kindless") ? "True" : "Unknown");
    assertThat(objects()).isEqualTo(before);
    assertThat(ready("keys: [a]")).containsOnlyKeys("a");
  }

  @Test
  void aSlowFunctionDelaysNoOtherXr() {
    List<String> slow = IntStream.range(0, 8).mapToObj(i -> "slow" + i).toList();
    // Their calls outlast the test's patience, so an XR that waited for one would never be ready.
    cluster.stop();
    cluster.start(
        puppet.flag(),
        "--insecure-functions",
        "--function-timeout=1h",
        "--graceful-shutdown-timeout=1s");
    try {
      namespace.apply(
          slow.stream().map(name -> Puppet.xr(name, "fault: slow")).collect(joining("\n---\n")));
      String claimed = "metadata: {finalizers: [composite.apiextensions.crossplane.io]}";
      slow.forEach(name -> namespace.await("bundle/" + name, claimed));

      ready("keys: [a]");

      eventually(
          () ->
              assertThat(
                      cluster.writesIn(namespace).stream()
                          .filter(write -> write.subresource().equals("status"))
                          .map(AuditRecord::name))
                  .containsOnly("x"));
    } finally {
      cluster.stop();
      namespace.kubectl("delete", "bundles", "--all", "--wait=false");
      startController();
    }
    eventually(() -> assertThat(namespace.list("bundles")).isEmpty());
  }

  @Test
  void requiredResourcesAreWatchedAndCredentialsGoToTheirStepAlone() {
    namespace.apply(
        Puppet.composition("logged-in")
            .replace(
                "- step: compose",
                "- step: compose\n      credentials: [{name: login, source: Secret, secretRef: {namespace: %s, name: login}}]"
                    .formatted(namespace.name())));
    namespace.apply(
        Puppet.xr(
            "x",
            "keys: [a], requires: settings, warning: take care, crossplane: {compositionRef: {name: logged-in}}"));
    eventually(
        () ->
            assertThat(namespace.awaitCondition(XR, "Synced", "False"))
                .contains("/login, for its credentials, does not exist"));

    namespace.kubectl("create", "secret", "generic", "login", "--from-literal=password=sesame");
    namespace.awaitReady(XR);
    String object = "configmap/" + Metadata.of(objects().get("a")).name();
    namespace.await(object, "data: {password: sesame, required: none, schema: string}");
    namespace.kubectl("create", "configmap", "settings", "--from-literal=value=found");

    namespace.await(object, "data: {required: found}");
    assertThat(namespace.get(XR).toString()).doesNotContain("SawCredentials");
    eventually(
        () ->
            assertThat(namespace.kubectl("get", "events"))
                .containsPattern("Warning +ComposeResources .*take care"));
  }

  @Test
  void aFunctionIsFoundByItsActiveRevisionAndMaySpeakOnlyV1beta1OrBeDown() {
    namespace.apply(Puppet.composition("elder").replace("puppet", "elder"));
    namespace.apply(Puppet.xr("x", "keys: [a], crossplane: {compositionRef: {name: elder}}"));
    eventually(
        () ->
            assertThat(namespace.awaitCondition(XR, "Synced", "False"))
                .contains("--function elder=HOST:PORT"));

    int port = Ports.reserve();
    try (Puppet _ = Puppet.start("--v1beta1", "--port=" + port)) {
      namespace.apply(
          "{apiVersion: pkg.crossplane.io/v1, kind: FunctionRevision, metadata: {name: elder-1, labels: {pkg.crossplane.io/package: elder}}, spec: {desiredState: Active}}");
      namespace.kubectl(
          "patch",
          "functionrevision/elder-1",
          "--subresource=status",
          "--type=merge",
          "-p",
          "status: {endpoint: 'dns:///127.0.0.1:%s'}".formatted(port));
      namespace.awaitReady(XR);
    }
    Map<String, JsonNode> before = objects();
    namespace.patch(XR, "spec: {keys: []}");
    assertThat(namespace.awaitCondition(XR, "Synced", "False"))
        .contains("\"elder\"", "cannot be reached");
    assertThat(objects()).isEqualTo(before);

    try (Puppet _ = Puppet.start("--port=" + port)) {
      namespace.awaitCondition(XR, "Synced", "True");
      assertThat(objects()).isEmpty();
    }
  }

  @Test
  void anXrdAndARevisionHaveTheStatusThatCrossplaneWouldOtherwiseAdd() {
    ready("keys: [a]");
    String revision =
        namespace.get(XR).at("/spec/crossplane/compositionRevisionRef/name").asString();

    namespace.awaitCondition("compositionrevision/" + revision, "Synced", "True");
    namespace.await(
        "xrd/bundles.test.jackdaw.dev",
        "status: {controllers: {compositeResourceClaimType: {apiVersion: '', kind: ''}}}");
  }

  @Test
  void manualHoldsItsRevisionAndAnOldContentIsRenumbered() {
    String first = Puppet.composition("edited");
    namespace.apply(first);
    ready("keys: [a], crossplane: {compositionRef: {name: edited}}");
    namespace.apply(
        Puppet.xr(
            "held",
            "keys: [a], crossplane: {compositionRef: {name: edited}, compositionUpdatePolicy: Manual}"));
    namespace.awaitReady("bundle/held");
    String revision =
        namespace.get(XR).at("/spec/crossplane/compositionRevisionRef/name").asString();

    namespace.apply(first.replace("first", "second"));
    eventually(
        () -> assertThat(objects().get("a").at("/data/edition").asString()).isEqualTo("second"));
    namespace.patch("bundle/held", "spec: {value: touched}");
    namespace.awaitReady("bundle/held");
    assertThat(
            CompositeCluster.composed(namespace, "configmaps", "held")
                .get("a")
                .path("data")
                .toString())
        .contains("first", "touched");

    namespace.apply(first);
    namespace.await("compositionrevision/" + revision, "spec: {revision: 3}");
    namespace.await(
        XR, "spec: {crossplane: {compositionRevisionRef: {name: %s}}}".formatted(revision));
  }

  @Test
  void anOldContentIsRenumberedThoughAnotherHasMarkedItsRevision() {
    String first = Puppet.composition("marked");
    namespace.apply(first);
    ready("keys: [a], crossplane: {compositionRef: {name: marked}}");
    String revision =
        namespace.get(XR).at("/spec/crossplane/compositionRevisionRef/name").asString();
    namespace.patch(
        "compositionrevision/" + revision,
        "metadata: {annotations: {example.com/seen: policy}, labels: {team: blue}}");
    namespace.apply(first.replace("first", "second"));
    eventually(
        () -> assertThat(objects().get("a").at("/data/edition").asString()).isEqualTo("second"));

    namespace.apply(first);

    namespace.await(
        XR, "spec: {crossplane: {compositionRevisionRef: {name: %s}}}".formatted(revision));
    namespace.await("compositionrevision/" + revision, "spec: {revision: 3}");
  }

  @Test
  void aNamespaceThatIsOverriddenIsToldInAnEvent() {
    ready("keys: [a], home: elsewhere, crossplane: {compositionRef: {name: bundle}}");

    assertThat(objects()).containsOnlyKeys("a");
    eventually(
        () ->
            assertThat(
                    namespace.kubectl(
                        "get", "events", "--field-selector=reason=NamespaceOverridden"))
                .contains("Warning", "not in elsewhere"));
  }

  @Test
  void aKeyThatIsWantedAgainComesBackOnceItsOldObjectHasGone() {
    String object = "configmap/" + Metadata.of(ready("keys: [a]").get("a")).name();
    namespace.patch(object, "metadata: {finalizers: [example.com/hold]}");
    ready("keys: []");

    namespace.apply(Puppet.xr("x", "keys: [a]"));
    assertThat(namespace.awaitCondition(XR, "Synced", "False")).isEqualTo("Unsynced resources: a");
    namespace.patch(object, "metadata: {finalizers: null}");

    namespace.awaitReady(XR);
    assertThat(objects()).containsOnlyKeys("a");
  }

  @Test
  void anXrThatNeverComesToRestIsSlowedDown() {
    namespace.apply(Puppet.xr("x", "fault: fickle"));
    namespace.awaitCondition(XR, "Responsive", "False");
    long slowed = Metadata.of(namespace.get(XR)).generation();

    namespace.apply(Puppet.xr("other", "keys: [a]"));
    namespace.awaitReady("bundle/other");

    assertThat(Metadata.of(namespace.get(XR)).generation()).isEqualTo(slowed);
    namespace.kubectl("delete", XR);
  }

  @Test
  void aPausedXrIsNeitherChangedNorDeleted() {
    Map<String, JsonNode> before = ready("keys: [a]");
    namespace.kubectl("annotate", XR, "crossplane.io/paused=true");
    namespace.patch(XR, "spec: {keys: []}");
    namespace.kubectl("delete", XR, "--wait=false");

    assertThat(namespace.awaitCondition(XR, "Synced", "False")).contains("paused");
    assertThat(objects()).isEqualTo(before);
    namespace.kubectl("annotate", XR, "crossplane.io/paused-");
    namespace.awaitAbsent(XR);
  }

  @Test
  void aStrangersObjectIsNeitherTakenNorDeletedThroughTheReferences() {
    namespace.apply(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs, annotations: {crossplane.io/composition-resource-name: gone}}, data: {a: b}}");
    JsonNode theirs = namespace.get("configmap/theirs");
    ready(
        "keys: [a], crossplane: {resourceRefs: [{apiVersion: v1, kind: ConfigMap, name: theirs}]}");

    namespace.patch(
        XR, "spec: {extra: {grab: {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}}}");
    assertThat(namespace.awaitCondition(XR, "Synced", "False"))
        .isEqualTo("Unsynced resources: grab");
    namespace.patch(XR, "spec: {extra: null}");
    namespace.awaitReady(XR);

    assertThat(namespace.get("configmap/theirs")).isEqualTo(theirs);
  }

  @Test
  void itStandsDownForCrossplaneAndThenTakesOverWhatThatLeft() {
    namespace.apply(
"""
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: crossplane-leader-election-core},
 spec: {holderIdentity: crossplane-0, leaseDurationSeconds: 3600, renewTime: "%s"}}
"""
            .formatted(Instant.now().toString().substring(0, 19) + ".000000Z"));
    eventually(() -> assertThat(cluster.log()).contains("Standing down", "crossplane-0"));
    namespace.apply(
        Puppet.xr(
            "x",
            "keys: [a], crossplane: {compositionRef: {name: bundle}, resourceRefs: [{apiVersion: v1, kind: ConfigMap, name: x-old}]}"));
    Path left =
        Ran.file(
"""
apiVersion: v1
kind: ConfigMap
metadata:
  name: x-old
  generateName: x-
  labels: {crossplane.io/composite: x}
  annotations: {crossplane.io/composition-resource-name: a}
  ownerReferences: [{apiVersion: test.jackdaw.dev/v1, kind: Bundle, name: x, uid: %s, controller: true, blockOwnerDeletion: true}]
data: {value: plain, edition: first}
"""
                .formatted(Metadata.of(namespace.get(XR)).uid()));
    namespace.kubectl(
        "apply",
        "--server-side",
        "--field-manager=apiextensions.crossplane.io/composed/"
            + sha256("xBundle.test.jackdaw.dev"),
        "-f",
        left.toString());
    Map<String, JsonNode> before = objects();
    eventually(
        () ->
            assertThat(cluster.sandbox.kubectl("get", "events", "-A").orThrow())
                .contains("StandingDown"));
    assertThat(cluster.writesIn(namespace)).isEmpty();

    namespace.kubectl("delete", "lease", "--all");

    namespace.awaitReady(XR);
    assertThat(objects()).isEqualTo(before);
  }

  @Test
  void aClusterXrdComposesAnywhereAndTakesItsXrsWithIt() {
    String wide =
        Puppet.BUNDLE
            .replace("bundle", "parcel")
            .replace("Bundle", "Parcel")
            .replace("  group:", "  scope: Cluster\n  group:");
    cluster.grantFor(Ran.file(wide));
    CompositeCluster.define(namespace, wide);
    namespace.apply(
        Puppet.xr("x", "keys: [a], home: " + namespace.name()).replace("Bundle", "Parcel"));
    namespace.awaitReady("parcel/x");
    assertThat(objects()).containsOnlyKeys("a");
    assertThat(namespace.get("parcel/x").at("/spec/crossplane/resourceRefs/0/namespace").asString())
        .isEqualTo(namespace.name());

    namespace.kubectl("delete", "xrd", "parcels.test.jackdaw.dev", "--timeout=2m");

    namespace.assertAbsent("crd/parcels.test.jackdaw.dev");
    assertThat(cluster.sandbox.auditLog())
        .anyMatch(
            request -> request.verb().equals("delete") && request.resource().equals("parcels"));
  }

  @Test
  void aLegacyXrdIsRefused() {
    namespace.apply(
        Puppet.BUNDLE
            .split("---", -1)[0]
            .replace("io/v2", "io/v1")
            .replace("bundles", "relics")
            .replace("Bundle", "Relic"));

    assertThat(namespace.awaitCondition("xrd/relics.test.jackdaw.dev", "Established", "False"))
        .contains("LegacyCluster", "not supported");
    namespace.assertAbsent("crd/relics.test.jackdaw.dev");
  }

  @Test
  void diffPredictsAnEditOfTheCompositionAndExplainPassesFromAnInstanceToAnXr() {
    String graph =
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: wrapper}
spec:
  schema: {apiVersion: v1, kind: Wrapper, spec: {value: string}, status: {seen: "${inner.status.seen}"}}
  resources:
    - id: inner
      readyWhen: ["${inner.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')}"]
      template: {apiVersion: test.jackdaw.dev/v1, kind: Bundle, metadata: {name: x}, spec: {keys: [a, b]}}
""";
    cluster.grantFor(Ran.file(graph), "--crds", Ran.file(Puppet.BUNDLE));
    namespace.define(graph);
    namespace.apply("{apiVersion: kro.run/v1, kind: Wrapper, metadata: {name: w}, spec: {}}");
    namespace.await("wrapper/w", "status: {state: ACTIVE, seen: 2}");

    Ran same = cluster.run("diff", Ran.file(Puppet.BUNDLE), "-n", namespace.name(), puppet.flag());
    Ran edited =
        cluster.run(
            "diff",
            Ran.file(Puppet.BUNDLE.replace("first", "second")),
            "-n",
            namespace.name(),
            puppet.flag());
    assertThat(same.exitCode()).as(same.stdout() + same.stderr()).isZero();
    assertThat(edited.stdout())
        .as(edited.stderr())
        .contains("update ConfigMap (resource a)", "data.edition", "+   second");

    namespace.kubectl(
        "label", "configmap/" + Metadata.of(objects().get("b")).name(), "unready=yes");
    namespace.awaitCondition("wrapper/w", "Ready", "False");
    assertThat(cluster.run("explain", "wrapper/w", "-n", namespace.name()).stdout())
        .containsPattern(
            "(?s)inner: Bundle \\S+  waiting.*Unready resources: b.*a: ConfigMap \\S+  ready.*b: ConfigMap \\S+  waiting");
  }

  private Map<String, JsonNode> ready(String spec) {
    namespace.apply(Puppet.xr("x", spec));
    namespace.awaitReady(XR);
    return objects();
  }

  private Map<String, JsonNode> objects() {
    return CompositeCluster.composed(namespace, "configmaps", "x");
  }

  private void awaitMoreCalls() {
    LongSupplier calls =
        () ->
            puppet
                .program()
                .stdout()
                .lines()
                .filter(line -> line.endsWith(namespace.name()))
                .count();
    long before = calls.getAsLong();
    eventually(() -> assertThat(calls.getAsLong()).isGreaterThan(before + 4));
  }

  private static List<String> names(Map<String, JsonNode> objects) {
    return objects.values().stream().map(object -> Metadata.of(object).name()).toList();
  }

  private static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
