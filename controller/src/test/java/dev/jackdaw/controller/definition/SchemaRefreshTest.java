package dev.jackdaw.controller.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Sandbox;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * The sandbox cannot be upgraded. A kind whose CRD is hidden from the catalog stands in for a
 * built-in one, since it too is known only by what the server publishes.
 */
@Tag("cluster")
class SchemaRefreshTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final JsonNode SPEC =
      Yaml.parse(
              """
              schema: {apiVersion: v1, kind: Upgraded}
              resources:
                - id: gadget
                  template:
                    apiVersion: refresh.example.com/v1
                    kind: Gadget
                    metadata: {name: gadget}
                    spec: {newer: value}
              """)
          .getFirst();

  private final Sandbox sandbox = Sandbox.shared();

  @Test
  void aFieldThatAnUpgradeAddsIsAcceptedAndNothingElseIsCompiledAgain() {
    installGadgets("older");
    try (var api = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
        var noCrds =
            Informer.start(
                api,
                ListOptions.all(Crds.TYPE).named("none"),
                Informer.Options.PLAIN,
                (_, _) -> {})) {
      var discovery = new Discovery(api);
      var gadget = ApiKind.of("refresh.example.com/v1", "Gadget");
      await().atMost(PATIENCE).until(() -> discovery.find(gadget).isPresent());
      var catalog = new ClusterCatalog(api, discovery, noCrds);
      var compilations =
          new CompilationCache(
              "upgraded",
              new Compiler(catalog, Compiler.Options.DEFAULTS),
              catalog,
              new Dependents<>(),
              new DefinitionMetrics(new Metrics().newMeters(), 1, () -> 0));
      assertThat(compilations.of(SPEC, Imports.none("upgraded")))
          .isInstanceOf(Compilation.Rejected.class);

      installGadgets("newer");
      var refreshes = new AtomicInteger();
      try (var _ =
          new SchemaRefresh(discovery, Duration.ofMillis(50), refreshes::incrementAndGet)) {
        await()
            .atMost(PATIENCE)
            .until(
                () ->
                    compilations.of(SPEC, Imports.none("upgraded"))
                        instanceof Compilation.Accepted);

        Compilation accepted = compilations.of(SPEC, Imports.none("upgraded"));
        int soFar = refreshes.get();
        await().atMost(PATIENCE).until(() -> refreshes.get() > soFar + 1);
        assertThat(compilations.of(SPEC, Imports.none("upgraded"))).isSameAs(accepted);
      }
    }
  }

  private void installGadgets(String field) {
    sandbox.install(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: gadgets.refresh.example.com}
        spec:
          group: refresh.example.com
          names: {kind: Gadget, plural: gadgets}
          scope: Namespaced
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties: {spec: {type: object, properties: {%s: {type: string}}}}
        """
            .formatted(field));
  }
}
