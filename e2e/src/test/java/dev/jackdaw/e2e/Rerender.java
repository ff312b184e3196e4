package dev.jackdaw.e2e;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds `render` against what the controller applied. The API server is the judge: applied as a dry
 * run by another manager, the output must change nothing and claim just the controller's fields.
 */
final class Rerender {
  private static final Pattern MARK =
      Pattern.compile(
          "f:((internal\\.)?kro\\.run/|jackdaw\\.dev/|applyset\\.kubernetes\\.io/|app\\.kubernetes\\.io/managed-by).*");

  private Rerender() {}

  /** Returns how many children were compared. */
  static int assertAgrees(Namespace namespace, List<String> definitions) {
    ArrayNode files = Json.array();
    var kinds = new TreeSet<String>();
    for (String name : definitions) {
      JsonNode definition = namespace.get(name);
      files.add(definition);
      String instances = Compiler.typeDeclaredBy(definition).orElseThrow().resource();
      items(namespace, instances).stream()
          .filter(one -> !Metadata.of(one).isTerminating())
          .forEach(files::add);
      Compiler.kindsUsedBy(definition).forEach(kind -> kinds.add(kind.groupKind().toString()));
    }
    if (files.size() == definitions.size() || kinds.isEmpty()) {
      return 0;
    }
    List<JsonNode> live = items(namespace, String.join(",", kinds));
    Ran render =
        Ran.jackdaw(
            "render",
            Ran.file(list(files)),
            "--observed",
            Ran.file(list(Json.array().addAll(live))),
            "--exact-readiness",
            "-o",
            "json",
            "--kubeconfig",
            Sandbox.shared().kubeconfig());
    if (render.exitCode() != 0) {
      assertThat(render.stderr()).contains("[render-failed]");
      assertThat(files.findValuesAsString("state")).as(render.stderr()).contains("ERROR");
      return 0;
    }

    JsonNode rendered = render.json().path("items");
    Set<String> uids = files.valueStream().map(one -> Metadata.of(one).uid()).collect(toSet());
    Set<String> waiting =
        render
            .json()
            .path("instances")
            .valueStream()
            .flatMap(one -> one.path("waiting").propertyNames().stream())
            .collect(toSet());
    Map<String, JsonNode> children =
        live.stream()
            .filter(
                one ->
                    uids.contains(Metadata.of(one).label("kro.run/instance-id"))
                        && one.at("/metadata/managedFields")
                            .findValuesAsString("manager")
                            .contains("kro.run/applyset"))
            .collect(Collectors.toMap(Rerender::nameOf, one -> one));
    // A resource that has gone back to waiting keeps its objects.
    assertThat(rendered.valueStream().map(Rerender::nameOf))
        .isSubsetOf(children.keySet())
        .containsAll(
            children.values().stream()
                .filter(one -> !waiting.contains(Metadata.of(one).label("kro.run/node-id")))
                .map(Rerender::nameOf)
                .toList());
    if (!rendered.isEmpty()) {
      String answer =
          namespace
              .client()
              .runWithInput(
                  list(rendered),
                  "apply",
                  "--server-side",
                  "--dry-run=server",
                  "--force-conflicts",
                  "--field-manager=probe",
                  "--show-managed-fields",
                  "-o",
                  "json",
                  "-f",
                  "-")
              .orThrow();
      JsonNode applied = Json.parse(answer);
      for (JsonNode object :
          applied.has("items") ? applied.path("items") : Json.array().add(applied)) {
        JsonNode child = children.get(nameOf(object));
        assertThat(content(object)).isEqualTo(content(child));
        assertThat(fieldsOf("probe", object))
            .as(nameOf(object))
            .isEqualTo(fieldsOf("kro.run/applyset", child));
      }
    }
    return rendered.size();
  }

  private static List<JsonNode> items(Namespace namespace, String kinds) {
    return Json.parse(namespace.kubectl("get", kinds, "-o", "json", "--show-managed-fields"))
        .path("items")
        .valueStream()
        .toList();
  }

  private static String list(JsonNode items) {
    return Json.object().put("apiVersion", "v1").put("kind", "List").set("items", items).toString();
  }

  private static String nameOf(JsonNode object) {
    return object.path("kind").asString() + "/" + Metadata.of(object).name();
  }

  private static JsonNode content(JsonNode object) {
    ObjectNode content = ((ObjectNode) object.deepCopy()).without("status");
    content.withObjectProperty("metadata").remove(List.of("managedFields", "resourceVersion"));
    return content;
  }

  private static Set<String> fieldsOf(String manager, JsonNode object) {
    var paths = new TreeSet<String>();
    for (JsonNode entry : object.at("/metadata/managedFields")) {
      if (entry.path("manager").asString().equals(manager)) {

        collect(entry.path("fieldsV1"), "", paths);
      }
    }
    return paths;
  }

  private static void collect(JsonNode fields, String path, Set<String> paths) {
    fields.forEachEntry(
        (key, below) -> {
          if (below.isEmpty() && !MARK.matcher(key).matches()) {
            paths.add(path + "/" + key);
          }
          collect(below, path + "/" + key, paths);
        });
  }
}
