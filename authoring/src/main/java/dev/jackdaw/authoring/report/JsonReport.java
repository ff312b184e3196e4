package dev.jackdaw.authoring.report;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Problems for scripts. */
public final class JsonReport {
  private JsonReport() {}

  public static String write(List<Problem> problems) {
    return print(Json.object().set("diagnostics", diagnostics(problems)));
  }

  public static ArrayNode diagnostics(List<Problem> problems) {
    ArrayNode diagnostics = Json.array();
    for (Problem problem : problems) {
      diagnostics
          .addObject()
          .put("file", problem.at().file())
          .put("line", problem.at().line())
          .put("column", problem.at().column())
          .put("severity", problem.code().severity())
          .put("code", problem.code().id())
          .put("message", problem.message())
          .put("hint", problem.hint().orElse(null));
    }
    return diagnostics;
  }

  public static ObjectNode address(ObjectRef ref) {
    ApiKind kind = ref.type().kind();
    return Json.object()
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.kind())
        .put("namespace", ref.namespace())
        .put("name", ref.name());
  }

  /** Also escapes the control characters above U+001F, which JSON leaves as they are. */
  public static String print(JsonNode report) {
    return report
        .toPrettyString()
        .lines()
        .map(Printable::of)
        .collect(Collectors.joining("\n", "", "\n"));
  }
}
