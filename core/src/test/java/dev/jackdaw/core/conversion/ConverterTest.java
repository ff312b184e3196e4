package dev.jackdaw.core.conversion;

import static dev.jackdaw.core.conversion.Shops.shop;
import static dev.jackdaw.core.conversion.Shops.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class ConverterTest {
  private static final Converter CONVERTER = Converter.of(Shops.CRD);
  private static final CrdVersions VERSIONS = new CrdVersions(Shops.CRD);

  @Test
  void fieldsAreMappedOrCopiedAndAMissingSourceLeavesItsTargetUnset() {
    ObjectNode old =
        shop(
            "v1alpha1",
            "{spec: {image: a, size: 2, timeout: '30'}, status: {url: u, state: ACTIVE}}");

    ObjectNode hub = CONVERTER.convert(old, "v1");

    assertThat(hub)
        .isEqualTo(
            shop(
                "v1",
                """
                spec: {image: a, scale: {replicas: 2}, seconds: 30}
                status: {address: {url: u}, state: ACTIVE}
                """));
    assertThat(CONVERTER.convert(hub, "v1alpha1")).isEqualTo(old);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {tier: gold, scale: {replicas: 1, max: 5}} | {size: 3} | {tier: gold, scale: {replicas: 3, max: 5}}
          {scale: {replicas: 1, max: 5}} | {} | {scale: {max: 5}}
          {scale: {max: 5}} | {size: 3} | {scale: {replicas: 3, max: 5}}
          {tls: {secret: a, strict: true}} | {tls: {secret: b}} | {tls: {secret: b, strict: true}}
          {tls: {secret: a, strict: true}} | {} | {}
          {hosts: [a, b]} | {host: a, image: i} | {hosts: [a, b], image: i}
          {hosts: [a, b]} | {host: c} | {hosts: [c]}
          {ports: [{name: a, port: 1, protocol: UDP}]} | {ports: [{name: b}, {name: a, port: 2}]} | {ports: [{name: b}, {name: a, port: 2, protocol: UDP}]}
          {ports: [{name: a, protocol: UDP}]} | {ports: [{name: b}]} | {ports: [{name: b}]}
          {rules: [{path: a, weight: 1}, {path: b, weight: 2}]} | {rules: [{path: b}]} | {rules: [{path: b, weight: 2}]}
          {rules: [{path: a, weight: 1}, {path: b, weight: 2}]} | {rules: [{path: c}, {path: b}]} | {rules: [{path: c, weight: 1}, {path: b, weight: 2}]}
          {rules: [{path: a, weight: 1}, {path: b}]} | {rules: [{path: b}, {path: c}]} | {rules: [{path: b}, {path: c}]}
          """)
  void anEditThroughAnOldVersionWinsAndLosesNothingElse(String before, String edit, String after) {
    ObjectNode old = CONVERTER.convert(shop("v1", "spec: " + before), "v1alpha1");

    ObjectNode written = CONVERTER.convert(old.set("spec", yaml(edit)), "v1");

    assertThat(written).isEqualTo(shop("v1", "spec: " + after));
  }

  @Test
  void theSourceOfAFailedExpressionIsKeptUntilItsTargetIsSet() {
    ObjectNode old = shop("v1alpha1", "spec: {timeout: soon, legacy: true}");

    ObjectNode hub = CONVERTER.convert(old, "v1");

    assertThat(hub.path("spec")).isEmpty();
    assertThat(CONVERTER.convert(hub, "v1alpha1")).isEqualTo(old);
    hub.withObjectProperty("spec").put("seconds", 5);
    assertThat(CONVERTER.convert(hub, "v1alpha1"))
        .isEqualTo(shop("v1alpha1", "spec: {timeout: '5', legacy: true}"));
  }

  @Test
  void aDefaultThatTheServerFillsInIsNoEdit() {
    ObjectNode crd =
        Shops.crd(Shops.SCHEMA.replace("seconds: integer", "seconds: integer | default=30"));
    Converter converter = Converter.of(crd);
    for (String spec : List.of("spec: {timeout: soon}", "spec: {}")) {
      ObjectNode hub = converter.convert(shop("v1alpha1", spec), "v1");
      assertThat(converter.convert(hub, "v1alpha1")).isEqualTo(shop("v1alpha1", spec));

      hub.withObjectProperty("spec").put("seconds", 30L);
      ObjectNode old = converter.convert(hub, "v1alpha1");

      assertThat(old.path("spec")).isEqualTo(yaml(spec).path("spec"));
      assertThat(converter.convert(old, "v1").path("spec")).isEqualTo(hub.path("spec"));
    }
  }

  @Test
  void aKeptFieldThatAnApplyRemovesFromTheListIsNotRestored() {
    ObjectNode old =
        CONVERTER.convert(shop("v1", "spec: {tier: a, scale: {replicas: 1, max: 2}}"), "v1alpha1");

    old.withObjectProperty(CrdVersions.KEPT).remove("spec.scale.max");

    assertThat(CONVERTER.convert(old, "v1"))
        .isEqualTo(shop("v1", "spec: {tier: a, scale: {replicas: 1}}"));
    assertThat(CONVERTER.convert(old.without(CrdVersions.KEPT), "v1").at("/spec/scale").has("max"))
        .isTrue();
  }

  @Test
  void aLongKeyIsNotRepeatedForEachKeptFieldBelowIt() {
    ObjectNode hub = shop("v1", "spec: {}");
    ObjectNode fields = hub.withObject("/spec/values").putObject("k".repeat(10_000));
    IntStream.range(0, 1_000).forEach(i -> fields.put("f" + i, true));

    ObjectNode old = CONVERTER.convert(hub, "v1beta1");

    assertThat(old.toString().length()).isLessThan(100_000);
    assertThat(CONVERTER.convert(old, "v1").equals(hub)).isTrue();
  }

  @Test
  void aCopyFromBeforeTheHubMovedAgainLosesNothing() {
    String alpha =
        """
          - apiVersion: v1alpha1
            spec: {size: integer, legacy: string}
            conversion:
              dropped: [spec.legacy]
              toHub: {spec: {replicas: "${schema.spec.size}"}}
              fromHub: {spec: {size: "${schema.spec.replicas}"}}
        """;
    String beta = "{replicas: integer, tier: string | default=basic}";
    Converter before =
        Converter.of(
            Shops.crd(
                "kind: Shop\napiVersion: v1beta1\nspec: %s\npreviousVersions:\n%s"
                    .formatted(beta, alpha)));
    Converter after =
        Converter.of(
            Shops.crd(
                """
                kind: Shop
                apiVersion: v1
                spec: {replicas: integer, plan: string | default=free}
                previousVersions:
                  - apiVersion: v1beta1
                    spec: %s
                    conversion:
                      toHub: {spec: {plan: "${schema.spec.tier}"}}
                      fromHub: {spec: {tier: "${schema.spec.plan}"}}
                """
                        .formatted(beta)
                    + alpha));
    for (String tier : List.of("gold", "basic")) {
      ObjectNode stored = shop("v1beta1", "spec: {replicas: 1, tier: %s}".formatted(tier));
      ObjectNode copy = before.convert(stored, "v1alpha1");

      ObjectNode hub = after.convert(copy.set("spec", yaml("{size: 2, legacy: a}")), "v1");

      assertThat(hub.path("spec")).isEqualTo(yaml("{replicas: 2, plan: %s}".formatted(tier)));
      assertThat(after.convert(hub, "v1alpha1").path("spec")).isEqualTo(copy.path("spec"));
    }
  }

  @Test
  void managersKeepTheFieldsThatTheirOwnHaveBecome() {
    ObjectNode hub =
        shop(
            "v1",
            "spec: {image: a, tier: b, seconds: 1, scale: {replicas: 2, max: 3}, labels: {k: v, l: w}, hosts: [h]}");
    hub.withObjectProperty("metadata")
        .setAll(
            yaml(
                """
                managedFields:
                  - {manager: git, operation: Apply, apiVersion: kro.run/v1alpha1,
                     fieldsV1: {f:metadata: {f:labels: {}}, f:spec: {f:image: {}, f:size: {}, f:legacy: {}, f:tags: {f:k: {}}}}}
                  - {manager: me, operation: Update, apiVersion: kro.run/v1, fieldsV1: {f:spec: {f:tier: {}}}}
                  - {manager: me, operation: Update, apiVersion: kro.run/v1alpha1, fieldsV1: {f:spec: {f:timeout: {}, f:host: {}}}}
                """));

    assertThat((Object) CONVERTER.managedFieldsAtHub(hub))
        .isEqualTo(
            yaml("""
                    managedFields:
                      - {manager: git, operation: Apply, apiVersion: kro.run/v1,
                         fieldsV1: {f:metadata: {f:labels: {}}, f:spec: {f:image: {}, f:scale: {f:replicas: {}}, f:labels: {f:k: {}}}}}
                      - {manager: me, operation: Update, apiVersion: kro.run/v1, fieldsV1: {f:spec: {f:tier: {}, f:seconds: {}, f:hosts: {}}}}
                    """)
                .path("managedFields"));
  }

  @Test
  void roundTripsAreLossless() {
    var random = new Random(1);
    for (int i = 0; i < 1_500; i++) {
      ObjectNode start = instance(random, anyVersion(random));
      String version = ApiKind.of(start).version();
      ObjectNode unchanged = start.deepCopy();

      ObjectNode away = start;
      for (int step = random.nextInt(3); step >= 0; step--) {
        away = asSent(CONVERTER.convert(away, anyVersion(random)));
        assertFitsItsVersion(away);
      }
      ObjectNode back = CONVERTER.convert(away, version);

      assertThat(start).isEqualTo(unchanged);
      assertThat(back).as("by way of %s", away).isEqualTo(start);
    }
  }

  @Test
  void anyContentAndAnyAnnotationConvertToSomethingReadable() {
    var random = new Random(2);
    for (int i = 0; i < 1_500; i++) {
      ObjectNode odd = instance(random, anyVersion(random));
      odd.withObjectProperty("spec")
          .set(pick(random, "size", "scale", "ports", "tags"), any(random, 3));
      ObjectNode data = Json.object();
      data.putObject(anyVersion(random))
          .putObject("fields")
          .set(pick(random, "spec", "kind"), any(random, 5));
      odd.withObject("/metadata/annotations")
          .put(Converter.DATA, random.nextInt(9) == 0 ? "{" : data.toString());
      String version = anyVersion(random);

      ObjectNode converted = CONVERTER.convert(odd, version);

      assertThat(ApiKind.of(converted)).isEqualTo(new ApiKind("kro.run", version, "Shop"));
      if (!ApiKind.of(odd).version().equals(version)) {
        assertFitsItsVersion(converted);
      }
    }
  }

  @Test
  void anInstanceWhoseDataHasNoRoomStaysReadableAndIsMarked() {
    ObjectNode hub = shop("v1", "spec: {image: a}");
    hub.withObjectProperty("spec").put("tier", "x".repeat(300_000));

    assertThat(CONVERTER.convert(hub, "v1alpha1"))
        .isEqualTo(shop("v1alpha1", "{spec: {image: a}, conversionIncomplete: true}"));

    ArrayNode rules = hub.putObject("spec").putArray("rules");
    IntStream.range(0, 20_000).forEach(_ -> rules.addObject());
    rules.addObject().put("weight", 1);
    assertThat(CONVERTER.convert(hub, "v1alpha1").has(CrdVersions.INCOMPLETE)).isTrue();
  }

  @Test
  void anExpressionThatRunsOutOfBudgetLosesNothing() {
    Converter converter =
        Converter.of(
            Shops.crd(
                """
                kind: Shop
                apiVersion: v2
                spec: {b: "[]integer"}
                previousVersions:
                  - apiVersion: v1
                    spec: {a: "[]integer"}
                    conversion:
                      toHub: {spec: {b: "${schema.spec.a.filter(x, schema.spec.a.all(y, schema.spec.a.all(z, z >= 0)))}"}}
                      fromHub: {spec: {a: "${schema.spec.b}"}}
                """));
    ObjectNode old = shop("v1", "spec: {a: %s}".formatted(Collections.nCopies(2_000, 1)));

    ObjectNode hub = converter.convert(old, "v2");

    assertThat(hub.path("spec")).isEmpty();
    assertThat(converter.convert(hub, "v1")).isEqualTo(old);
  }

  @Test
  void withNoConversionItDoesWhatTheApiServerDoes() {
    Converter converter =
        Converter.of(
            Shops.crd(
                "{kind: Shop, apiVersion: v2, spec: {a: string, b: string}, previousVersions: [{apiVersion: v1, spec: {a: string}}]}"));

    assertThat(converter.convert(shop("v2", "spec: {a: p, b: q}"), "v1"))
        .isEqualTo(shop("v1", "spec: {a: p}"));
  }

  private static void assertFitsItsVersion(ObjectNode instance) {
    assertFits(
        instance.deepCopy().without("metadata"),
        Schema.of(VERSIONS.schema(ApiKind.of(instance).version())));
  }

  private static void assertFits(JsonNode value, Schema schema) {
    assertThat(Schemas.typeOf(value)).isEqualTo(schema.type());
    if (value.isArray()) {
      value.forEach(item -> assertFits(item, schema.items().orElseThrow()));
    } else if (!schema.preservesUnknownFields()) {
      value.forEachEntry((key, entry) -> assertFits(entry, schema.field(key).orElseThrow()));
    }
  }

  private static ObjectNode asSent(ObjectNode instance) {
    return (ObjectNode) Json.parse(instance.toString());
  }

  private static String anyVersion(Random random) {
    return pick(random, "v1", "v1alpha1", "v1beta1");
  }

  private static ObjectNode instance(Random random, String version) {
    ObjectNode instance = shop(version, "{}");
    for (String section : List.of("spec", "status")) {
      if (random.nextInt(8) > 0) {
        instance.set(
            section, of(Schema.of(VERSIONS.schema(version).at("/properties/" + section)), random));
      }
    }
    return asSent(instance);
  }

  private static JsonNode of(Schema schema, Random random) {
    return switch (schema.type()) {
      case "string" -> Json.NODES.stringNode(pick(random, "a", "b", "", "7", "007"));
      case "integer" -> Json.NODES.numberNode(random.nextLong(3));
      case "boolean" -> Json.NODES.booleanNode(random.nextBoolean());
      case "array" -> {
        ArrayNode list = Json.array();
        for (int i = random.nextInt(4); i > 0; i--) {
          list.add(of(schema.items().orElseThrow(), random));
        }
        yield list;
      }
      default -> {
        ObjectNode object = Json.object();
        for (String key :
            schema.propertyNames().isEmpty() ? List.of("k", "*") : schema.propertyNames()) {
          if (random.nextBoolean()) {
            object.set(
                key,
                schema.field(key).map(field -> of(field, random)).orElseGet(() -> any(random, 2)));
          }
        }
        yield object;
      }
    };
  }

  /** Its keys are those of the data's own format and of the kind's fields. */
  private static JsonNode any(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> Json.NODES.nullNode();
      case 1 -> Json.NODES.numberNode(1.5);
      case 2 -> Json.NODES.stringNode("a");
      case 3 -> Json.array().add(any(random, depth - 1));
      default -> {
        ObjectNode object = Json.object();
        for (int i = random.nextInt(4); i > 0; i--) {
          object.set(
              pick(random, "fields", "items", "value", "seen", "patch", "ports", "scale"),
              any(random, depth - 1));
        }
        yield object;
      }
    };
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
