package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.crd.StatusSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the gate finds in a change besides broken rules: deletions, pins, kinds and namespaces. */
class GateChangesTest {
  private static final String DEFINITIONS =
"""
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: shop}
spec:
  schema:
    apiVersion: v1
    group: example.com
    kind: Shop
    spec:
      size: integer | default=1
      persist: boolean | default=false
      disks: "[]string | default=[]"
      late: string | default=""
      class: string | default=""
      mirror: string | default=""
      lateMirror: string | default=""
  resources:
    - {id: site, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: site}}}
    - {id: settings, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}}}
    - {id: kept, deletionPolicy: Orphan, template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}"}}}
    - {id: data, includeWhen: ["${schema.spec.persist}"], template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${schema.metadata.name}"}}}
    - {id: disks, forEach: [{disk: "${schema.spec.disks}"}], template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${disk}"}}}
    - {id: late, includeWhen: ["${schema.spec.late != ''}"], template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "${schema.spec.late}-${site.data.zone}"}}}
    - {id: scratch, updatePolicy: Recreate, includeWhen: ["${schema.spec.class != ''}"], template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: scratch}, spec: {storageClassName: "${schema.spec.class}"}}}
    - {id: mirror, includeWhen: ["${schema.spec.mirror != ''}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: mirror, namespace: "${schema.spec.mirror}"}}}
    - {id: lateMirror, includeWhen: ["${schema.spec.lateMirror != ''}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: late, namespace: "${schema.spec.lateMirror == 'site' ? site.data.zone : schema.spec.lateMirror}"}}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: mall}
spec:
  schema: {apiVersion: v1, group: example.com, kind: Mall, spec: {persist: boolean | default=false, mirror: string | default=""}}
  resources:
    - {id: shop, template: {apiVersion: example.com/v1, kind: Shop, metadata: {name: inner}, spec: {persist: "${schema.spec.persist}", mirror: "${schema.spec.mirror}"}}}
""";
  private static final String POLICY =
"""
version: 1
name: shops
guards: {group: example.com, kind: Shop}
context: {team: string | default="sales"}
rules:
  - {name: small, expression: object.spec.size < 9, message: too big, reviewers: [capacity]}
""";
  private static final String NAMESPACES =
      "namespaces: {expression: '[context.team]', reviewers: [platform]}\n";
  private static final String PIN = ", annotations: {jackdaw.dev/pin-revision: '1'}";

  private static final String XRD =
"""
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: vaults.example.com}
spec:
  group: example.com
  names: {kind: Vault, plural: vaults}
  versions:
    - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {persist: {type: boolean}}}}}}}
""";
  private static final String CRD =
"""
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vaults.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Vault, plural: vaults}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {persist: {type: boolean}}}, status: %s}}}}
""";
  private static final String BANK =
"""
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: bank}
spec:
  schema: {apiVersion: v1, group: example.com, kind: Bank, spec: {persist: boolean, note: string}}
  resources:
    - {id: site, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: site}}}
    - {id: inner, deletionPolicy: %s, template: {apiVersion: example.com/v1, kind: %s, metadata: {name: inner}, spec: {persist: "${schema.spec.persist%s}"}}}
""";

  @TempDir Path folder;

  @BeforeEach
  void layOut() throws IOException {
    Files.createDirectory(folder.resolve("old"));
    Files.createDirectory(folder.resolve("new"));
    write("apis.yaml", DEFINITIONS);
    write("policy.yaml", POLICY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Shop", "Mall"})
  void aPinnedInstanceCannotBeJudged(String kind) throws IOException {
    Transcript run = change(object(kind, "", ""), object(kind, PIN, ""));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stdout()).contains(kind + " sales/one", "pinned");
  }

  @Test
  void aPinThatOnlyTheLiveInstanceHasCounts() throws IOException {
    write("live.yaml", object("Shop", PIN, ""));

    assertThat(change(shop(""), shop("size: 2"), "--observed=live.yaml").stdout())
        .contains("[undecided]", "pinned");
  }

  @Test
  void theStrategyManualPinsOnlyAnInstanceThatMayHaveRun() throws IOException {
    write(
        "apis.yaml",
        DEFINITIONS.replaceAll("(?m)^( *)resources:", "$1rollout: {strategy: Manual}\n$0"));
    String moved = object("Shop", ", annotations: {kro.run/graph-revision: latest}", "");

    assertThat(change(shop(""), shop("size: 2")).stdout()).contains("[undecided]", "pinned");
    assertThat(change(shop(""), moved).exitCode()).isZero();
    assertThat(change(shop(""), shop("") + "---\n" + shop("").replace("one", "two")).exitCode())
        .isZero();
  }

  @Test
  void aPinStopsNeitherAnEditOfTheDefinitionNorItsOwnRemoval() throws IOException {
    String pinned = object("Shop", PIN, "");
    String edited = DEFINITIONS.replace("id: settings", "id: options");

    assertThat(change(pinned, pinned + "---\n" + edited).exitCode()).isZero();
    assertThat(change(pinned, shop("")).exitCode()).isZero();
  }

  @Test
  void theChildrenThatAPinnedInstanceHadAreNotKnown() throws IOException {
    write("policy.yaml", POLICY.replace("object.spec.size < 9", "has(oldChildren.settings)"));

    assertThat(change(object("Shop", PIN, ""), shop("")).stdout())
        .contains("[undecided]", "`oldChildren`", "pinned");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Shop|persist: true|PersistentVolumeClaim (resource data)",
        "Shop|late: a|PersistentVolumeClaim (resource late)",
        "Mall|persist: true|PersistentVolumeClaim (resource shop.data)"
      })
  void deletingAnInstanceThatOwnsDataNeedsReview(String kind, String spec, String lost)
      throws IOException {
    write("old/a.yaml", object(kind, "", spec));

    Transcript run = gate("--from=old");

    assertThat(run.exitCode()).isOne();
    assertThat(run.stdout()).contains("Held for review: 1 instance", lost, "Reviewers: capacity");
    assertThat(gate("--from=old", "--approved-by=someone").exitCode()).isOne();
    assertThat(gate("--from=old", "--approved-by=capacity").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Shop", "Mall"})
  void deletingAnInstanceWhoseDataIsAbsentOrOrphanIsAllowed(String kind) throws IOException {
    write("old/a.yaml", object(kind, "", ""));

    assertThat(gate("--from=old").stdout()).startsWith("Allowed: 1 instance");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: example.com/v1, kind: Shop, metadata: {name: one" + PIN + "}, spec: {}}",
        "{apiVersion: example.com/v1, kind: Shop, metadata: {name: one}, spec: {sise: 1}}",
        "{apiVersion: v1, kind: Namespace, metadata: {name: sales}}",
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: one}}",
        "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: one}}"
      })
  void soDoesDeletingWhatCannotBeLookedIntoOrHoldsDataItself(String object) throws IOException {
    write("old/a.yaml", object);

    assertThat(gate("--from=old").stdout()).startsWith("Held for review");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "persist: true|persist: false|1",
        "disks: [a, b]|disks: [a]|1",
        "late: a|late: b|1",
        "class: fast|class: slow|1",
        "persist: false|persist: true|0",
        "disks: [a]|disks: [b, a]|0",
        "late: a, class: fast|late: a, class: fast, size: 2|0"
      })
  void anEditNeedsReviewIfItDropsData(String before, String after, int status) throws IOException {
    Transcript run = change(shop(before), shop(after));

    assertThat(run.exitCode()).as(run.stdout()).isEqualTo(status);
    assertThat(run.stdout()).startsWith(status == 0 ? "Allowed" : "Held for review");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Shop|true|persist: true", "Mall|true|persist: true", "Shop|false|sise: 1"})
  void unseenDataMayGoWhenAPinnedOrInvalidInstanceIsEdited(
      String kind, boolean isPinned, String spec) throws IOException {
    assertThat(
            change(object(kind, isPinned ? PIN : "", spec), object(kind, "", "persist: false"))
                .stdout())
        .contains("Held for review", "the gate cannot render");
  }

  @ParameterizedTest
  @CsvSource({"xrd, --definitions", "xrd, --crds", "generated, --crds"})
  void unseenDataMayGoWhenAnXrOrAnInstanceWithOnlyACrdIsEdited(String source, String option)
      throws IOException {
    write("vault.yaml", source.equals("xrd") ? XRD : CRD.formatted(StatusSchema.of(Map.of())));
    write("apis.yaml", DEFINITIONS + BANK.formatted("Delete", "Vault", ""));
    String vault = option + "=vault.yaml";

    for (String kind : List.of("Vault", "Bank")) {
      String before = object(kind, "", "persist: true");
      assertThat(change(before, object(kind, "", "persist: false"), vault).stdout())
          .contains("Held for review", "the gate cannot render");
      assertThat(change(before, object(kind, ", labels: {a: b}", "persist: true"), vault).stdout())
          .startsWith("Allowed");
    }
  }

  @Test
  void unseenDataMayGoWhenACustomResourceThatNothingDeclaresIsEdited() throws IOException {
    String before = object("Vault", "", "persist: true").replace("example.com", "example.org");
    String route = before.replace("example.org", "gateway.networking.k8s.io");

    assertThat(change(before, before.replace("true", "false")).stdout())
        .contains("Held for review", "the gate cannot render");
    assertThat(change(before, before.replace("one", "one, labels: {a: b}")).stdout())
        .startsWith("Allowed");
    assertThat(change(route, route.replace("true", "false")).stdout()).startsWith("Allowed");
    assertThat(change(XRD, XRD.replace("{persist:", "{size: {type: integer}, persist:")).stdout())
        .startsWith("Allowed");
  }

  @Test
  void unseenDataIsNotAssumedInOtherCustomResources() throws IOException {
    write("vault.yaml", CRD.formatted("{type: object, properties: {state: {type: string}}}"));
    String before = object("Vault", "", "persist: true");

    assertThat(change(before, before.replace("true", "false"), "--crds=vault.yaml").stdout())
        .startsWith("Allowed");
  }

  @ParameterizedTest
  @CsvSource({"Vault, Delete, true", "Vault, Orphan, false", "Mall, Delete, true"})
  void unseenDataMayGoThroughAResourceThatWaitsOrIsOrphan(String kind, String policy, boolean waits)
      throws IOException {
    String bank = BANK.formatted(policy, kind, waits ? " == (site.data.zone == 'a')" : "");
    write("apis.yaml", DEFINITIONS + bank + "---\n" + XRD);
    write(
        "policy.yaml",
        POLICY.replace("kind: Shop", "kind: Bank").replace("size < 9", "note != 'x'"));
    String before = object("Bank", "", "persist: true, note: a");

    assertThat(change(before, before.replace("true", "false")).stdout())
        .contains("Held for review", kind + " (resource inner)");
    assertThat(change(before, before.replace("note: a", "note: b")).stdout()).startsWith("Allowed");
  }

  @Test
  void orphanKeepsANestedInstancesDataFromADeletionButNotFromAnEdit() throws IOException {
    write("apis.yaml", DEFINITIONS + BANK.formatted("Orphan", "Shop", ""));
    String before = object("Bank", "", "persist: true");
    write("old/a.yaml", before);

    assertThat(gate("--from=old").stdout()).startsWith("Allowed");
    assertThat(change(before, before.replace("true", "false")).stdout())
        .contains("Held for review", "PersistentVolumeClaim (resource inner.data)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id: kept, deletionPolicy: Orphan|id: kept|Held for review",
        "id: kept, deletionPolicy: Orphan|id: renamed|Held for review",
        "id: kept|id: renamed|Allowed",
        "- {id: kept|# {id: kept|Allowed"
      })
  void orphanCountsOnlyIfTheNewerDefinitionDoesNotDropIt(String from, String to, String verdict)
      throws IOException {
    String edited = DEFINITIONS.replace(from, to);

    assertThat(change(shop(""), edited).stdout()).startsWith(verdict);
    assertThat(change(shop(""), shop("") + "---\n" + edited).stdout()).startsWith("Allowed");
  }

  @ParameterizedTest
  @CsvSource({"Shop, one", "Mall, inner"})
  void heldDataGoesWithItsInstance(String kind, String holder) throws IOException {
    write(
        "live.yaml",
"""
apiVersion: example.com/v1
kind: Shop
metadata:
  name: %s
  annotations:
    jackdaw.dev/held-deletions: '{"objects": [{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "namespace": "sales", "name": "old", "resource": "data", "reason": "prune"}]}'
"""
            .formatted(holder));
    String before = object(kind, "", "");
    write("old/a.yaml", before);

    assertThat(gate("--from=old", "--observed=live.yaml").stdout()).startsWith("Held for review");
    assertThat(change(before, object(kind, "", "persist: true"), "--observed=live.yaml").stdout())
        .startsWith("Allowed");
  }

  @Test
  void renamingAnInstanceDeletesItAndMovingItToAnotherFileDoesNot() throws IOException {
    String shop = shop("persist: true");
    write("old/a.yaml", shop);
    write("new/b.yaml", shop);
    assertThat(gate("--from=old").exitCode()).isZero();

    write("new/b.yaml", shop.replace("name: one", "name: two"));
    assertThat(gate("--from=old").stdout()).contains("[review] Shop sales/one: deletions");
  }

  @Test
  void approvingAHeldDeletionFromGitNeedsReview() throws IOException {
    String approved = object("Shop", ", annotations: {jackdaw.dev/approve-prune: 5d41402a}", "");

    assertThat(change(shop(""), approved).stdout()).contains("[review]", "approve-prune");
    assertThat(change(approved, approved.replace("spec: {", "spec: {size: 2")).exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{verdict: allow}|Allowed",
        "{verdict: block}|Blocked",
        "{reviewers: [storage]}|Held for review",
        "{verdict: alow}|error["
      })
  void aPolicySaysWhatADeletionNeeds(String deletions, String words) throws IOException {
    write("policy.yaml", POLICY + "deletions: " + deletions);
    write("old/a.yaml", shop("persist: true"));

    assertThat(gate("--from=old", "--approved-by=capacity").stdout()).contains(words);
  }

  @Test
  void aDeletionThatWaitsForReviewDoesNotKeepTheModelFromBeingAsked() throws IOException {
    write(
        "policy.yaml",
        POLICY
            +
"""
model: {api: systemone, name: jev-1.14.0}
questions: [{name: odd, type: noul, instructions: "Odd?", flag: [true], review: 0.5, message: odd, reviewers: [platform]}]
""");

    assertThat(change(shop("persist: true"), shop(""), "--print-requests").stderr())
        .contains("1 request");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# later\n---\n", "{}", "{apiVersion: v1, kind: List, items: []}"})
  void anEmptiedFileIsNeverPassedOver(String text) throws IOException {
    assertThat(change(shop(""), text).stdout()).contains("[review]", "new/a.yaml holds no object");
    assertThat(gate().stdout()).contains("[undecided]", "new/a.yaml holds no object", "--from");
    assertThat(change(text, text).exitCode()).isZero();
  }

  @Test
  void aFolderWithNoFileDecidesNothingUnlessItsPastIsKnown() {
    assertThat(gate().stdout()).contains("[undecided]", "--from");
    assertThat(gate("--from=old").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"example.com/v1, kind: Shopp", "kro.run/v1alpha1, kind: Cart"})
  void anUnknownKindInAGroupOfDefinitionsIsAnError(String kind) throws IOException {
    String unknown = "{apiVersion: %s, metadata: {name: one}}".formatted(kind);

    assertThat(change(shop(""), unknown).stdout()).contains("Blocked", "error[no-definition]");
    assertThat(change(unknown, unknown).exitCode()).isZero();
  }

  @Test
  void anUnknownKindInAnotherGroupIsNot() throws IOException {
    write("new/a.yaml", "{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: one}}");

    assertThat(gate().exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "example.com/v1, kind: Shop, metadata: {name: a, namespace: ads}, spec: {}|namespace ads",
        "example.com/v1, kind: Shop, metadata: {name: a}, spec: {mirror: ads}|namespace ads",
        "example.com/v1, kind: Shop, metadata: {name: a}, spec: {lateMirror: ads}|namespace ads",
        "example.com/v1, kind: Mall, metadata: {name: a}, spec: {mirror: ads}|namespace ads",
        "v1, kind: ConfigMap, metadata: {name: a, namespace: ads}|namespace ads",
        "v1, kind: Namespace, metadata: {name: ads}|namespace ads",
        "rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a, namespace: sales}|cluster-scoped"
      })
  void aChangeStaysInThePolicysNamespaces(String fields, String words) throws IOException {
    write("policy.yaml", POLICY + NAMESPACES);
    String outside = "{apiVersion: %s}\n".formatted(fields);
    String inside = shop("mirror: sales, lateMirror: sales");
    String both = outside + "---\n" + inside;

    assertThat(change(inside, both).stdout()).contains("[block]", words, "(platform)");
    assertThat(change(both, inside).stdout()).contains("[block]", words);
    assertThat(change(outside, both).stdout()).startsWith("Allowed");
  }

  @Test
  void aPolicyMayAllowClusterScopedObjects() throws IOException {
    write("policy.yaml", POLICY + NAMESPACES.replace("{", "{clusterScoped: true, "));
    write(
        "new/a.yaml",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}}");

    assertThat(gate().exitCode()).isZero();
  }

  @Test
  void aNamespaceThatIsNotKnownYetDecidesNothing() throws IOException {
    write("policy.yaml", POLICY + NAMESPACES);
    write("new/a.yaml", shop("lateMirror: site"));
    write(
        "live.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {zone: sales}}");

    assertThat(gate().stdout()).contains("[undecided]", "resource lateMirror", "--observed");
    assertThat(gate("--observed=live.yaml").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"context.team", "[context.teem]", "[object.metadata.namespace]"})
  void theNamespacesAreAListOfStringsMadeFromTheContext(String expression) throws IOException {
    write("policy.yaml", POLICY + NAMESPACES.replace("[context.team]", expression));

    assertThat(change(shop(""), shop("")).stdout()).contains("policy.yaml:7:", "[undecided]");
  }

  @Test
  void aGraphCannotHideAGuardedInstance() throws IOException {
    String big = "template: " + shop("size: 9").strip();
    String computed = big.replace("kind: Shop", "kind: \"${'Sh' + 'op'}\"");
    String wrapped = "template: " + graph(big).replace("name: site", "name: inner").strip();

    assertThat(change("", graph(big.replace("9", "8"))).exitCode()).isZero();
    for (String node :
        List.of(big, computed, wrapped, "graph: {nodes: [{id: b, %s}]}".formatted(big))) {
      assertThat(change("", graph(node)).stdout()).as(node).contains("too big");
    }
    for (String node : List.of(big, computed)) {
      Transcript patched = change("", graph(node.replace("template:", "patch:")));
      assertThat(patched.exitCode()).isEqualTo(2);
      assertThat(patched.stdout()).contains("patches an object that makes others");
    }
    assertThat(change("", graph("template: {apiVersion: v1, kind: Sekret}")).exitCode()).isOne();
  }

  @Test
  void aGraphIsHeldToTheRulesOnDeletionsAndNamespaces() throws IOException {
    write("policy.yaml", POLICY + NAMESPACES);
    String claim = "template: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s}}";
    String patch =
        "patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: %s}, data: {a: b}}";
    String role =
        "template: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}}";

    assertThat(change(graph(claim.formatted("a")), graph(claim.formatted("b"))).stdout())
        .contains("may delete data in PersistentVolumeClaim (resource a)");
    assertThat(change("", graph(patch.formatted("sales"))).exitCode()).isZero();
    assertThat(change("", graph(patch.formatted("bank"))).stdout())
        .contains("touches the namespace bank");
    assertThat(change("", graph(role)).stdout())
        .contains("its ClusterRole (resource a) is cluster-scoped");
  }

  @Test
  void aGraphCannotShowTheGateOneThingAndTheClusterAnother() throws IOException {
    write("policy.yaml", POLICY + NAMESPACES);
    write(
        "live.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, resourceVersion: '1'}}");
    write("other.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}");
    String probe = "template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}, {id: b, ";
    String isLive = "has(a.metadata.resourceVersion)";
    String onlyLive = "includeWhen: ['${%s}'], ".formatted(isLive);
    String big = "template: " + shop("size: 9").strip();
    String sized = big.replace("9", "'${%s ? 9 : 1}'".formatted(isLive));
    String map = "template: {apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: %s}}";

    for (String nodes :
        List.of(
            sized,
            onlyLive + big,
            onlyLive + big.replace("template:", "patch:"),
            "def: {live: '${%s}'}}, {id: c, includeWhen: ['${b.live}'], %s".formatted(isLive, big),
            "graph: {nodes: [{id: c, %s}]}".formatted(sized),
            "ref: {apiVersion: v1, kind: Node, metadata: {selector: {}}}}, {id: c, includeWhen: ['${size(b) > 0}'], "
                + big)) {
      Transcript run = change("", graph(probe + nodes), "--observed=other.yaml");
      assertThat(run.exitCode()).as(nodes).isEqualTo(2);
      assertThat(run.stdout()).as(nodes).contains("may look different in the cluster");
    }
    assertThat(change("", graph(probe + sized), "--observed=live.yaml").stdout())
        .contains("too big")
        .doesNotContain("look different");
    assertThat(change("", graph(probe + onlyLive + map.formatted("bank"))).stdout())
        .contains("touches the namespace bank");
    String either = "\"${%s ? 'bank' : 'sales'}\"".formatted(isLive);
    assertThat(change("", graph(probe + map.formatted(either))).stdout())
        .contains("the namespace of its ConfigMap (resource b) cannot be rendered");
    for (String harmless :
        List.of(
            onlyLive + map.formatted("sales"), big.replace("9", "'${size(a.metadata.name)}'"))) {
      assertThat(change("", graph(probe + harmless)).exitCode()).as(harmless).isZero();
    }
  }

  @Test
  void aDefinitionInsideAGraphIsNotPassedOver() throws IOException {
    write("crd.yaml", CRD.formatted("{type: object}").replace("Vault", "Composition"));

    Transcript run =
        change("", graph("template: " + object("Composition", "", "").strip()), "--crds=crd.yaml");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.stdout()).contains("needs it as a file of its own");
  }

  private static String graph(String node) {
    return "{apiVersion: kro.run/v1alpha1, kind: Graph, metadata: {name: site}, spec: {nodes: [{id: a, %s}]}}\n"
        .formatted(node);
  }

  private Transcript change(String before, String after, String... arguments) throws IOException {
    write("old/a.yaml", before);
    write("new/a.yaml", after);
    return gate(
        Stream.concat(Stream.of("--from=old"), Stream.of(arguments)).toArray(String[]::new));
  }

  private Transcript gate(String... arguments) {
    return Transcript.in(
        folder,
        "",
        Stream.concat(
                Stream.of(
                    "gate", "--policy=policy.yaml", "--definitions=apis.yaml", "-nsales", "new"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static String shop(String spec) {
    return object("Shop", "", spec);
  }

  private static String object(String kind, String metadata, String spec) {
    return "{apiVersion: example.com/v1, kind: %s, metadata: {name: one%s}, spec: {%s}}\n"
        .formatted(kind, metadata, spec);
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }
}
