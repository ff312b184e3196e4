package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The kinds that files supply, over those that are served anyway. */
final class Kinds implements Catalog {
  static final Schema ANYTHING =
      Schema.of(
          Json.object().put("type", "object").put("x-kubernetes-preserve-unknown-fields", true));
  private static final List<FieldPath> ESSENTIAL =
      List.of(
          FieldPath.of("spec", "group"),
          FieldPath.of("spec", "names", "kind"),
          FieldPath.of("spec", "names", "plural"),
          FieldPath.of("spec", "versions").index(0).key("name"));

  private final Catalog served;
  private final List<ApiKind> pending;
  private final Map<ApiKind, KindSchema> supplied = new LinkedHashMap<>();
  private final Map<String, JsonNode> definitions = new HashMap<>();

  Kinds(Catalog served) {
    this(served, List.of());
  }

  /**
   * {@code pending} are kinds that are still being compiled. They are listed, but cannot be found.
   */
  Kinds(Catalog served, List<ApiKind> pending) {
    this.served = served;
    this.pending = pending;
  }

  static boolean isCrd(Document document) {
    return ApiKind.of(document.root()).equals(Crds.KIND);
  }

  /** The first CRD of a kind counts. Returns what makes this one unusable, if anything does. */
  Optional<Problem> addCrd(Document crd) {
    for (FieldPath path : ESSENTIAL) {
      if (Json.text(path.in(crd.root())).isEmpty()) {
        String message = "this CRD cannot be used, because it has no `%s`".formatted(path);
        return Optional.of(
            Problem.in(crd, new Diagnostic(Code.MISSING_FIELD, new Place.Key(path), message)));
      }
    }
    Crds.kinds(crd.root()).forEach(this::addIfAbsent);
    return Optional.empty();
  }

  /**
   * Adds the deferred kinds whose CRD is one of the definition's own templates. An instance
   * installs that CRD before it uses the kind, so it counts more than one that is installed now.
   */
  void addInstalledBy(JsonNode definition) {
    Set<ApiKind> deferred = Compiler.kindsDeferredBy(definition);
    Compiler.kindsInstalledBy(definition.path("spec")).stream()
        .filter(kind -> deferred.contains(kind.type().kind()))
        .forEach(this::addIfAbsent);
  }

  void addIfAbsent(KindSchema kind) {
    supplied.putIfAbsent(kind.type().kind(), kind);
  }

  /** A definition's kind replaces a CRD of it, which may be from an older revision. */
  void addDefined(KindSchema kind) {
    supplied.put(kind.type().kind(), kind);
  }

  /** The first definition of a name counts. */
  void addDefinition(String name, JsonNode schema) {
    definitions.putIfAbsent(name, schema);
  }

  @Override
  public Optional<JsonNode> schemaOfDefinition(String name) {
    return Optional.ofNullable(definitions.get(name)).or(() -> served.schemaOfDefinition(name));
  }

  @Override
  public Optional<KindSchema> find(ApiKind kind) {
    return Optional.ofNullable(supplied.get(kind))
        .or(() -> served.find(kind))
        .or(() -> Optional.of(Graphs.KIND).filter(graph -> graph.type().kind().equals(kind)));
  }

  @Override
  public List<ApiKind> kinds() {
    return Stream.of(supplied.keySet(), served.kinds(), pending)
        .flatMap(Collection::stream)
        .distinct()
        .toList();
  }

  @Override
  public Optional<String> howToAdd() {
    return Optional.of(
        "pass its CRD with --crds PATH, add its definition to the paths, or take schemas from a"
            + " cluster with --kubeconfig");
  }
}
