package dev.jackdaw.cli;

import static dev.jackdaw.cli.StoreCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.crossplane.model.CrossplaneKinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What people can do and see with Kubernetes' {@code edit} and {@code view} in one namespace. */
@Tag("cluster")
class NamespaceUserTest {
  private static final String RESOURCES =
      """
      {id: keys, forEach: [{letter: "${['x']}"}], template: {apiVersion: v1, kind: Secret, metadata: {name: "key-${letter}"}}},
      {id: gate, readyWhen: ["${gate.data.state == 'open'}"], template: {apiVersion: v1, kind: ConfigMap, metadata: {name: gate}, data: {state: "${schema.spec.state}", keys: "${string(size(keys))}"}}},
      {id: after, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: after}, data: {k: "${gate.metadata.name}"}}}""";

  @RegisterExtension final StoreCluster cluster = new StoreCluster();

  @Test
  void anEditorMakesAnInstanceAndAViewerSeesWhyItWaitsAndWhatIsHidden() {
    String definition = cluster.definition("state: string", RESOURCES);
    cluster.define(definition);
    cluster.apply(Transcript.in(Golden.ROOT, definition, "rbac", "-", "--users").stdout());
    Path viewer = userWith("view");
    userWith("edit");
    String kinds = cluster.name + "s.kro.run";
    eventually(
        () -> assertThat(can("edit", "delete", kinds) && can("view", "watch", kinds)).isTrue());
    assertThat(can("view", "patch", kinds)).isFalse();
    assertThat(can("edit", "update", kinds, "--subresource=status")).isFalse();
    assertThat(can("edit", "list", "resourcegraphdefinitions", "-A")).isFalse();
    cluster
        .sandbox()
        .kubectl()
        .runWithInput(cluster.instance("a", "state: shut"), "apply", "-f", "-", as("edit"))
        .orThrow();

    awaitTree(
        viewer,
        """
        KIND NS/a  waiting
        │ you may not list secrets in NS, so some of its objects may be missing here
        │ you may not list definitions, so this shows only the objects that exist and what the status says
        └─ gate: ConfigMap NS/gate  waiting
             ConfigMap NS/gate is not ready: readyWhen ${gate.data.state == 'open'} is false
        """);
    assertThat(explain(viewer, cluster.name + "x/a").stderr())
        .contains(
            "the cluster serves no custom kind", "did you mean `%s`?".formatted(cluster.kind));
    assertThat(
            Transcript.of(
                "explain", cluster.name + "/a", "-n", "default", "--kubeconfig=" + viewer))
        .returns(2, Transcript::exitCode)
        .satisfies(run -> assertThat(run.stderr()).contains("forbidden"));

    cluster.kubectl(
        "create",
        "clusterrole",
        cluster.name,
        "--verb=list",
        "--resource=resourcegraphdefinitions");
    cluster.kubectl(
        "create",
        "clusterrolebinding",
        cluster.name,
        "--clusterrole=" + cluster.name,
        "--serviceaccount=" + cluster.namespace + ":view");
    String hidden =
        """
        │ you may not list secrets in NS, so some of its objects may be missing here
        │ you may not list revisions, so the definition's present spec is used here
        ├─ keys: Secret  unknown
        │  │ you cannot read it: FORBIDDEN
        │  └─ Secret  unknown
        │       you cannot read it
        """;
    awaitTree(
        viewer,
        "KIND NS/a  waiting\n"
            + hidden
            + """
            ├─ gate: ConfigMap NS/gate  waiting
            │    ConfigMap NS/gate is not ready: readyWhen ${gate.data.state == 'open'} is false
            └─ after: ConfigMap  blocked
                 its dependency "gate" is not ready
            """);
    cluster.apply(cluster.instance("a", "state: open"));
    awaitTree(
        viewer,
        "KIND NS/a  ready\n"
            + hidden
            + """
            ├─ gate: ConfigMap NS/gate  ready
            └─ after: ConfigMap NS/after  ready
            """);
  }

  @Test
  void aViewerFollowsANestedInstanceAndAnXr() {
    String inner = cluster.definition("state: string", RESOURCES);
    String outer =
        cluster
            .definition(
                "",
                "{id: part, template: {apiVersion: kro.run/v1, kind: PART, metadata: {name: in}, spec: {state: shut}}}")
            .replace(cluster.name, cluster.name + "outer")
            .replace(cluster.kind, cluster.kind + "Outer")
            .replace("PART", cluster.kind);
    cluster.define(inner);
    cluster.apply(outer);
    cluster.awaitReady("rgd/" + cluster.name + "outer");
    cluster.apply(cluster.instance("a", "").replace(cluster.kind, cluster.kind + "Outer"));
    cluster.apply(
        Transcript.in(Golden.ROOT, inner + "---\n" + outer, "rbac", "-", "--users").stdout());
    Path viewer = userWith("view");
    eventually(
        () ->
            assertThat(explain(viewer, cluster.name + "outer/a").stdout())
                .containsSubsequence(
                    "Outer %s/a  ready".formatted(cluster.namespace),
                    "part: %s %s/in  waiting".formatted(cluster.kind, cluster.namespace),
                    "you may not list secrets",
                    "gate: ConfigMap %s/gate  waiting".formatted(cluster.namespace)));

    cluster
        .sandbox()
        .install(
            """
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: sheds.viewer.example.com},
             spec: {group: viewer.example.com, scope: Namespaced, names: {kind: Shed, plural: sheds},
               versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}""");
    cluster.apply(
        """
        {apiVersion: viewer.example.com/v1, kind: Shed, metadata: {name: x, namespace: %s},
         spec: {crossplane: {resourceRefs: [{apiVersion: v1, kind: Secret, name: key-x}]}}}"""
            .formatted(cluster.namespace));
    String account = "--serviceaccount=" + cluster.namespace + ":view";
    cluster.kubectl("create", "role", "sheds", "--verb=get", "--resource=sheds");
    cluster.kubectl("create", "rolebinding", "sheds", "--role=sheds", account);
    cluster.kubectl(
        "create",
        "clusterrole",
        cluster.name,
        "--verb=list",
        "--resource=resourcegraphdefinitions");
    cluster.kubectl(
        "create", "clusterrolebinding", cluster.name, "--clusterrole=" + cluster.name, account);
    eventually(
        () ->
            assertThat(explain(viewer, "shed/x").stderr())
                .as("with no Crossplane, it cannot be an XR")
                .contains("no definition in the cluster makes the kind"));
    CrossplaneKinds.crds().forEach(crd -> cluster.sandbox().install(crd.toString()));
    eventually(
        () ->
            assertThat(explain(viewer, "shed/x").stdout())
                .containsSubsequence("Shed", "key-x  unknown", "you cannot read it"));
  }

  @Test
  void aClusterScopedKindIsNotAddedToTheBuiltInRoles() {
    String definition =
        cluster
            .definition(
                "",
                "{id: home, template: {apiVersion: v1, kind: Namespace, metadata: {name: home}}}")
            .replace("schema: {", "schema: {scope: Cluster, ");

    assertThat(Transcript.in(Golden.ROOT, definition, "rbac", "-", "--users").stdout())
        .contains(cluster.name + ":user")
        .doesNotContain("aggregate-to-edit", "aggregate-to-view");
  }

  private Path userWith(String role) {
    cluster.kubectl("create", "serviceaccount", role);
    cluster.kubectl(
        "create",
        "rolebinding",
        role,
        "--clusterrole=" + role,
        "--serviceaccount=" + cluster.namespace + ":" + role);
    return cluster.sandbox().kubeconfigFor(cluster.namespace, role);
  }

  private String as(String account) {
    return "--as=system:serviceaccount:" + cluster.namespace + ":" + account;
  }

  private boolean can(String account, String... request) {
    var words = new ArrayList<>(List.of("auth", "can-i", "-n", cluster.namespace, as(account)));
    words.addAll(List.of(request));
    String answer = cluster.sandbox().kubectl(words.toArray(String[]::new)).stdout().strip();
    assertThat(answer).isIn("yes", "no");
    return answer.equals("yes");
  }

  private Transcript explain(Path user, String subject) {
    return Transcript.of("explain", subject, "-n", cluster.namespace, "--kubeconfig=" + user);
  }

  private void awaitTree(Path user, String expected) {
    eventually(
        () -> {
          Transcript run = explain(user, cluster.name + "/a");
          String tree =
              run.stdout()
                  .replaceAll("secrets \"key-x\" is forbidden.*", "FORBIDDEN")
                  .replace(cluster.namespace, "NS")
                  .replace(cluster.kind, "KIND");
          assertThat(tree).as(run.stderr()).isEqualTo(expected);
        });
  }
}
