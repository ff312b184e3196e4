package dev.jackdaw.authoring.diff;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.authoring.workspace.Composites;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.FieldChange;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xrd;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What would change about the XRDs and Compositions themselves. */
final class CompositeApiDiff {
  private static final List<String> IMMUTABLE =
      List.of("group", "names", "scope", "compositeTypeRef");

  private CompositeApiDiff() {}

  /** The XRDs and Compositions that are new or edited. */
  static List<Change> of(XrDiff.Side before, Composites after) {
    return objectsIn(after).flatMap(written -> compare(before, written).stream()).toList();
  }

  /** The XRDs and Compositions that only the older files have. */
  static Diff ofRemovals(Composites older, Composites newer) {
    Set<ObjectRef> kept = objectsIn(newer).map(CompositeApiDiff::refOf).collect(toSet());
    Stream<JsonNode> removed = objectsIn(older).filter(object -> !kept.contains(refOf(object)));
    return Diff.of(removed.map(CompositeApiDiff::removalOf).toList(), List.of());
  }

  private static Stream<JsonNode> objectsIn(Composites files) {
    return Stream.concat(files.xrds().stream(), files.compositions().stream()).map(Document::root);
  }

  private static ObjectRef refOf(JsonNode object) {
    return ObjectRef.of(isXrd(object) ? CrossplaneKinds.XRD : CrossplaneKinds.COMPOSITION, object);
  }

  private static Change removalOf(JsonNode object) {
    String reason =
        isXrd(object)
            ? "the XRD is removed, which deletes every XR without guarded resources, and waits for the others to be deleted"
            : "the Composition is removed";
    return changeTo(object, Action.BREAK, reason, List.of());
  }

  private static Change changeTo(
      JsonNode object, Action action, String reason, List<FieldChange> fields) {
    ApiKind kind =
        isXrd(object) ? new Xrd(object).type().kind() : new Composition(object).composes();
    return Change.toDefinition(action, Metadata.of(object).name(), kind, reason, fields);
  }

  private static Optional<Change> compare(XrDiff.Side before, JsonNode written) {
    ObjectRef ref = refOf(written);
    String reason = "by this " + ref.type().kind().kind();
    Optional<JsonNode> stored = before.stored(ref.type(), ref.name());
    if (stored.isEmpty()) {
      return Optional.of(changeTo(written, Action.CREATE, reason, List.of()));
    }
    List<FieldChange> fields = FieldChange.between(specOf(stored.get()), specOf(written));
    for (FieldChange field : fields) {
      if (IMMUTABLE.stream()
          .anyMatch(name -> field.path().startsWith(FieldPath.of("spec", name)))) {
        return Optional.of(
            changeTo(written, Action.BREAK, "`%s` is immutable".formatted(field.path()), fields));
      }
    }
    Optional<String> lost =
        isXrd(written)
            ? lostVersion(before, new Xrd(stored.get()), new Xrd(written))
            : Optional.empty();
    if (lost.isPresent()) {
      return Optional.of(changeTo(written, Action.BREAK, lost.get(), fields));
    }
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(changeTo(written, Action.DEFINE, reason, fields));
  }

  /** What breaks because a version is removed, or is no longer served. */
  private static Optional<String> lostVersion(XrDiff.Side before, Xrd older, Xrd newer) {
    for (String name : older.versions().keySet()) {
      if (!newer.versions().containsKey(name) && isStored(name, older, before)) {
        return Optional.of(
            "the CRD would be refused, because XRs may still be stored as %s. Keep that version, with `served: false`"
                .formatted(name));
      }
    }
    return older.versions().keySet().stream()
        .filter(name -> older.serves(name) && !newer.serves(name))
        .findFirst()
        .map("the version %s is no longer served, so its clients will fail"::formatted);
  }

  private static boolean isStored(String version, Xrd xrd, XrDiff.Side before) {
    return version.equals(xrd.type().kind().version())
        || before.get(new ObjectRef(Crds.TYPE, "", xrd.name())).stream()
            .anyMatch(crd -> Json.texts(crd.at("/status/storedVersions")).contains(version));
  }

  /** As the API server would store it, with its defaults. */
  private static JsonNode specOf(JsonNode object) {
    var schema = CrossplaneKinds.schemaOf(ApiKind.of(object)).orElseThrow();
    return Json.object().set("spec", ObjectCheck.of(object, schema).stored().path("spec"));
  }

  private static boolean isXrd(JsonNode object) {
    return ApiKind.of(object).kind().equals(CrossplaneKinds.XRD.kind().kind());
  }
}
