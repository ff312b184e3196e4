package dev.jackdaw.core.admission;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.Schema;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Checks the name that an API server would make from {@code generateName} against its schema. */
final class GeneratedNameCheck {
  private static final FieldPath PREFIX = FieldPath.of("metadata", "generateName");
  private static final int LONGEST_PREFIX = 58;

  /** The server adds five random consonants or digits. A prefix is refused if none of these do. */
  private static final List<String> SUFFIXES = List.of("bcdfg", "24567", "b2c4d");

  private GeneratedNameCheck() {}

  static void check(JsonNode object, Schema kind, Findings findings) {
    String prefix = Json.text(PREFIX.in(object));
    if (prefix.isEmpty() || !Json.text(object.at("/metadata/name")).isEmpty()) {
      return;
    }
    String kept = prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX));
    for (Schema name : kind.field("metadata").flatMap(it -> it.field("name")).stream().toList()) {
      List<List<Diagnostic>> tries =
          SUFFIXES.stream().map(end -> errors(kept + end, name)).toList();
      if (tries.stream().noneMatch(List::isEmpty)) {
        for (Diagnostic error : tries.getFirst()) {
          findings.error(error.code(), new Place.Value(PREFIX), error.message(), error.hint());
        }
      }
    }
  }

  private static List<Diagnostic> errors(String name, Schema schema) {
    var findings = new Findings();
    var report =
        new ErrorCollector(findings, PREFIX, "a generated name such as `%s`".formatted(name));
    new ValueCheck(report, new ValidationRules())
        .check(Json.NODES.stringNode(name), schema, FieldPath.ROOT);
    return findings.errors();
  }
}
