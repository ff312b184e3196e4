package dev.jackdaw.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import tools.jackson.databind.JsonNode;

class BuiltInKindsTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("jackdaw.root"))
          .resolve("core/src/main/resources/dev/jackdaw/core/schema/builtin");

  @Test
  @Tag("cluster")
  void theBundleIsWhatTheApiServerServes() throws IOException {
    Map<String, String> served = ServedSchemas.asBundle();
    if (Boolean.getBoolean("schemas.update")) {
      Files.createDirectories(FOLDER);
      for (String stale : bundled().keySet()) {
        Files.delete(FOLDER.resolve(stale));
      }
      for (var file : served.entrySet()) {
        Files.writeString(FOLDER.resolve(file.getKey()), file.getValue());
      }
    }

    Map<String, String> bundled = bundled();
    assertThat(bundled.keySet()).as("run scripts/update-schemas").isEqualTo(served.keySet());
    assertThat(served.keySet())
        .as("run scripts/update-schemas")
        .allMatch(name -> served.get(name).equals(bundled.get(name)));
  }

  @Test
  @DisabledIfSystemProperty(named = "schemas.update", matches = ".*")
  void aSchemaKeepsJustTheComponentsThatItRefersTo() {
    var builtIn = new BuiltInKinds();
    for (ApiKind kind : builtIn.kinds()) {
      Schema whole = builtIn.find(kind).orElseThrow().schema();
      assertSameFields(whole, whole.withoutUnusedComponents(), new HashSet<>());
    }

    Schema secret = builtIn.find(ApiKind.SECRET).orElseThrow().schema();
    JsonNode pod = Json.object().put("$ref", "#/components/schemas/io.k8s.api.core.v1.Pod");
    assertThat(secret.nested(pod).propertyNames()).contains("spec");
    assertThat(secret.withoutUnusedComponents().nested(pod).propertyNames()).isEmpty();
  }

  private static void assertSameFields(Schema whole, Schema trimmed, Set<String> seen) {
    assertThat(trimmed.json()).isSameAs(whole.json());
    if (whole.component().isEmpty() || seen.add(whole.component())) {
      var parts = new ArrayList<>(whole.json().path("properties").values());
      parts.add(whole.json().path("items"));
      parts.add(whole.json().path("additionalProperties"));
      parts.stream()
          .filter(JsonNode::isObject)
          .forEach(part -> assertSameFields(whole.nested(part), trimmed.nested(part), seen));
    }
  }

  @Test
  @DisabledIfSystemProperty(named = "schemas.update", matches = ".*")
  void everyListedKindHasASchema() {
    var builtIn = new BuiltInKinds();

    assertThat(builtIn.kinds()).allMatch(kind -> builtIn.find(kind).isPresent());
    assertThat(builtIn.find(ApiKind.of("apps/v1", "Deployment")).orElseThrow().type())
        .isEqualTo(new ResourceType(ApiKind.of("apps/v1", "Deployment"), "deployments", true));
    assertThat(builtIn.find(ApiKind.of("v1", "Namespace")).orElseThrow().type().namespaced())
        .isFalse();
    assertThat(builtIn.find(ApiKind.of("extensions/v1beta1", "Ingress"))).isEmpty();
  }

  @Test
  @DisabledIfSystemProperty(named = "schemas.update", matches = ".*")
  void objectMetaHasTheShapeThatTheServerPublishes() {
    Schema configMap =
        new BuiltInKinds().find(ApiKind.of("v1", "ConfigMap")).orElseThrow().schema();

    assertThat(outline(Schema.of(ObjectMeta.SCHEMA)))
        .isEqualTo(outline(configMap.property("metadata").orElseThrow()));
  }

  private static Map<String, Object> outline(Schema schema) {
    var outline = new TreeMap<String, Object>();
    outline.put(
        "",
        String.join(" ", schema.type(), schema.format(), schema.listType())
            + schema.listMapKeys()
            + Json.texts(schema.json().path("required")));
    schema.propertyNames().forEach(n -> outline.put(n, outline(schema.property(n).orElseThrow())));
    schema.items().or(schema::additionalProperties).ifPresent(s -> outline.put("*", outline(s)));
    return outline;
  }

  private static Map<String, String> bundled() throws IOException {
    var bundled = new TreeMap<String, String>();
    try (var files = Files.newDirectoryStream(FOLDER)) {
      for (Path file : files) {
        bundled.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return bundled;
  }
}
