package dev.jackdaw.authoring.convert;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.ParsedFile;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.document.Source;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.document.YamlEditor;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The new text of one file, in which every instance has the newest version of its kind. */
public final class FileConversion {
  private static final FieldPath API_VERSION = FieldPath.of("apiVersion");

  private final Source source;
  private final Map<GroupKind, Api> apis;
  private final List<Converted> instances = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final String text;

  /**
   * One instance that is converted.
   *
   * @param at its {@code apiVersion} in the old text
   * @param notCarried the fields whose values only the annotation keeps
   */
  public record Converted(
      Span at, ApiKind from, String name, String to, List<FieldPath> notCarried) {}

  FileConversion(Source source, Map<GroupKind, Api> apis) {
    this.source = source;
    this.apis = apis;
    var edits = new ArrayList<YamlEditor.Edit>();
    ParsedFile parsed = ParsedFile.of(source);
    for (Document document : parsed.documents()) {
      var origins = new HashMap<FieldPath, FieldPath>();
      edits.add(new YamlEditor.Edit(document, convert(document, FieldPath.ROOT, origins), origins));
    }
    Optional<String> rewritten = YamlEditor.rewrite(source, edits);
    // A malformed document is reported as that.
    if (rewritten.isEmpty() && parsed.problems().isEmpty()) {
      problems.add(
          new Problem(
              Code.CONVERSION_FAILED,
              instances.getFirst().at(),
              "this file cannot be rewritten without changing other values in it",
              Optional.of(
                  "remove any repeated key, write out any alias or merge key that involves a converted field, and end the file with a line break")));
    }
    text = rewritten.orElse(source.text());
  }

  public Source source() {
    return source;
  }

  public String text() {
    return text;
  }

  public List<Converted> instances() {
    return List.copyOf(instances);
  }

  List<Problem> problems() {
    return problems;
  }

  /** The part of a document at this path, or at the path to an item of a list. */
  private JsonNode convert(Document part, FieldPath at, Map<FieldPath, FieldPath> origins) {
    if (part.root().path("items").isArray()) {
      ObjectNode list = Json.fieldsOf(part.root());
      ArrayNode items = list.putArray("items");
      for (Document item : part.items()) {
        JsonNode converted = convert(item, at.key("items").index(items.size()), origins);
        // An unchanged item does not gain the kind that its list implies.
        items.add(
            converted.equals(item.root())
                ? part.root().path("items").path(items.size())
                : converted);
      }
      return list;
    }
    ApiKind kind = ApiKind.of(part.root());
    Optional<KindVersions> versions =
        Optional.ofNullable(apis.get(kind.groupKind())).map(Api::versions);
    Optional<KindSchema> previous =
        versions.flatMap(all -> all.find(kind).filter(one -> !one.type().equals(all.hub().type())));
    if (previous.isEmpty()) {
      return part.root();
    }
    // A field that the old version does not know would be lost.
    List<Diagnostic> errors = ObjectCheck.of(part.root(), previous.get()).errors();
    if (!errors.isEmpty()) {
      problems.addAll(Problem.allIn(part, errors));
      return part.root();
    }
    var converted = ConvertedInstance.of((ObjectNode) part.root(), versions.orElseThrow());
    check(part, converted, versions.orElseThrow());
    converted.origins().forEach((to, from) -> origins.put(at.resolve(to), at.resolve(from)));
    instances.add(
        new Converted(
            part.locate(new Place.Value(API_VERSION)),
            kind,
            Metadata.of(part.root()).name(),
            versions.orElseThrow().crd().hub(),
            converted.notCarried()));
    return converted.value();
  }

  private void check(Document old, ConvertedInstance converted, KindVersions versions) {
    String hub = versions.crd().hub();
    for (Diagnostic error : ObjectCheck.of(converted.value(), versions.hub()).errors()) {
      String message = "as %s, this instance would be invalid: %s".formatted(hub, error.message());
      problems.add(Problem.in(old, Code.CONVERSION_FAILED, API_VERSION, message));
    }
    ObjectNode back = versions.convert(converted.value(), ApiKind.of(old.root()).version());
    for (FieldPath path : converted.notCarried()) {
      if (!Json.same(path.in(old.root()), path.in(back))) {
        String message =
            "`%s` would be lost, since neither %s nor an annotation can keep it"
                .formatted(path, hub);
        problems.add(Problem.in(old, Code.CONVERSION_FAILED, path, message));
      }
    }
  }
}
