package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.crossplane.model.Xr;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** XRs that are restored, replaced or deleted in ways that lose their records. */
class CompositeRestoreTest extends CompositeCase {
  @Test
  void aRestoredResourceThatTheFirstRunLeavesOutIsHeldOrPrunedAndGoesWithItsXr() {
    ready("secrets: [a, b], keys: [c]");
    List<JsonNode> backup = backUp();
    namespace.kubectl("delete", XR, "--cascade=foreground");
    namespace.apply(composition("omit: a"));
    eventually(
        () ->
            assertThat(namespace.kubectl("get", "compositionrevisions", "-o", "json"))
                .contains("\"omit\""));
    backup.getLast().withObject("/spec").remove("keys");

    Map<String, String> restored = restore(backup, namespace);

    awaitHeld(XR, "a");
    assertThat(secrets()).isEqualTo(restored);
    eventually(
        () -> assertThat(namespace.list("configmaps")).noneMatch(name -> name.contains("/x-")));
    namespace.kubectl("delete", XR);
    eventually(() -> assertThat(namespace.list("secrets")).isEmpty());
  }

  @Test
  void aResourceThatHadLostItsLabelIsTakenBackToo() {
    ready("secrets: [a]");
    String a = secret("a");
    namespace.apply(composition("omit: a"));
    awaitHeld(XR, "a"); // So that no apply puts the label back.
    namespace.kubectl("label", a, Xr.LABEL + "-");
    namespace.await(a, "metadata: {annotations: {%s: x}}".formatted(Xr.LOST_LABEL));
    List<JsonNode> backup = List.of(namespace.get(a), namespace.get(XR));
    assertThat(Metadata.of(backup.getFirst()).labels().has(Xr.LABEL)).isFalse();
    namespace.kubectl("delete", XR, "--cascade=foreground");

    restore(backup, namespace);

    namespace.awaitReady(XR);
    assertThat(namespace.list("secrets")).containsExactly(a);
    namespace.kubectl("delete", XR);
    eventually(() -> assertThat(namespace.list("secrets")).isEmpty());
  }

  @Test
  void anUnownedObjectWithoutThisXrsNameOnItIsNotTakenForARestoredOne() {
    namespace.apply(
"""
{apiVersion: v1, kind: ConfigMap, metadata: {name: keyed, annotations: {%1$s: a}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: labelled, annotations: {%1$s: b}, labels: {%2$s: other}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: named, annotations: {%1$s: c, %3$s: other}}}
"""
            .formatted(Xr.KEY, Xr.LABEL, Xr.LOST_LABEL));
    List<String> names = List.of("keyed", "labelled", "named");
    List<JsonNode> before = names.stream().map(name -> namespace.get("cm/" + name)).toList();
    List<String> refs =
        names.stream().map("{apiVersion: v1, kind: ConfigMap, name: %s}"::formatted).toList();

    namespace.apply(Puppet.xr("x", "crossplane: {resourceRefs: %s}".formatted(refs)));

    namespace.awaitReady(XR);
    assertThat(refs()).isEmpty();
    assertThat(names).map(name -> namespace.get("cm/" + name)).isEqualTo(before);
  }

  @Test
  void aCopyInAnotherNamespaceTakesTheCopiesAndLeavesTheOriginalsAlone() {
    Map<String, String> originals = ready("secrets: [a, b]");
    Namespace other = cluster.newNamespace();

    Map<String, String> copies = restore(backUp(), other);

    other.awaitReady(XR);
    assertThat(secretsIn(other)).isEqualTo(copies);
    assertThat(ready("secrets: [a, b], value: touched")).isEqualTo(originals);
    other.kubectl("delete", XR);
    eventually(() -> assertThat(other.list("secrets")).isEmpty());
    assertThat(secrets()).isEqualTo(originals);
  }

  @Test
  void aReplacedXrKeepsWhatItHadAndHeldWithOrWithoutARunningController() {
    ready("secrets: [a, b, c]");
    List<JsonNode> backup = backUp();
    namespace.kubectl("delete", XR, "--cascade=foreground");
    // Restored, so that the names no longer follow from the XR's UID.
    Map<String, String> before = restore(backup, namespace);
    namespace.awaitReady(XR);
    namespace.apply(composition("omit: a"));
    awaitHeld(XR, "a");
    String c = secret("c");

    replace("secrets: [a, b]");
    namespace.awaitAbsent(c);
    awaitHeld(XR, "a");
    whileStopped(() -> replace("secrets: [a, b]"));

    awaitHeld(XR, "a");
    assertThat(refs()).hasSize(2);
    assertThat(namespace.list("secrets")).hasSize(2);
    assertThat(before).containsAllEntriesOf(secrets());
  }

  @Test
  void deletingWithCascadeOrphanKeepsEveryResource() {
    Map<String, String> before = ready("secrets: [a, b, c, d, e, f], ttl: 1");

    namespace.kubectl("delete", XR, "--cascade=orphan");

    assertThat(secrets()).isEqualTo(before);
    assertThat(CompositeCluster.composed(namespace, "secrets", "x").values())
        .allMatch(secret -> Metadata.of(secret).controllerUid().isEmpty());
  }

  @Test
  void deletingAnXrdWithCascadeOrphanKeepsItsXrs() {
    String crate = Puppet.BUNDLE.replace("bundle", "crate").replace("Bundle", "Crate");
    cluster.grantFor(Ran.file(crate));
    CompositeCluster.define(namespace, crate);
    namespace.apply(Puppet.xr("x", "secrets: [a]").replace("Bundle", "Crate"));
    namespace.awaitReady("crate/x");
    Map<String, String> before = secrets();

    namespace.kubectl("delete", "xrd/crates.test.jackdaw.dev", "--cascade=orphan", "--timeout=2m");

    assertThat(namespace.list("crates")).hasSize(1);
    assertThat(secrets()).isEqualTo(before);
  }

  @Test
  void anXrThatIsCreatedAgainUnseenInheritsNothing() {
    String spec = "secrets: [a], warning: take care";
    ready(spec);
    // The old XR's last pass waits for the function, so none sees it gone.
    namespace.patch(XR, "spec: {fault: slow}");
    namespace.patch(XR, "metadata: {finalizers: null}");

    namespace.kubectl("replace", "--force", "-f", Ran.file(xr(spec)).toString());

    namespace.awaitReady(XR);
    String ofNewXr = "--field-selector=involvedObject.uid=" + Metadata.of(namespace.get(XR)).uid();
    eventually(() -> assertThat(namespace.kubectl("get", "events", ofNewXr)).contains("take care"));
    namespace.kubectl("label", "secret/" + refs().at("/0/name").asString(), "unready=yes");
    namespace.awaitCondition(XR, "Ready", "False");
  }

  @Test
  void aResourceWhoseLabelsAWebhookReplacesIsWatchedHeldAndDeleted() throws Exception {
    try (var _ = new RelabellingWebhook(namespace, cluster.sandbox)) {
      ready("secrets: [a]");
      String a = namespace.list("secrets").getFirst();
      assertThat(Metadata.of(namespace.get(a)).labels().propertyNames()).containsExactly("team");

      namespace.kubectl("delete", a);
      namespace.await(a, "{}");
      String uid = Metadata.of(namespace.get(a)).uid();
      whileStopped(() -> namespace.apply(composition("omit: a")));
      assertThat(awaitHeld(XR, "a").getFirst().uid()).isEqualTo(uid);
      namespace.apply(Puppet.composition(namespace.name()));
      awaitHeld(XR);
      namespace.awaitCondition(XR, "Responsive", "True");

      ready("secrets: []");
      namespace.awaitAbsent(a);
    }
  }

  private void replace(String spec) {
    namespace.replace(xr(spec));
  }
}
