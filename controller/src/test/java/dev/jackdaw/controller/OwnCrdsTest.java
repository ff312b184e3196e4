package dev.jackdaw.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.OwnCrds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class OwnCrdsTest {
  private static final List<String> ADDITIONS =
      List.of(
          "serviceAccountName",
          "serviceAccountNamespace",
          "adoptionPolicy",
          "updatePolicy",
          "deletionPolicy",
          "prunePolicy",
          "ignoreFields",
          "generate",
          "deferSchemaResolution",
          "deferredResources",
          "def",
          "dependsOn",
          "readiness",
          "failWhen",
          "optional",
          "validations",
          "previousVersions",
          "rollout",
          "rolloutRequest",
          "earlierRolloutRequests",
          "rolloutRefusal",
          "servingRevision",
          "unrecordedRevision",
          "revisions");

  @Test
  void butForOurAdditionsTheyHaveTheStructureOfKros() throws IOException {
    Path folder = Path.of(System.getProperty("jackdaw.root"), "../shared/conformance/crds");
    assumeTrue(Files.isDirectory(folder), "kro's CRDs are not at " + folder);

    // The third is Graph, which that release of kro does not have.
    assertThat(OwnCrds.all()).hasSize(3);
    for (ObjectNode ours : OwnCrds.all().subList(0, 2)) {
      String file =
          ours.at("/spec/group").asString() + "_" + ours.at("/spec/names/plural").asString();
      JsonNode kros = Yaml.parse(Files.readString(folder.resolve(file + ".yaml"))).getFirst();

      kros.findValues("externalRef").forEach(OwnCrdsTest::openSelector);
      addWhatKro010Adds(kros);
      kros.findParents("resources").stream()
          .filter(fields -> fields.has("schema"))
          .forEach(fields -> letVersionMove(fields.withObjectProperty("schema")));

      ours.withArray("/spec/versions/0/additionalPrinterColumns")
          .removeIf(column -> column.path("name").asString().matches("SERVING|ROLLOUT"));

      assertThat(ours.at("/metadata/name")).isEqualTo(kros.at("/metadata/name"));
      assertThat((Object) structure(ours.path("spec"))).isEqualTo(structure(kros.path("spec")));
    }
  }

  private static void addWhatKro010Adds(JsonNode crd) {
    JsonNode root = crd.at("/spec/versions/0/schema/openAPIV3Schema");
    root.withObject("/properties/status/properties/conditions")
        .put("x-kubernetes-list-type", "map")
        .putArray("x-kubernetes-list-map-keys")
        .add("type");
    var fields = (ObjectNode) root.findParent("shortNames");
    fields
        .withObject("/metadata/properties/validation")
        .put("type", "object")
        .withObject("/properties/name")
        .put("type", "string");
    fields
        .putObject("plural")
        .put("type", "string")
        .put("maxLength", 63L)
        .put("pattern", "^[a-z]([-a-z0-9]*[a-z0-9])?$")
        .putArray("x-kubernetes-validations")
        .addObject()
        .put("message", "plural is immutable");
  }

  /** The rule on the version has to read {@code previousVersions}, so it is a level higher. */
  private static void letVersionMove(ObjectNode schema) {
    String rules = "x-kubernetes-validations";
    schema.withObject("/properties/apiVersion").put("maxLength", 63L).remove(rules);
    schema
        .putArray(rules)
        .addObject()
        .put("fieldPath", ".apiVersion")
        .put(
            "message",
            "apiVersion is immutable, unless previousVersions lists the version that it had");
  }

  /** These CRDs are from just before kro 0.9.4, which lets a selector be an expression. */
  private static void openSelector(JsonNode externalRef) {
    ObjectNode metadata = externalRef.withObject("/properties/metadata");
    metadata.remove("x-kubernetes-validations");
    metadata
        .withObjectProperty("properties")
        .putObject("selector")
        .put("x-kubernetes-preserve-unknown-fields", true);
  }

  /**
   * Without additions and prose, and without the spelling of rules, whose messages stand for them.
   */
  private static JsonNode structure(JsonNode node) {
    if (node instanceof ObjectNode object) {
      if (object.path("description").isString()) {
        object.remove("description");
      }
      object.remove("rule");
      object.remove(ADDITIONS);
    }
    node.forEach(OwnCrdsTest::structure);
    return node;
  }
}
