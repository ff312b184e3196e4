package dev.jackdaw.authoring.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Span;
import java.net.URLEncoder;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Problems as SARIF 2.1.0, which code hosts show beside the lines of a pull request. */
public final class SarifReport {
  private SarifReport() {}

  public static String write(List<Problem> problems) {
    ObjectNode log =
        Json.object()
            .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
            .put("version", "2.1.0");
    ObjectNode run = log.putArray("runs").addObject();
    ArrayNode rules =
        run.putObject("tool").putObject("driver").put("name", "jackdaw").putArray("rules");
    List<Code> codes = problems.stream().map(Problem::code).distinct().toList();
    for (Code code : codes) {
      rules
          .addObject()
          .put("id", code.id())
          .putObject("shortDescription")
          .put("text", code.summary());
    }
    ArrayNode results = run.put("columnKind", "unicodeCodePoints").putArray("results");
    for (Problem problem : problems) {
      ObjectNode result =
          results
              .addObject()
              .put("ruleId", problem.code().id())
              .put("ruleIndex", codes.indexOf(problem.code()))
              .put("level", problem.code().severity());
      result.putObject("message").put("text", text(problem));
      result.putArray("locations").addObject().set("physicalLocation", location(problem.at()));
    }
    return JsonReport.print(log);
  }

  /** In a SARIF message, braces mark placeholders and square brackets mark links. */
  private static String text(Problem problem) {
    return (problem.message() + problem.hint().map("\nHint: "::concat).orElse(""))
        .replaceAll("[{}]", "$0$0")
        .replace("](", "\\](");
  }

  private static ObjectNode location(Span at) {
    String path = URLEncoder.encode(at.file(), UTF_8).replace("+", "%20").replace("%2F", "/");
    ObjectNode location = Json.object();
    location
        .putObject("artifactLocation")
        .put("uri", path.startsWith("/") ? "file://" + path : path.replaceFirst("^\\./", ""));
    location
        .putObject("region")
        .put("startLine", at.line())
        .put("startColumn", at.column())
        .put("endLine", at.endLine())
        .put("endColumn", at.endColumn());
    return location;
  }
}
