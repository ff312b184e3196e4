package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.jackdaw.authoring.test.TestFormat;
import dev.jackdaw.core.admission.ShapeCheck;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.gate.policy.GateFileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds {@code schema --of} against our parsers, with someone else's JSON Schema validator. */
class FileFormatsTest {
  private static final String UNKNOWN = "zzUnknown";

  @ParameterizedTest
  @ValueSource(strings = {"definition", "graph", "test", "policy"})
  void theSchemaAcceptsWhatTheParserDoesAndRefusesUnknownKeysInTheSamePlaces(String format)
      throws IOException {
    JsonNode printed = printed(format);
    Schema schema = validator(printed);
    // A kind that is not built in comes from other files, which are not read here.
    List<Document> accepted =
        documents(format).stream()
            .filter(
                one ->
                    mistakes(format, one.root())
                        .allMatch(mistake -> mistake.startsWith("schema-not-found")))
            .toList();
    assertThat(accepted).hasSizeGreaterThan(3);

    var tried = new LinkedHashMap<String, Boolean>();
    for (Document document : accepted) {
      assertThat(schema.validate(document.root())).as(document.file()).isEmpty();
      JsonNode root = document.root().deepCopy();
      var maps = new LinkedHashMap<String, ObjectNode>();
      findMaps(root, printed, "", maps);
      maps.forEach(
          (path, map) -> {
            if (!tried.containsKey(path)) {
              map.put(UNKNOWN, "string");
              boolean refused =
                  schema.validate(root).toString().contains("'" + UNKNOWN + "' is not defined");
              assertThat(mistakes(format, root).anyMatch(FileFormatsTest::refusesTheKey))
                  .as("whether the parser refuses a key under %s in %s", path, document.file())
                  .isEqualTo(refused);
              tried.put(path, refused);
              map.remove(UNKNOWN);
            }
          });
    }
    assertThat(tried.values().stream().filter(refused -> refused)).hasSizeGreaterThan(3);
  }

  @Test
  void aNestedGraphIsCheckedLikeTheOuterOne() {
    String graph =
        """
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: outer, labels: null}
        spec: {nodes: [{id: a, graph: {nodes: [{id: b, graph: {nodes: [{id: c, %s: {x: 1}}]}}]}}]}
        """;
    Schema schema = validator(printed("graph"));

    assertThat(schema.validate(Yaml.parse(graph.formatted("def")).getFirst())).isEmpty();
    assertThat(schema.validate(Yaml.parse(graph.formatted("deff")).getFirst()))
        .singleElement()
        .asString()
        .contains("deff");
  }

  @ParameterizedTest
  @ValueSource(strings = {"test", "policy"})
  void everyKeyIsDescribed(String format) {
    assertDescribed(printed(format), format);
  }

  @Test
  void itTakesEitherAFormatOrPaths() {
    assertThat(Transcript.of("schema"))
        .isEqualTo(
            new Transcript(
                2,
                "",
                "jackdaw: give the PATH of a definition, or name a file format with --of.\n"));
    for (String other : List.of("definition.yaml", "--output=markdown")) {
      Transcript run = Transcript.of("schema", "--of", "test", other);
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.stderr()).contains("Leave out the other arguments.");
    }
  }

  private static void assertDescribed(JsonNode schema, String path) {
    schema
        .path("properties")
        .forEachEntry(
            (key, field) -> {
              assertThat(Json.text(field.path("description"))).as(path + "." + key).endsWith(".");
              assertDescribed(field.has("items") ? field.path("items") : field, path + "." + key);
            });
  }

  private static JsonNode printed(String format) {
    Transcript run = Transcript.of("schema", "--of", format);
    assertThat(run.stderr()).isEmpty();
    return Yaml.parse(run.stdout()).getFirst();
  }

  private static Schema validator(JsonNode schema) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(schema);
  }

  /** The maps that the format itself declares, by a path without indexes. */
  private static void findMaps(
      JsonNode value, JsonNode schema, String path, Map<String, ObjectNode> found) {
    if (value instanceof ObjectNode map && schema.has("properties")) {
      found.putIfAbsent(path, map);
      map.forEachEntry(
          (key, field) ->
              findMaps(field, schema.path("properties").path(key), path + "." + key, found));
    } else {
      JsonNode inner = schema.path(value.isArray() ? "items" : "additionalProperties");
      if (inner.isObject()) {
        value.forEach(item -> findMaps(item, inner, path + "[]", found));
      }
    }
  }

  private static boolean refusesTheKey(String mistake) {
    return mistake.startsWith("unknown-field") && mistake.contains(UNKNOWN);
  }

  /** Each is a code and a message. */
  private static Stream<String> mistakes(String format, JsonNode document) {
    if (document.has("apiVersion")) {
      Transcript run =
          Transcript.in(Golden.ROOT, Yaml.write(document), "validate", "-", "-o", "json");
      return Json.parse(run.stdout())
          .path("diagnostics")
          .valueStream()
          .map(one -> Json.text(one.path("code")) + " " + Json.text(one.path("message")));
    }
    return ShapeCheck.whole(
            document,
            format.equals("test") ? TestFormat.SCHEMA : GateFileFormat.POLICY.schema(),
            "it")
        .stream()
        .map(one -> one.code().id() + " " + one.message());
  }

  private static List<Document> documents(String format) throws IOException {
    Predicate<JsonNode> isWanted =
        switch (format) {
          case "definition" -> root -> ApiKind.of(root).equals(KroKinds.DEFINITION.kind());
          case "graph" -> root -> ApiKind.of(root).equals(KroKinds.GRAPH.kind());
          case "test" -> root -> root.has("tests");
          default -> root -> root.has("guards");
        };
    var documents = new ArrayList<Document>();
    for (Path file : Repository.files("(examples|cli/src/test/golden)/.*\\.yaml")) {
      try (InputStream text = Files.newInputStream(file)) {
        documents.addAll(ParsedFile.of(file.toString(), text, _ -> true).documents());
      }
    }
    return documents.stream().filter(one -> isWanted.test(one.root())).toList();
  }
}
