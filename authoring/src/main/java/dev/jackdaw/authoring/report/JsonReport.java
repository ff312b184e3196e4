package dev.jackdaw.authoring.report;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Problems for scripts. */
public final class JsonReport {
  private JsonReport() {}

  public static String write(List<Problem> problems) {
    ObjectNode report = Json.object();
    ArrayNode diagnostics = report.putArray("diagnostics");
    for (Problem problem : problems) {
      diagnostics
          .addObject()
          .put("file", problem.at().file())
          .put("line", problem.at().line())
          .put("column", problem.at().column())
          .put("severity", "error")
          .put("code", problem.code().id())
          .put("message", problem.message())
          .put("hint", problem.hint().orElse(null));
    }
    return print(report);
  }

  /** JSON itself lets the controls past U+001F through. */
  static String print(JsonNode report) {
    return report
        .toPrettyString()
        .lines()
        .map(Printable::of)
        .collect(Collectors.joining("\n", "", "\n"));
  }
}
