package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Showing children in Argo CD. The test annotates and deletes the instance as Argo CD would. */
class ArgoTreeTest {
  private static final String INNER =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: twig}
      spec:
        schema: {apiVersion: v1, kind: Twig}
        resources:
          - {id: leaf, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: leaf}}}
      """;
  private static final String OUTER =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: bough}
      spec:
        schema: {apiVersion: v1, kind: Bough, spec: {elsewhere: string}}
        resources:
          - {id: kept, deletionPolicy: Orphan, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}}
          - {id: far, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: "${schema.spec.elsewhere}"}}}
          - {id: wide, template: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: bough}}}
          - {id: twig, template: {apiVersion: kro.run/v1, kind: Twig, metadata: {name: twig}, spec: {}}}
          - {id: last, dependsOn: [wide], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: last}}}
      """;
  private static final String SHOW = "jackdaw.dev/show-in-argocd";
  private static final String TRACKING = "argocd.argoproj.io/tracking-id";

  private final Cluster cluster = Cluster.shared();
  private final Namespace home = cluster.newNamespace();
  private final Namespace elsewhere = cluster.newNamespace();
  private final String id = "platform:kro.run/Bough:%s/one".formatted(home.name());

  @Test
  void childrenAreShownOnlyOnRequestAndStillGoInOrderOrStay() {
    home.define(INNER);
    home.define(OUTER);
    home.apply(instance(""));
    home.awaitReady("bough/one");
    home.awaitReady("twig/twig");
    List<JsonNode> before = children();

    home.kubectl("annotate", "bough/one", TRACKING + "=" + id);
    // A pass that mends this child has seen the annotation.
    home.kubectl("delete", "configmap/last");
    home.await("configmap/last", "{}");
    assertThat(children()).isEqualTo(before);
    assertThat(home.get("configmap/last").toString()).doesNotContain("argocd");

    String shown = instance(SHOW + ": 'true'");
    assertThat(diff(shown).stdout())
        .contains("ConfigMap (resource leaf)", id, "Prune=false,Delete=false");
    home.apply(shown);
    awaitShown();
    assertThat(diff(shown).exitCode()).isZero();
    assertThat(live("portability", "-n", home.name()).stdout())
        .contains("bough: instances have " + SHOW, "twig: instances have " + SHOW);

    home.apply(instance(""));
    Eventually.eventually(
        () ->
            assertThat(children())
                .allSatisfy(
                    child ->
                        assertThat(Metadata.of(child).annotations().toString())
                            .doesNotContain("argocd")));
    home.apply(shown);
    awaitShown();

    home.patch("configmap/last", "metadata: {finalizers: [example.com/hold]}");
    home.kubectl("delete", "bough/one", "--cascade=foreground", "--wait=false");
    home.await("bough/one", "status: {state: DELETING}");
    Eventually.eventually(
        () -> assertThat(Metadata.of(home.get("configmap/last")).isTerminating()).isTrue());
    home.assertHolds("clusterrole/bough", Yaml.parse("{}").getFirst());
    home.patch("configmap/last", "metadata: {finalizers: null}");
    Eventually.eventually(
        () ->
            assertThat(home.get("bough/one").at("/metadata/finalizers").toString())
                .doesNotContain("kro.run"));
    home.assertAbsent("clusterrole/bough");
    home.assertAbsent("configmap/leaf");
    elsewhere.assertAbsent("configmap/far");
    assertThat(Metadata.of(home.get("configmap/kept")).annotations().propertyNames())
        .containsExactlyInAnyOrder(
            "argocd.argoproj.io/sync-options",
            "argocd.argoproj.io/compare-options",
            "jackdaw.dev/released-by");
  }

  @Test
  void anOrphanThatCopiesItsInstancesTrackingIsProtectedBeforeAndAfterItsRelease() {
    home.define(
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: copier}
        spec:
          schema: {apiVersion: v1, kind: Copier}
          resources:
            - id: kept
              deletionPolicy: Orphan
              template:
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: kept, labels: "${schema.metadata.labels}", annotations: "${schema.metadata.annotations}"}
        """);
    home.apply(
        """
        apiVersion: kro.run/v1
        kind: Copier
        metadata: {name: one, labels: {app.kubernetes.io/instance: platform}, annotations: {%s: '%s'}}
        spec: {}
        """
            .formatted(TRACKING, id));
    String guarded =
        "metadata: {annotations: {argocd.argoproj.io/sync-options: 'Prune=false,Delete=false',"
            + " argocd.argoproj.io/compare-options: IgnoreExtraneous}}";
    home.awaitReady("copier/one");
    home.assertHolds("configmap/kept", Yaml.parse(guarded).getFirst());
    home.kubectl("annotate", "copier/one", "jackdaw.dev/protect-from-argocd=true");
    assertThat(live("portability", "-n", home.name()).stdout())
        .contains("copier: instances have jackdaw.dev/protect-from-argocd");

    home.kubectl("delete", "copier/one", "--timeout=2m");

    home.assertHolds("configmap/kept", Yaml.parse(guarded).getFirst());
    assertThat(Metadata.of(home.get("configmap/kept")).annotations().propertyNames())
        .contains("jackdaw.dev/released-by")
        .doesNotContain(TRACKING);
  }

  @Test
  void aCreateOnlyObjectThatExistsIsProtectedOnceItHasToStay() {
    String definition =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: minter}
        spec:
          schema: {apiVersion: v1, kind: Minter}
          resources:
            - id: labelled
              updatePolicy: CreateOnly
              deletionPolicy: %1$s
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: labelled, labels: {team: a}}, data: {made: %1$s}}
            - id: annotated
              updatePolicy: CreateOnly
              deletionPolicy: %1$s
              template: {apiVersion: v1, kind: ConfigMap, metadata: {name: annotated, annotations: {%2$s}}, data: {made: %1$s}}
        """;
    String options = "argocd.argoproj.io/sync-options";
    home.define(definition.formatted("Delete", TRACKING + ": '" + id + "'"));
    home.apply(
        "{apiVersion: kro.run/v1, kind: Minter, metadata: {name: one, labels: {team: a}}, spec: {}}");
    home.awaitReady("minter/one");
    List<String> children = List.of("configmap/labelled", "configmap/annotated");
    children.forEach(
        child -> home.kubectl("annotate", child, options + "=Prune=true,Replace=true"));

    home.define(definition.formatted("Orphan", ""));

    String guarded =
        """
        metadata:
          annotations:
            %s: Replace=true,Prune=false,Delete=false
            argocd.argoproj.io/compare-options: IgnoreExtraneous
            jackdaw.dev/protect-from-argocd: 'true'
        data: {made: Delete}
        """
            .formatted(options);
    children.forEach(child -> home.await(child, guarded));
    home.kubectl("delete", "minter/one", "--timeout=2m");
    children.forEach(child -> home.assertHolds(child, Yaml.parse(guarded).getFirst()));
    assertThat(Metadata.of(home.get("configmap/annotated")).annotation(TRACKING)).isEmpty();
  }

  @Test
  void renderShowsTheAnnotations() {
    Ran rendered =
        Ran.jackdaw(
            "render",
            Ran.file(INNER),
            Ran.file(OUTER),
            Ran.file(instance("%s: 'true', %s: '%s'".formatted(SHOW, TRACKING, id))));
    assertThat(Yaml.parse(rendered.stdout()))
        .as(rendered.stderr())
        .hasSizeGreaterThanOrEqualTo(5)
        .allSatisfy(this::assertShown);
  }

  private void awaitShown() {
    Eventually.eventually(() -> assertThat(children()).allSatisfy(this::assertShown));
  }

  private void assertShown(JsonNode child) {
    Metadata metadata = Metadata.of(child);
    assertThat(metadata.annotation(TRACKING)).isEqualTo(id);
    assertThat(metadata.annotation("argocd.argoproj.io/sync-options"))
        .isEqualTo("Prune=false,Delete=false");
    assertThat(metadata.json().has("ownerReferences")).isFalse();
  }

  private List<JsonNode> children() {
    return List.of(
        home.get("configmap/kept"),
        elsewhere.get("configmap/far"),
        home.get("clusterrole/bough"),
        home.get("twig/twig"),
        home.get("configmap/leaf"));
  }

  private String instance(String annotations) {
    return """
      apiVersion: kro.run/v1
      kind: Bough
      metadata: {name: one, namespace: %s, annotations: {%s}}
      spec: {elsewhere: %s}
      """
        .formatted(home.name(), annotations, elsewhere.name());
  }

  private Ran diff(String instance) {
    return live("diff", Ran.file(INNER), Ran.file(OUTER), Ran.file(instance));
  }

  private Ran live(Object... arguments) {
    return Ran.with(Map.of("KUBECONFIG", home.client().kubeconfig().toString()), arguments);
  }
}
