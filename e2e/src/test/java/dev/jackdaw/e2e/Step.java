package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** An action and what should follow from it, in the format of the cases' README. */
public record Step(JsonNode json) {
  public static List<Step> listedIn(JsonNode expect) {
    return expect.path("then").valueStream().map(Step::new).toList();
  }

  public void act(Namespace namespace) {
    if (json.has("delete")) {
      namespace.kubectl("delete", nameOf(json.get("delete")), "--wait=false");
      return;
    }
    JsonNode patch = json.required("patch");
    String subresource = "--subresource=" + Json.text(patch.path("subresource"));
    String body = patch.required("merge").toString();
    namespace.kubectl("patch", nameOf(patch), subresource, "--type=merge", "-p", body);
  }

  public void check(Namespace namespace) {
    json.path("objects").forEach(partial -> namespace.assertHolds(nameOf(partial), partial));
    json.path("absent").forEach(object -> namespace.assertAbsent(nameOf(object)));
    for (JsonNode field : json.path("absentFields")) {
      String pointer = "/" + field.required("path").asString().replace('.', '/');
      JsonNode object = namespace.get(nameOf(field));
      assertThat(object.isObject()).as("%s exists", nameOf(field)).isTrue();
      assertThat(object.at(pointer).toString()).as("%s, which should be absent", field).isEmpty();
    }
  }

  private static String nameOf(JsonNode object) {
    String apiVersion = object.required("apiVersion").asString();
    String group = apiVersion.contains("/") ? "." + apiVersion.replaceFirst("/.*", "") : "";
    JsonNode name = object.has("name") ? object.get("name") : object.requiredAt("/metadata/name");
    return object.required("kind").asString() + group + "/" + name.asString();
  }
}
