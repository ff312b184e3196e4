package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.sandbox.AuditRecord;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/**
 * An instance has the name of a DynamoDB Table that someone made by hand. Were the Table taken, its
 * {@code tableName} would change, and ACK would leave the data behind for a new, empty table.
 */
class OrdersTest {
  private static final String TABLE = "tables.dynamodb.services.k8s.aws/orders";

  private static final String HAND_MADE =
      """
      apiVersion: dynamodb.services.k8s.aws/v1alpha1
      kind: Table
      metadata: {name: orders}
      spec:
        tableName: orders-production
        billingMode: PAY_PER_REQUEST
        attributeDefinitions: [{attributeName: orderId, attributeType: S}]
        keySchema: [{attributeName: orderId, keyType: HASH}]
      """;

  private static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata: {name: order-store}
      spec:
        schema:
          apiVersion: v1alpha1
          kind: OrderStore
          spec: {partitionKey: string | default=orderId}
        resources:
          - id: table
            template:
              apiVersion: dynamodb.services.k8s.aws/v1alpha1
              kind: Table
              metadata: {name: "${schema.metadata.name}"}
              spec:
                tableName: ${schema.metadata.namespace}-${schema.metadata.name}
                billingMode: PAY_PER_REQUEST
                attributeDefinitions: [{attributeName: "${schema.spec.partitionKey}", attributeType: S}]
                keySchema: [{attributeName: "${schema.spec.partitionKey}", keyType: HASH}]
          - id: settings
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: "${schema.metadata.name}"}
              data: {table: "${table.spec.tableName}"}
      """;

  private final Cluster cluster = Cluster.shared();
  private final Namespace shop = cluster.newNamespace();

  @BeforeEach
  void installTheTableKind() {
    Path crd = Checkout.path("../shared/corpus/crds/dynamodb.services.k8s.aws/tables.yaml");
    assumeTrue(Files.exists(crd), "ACK's CRD is not at " + crd);
    Sandbox.shared().install(Checkout.read(crd));
  }

  @Test
  void theManualsDefinitionForTerraformsTableRendersAcksAnnotations() {
    String example =
        Checkout.read("docs/guides/moving-in.md").split("```yaml\n", -1)[1].split("```", -1)[0];
    ObjectNode definition =
        Json.object().put("apiVersion", "kro.run/v1alpha1").put("kind", "ResourceGraphDefinition");
    definition.putObject("metadata").put("name", "moved-table");
    definition.set("spec", Yaml.parse(example).getFirst());
    definition.withObject("/spec/schema").put("apiVersion", "v1").put("kind", "MovedTable");
    shop.define(definition.toString());

    shop.apply(
        "{apiVersion: kro.run/v1, kind: MovedTable, metadata: {name: orders}, spec: {tableName: legacy}}");

    shop.await(
        TABLE,
        "metadata: {annotations: {services.k8s.aws/adoption-fields: '{\"tableName\":\"legacy\"}'}}");
  }

  @Test
  void theHandMadeTableStaysByteForByteAsItWas() {
    shop.apply(HAND_MADE);
    String before = stored();
    shop.define(DEFINITION);

    shop.apply(
        "{apiVersion: kro.run/v1alpha1, kind: OrderStore, metadata: {name: orders}, spec: {}}");

    assertThat(shop.awaitCondition("orderstore/orders", "Ready", "False"))
        .contains(
            "Table %s/orders already exists".formatted(shop.name()), "jackdaw.dev/adoptable=true")
        .endsWith("would overwrite spec.tableName")
        .doesNotContain("orders-production");
    shop.assertAbsent("configmap/orders");
    assertThat(stored()).isEqualTo(before);

    cluster.restartController();
    shop.kubectl("delete", "orderstore/orders", "--timeout=2m");

    assertThat(stored()).isEqualTo(before);
    assertThat(cluster.controllerRequests(shop))
        .filteredOn(request -> request.resource().equals("tables") && request.isWrite())
        .extracting(AuditRecord::code)
        .containsOnly(409);
  }

  private String stored() {
    return shop.kubectl("get", TABLE, "-o", "json", "--show-managed-fields");
  }
}
