package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A controller of its own, with no rights but those that `rbac` prints. */
class RbacTest {
  private static final String CONTROLLER = "system:serviceaccount:default:controller";
  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: least}
      spec:
        schema: {apiVersion: v1, kind: Least, spec: {key: string}}
        resources:
          - {id: token, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: token}}}
          - {id: quotas, externalRef: {apiVersion: v1, kind: LimitRange, metadata: {selector: {matchLabels: {a: b}}}}}
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "note-${schema.spec.key}"}, data: {seen: "${token.metadata.name}-${string(size(quotas))}"}}}
          - id: grant
            template:
              apiVersion: rbac.authorization.k8s.io/v1
              kind: RoleBinding
              metadata: {name: grant}
              roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
              subjects: [{kind: ServiceAccount, name: "${schema.spec.key}"}]
      """;
  private static final String INSTANCE =
      "{apiVersion: kro.run/v1, kind: Least, metadata: {name: demo}, spec: {key: one}}";

  private static Sandbox sandbox;

  private final Namespace namespace =
      new Namespace(sandbox.kubectl(), sandbox.newNamespace("rbac"));

  @BeforeAll
  static void startCluster() {
    sandbox = Sandbox.start(Sandbox.Options.defaults().withAudit());
    sandbox.install(Ran.jackdaw("crds").stdout());
    sandbox.kubectl("create", "serviceaccount", "controller").orThrow();
    for (String role : List.of("jackdaw-base", "jackdaw:least")) {
      sandbox
          .kubectl(
              "create", "clusterrolebinding", role, "--clusterrole=" + role, "--user=" + CONTROLLER)
          .orThrow();
    }
  }

  @AfterAll
  static void stopCluster() {
    sandbox.close();
  }

  @Test
  void everyRuleIsNeededAndNoOther() {
    List<JsonNode> roles = Yaml.parse(Ran.jackdaw("rbac", Ran.file(DEFINITION), "--base").stdout());
    JsonNode role = roles.getLast();
    assertThat(roles.toString()).doesNotContain("*");
    roles.forEach(this::grant);
    liveWholeLife(DEFINITION, "--as=");

    for (int i = 0; i < role.path("rules").size(); i++) {
      var lesser = (ObjectNode) role.deepCopy();
      JsonNode removed = lesser.withArrayProperty("rules").remove(i);
      grant(lesser);
      long refused = refusals();
      try (var _ = startController()) {
        namespace.apply(DEFINITION);
        namespace.apply(INSTANCE);
        Eventually.eventually(
            () ->
                assertThat(refusals())
                    .as("refusals without %s", removed)
                    .isGreaterThan(refused + 1));
        assertThat(namespace.get("least/demo").at("/status/state").asString(""))
            .as("without %s", removed)
            .isNotEqualTo("ACTIVE");

        grant(role);
        namespace.awaitReady("least/demo");
        namespace.kubectl("delete", "least/demo", "--timeout=2m");
        namespace.kubectl("delete", "rgd/least", "--timeout=2m");
        Eventually.eventually(() -> assertThat(namespace.list("graphrevisions")).isEmpty());
      }
    }
  }

  @Test
  void anAccountAndItsUsersNeedNoMoreThanTheirRoles() {
    String definition =
        DEFINITION.replace("\nspec:\n", "\nspec:\n  serviceAccountName: deployer\n");
    namespace.kubectl("create", "serviceaccount", "deployer");
    List<JsonNode> roles =
        Yaml.parse(
            Ran.jackdaw(
                    "rbac",
                    Ran.file(definition),
                    "--base",
                    "--service-account",
                    "--users",
                    "-n",
                    namespace.name())
                .stdout());
    assertThat(roles.get(1).toString()).contains("impersonate").doesNotContain("create", "delete");
    roles.forEach(this::grant);

    namespace.kubectl(
        "create", "rolebinding", "user", "--clusterrole=jackdaw:least:user", "--user=author");

    liveWholeLife(definition, "--as=author");
  }

  private void liveWholeLife(String definition, String asUser) {
    namespace.kubectl("create", "secret", "generic", "token");
    long refused = refusals();
    try (var _ = startController()) {
      namespace.define(definition);
      namespace.kubectl("apply", "-f", Ran.file(INSTANCE).toString(), asUser);
      namespace.awaitReady("least/demo");
      namespace.define(
          definition
              .replace("{key: string}", "{key: 'string | description=\"Edited\"'}")
              .replace("seen:", "read:"));
      namespace.kubectl("apply", "-f", Ran.file(INSTANCE.replace("one", "two")).toString(), asUser);
      namespace.await("configmap/note-two", "data: {read: token-0}");
      namespace.awaitAbsent("configmap/note-one");
      namespace.kubectl("delete", "least/demo", "--timeout=2m", asUser);
      assertThat(namespace.list("configmaps,rolebindings"))
          .noneMatch(name -> name.contains("note-") || name.endsWith("/grant"));
      namespace.kubectl("delete", "rgd/least", "--timeout=2m");
      Eventually.eventually(() -> assertThat(namespace.list("graphrevisions")).isEmpty());
    }
    assertThat(forbidden().skip(refused)).isEmpty();
  }

  private void grant(JsonNode object) {
    sandbox.kubectl().runWithInput(object.toString(), "apply", "-f", "-").orThrow();
  }

  private static Program startController() {
    return Program.start(
        "controller",
        Cluster.against(
            sandbox.kubeconfigFor("default", "controller"),
            Program.jackdaw("controller", "--instance-requeue-interval=500ms")));
  }

  private static long refusals() {
    return forbidden().count();
  }

  private static Stream<AuditRecord> forbidden() {
    return sandbox.auditLog().stream()
        .filter(request -> request.user().equals(CONTROLLER) && request.code() == 403);
  }
}
