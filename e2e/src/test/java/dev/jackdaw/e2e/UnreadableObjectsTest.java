package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static dev.jackdaw.e2e.PodSizedCluster.field;
import static dev.jackdaw.e2e.PodSizedCluster.submit;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The API server stores objects that are past a parser's usual limits. Each must fail alone. */
class UnreadableObjectsTest {
  private static final String TOO_DEEP = "nested past the limit of 500 levels";
  private static PodSizedCluster cluster;

  private final Namespace tenant = cluster.newNamespace();

  @BeforeAll
  static void start() {
    cluster = new PodSizedCluster();
    Namespace admin = cluster.newNamespace();
    CompositeCluster.define(admin, Puppet.BUNDLE);
    admin.define(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: blob}
        spec:
          schema: {apiVersion: v1, kind: Blob, spec: {values: object}}
          resources:
            - id: note
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}}
        """);
    admin.define(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: reader}
        spec:
          schema: {apiVersion: v1, kind: Reader}
          resources:
            - id: found
              externalRef:
                apiVersion: kro.run/v1
                kind: Blob
                metadata: {namespace: "${schema.metadata.namespace}", selector: {}}
            - id: notes
              forEach: [{blob: "${found}"}]
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "of-${blob.metadata.name}"}}
        """);
  }

  @AfterEach
  void nothingHasBroken() {
    cluster.assertUnharmed();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void anInstanceFailsAloneKeepsItsChildrenAndCanBeMendedOrDeleted() {
    submit(tenant, blob("edited", "{}"));
    awaitReady("blob/edited");
    String child = uidOf("configmap/edited");
    tenant.patch("blob/edited", values(nested(600)));
    awaitMessage("blob/edited", "the instance is " + TOO_DEEP + ", under spec.values.a");

    cluster.stop();
    submit(
        tenant,
        blob("deepest", "{\"a\":%s%s}".formatted("[".repeat(9000), "]".repeat(9000)))
            + blob("at-the-limit", nested(498))
            + blob("long-key", "{\"%s\":1}".formatted("k".repeat(60_000))));
    cluster.start();
    awaitMessage("blob/deepest", TOO_DEEP);
    awaitReady("blob/at-the-limit");
    awaitReady("blob/long-key");
    assertThat(tenant.kubectl("get", "blob/edited", "-o", "jsonpath={.spec.values}"))
        .isEqualTo(nested(600));

    tenant.patch("blob/edited", values("null"));
    awaitReady("blob/edited");
    assertThat(uidOf("configmap/edited")).isEqualTo(child);

    tenant.patch("blob/edited", values(nested(600)));
    tenant.kubectl("delete", "blobs", "--all", "--timeout=2m");
    assertThat(tenant.list("configmaps")).doesNotContain("configmap/edited", "configmap/long-key");
  }

  @Test
  void aReferencedObjectIsNotTakenForAbsent() {
    submit(tenant, blob("source", "{}") + instance("Reader", "reader"));
    awaitReady("reader/reader");
    String child = uidOf("configmap/of-source");

    tenant.patch("blob/source", values(nested(600)));
    awaitMessage("reader/reader", "source is " + TOO_DEEP);
    assertThat(uidOf("configmap/of-source")).isEqualTo(child);

    tenant.patch("blob/source", values("null"));
    awaitReady("reader/reader");
  }

  @Test
  void aChildIsNeitherMadeAgainNorLeftBehind() {
    submit(tenant, definition("Parent", "{\"b\":1}"));
    awaitReady("resourcegraphdefinition/parent");
    submit(tenant, instance("Parent", "parent"));
    awaitReady("parent/parent");
    String child = uidOf("blob/parent");

    tenant.patch("blob/parent", values(nested(600)));
    awaitMessage("parent/parent", "parent is " + TOO_DEEP);
    assertThat(uidOf("blob/parent")).isEqualTo(child);

    tenant.kubectl("delete", "parent/parent", "--timeout=2m");
    assertThat(tenant.list("blobs")).isEmpty();
  }

  @Test
  void aDefinitionOrARevisionFailsAloneAndCanBeDeleted() {
    cluster.stop();
    submit(
        tenant,
        definition("Abyss", nested(600))
            // The deepest spec whose revision can be read.
            + definition("Brink", nested(492))
            + """
            {"apiVersion": "internal.kro.run/v1alpha1", "kind": "GraphRevision",
             "metadata": {"name": "abyss-r00001"},
             "spec": {"revision": 1, "snapshot": {"name": "abyss", "generation": 1, "spec": %s}}}
            """
                .formatted(spec("Abyss", nested(600))));
    cluster.start();
    awaitMessage("resourcegraphdefinition/abyss", "past the limit of 497 levels");
    awaitMessage("graphrevision/abyss-r00001", "past the limit of 497 levels");

    awaitReady("resourcegraphdefinition/brink");
    submit(tenant, instance("Brink", "brink"));
    awaitReady("brink/brink");

    tenant.kubectl("delete", "graphrevision/abyss-r00001", "--timeout=2m");
    tenant.kubectl("delete", "resourcegraphdefinition/abyss", "--timeout=2m");
  }

  @Test
  void anXrFailsAloneKeepsItsResourcesAndCanBeDeleted() {
    String keep = "extra: {blob: {apiVersion: kro.run/v1, kind: Blob, metadata: {name: part}}}";
    tenant.apply(Puppet.xr("deep", "keys: [a]") + "\n---\n" + Puppet.xr("whole", keep));
    awaitReady("bundle/deep");
    awaitReady("bundle/whole");
    var composed = CompositeCluster.composed(tenant, "configmaps", "deep");
    String part = uidOf("blob/part");

    tenant.patch("bundle/deep", values(nested(600)));
    awaitMessage("bundle/deep", "Bundle deep is " + TOO_DEEP);
    assertThat(CompositeCluster.composed(tenant, "configmaps", "deep")).isEqualTo(composed);

    tenant.patch("blob/part", values(nested(600)));
    awaitMessage("bundle/whole", "Blob part is " + TOO_DEEP);
    assertThat(uidOf("blob/part")).isEqualTo(part);

    // This one gets as far as its function, which may have a lower limit of its own.
    submit(
        tenant,
        """
        {"apiVersion": "test.jackdaw.dev/v1", "kind": "Bundle", "metadata": {"name": "brink"},
         "spec": {"values": %s}}
        """
            .formatted(nested(498)));
    awaitMessage("bundle/brink", "Synced");
    assertThat(field(tenant, "bundle/brink", ".status").toString()).doesNotContain(TOO_DEEP);

    tenant.kubectl("delete", "bundles", "--all", "--timeout=2m");
  }

  @Test
  void aCompositionOrAnXrdSaysWhyItIsNotUsed() {
    String xrd =
        """
        {"apiVersion": "apiextensions.crossplane.io/v2", "kind": "CompositeResourceDefinition",
         "metadata": {"name": "wells.test.jackdaw.dev"},
         "spec": {"group": "test.jackdaw.dev", "names": {"kind": "Well", "plural": "wells"},
          "versions": [{"name": "v1", "served": true, "referenceable": true,
           "schema": {"openAPIV3Schema": %s}}]}}
        """
            .formatted(
                "{\"type\":\"object\",\"properties\":{\"spec\":".repeat(300)
                    + "{\"type\":\"string\"}"
                    + "}}".repeat(300));
    String composition =
        """
        {"apiVersion": "apiextensions.crossplane.io/v1", "kind": "Composition", "metadata": {"name": "well"},
         "spec": {"compositeTypeRef": {"apiVersion": "test.jackdaw.dev/v1", "kind": "Well"},
          "pipeline": [{"step": "one", "functionRef": {"name": "puppet"},
           "input": {"apiVersion": "test.jackdaw.dev/v1", "kind": "Input", "data": %s}}]}}
        """
            .formatted(nested(600));
    submit(tenant, xrd + composition);

    awaitMessage("compositeresourcedefinition/wells.test.jackdaw.dev", TOO_DEEP);
    eventually(
        () ->
            assertThat(
                    tenant.kubectl(
                        "get", "events", "-A", "--field-selector=involvedObject.name=well"))
                .contains(TOO_DEEP));
    tenant.kubectl(
        "delete",
        "composition/well",
        "compositeresourcedefinition/wells.test.jackdaw.dev",
        "--timeout=2m");
  }

  private void awaitReady(String object) {
    eventually(
        () -> {
          cluster.assertUnharmed();
          assertThat(field(tenant, object, ".status.conditions"))
              .anyMatch(
                  one ->
                      one.path("type").asString().equals("Ready")
                          && one.path("status").asString().equals("True"));
        });
  }

  private void awaitMessage(String object, String part) {
    eventually(
        () -> assertThat(field(tenant, object, ".status.conditions").toString()).contains(part));
  }

  private String uidOf(String object) {
    return field(tenant, object, ".metadata.uid").stringValue();
  }

  private static String nested(int levels) {
    return "{\"a\":".repeat(levels) + "1" + "}".repeat(levels);
  }

  private static String values(String json) {
    return "{\"spec\":{\"values\":%s}}".formatted(json);
  }

  private static String blob(String name, String values) {
    return """
    {"apiVersion": "kro.run/v1", "kind": "Blob", "metadata": {"name": "%s"}, "spec": {"values": %s}}
    """
        .formatted(name, values);
  }

  private static String instance(String kind, String name) {
    return """
    {"apiVersion": "kro.run/v1", "kind": "%s", "metadata": {"name": "%s"}, "spec": {}}
    """
        .formatted(kind, name);
  }

  private static String definition(String kind, String values) {
    return """
    {"apiVersion": "kro.run/v1alpha1", "kind": "ResourceGraphDefinition", "metadata": {"name": "%s"},
     "spec": %s}
    """
        .formatted(kind.toLowerCase(Locale.ROOT), spec(kind, values));
  }

  /** Its one child is a Blob with these values. */
  private static String spec(String kind, String values) {
    return """
    {"schema": {"apiVersion": "v1", "kind": "%s"}, "resources": [{"id": "blob", "template": %s}]}
    """
        .formatted(kind, blob("${schema.metadata.name}", values));
  }
}
