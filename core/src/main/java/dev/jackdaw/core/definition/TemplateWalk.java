package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Field;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Walks a manifest beside its kind's schema: checks its literals, and finds its expressions. */
final class TemplateWalk {
  private static final Set<String> HEADER = Set.of("apiVersion", "kind");

  /** An expression of a manifest, and the field that its result must fit. */
  record Hole(CelSource source, Field field) {}

  /**
   * The current position in the manifest.
   *
   * @param path the path from the manifest's root
   * @param checked whether literals are held to the schema here
   */
  private record Position(
      FieldPath path, Optional<Schema> schema, boolean checked, boolean lenient) {
    Position down(FieldPath.Step step, Optional<Schema> below) {
      return new Position(path.then(step), below, checked, lenient);
    }

    Position unchecked(Optional<Schema> remaining) {
      return new Position(path, remaining, false, lenient);
    }
  }

  private final Resource resource;
  private final boolean crdTemplate;

  private final Findings findings;
  private final List<Hole> holes = new ArrayList<>();

  private TemplateWalk(Resource resource, Findings findings) {
    this.resource = resource;
    this.crdTemplate =
        !resource.form().isExternal()
            && !resource.form().isValue()
            && ApiKind.of(resource.manifest()).equals(Crds.KIND);
    this.findings = findings;
  }

  /** The expressions that parse, in the order written. */
  static List<Hole> holesOf(Resource resource, Optional<KindSchema> kind, Findings findings) {
    var walk = new TemplateWalk(resource, findings);
    Optional<Schema> schema = kind.map(KindSchema::schema);
    boolean checked =
        (resource.form().isWritten() || resource.form().isPatch())
            && !walk.crdTemplate
            && !isOpen(schema);
    var root =
        new Position(
            FieldPath.ROOT,
            schema,
            checked,
            !resource.form().isExternal() && resource.form().isList());
    for (var entry : resource.manifest().properties()) {
      String key = entry.getKey();
      boolean judgedAlready =
          (HEADER.contains(key) && !resource.hasComputedKind())
              || (key.equals("metadata") && !entry.getValue().isObject());
      if (!judgedAlready || resource.form().isValue()) {
        walk.visit(entry.getValue(), walk.enter(root, key));
      }
    }
    return List.copyOf(walk.holes);
  }

  private void visit(JsonNode value, Position reached) {
    Position at = isOpen(reached.schema()) ? reached.unchecked(reached.schema()) : reached;
    if (value.isNull()) {
      return;
    }
    if (value.isString() && CelSource.hasExpression(value.stringValue())) {
      visitExpression(value, at);
      return;
    }
    Position inside = fits(value, at) ? at : at.unchecked(Optional.empty());
    if (value.isObject()) {
      value.forEachEntry((key, entry) -> visit(entry, enter(inside, key)));
    } else {
      Optional<Schema> items = inside.schema().flatMap(Schema::items);
      for (int i = 0; i < value.size(); i++) {
        visit(value.path(i), inside.down(new FieldPath.Index(i), items));
      }
    }
  }

  private void visitExpression(JsonNode value, Position at) {
    if (crdTemplate && !resource.isInGraph() && !at.path().startsWith(FieldPath.of("metadata"))) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          new Place.Value(inDefinition(at)),
          "in a CustomResourceDefinition, only `metadata` may contain expressions");
      return;
    }
    boolean selects = resource.form() == Form.EXTERNAL_COLLECTION;
    Optional<Schema> wanted = selects ? Selectors.typeAt(at.path()).or(at::schema) : at.schema();
    CelSource.parse(value.stringValue(), inDefinition(at), findings)
        .filter(source -> source.isStandalone() || fits(value, at))
        .ifPresent(source -> holes.add(new Hole(source, new Field(wanted, at.lenient()))));
  }

  private Position enter(Position parent, String key) {

    Optional<Schema> declared = parent.schema().flatMap(schema -> schema.property(key));
    if (declared.isPresent() || parent.schema().isEmpty()) {
      return parent.down(new FieldPath.Key(key), declared);
    }
    Schema schema = parent.schema().get();
    Position entry =
        new Position(parent.path().key(key), schema.additionalProperties(), parent.checked(), true);
    if (entry.schema().isPresent() || !parent.checked()) {
      return entry;
    }
    var at = new Place.Key(inDefinition(entry));
    if (schema.allowsAnyKey()) {
      findings.kroRefuses("D10", at, "kro allows no key under `additionalProperties: true`");
    } else {
      findings.error(
          Code.UNKNOWN_FIELD,
          at,
          "this kind has no field " + entry.path(),
          Spelling.hint(key, schema.propertyNames()));
    }
    return entry;
  }

  /** Whether the field takes a literal of this type. If not, that is reported. */
  private boolean fits(JsonNode value, Position at) {
    if (!at.checked() || at.schema().isEmpty()) {
      return true;
    }
    Schema schema = at.schema().get();
    Set<String> types = typesKroAllows(schema);
    if (types.isEmpty() || types.stream().anyMatch(type -> isOfType(value, type))) {
      return true;
    }
    var place = new Place.Value(inDefinition(at));
    if (isOfType(value, schema.type())) {
      findings.kroRefuses("D10", place, "kro lets `oneOf` and `anyOf` override the field's type");
      return true;
    }
    String message =
        "%s must be of type %s, not %s"
            .formatted(at.path(), String.join(" or ", types), Shape.typeOf(value));
    findings.error(Code.TYPE_MISMATCH, place, message, hintFor(value, types));
    return false;
  }

  private static Set<String> typesKroAllows(Schema schema) {
    var types = new LinkedHashSet<String>();
    if (schema.isIntOrString()) {
      types.addAll(List.of("string", "integer"));
    }
    Stream.of("oneOf", "anyOf")
        .flatMap(keyword -> schema.json().path(keyword).valueStream())
        .map(
            branch ->
                branch.has("required") || branch.has("not")
                    ? "object"
                    : schema.nested(branch).type())
        .filter(type -> !type.isEmpty())
        .forEach(types::add);
    if (types.isEmpty() && !schema.type().isEmpty()) {
      types.add(schema.type());
    }
    return types;
  }

  private static boolean isOfType(JsonNode value, String type) {
    return Shape.typeOf(value).equals(type) || (value.isNumber() && type.equals("number"));
  }

  private static Optional<String> hintFor(JsonNode value, Set<String> types) {
    if (value.isValueNode() && types.contains("string")) {
      return Optional.of("put the value in quotes");
    }
    return StandaloneExpressions.hintFor(Json.text(value));
  }

  private static boolean isOpen(Optional<Schema> schema) {
    return schema.map(Schema::preservesUnknownFields).orElse(true);
  }

  private FieldPath inDefinition(Position at) {
    return resource.manifestPath().resolve(at.path());
  }
}
