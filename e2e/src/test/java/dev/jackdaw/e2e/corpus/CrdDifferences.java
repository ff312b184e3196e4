package dev.jackdaw.e2e.corpus;

import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Where our CRD is not the one that kro stored, listed faults aside. */
final class CrdDifferences {
  private static final FieldPath STATUS =
      FieldPath.of("spec", "versions")
          .index(0)
          .key("schema")
          .key("openAPIV3Schema")
          .key("properties")
          .key("status");

  private static final List<String> CONTROLLER_LABELS =
      List.of(
          "kro.run/owned",
          "kro.run/kro-version",
          "kro.run/resource-graph-definition-name",
          "kro.run/resource-graph-definition-id");

  private final List<String> found = new ArrayList<>();

  private CrdDifferences() {}

  static List<String> between(JsonNode ourMetadata, JsonNode ourSpec, JsonNode kros) {
    var stored = (ObjectNode) kros.deepCopy();
    stored.withObject("/spec").remove("conversion");
    stored.withObject("/metadata").retain("name", "labels", "annotations");
    if (stored.withObject("/metadata/labels").remove(CONTROLLER_LABELS).isEmpty()) {
      stored.withObject("/metadata").remove("labels");
    }
    var differences = new CrdDifferences();
    differences.compare(FieldPath.of("metadata"), ourMetadata, stored.path("metadata"));
    differences.compare(FieldPath.of("spec"), ourSpec, stored.path("spec"));
    return differences.found;
  }

  private void compare(FieldPath path, JsonNode ours, JsonNode kros) {
    if (ours.isObject() && kros.isObject()) {
      var keys = new TreeSet<>(ours.propertyNames());
      keys.addAll(kros.propertyNames());
      keys.forEach(key -> compare(path.key(key), ours.path(key), kros.path(key)));
    } else if (ours.isArray() && kros.isArray() && ours.size() == kros.size()) {
      for (int i = 0; i < ours.size(); i++) {
        compare(path.index(i), ours.path(i), kros.path(i));
      }
    } else if (!Json.same(ours, kros) && !isListed(path, ours, kros)) {
      found.add("%s: ours %s, kro's %s".formatted(path, ours, kros));
    }
  }

  private static boolean isListed(FieldPath path, JsonNode ours, JsonNode kros) {
    String keyword = path.steps().getLast() instanceof FieldPath.Key(var name) ? name : "";
    boolean d2 =
        keyword.equals("required")
            && Json.texts(ours).equals(Json.texts(kros).stream().distinct().toList());
    boolean d5 =
        keyword.equals("x-kubernetes-preserve-unknown-fields")
            && path.startsWith(STATUS)
            && kros.isMissingNode();
    return d2 || d5;
  }
}
