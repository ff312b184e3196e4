package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** On a cluster of its own, since the command looks at every definition. */
class PortabilityTest {
  private static String definition(String kind, String field, String policies) {
    return """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: %s}
        spec:
          schema: {apiVersion: v1, kind: %s, spec: {size: "%s"}}
          resources:
            - {id: data, %s template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}}}
        """
        .formatted(kind.toLowerCase(Locale.ROOT), kind, field, policies);
  }

  private static String instance(String kind, String name) {
    return "{apiVersion: kro.run/v1, kind: %s, metadata: {name: %s}, spec: {}}"
        .formatted(kind, name);
  }

  @Test
  void itListsWhatKroWouldTreatDifferentlyAndExitsByIt() {
    try (Sandbox sandbox = Sandbox.start()) {
      Path kubeconfig = sandbox.kubeconfig();
      sandbox.install(run(0, kubeconfig, "crds").stdout());
      var shop = new Namespace(sandbox.kubectl(), "default");
      try (var _ =
          Program.start("controller", Cluster.against(kubeconfig, Program.jackdaw("controller")))) {
        shop.define(
            definition("Plain", "integer", "deletionPolicy: Delete, adoptionPolicy: Adopt,"));
        shop.apply(instance("Plain", "fine"));
        shop.awaitReady("plain/fine");
        assertThat(run(0, kubeconfig, "portability").stdout()).isEmpty();

        shop.define(definition("Plain", "integer", ""));
        shop.define(
            definition("Store", "integer", "deletionPolicy: Orphan, ignoreFields: [data],"));
        shop.define(definition("Spaced", "integer | default=1 ", ""));
        shop.define(
            definition("Unset", "integer", "")
                .replace(
                    "kind: ConfigMap,",
                    """
                    kind: ConfigMap, immutable: "${true ? optional.none() : optional.of(true)}", \
                    data: {a: "${schema.metadata.?name}", b: "${omit()}"},"""));
        shop.kubectl("create", "configmap", "taken");
        shop.apply(instance("Plain", "taken"));
        shop.apply(instance("Store", "orders"));
        shop.awaitReady("store/orders");
        shop.awaitCondition("plain/taken", "Ready", "False");
      }
      Program listing = run(1, kubeconfig, "portability");
      assertThat(listing.stderr())
          .contains("Plain default/taken is not ACTIVE")
          .doesNotContain("default/fine");
      assertThat(listing.stdout())
          .isEqualTo(
              """
              plain: someone else's object is in the way
                kro would take that object over, and delete it with the instance
                - Plain default/taken
              spaced: D2 at spec.schema.spec.size: kro refuses whitespace after the last marker
                kro would refuse the definition, and serve none of its instances
                (no instances)
              store: deletionPolicy: Orphan on resource "data"
                kro would delete the object when it is pruned or its instance goes
                - Store default/orders
              store: ignoreFields on resource "data"
                kro would reset data to what the template says
                - Store default/orders
              unset: E17 at spec.resources[0].template.data.b: kro needs --feature-gates CELOmitFunction=true for omit()
                kro would refuse the definition, and serve none of its instances, unless that gate is on
                (no instances)
              unset: an optional at immutable on resource "data"
                kro would apply null when it is empty, and so reset what others set there
                (no instances)
              """);

      ProcessBuilder asTenants = Program.jackdaw("controller", "--default-service-account=default");
      try (var _ = Program.start("controller", Cluster.against(kubeconfig, asTenants))) {
        shop.await("rgd/plain", "status: {serviceAccountName: default}");
      }
      assertThat(
              Json.parse(run(1, kubeconfig, "portability", "-o", "json").stdout())
                  .at("/findings/0")
                  .toString())
          .contains(
              "--default-service-account=default", "with its own account", "\"name\":\"fine\"");

      Program refused = run(2, sandbox.kubeconfigFor("default", "default"), "portability");
      assertThat(refused.stdout()).isEmpty();
      assertThat(refused.stderr()).contains("cannot list");
    }
  }

  private static Program run(int expectedExit, Path kubeconfig, String... arguments) {
    ProcessBuilder command = Program.jackdaw(arguments);
    command.environment().put("KUBECONFIG", kubeconfig.toString());
    Program program = Program.start(arguments[0], command);
    assertThat(program.awaitExit()).as(program.stderr()).isEqualTo(expectedExit);
    return program;
  }
}
