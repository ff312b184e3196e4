package dev.jackdaw.cli;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.authoring.report.JsonReport;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Formats objects as input for kubectl. */
final class Manifests {
  private Manifests() {}

  static String yaml(List<? extends JsonNode> objects) {
    return objects.stream().map(Yaml::write).collect(joining("---\n"));
  }

  /** One object as it is, and several as a {@code List}. */
  static String json(List<? extends JsonNode> objects) {
    return JsonReport.print(objects.size() == 1 ? objects.getFirst() : list(objects));
  }

  static ObjectNode list(List<? extends JsonNode> objects) {
    ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items").addAll(objects);
    return list;
  }
}
