package dev.jackdaw.lsp;

import dev.jackdaw.authoring.schema.KindFormats;
import dev.jackdaw.authoring.test.TestFormat;
import dev.jackdaw.core.crd.StatusSchema;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectMeta;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import dev.jackdaw.gate.policy.GateFileFormat;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The schema of the part of a document that has the cursor: a template, an instance, or the
 * document itself.
 *
 * @param top where that part is
 * @param kind of the object there, unless the schema is one of our own formats
 * @param isWritten whether a user writes the object, and so leaves out its status
 */
record Shape(FieldPath top, Schema schema, Optional<ApiKind> kind, boolean isWritten) {
  /** What any object has, while its kind is not yet known. */
  private static final Schema ANY_KIND = anyKind();

  /** Empty in a document that is not ours. */
  static Optional<Shape> at(FieldPath path, Site site) {
    return switch (site.role) {
      case DEFINITION -> Optional.of(ofManifest(path, site).orElse(format(KindFormats.DEFINITION)));
      case GRAPH -> Optional.of(ofManifest(path, site).orElse(format(KindFormats.GRAPH)));
      case POLICY -> Optional.of(format(GateFileFormat.POLICY.schema()));
      case TEST -> Optional.of(inTest(path, site).orElse(format(TestFormat.SCHEMA)));
      case OTHER -> ofInstance(site);
    };
  }

  /** The schema of the value at a path of the document. */
  Optional<Schema> of(FieldPath path) {
    Optional<Schema> found = Optional.of(schema);
    for (FieldPath.Step step : path.below(top).steps()) {
      found =
          found.flatMap(
              outer -> step instanceof FieldPath.Key(var key) ? outer.field(key) : outer.items());
    }
    return found;
  }

  private static Shape format(Schema schema) {
    return new Shape(FieldPath.ROOT, schema, Optional.empty(), true);
  }

  private static Shape object(FieldPath top, ApiKind kind, boolean isWritten, Site site) {
    Schema schema = site.kinds().find(kind).map(KindSchema::schema).orElse(ANY_KIND);
    return new Shape(top, schema, Optional.of(kind), isWritten);
  }

  private static Optional<Shape> ofManifest(FieldPath path, Site site) {
    return site.outline()
        .entryAt(path)
        .filter(entry -> path.startsWith(entry.manifest()))
        .filter(entry -> entry.form().isWritten() || entry.form().isPatch())
        .map(entry -> object(entry.manifest(), entry.kind(), entry.form().isWritten(), site));
  }

  /** A kind that only a cluster serves is known for a definition's by its status. */
  private static Optional<Shape> ofInstance(Site site) {
    ApiKind kind = ApiKind.of(site.cursor.root());
    return Optional.of(object(FieldPath.ROOT, kind, true, site))
        .filter(
            shape ->
                site.definitionOf(kind.groupKind()).isPresent()
                    || shape
                        .schema
                        .property("status")
                        .filter(status -> StatusSchema.isOfInstance(status.json()))
                        .isPresent());
  }

  private static Optional<Shape> inTest(FieldPath path, Site site) {
    Document tests = site.cursor.mended();
    Optional<FieldPath> instance = instanceAround(path);
    if (instance.isPresent()) {
      return instance.map(top -> object(top, ApiKind.of(top.in(tests.root())), true, site));
    }
    return TestStep.at(path).flatMap(step -> inStep(step, site));
  }

  /** The {@code instance} of a test, or of its file, if the path leads into it. */
  static Optional<FieldPath> instanceAround(FieldPath path) {
    int depth = path.startsWith(FieldPath.of("tests")) ? Math.min(2, path.steps().size()) : 0;
    return Optional.of(new FieldPath(path.steps().subList(0, depth)).key("instance"))
        .filter(path::startsWith);
  }

  private static Optional<Shape> inStep(TestStep step, Site site) {
    Document tests = site.cursor.mended();
    FieldPath rest = step.inStep();
    Optional<ApiKind> own = site.files.instanceOf(tests, step.test()).map(ApiKind::of);
    if (rest.startsWith(FieldPath.of("edit"))) {
      return own.map(kind -> object(step.step().key("edit"), kind, true, site));
    }
    FieldPath status = FieldPath.of("expect", "status");
    if (rest.startsWith(status)) {
      return own.flatMap(site.kinds()::find)
          .flatMap(kind -> kind.schema().property("status"))
          .map(schema -> new Shape(step.step().resolve(status), schema, Optional.empty(), false));
    }
    List<Outline.Entry> entries =
        site.files
            .subjectOf(tests, step.test())
            .map(one -> new Outline(one.root()).entries())
            .orElse(List.of());
    for (FieldPath map : List.of(FieldPath.of("observe"), FieldPath.of("expect", "objects"))) {
      for (Outline.Entry entry : entries) {
        FieldPath top = map.key(entry.id());
        if (rest.startsWith(top) && !entry.form().isValue()) {
          List<FieldPath.Step> below = rest.below(top).steps();
          boolean isItem = !below.isEmpty() && below.getFirst() instanceof FieldPath.Index;
          FieldPath object = isItem ? top.then(below.getFirst()) : top;
          return Optional.of(object(step.step().resolve(object), entry.kind(), false, site));
        }
      }
    }
    return Optional.empty();
  }

  private static Schema anyKind() {
    ObjectNode schema = Schemas.objectOfStrings("apiVersion", "kind");
    schema.withObjectProperty("properties").set("metadata", ObjectMeta.SCHEMA);
    return Schema.of(schema);
  }
}
