package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Hold;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The guard on pruning, for composed resources. */
class CompositePruneTest extends CompositeCase {
  private static final String XRD = "xrd/bundles.test.jackdaw.dev";

  @Test
  void whatAChangedCompositionLeavesOutIsHeldShownAndTakenUpAgain() {
    Map<String, String> before = ready("secrets: [a, b]");

    namespace.apply(composition("omit: a"));

    assertThat(awaitHeld(XR, "a").getFirst().cause()).contains("edit of the Composition");
    namespace.awaitReady(XR);
    assertThat(refs()).hasSize(2);
    assertThat(cluster.run("explain", XR, "-n", namespace.name()).stdout()).contains("prune list");
    eventually(
        () -> {
          assertThat(namespace.kubectl("get", "events")).containsPattern("Warning +DeletionHeld");
          assertThat(conditionsOf(XRD)).contains("DeletionHeld");
        });

    namespace.apply(Puppet.composition(namespace.name()));
    awaitHeld(XR);
    assertThat(secrets()).isEqualTo(before);
    eventually(
        () ->
            assertThat(namespace.get(XRD).path("status").toString())
                .doesNotContain(namespace.name()));
  }

  @Test
  void anEditOfTheXrDeletesAtOnceEvenAcrossARestart() {
    ready("secrets: [a, b, c]");
    String a = secret("a");
    String b = secret("b");

    ready("secrets: [b, c]");
    namespace.awaitAbsent(a);
    whileStopped(() -> namespace.apply(xr("secrets: [c]")));

    namespace.awaitAbsent(b);
    eventually(
        () ->
            assertThat(cluster.log())
                .containsPattern(
                    "Deleted.*%s.*as the XR's spec asks"
                        .formatted(b.substring("secret/".length()))));
    assertThat(holds(XR)).isEmpty();
  }

  @Test
  void anUnrelatedEditBeforeWithOrAfterAChangedRequiredResourceIsNoRequest() {
    namespace.kubectl("create", "configmap", "settings", "--from-literal=value=any");
    ready("secrets: [a, b, c], requires: settings");
    Map<String, String> before = ready("secrets: [a, b, c], requires: settings, value: before");

    whileStopped(
        () -> {
          namespace.patch("configmap/settings", "data: {omit: a}");
          namespace.patch(XR, "spec: {value: with, secrets: [a, b]}");
        });
    awaitHeld(XR, "a");
    namespace.patch(XR, "spec: {value: after}");

    awaitHeld(XR, "a");
    assertThat(secrets()).containsOnlyKeys("a", "b").containsEntry("a", before.get("a"));
  }

  @Test
  void anEditThatComesWithAnotherCompositionIsNoRequest() {
    Map<String, String> before = ready("secrets: [a, b]");
    namespace.apply(composition("other: input").replace(namespace.name(), namespace.name() + "-2"));

    namespace.patch(
        XR,
        "spec: {secrets: [b], crossplane: {compositionRef: {name: %s-2}}}"
            .formatted(namespace.name()));

    awaitHeld(XR, "a");
    assertThat(secrets()).isEqualTo(before);
  }

  @Test
  void aPassingAnswerThatComesWithAnUnrelatedEditDeletesNothing() {
    Map<String, String> before = ready("secrets: [a]");

    assertThat(ready("secrets: [a], flake: true")).isEqualTo(before);
  }

  @Test
  void aFieldThatTheXrdLosesIsNoRequestAndTheHoldIsCounted() throws IOException {
    String crate = Puppet.BUNDLE.replace("bundle", "crate").replace("Bundle", "Crate");
    String open = "x-kubernetes-preserve-unknown-fields: true";
    cluster.grantFor(Ran.file(crate));
    CompositeCluster.define(namespace, crate.replace(open, "").replace("keys: {", "secrets: {"));
    namespace.apply(Puppet.xr("x", "secrets: [a]").replace("Bundle", "Crate"));
    namespace.awaitReady("crate/x");
    Map<String, String> before = secrets();

    namespace.apply(crate.replace(open, ""));
    eventually(() -> assertThat(namespace.get("crate/x").path("spec").has("secrets")).isFalse());
    whileStopped(() -> namespace.patch("crate/x", "spec: {value: unrelated}"));

    awaitHeld("crate/x", "a");
    eventually(
        () ->
            assertThat(metrics())
                .contains(
                    "jackdaw_held_deletions{definition=\"crates.test.jackdaw.dev\",reason=\"prune\"} 1"));
    assertThat(secrets()).isEqualTo(before);
  }

  @Test
  void anApprovalOnTheXrItsXrdOrItsCompositionDeletesOnlyWhatItNames() {
    ready("secrets: [a, b, c, d]");
    String composition = "composition/" + namespace.name();
    for (var approver : Map.of("a", XR, "b", XRD, "c", composition).entrySet()) {
      String secret = secret(approver.getKey());
      namespace.apply(composition("omit: " + approver.getKey()));
      Hold hold = awaitHeld(XR, approver.getKey()).getFirst();
      String revisions = namespace.kubectl("get", "compositionrevisions", "-o", "name");

      String value = approver.getValue().equals(XR) ? hold.token() : hold.edit().orElseThrow();
      namespace.kubectl("annotate", approver.getValue(), Approvals.APPROVE + "=typo," + value);

      namespace.awaitAbsent(secret);
      awaitHeld(XR);
      assertThat(namespace.kubectl("get", "compositionrevisions", "-o", "name"))
          .isEqualTo(revisions);
    }
    namespace.apply(composition("omit: d"));
    awaitHeld(XR, "d");
    eventually(() -> assertThat(secrets()).containsOnlyKeys("a", "b", "c", "d"));
  }

  @Test
  void diffShowsAHoldBeforehandWithTheValueThatApprovesIt() {
    ready("secrets: [a, b]");
    String a = secret("a");
    String edited = composition("omit: a");

    assertThat(diff(Puppet.composition(namespace.name()) + "\n---\n" + xr("secrets: [b]")))
        .contains("delete Secret (resource a)")
        .doesNotContain("hold");
    String predicted = diff(edited);
    Matcher value = Pattern.compile("a@\\w+\\.\\.\\w+").matcher(predicted);
    assertThat(predicted).contains("hold the deletion of Secret (resource a)");
    assertThat(value.find()).as(predicted).isTrue();
    String approved =
        edited.replace(
            "metadata: {",
            "metadata: {annotations: {%s: '%s'}, ".formatted(Approvals.APPROVE, value.group()));
    assertThat(diff(approved)).contains("delete Secret (resource a)", "approved");

    namespace.apply(approved);
    namespace.awaitAbsent(a);
  }

  private String diff(String files) {
    Path all = Ran.file(Puppet.BUNDLE.split("---\n", -1)[0] + "---\n" + files);
    Ran ran = cluster.run("diff", all, "-n", namespace.name(), puppet.flag());
    return ran.stdout() + ran.stderr();
  }

  @Test
  void aReleasedObjectOutlivesTheXrAndAHeldOneGoesWithIt() {
    ready("secrets: [a, b]");
    String a = secret("a");
    String b = secret("b");
    namespace.apply(composition("omit: a"));

    namespace.kubectl(
        "annotate", XR, Approvals.RELEASE + "=" + awaitHeld(XR, "a").getFirst().token());
    awaitHeld(XR);
    assertThat(refs()).hasSize(1);
    assertThat(Metadata.of(namespace.get(a)).controllerUid()).isEmpty();
    assertThat(cluster.log()).containsPattern("Released.*asked to be kept");
    namespace.apply(composition("omit: b"));
    awaitHeld(XR, "b");
    namespace.kubectl("delete", XR);

    namespace.awaitAbsent(b);
    assertThat(Metadata.of(namespace.get(a)).name()).isNotEmpty();
  }

  @Test
  void aKeyThatTakesAnotherKindForAWhileGetsItsOldObjectBack() {
    Map<String, String> before = ready("secrets: [a]");
    namespace.apply(composition("secretKind: ConfigMap"));
    awaitHeld(XR, "a");
    namespace.awaitReady(XR);

    namespace.apply(Puppet.composition(namespace.name()));

    awaitHeld(XR);
    assertThat(secrets()).isEqualTo(before);
    assertThat(refs().findValuesAsString("kind")).containsExactly("Secret");
  }

  @Test
  void aNestedXrDeletesOnlyIfTheOuterEditWasARequest() {
    ready("inner: [a, b, c]");
    namespace.awaitReady("bundle/inner");
    String c = secret("c");
    Map<String, String> before = secrets();

    ready("inner: [a, b]");
    namespace.awaitAbsent(c);
    namespace.apply(composition("omit: a"));

    awaitHeld("bundle/inner", "a");
    assertThat(secrets()).containsEntry("a", before.get("a"));
    String b = secret("b");
    ready("inner: [a]");
    namespace.awaitAbsent(b);
    awaitHeld("bundle/inner", "a");
  }

  @Test
  void aDeletedXrdWaitsForItsXrsWithDataAndCanBeBroughtBack() {
    String chest = Puppet.BUNDLE.replace("bundle", "chest").replace("Bundle", "Chest");
    String xrd = "xrd/chests.test.jackdaw.dev";
    cluster.grantFor(Ran.file(chest));
    CompositeCluster.define(namespace, chest);
    namespace.apply(
        (Puppet.xr("x", "secrets: [a]") + "\n---\n" + Puppet.xr("plain", "keys: [a]"))
            .replace("Bundle", "Chest"));
    List.of("chest/x", "chest/plain").forEach(namespace::awaitReady);
    Map<String, String> before = secrets();

    namespace.kubectl("delete", xrd, "--wait=false");
    namespace.awaitAbsent("chest/plain");
    assertThat(namespace.awaitCondition(xrd, "DeletionHeld", "True"))
        .contains(namespace.name() + "/x");

    namespace.kubectl("delete", xrd, "--cascade=orphan", "--timeout=2m");
    CompositeCluster.define(namespace, chest);
    namespace.patch("chest/x", "spec: {value: again}");
    namespace.awaitReady("chest/x");
    assertThat(secrets()).isEqualTo(before);

    namespace.kubectl("delete", xrd, "--wait=false");
    namespace.kubectl("delete", "chest/x");
    namespace.awaitAbsent(xrd);
  }

  @Test
  void aNamespaceStaysForAsLongAsSomethingInItIsHeld() {
    String parcel =
        Puppet.BUNDLE
            .replace("bundle", "parcel")
            .replace("Bundle", "Parcel")
            .replace("  group:", "  scope: Cluster\n  group:");
    String home = namespace.name() + "-home";
    cluster.grantFor(Ran.file(parcel));
    CompositeCluster.define(namespace, parcel);
    namespace.apply(
        Puppet.xr(
                "x",
"""
extra: {home: {apiVersion: v1, kind: Namespace, metadata: {name: %s, annotations: {jackdaw.dev/prune-policy: Automatic}}},
        data: {apiVersion: v1, kind: Secret, metadata: {name: data, namespace: %1$s}}}
"""
                    .formatted(home))
            .replace("Bundle", "Parcel"));
    namespace.awaitReady("parcel/x");

    namespace.apply(parcel.replaceAll("(?s)- step: compose.*(- step: judge)", "$1"));
    Hold hold = awaitHeld("parcel/x", "data").getFirst();
    assertThat(namespace.get("parcel/x").at("/spec/crossplane/resourceRefs")).hasSize(2);
    namespace.kubectl("annotate", "parcel/x", Approvals.RELEASE + "=" + hold.token());

    awaitHeld("parcel/x");
    Metadata kept = Metadata.of(namespace.get("namespace/" + home));
    assertThat(kept.name()).isEqualTo(home);
    assertThat(kept.isTerminating()).isFalse();
    assertThat(kept.controllerUid()).isEmpty();
  }
}
