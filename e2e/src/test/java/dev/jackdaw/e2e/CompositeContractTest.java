package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.pipeline.ResourceList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What {@code diff} predicts for composed resources is what the controller then does. */
class CompositeContractTest extends CompositeCase {
  private static final String STABLE =
      "compositionRevisionSelector: {matchLabels: {channel: stable}}";
  private static final String WANTS_TAKEN =
      "keys: [a], extra: {b: {apiVersion: v1, kind: ConfigMap, metadata: {name: taken}, data: {from: xr}}}";
  private static final String MAKES_CONFIG_MAPS =
      ContractTest.definition("Keeper", "{}", ContractTest.configMap("config", "", "data: {a: b}"));
  private static final String XRD = Puppet.BUNDLE.split("---\n", -1)[0] + "---\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        STABLE + "|dev|''",
        STABLE + "|stable|update a",
        "compositionUpdatePolicy: Manual|stable|''",
        "compositionUpdatePolicy: Automatic|dev|update a"
      })
  void anEditOfTheCompositionReachesOnlyAnXrThatSelectsIt(
      String machinery, String channel, String expected) {
    String older = edition("first", "stable");
    String newer = edition("second", channel);
    String xr = "\n---\n" + xrWith(machinery, "keys: [a]");
    define(older, xr);

    assertThat(
            predicted(
                Contract.offline(
                    "diff",
                    Ran.file(XRD + newer + xr),
                    "--from",
                    Ran.file(XRD + older + xr),
                    puppet.flag(),
                    "-ojson")))
        .isEqualTo(expected);
    assertAgree(newer, expected);
  }

  @Test
  void anXrThatDropsItsSelectorMovesToTheNewestRevisionInTheCluster() {
    define(edition("first", "stable"), xrWith(STABLE, "keys: [a]"));
    converge(edition("second", "dev"));

    assertAgree(xr("keys: [a]"), "update a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "labels: {}|refuse b",
        "annotations: {jackdaw.dev/adoptable: 'true'}|adopt b",
        "annotations: {jackdaw.dev/adoptable: 'true'}, labels: {applyset.kubernetes.io/part-of: other}|refuse b"
      })
  void anObjectUnderTheNameOfANewResourceIsRefusedOrAdopted(String metadata, String expected) {
    converge(xr("keys: [a]"));
    namespace.apply(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: taken, %s}}".formatted(metadata));

    assertAgree(xr(WANTS_TAKEN), expected);
  }

  @Test
  void aRefusalSpeaksOfTheXr() {
    namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: taken}}");

    assertThat(diff(XRD + xr(WANTS_TAKEN)).stdout())
        .contains("taken already exists and was not made by this XR");
  }

  @Test
  void aDroppedNamespaceIsReleasedIfItHoldsAnOrphanAndOtherwiseDeleted() {
    String yard = definitionOf("Yard").replace("  group:", "  scope: Cluster\n  group:");
    cluster.grantFor(Ran.file(yard), Ran.file(MAKES_CONFIG_MAPS));
    CompositeCluster.define(namespace, yard);
    namespace.define(MAKES_CONFIG_MAPS);
    String kept = namespace.name() + "-kept";
    String empty = namespace.name() + "-empty";
    String restored = namespace.name() + "-restored";
    String home = "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}";
    create(
        "Yard",
        "plot",
        "extra: {kept: %s, empty: %s, restored: %s}"
            .formatted(home.formatted(kept), home.formatted(empty), home.formatted(restored)));
    // No definition makes these kinds. A ControllerRevision has its workload's annotations.
    cluster.grant(
"""
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: searched},
 rules: [{apiGroups: ["", apps], resources: [serviceaccounts, controllerrevisions], verbs: [list]}]}
""");
    String released = "name: left, annotations: {jackdaw.dev/released-by: earlier}";
    new Namespace(namespace.client(), restored)
        .apply("{apiVersion: v1, kind: ServiceAccount, metadata: {%s}}".formatted(released));
    new Namespace(namespace.client(), empty)
        .apply(
            "{apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {}, metadata: {%s, ownerReferences: [%s]}}"
                .formatted(released, Owners.controlling(namespace.get("yard/plot"))));
    new Namespace(namespace.client(), kept)
        .apply(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: left, annotations: {jackdaw.dev/deletion-policy: Orphan}}}");
    String emptied = Puppet.xr("plot", "").replace("Bundle", "Yard");

    String dead =
        namespace
            .apply(
"""
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.dead.example},
 spec: {group: dead.example, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: default, name: absent}}}
""")
            .getFirst();
    Ran diff;
    try {
      namespace.kubectl("wait", dead, "--for=condition=Available=False");
      diff = diff(yard + "\n---\n" + emptied);
      namespace.apply(emptied);
      namespace.await("yard/plot", "spec: {crossplane: {resourceRefs: []}}");
    } finally {
      namespace.kubectl("delete", dead);
    }

    assertThat(predicted(diff))
        .as(diff.stdout())
        .isEqualTo("delete empty, release kept, release restored");
    for (String name : List.of(kept, restored)) {
      Metadata stays = Metadata.of(namespace.get("namespace/" + name));
      assertThat(stays.name()).isEqualTo(name);
      assertThat(stays.isTerminating()).isFalse();
      assertThat(stays.controllerUid()).isEmpty();
    }
    assertThat(cluster.sandbox.auditLog())
        .as("lists that would set off the alert on forbidden requests")
        .noneMatch(request -> request.namespace().equals(empty) && request.code() == 403);
    JsonNode deleted = namespace.get("namespace/" + empty);
    assertThat(deleted.isMissingNode() || Metadata.of(deleted).isTerminating()).isTrue();
  }

  @Test
  void removingTheOnlyXrFromTheFileOfItsXrdDeletesItsResources() {
    String api = XRD + Puppet.composition(namespace.name());
    String xr = xr("keys: [a], secrets: [b]");
    converge(xr);
    Ran together =
        Contract.offline(
            "diff",
            Ran.file(api),
            "--from",
            Ran.file(api + "\n---\n" + xr),
            puppet.flag(),
            "-ojson");
    Ran apart =
        Contract.offline(
            "diff",
            Ran.file(api),
            "--from",
            Ran.file(api),
            "--from",
            Ran.file(xr),
            puppet.flag(),
            "-ojson");
    Map<String, JsonNode> before = resources();

    namespace.kubectl("delete", XR, "--cascade=foreground");

    assertThat(predicted(together)).isEqualTo("delete a, delete b").isEqualTo(done(before));
    assertThat(predicted(apart))
        .as("a definition's own file says nothing of XRs kept elsewhere")
        .isEmpty();
  }

  @Test
  void anXrKeepsItsCompositionAndItsObjectsWhenTheReferenceableVersionChanges() {
    String composition = Puppet.composition("crate").replace("Bundle", "Crate");
    String xr = Puppet.xr("x", "keys: [a], secrets: [b]").replace("Bundle", "Crate");
    String older = crates("true, referenceable: true", false) + composition + "\n---\n";
    String newer = crates("true, referenceable: false", true) + composition + "\n---\n";
    cluster.grantFor(Ran.file(older));
    CompositeCluster.define(namespace, older);
    // The garbage collector checks owners when it discovers their kind, and would find none if v1
    // had just been retired. This deletion ends only once it has discovered the kind.
    create("Crate", "probe", "keys: []");
    namespace.kubectl("delete", "crate/probe", "--cascade=orphan", "--timeout=2m");
    namespace.apply(xr);
    namespace.awaitReady("crate/x");
    Map<String, String> secrets = secrets();

    // Clients prefer v2 already, but it is v1 that is composed.
    assertThat(predicted(diff(older + xr))).isEmpty();
    Ran offline =
        Contract.offline(
            "diff", Ran.file(newer + xr), "--from", Ran.file(older + xr), puppet.flag(), "-ojson");
    assertThat(List.of(predicted(offline), predicted(diff(newer + xr))))
        .containsOnly("update a, update b");
    String named = xr.replace("spec: {", "spec: {crossplane: {compositionRef: {name: crate}}, ");
    assertThat(Contract.offline("render", Ran.file(newer + named), puppet.flag()).stdout())
        .contains("test.jackdaw.dev/v2")
        .doesNotContain("test.jackdaw.dev/v1");
    String hooked =
        newer.replace(
            "  versions:",
            "  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}}}}\n  versions:");
    assertThat(Contract.offline("render", Ran.file(hooked + xr), puppet.flag()).stderr())
        .contains("webhook can convert it from v1");

    // The Secret is held, so that no apply brings its owner reference up to date.
    namespace.apply(composition.replace("kind: Input", "kind: Input, omit: b"));
    awaitHeld("crate/x", "b");
    String retired = crates("false, referenceable: false", true);
    assertThat(diff(retired).stdout()).contains("v1 is no longer served");
    namespace.apply(retired);

    eventually(
        () ->
            assertThat(resources().values())
                .map(object -> Json.text(object.at("/metadata/ownerReferences/0/apiVersion")))
                .containsExactly("test.jackdaw.dev/v2", "test.jackdaw.dev/v2"));
    assertThat(secrets()).isEqualTo(secrets);
  }

  private static String crates(String firstServed, boolean isSecondReferenceable) {
    return """
        apiVersion: apiextensions.crossplane.io/v2
        kind: CompositeResourceDefinition
        metadata: {name: crates.test.jackdaw.dev}
        spec:
          group: test.jackdaw.dev
          names: {kind: Crate, plural: crates}
          versions:
            - {name: v1, served: %s, schema: %3$s}
            - {name: v2, served: true, referenceable: %s, schema: %3$s}
        ---
        """
        .formatted(
            firstServed,
            isSecondReferenceable,
            "{openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}, status: {type: object, properties: {seen: {type: integer}}}}}}");
  }

  private Ran diff(String files) {
    return Contract.offline(
        "diff",
        "--kubeconfig",
        cluster.sandbox.kubeconfig(),
        Ran.file(files),
        "-n",
        namespace.name(),
        puppet.flag(),
        "-ojson");
  }

  private void assertAgree(String files, String expected) {
    Ran diff = diff(XRD + files);
    Map<String, JsonNode> before = resources();
    converge(files);
    assertThat(predicted(diff)).as(diff.stdout()).isEqualTo(expected);
    assertThat(done(before)).isEqualTo(expected);
  }

  /** The revision comes first, since an XR under the policy Manual stays on the one it finds. */
  private void define(String composition, String xr) {
    applyAndAwaitRevision(composition);
    converge(xr);
  }

  private void applyAndAwaitRevision(String files) {
    namespace.apply(files);
    var composition = new Composition(namespace.get("composition/" + namespace.name()));
    eventually(
        () -> {
          List<Composition> revisions =
              Json.parse(
                      namespace.kubectl(
                          "get",
                          "compositionrevisions",
                          "-l",
                          Composition.NAME_LABEL + "=" + namespace.name(),
                          "-ojson"))
                  .path("items")
                  .valueStream()
                  .map(Composition::new)
                  .toList();
          assertThat(composition.revisionToIssue(revisions)).isEmpty();
          assertThat(revisions).allMatch(one -> one.object().has("status"));
        });
  }

  /** Applies the files, and waits until the XR has been reconciled with all of them in view. */
  private void converge(String files) {
    applyAndAwaitRevision(files);
    // The controller has seen the revisions, so its answer to a later edit takes them into account.
    namespace.patch(XR, "spec: {nudge: %s}".formatted(Metadata.of(namespace.get(XR)).generation()));
    eventually(
        () -> {
          JsonNode xr = namespace.get(XR);
          assertThat(xr.at("/status/conditions").findValues("observedGeneration"))
              .isNotEmpty()
              .allMatch(seen -> seen.asLong() == Metadata.of(xr).generation());
          assertThat(Condition.on(xr))
              .anyMatch(one -> one.type().equals("Ready") && (one.isMet() || isRefused(xr, "b")));
        });
  }

  /** The changes to composed resources in the output of {@code diff -o json}. */
  private static String predicted(Ran diff) {
    return diff.json()
        .path("changes")
        .valueStream()
        .filter(change -> !Json.text(change.path("resource")).isEmpty())
        .map(change -> Json.text(change.path("action")) + " " + Json.text(change.path("resource")))
        .sorted()
        .collect(joining(", "));
  }

  /** What the controller has done since the resources were as given, in the words of the diff. */
  private String done(Map<String, JsonNode> before) {
    Map<String, JsonNode> after = resources();
    var changes = new TreeSet<String>();
    before.keySet().stream()
        .filter(key -> !after.containsKey(key))
        .forEach(key -> changes.add("delete " + key));
    after.forEach(
        (key, object) -> {
          if (!before.containsKey(key)) {
            boolean existed =
                Metadata.of(object)
                    .annotations()
                    .has("kubectl.kubernetes.io/last-applied-configuration");
            changes.add((existed ? "adopt " : "create ") + key);
          } else if (!object.equals(before.get(key))) {
            changes.add("update " + key);
          }
        });
    if (isRefused(namespace.get(XR), "b")) {
      changes.add("refuse b");
    }
    return String.join(", ", changes);
  }

  private static boolean isRefused(JsonNode xr, String key) {
    return Condition.on(xr)
        .anyMatch(one -> ResourceList.UNSYNCED.includes(one.message(), key).orElse(false));
  }

  private Map<String, JsonNode> resources() {
    return CompositeCluster.composed(namespace, "secrets,configmaps", "x");
  }

  private String edition(String edition, String channel) {
    return Puppet.composition(namespace.name())
        .replace("first", edition)
        .replace("metadata: {", "metadata: {labels: {channel: %s}, ".formatted(channel));
  }

  private String xrWith(String machinery, String spec) {
    return xr(spec).replace("crossplane: {", "crossplane: {" + machinery + ", ");
  }
}
