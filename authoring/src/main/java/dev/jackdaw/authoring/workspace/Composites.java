package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.DeclaredResources;
import dev.jackdaw.crossplane.model.Xrd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The XRDs, Compositions, Functions and XRs of a workspace. */
public final class Composites {
  static final List<ResourceType> OWN =
      List.of(CrossplaneKinds.XRD, CrossplaneKinds.COMPOSITION, CrossplaneKinds.FUNCTION);
  private static final String RUNTIME = "render.crossplane.io/runtime";
  private static final FieldPath API_VERSION = FieldPath.of("apiVersion");

  private final List<Document> sound = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final Map<ApiKind, KindSchema> defined = new LinkedHashMap<>();

  /** Adds the XRDs' kinds to the others, so that a graph can use them. */
  Composites(List<Document> inputs, Kinds kinds) {
    inputs.stream().filter(Composites::isCrossplanes).forEach(this::check);
    for (Document document : xrds()) {
      var xrd = new Xrd(document.root());
      Crds.kinds(xrd.crd()).forEach(kind -> defined.putIfAbsent(kind.type().kind(), kind));
      if (xrd.legacy().isEmpty()) {
        Crds.kinds(xrd.crd()).forEach(kinds::addIfAbsent);
      }
    }
  }

  static boolean isCrossplanes(Document document) {
    return OWN.stream().anyMatch(type -> is(document, type));
  }

  static Stream<ApiKind> kindsNamedBy(Document document) {
    var composition = new Composition(document.root());
    return Stream.of(
            List.of(composition.composes()),
            DeclaredResources.composedBy(composition),
            DeclaredResources.readBy(composition))
        .flatMap(List::stream);
  }

  public List<Document> xrds() {
    return all(CrossplaneKinds.XRD);
  }

  public List<Document> compositions() {
    return all(CrossplaneKinds.COMPOSITION);
  }

  public List<Document> functions() {
    return all(CrossplaneKinds.FUNCTION);
  }

  /** The Functions that are declared to be running already, with their addresses. */
  public Map<String, String> developmentAddresses() {
    var addresses = new HashMap<String, String>();
    for (Document document : functions()) {
      Metadata function = Metadata.of(document.root());
      if (function.annotation(RUNTIME).equals("Development")) {
        JsonNode target = function.annotations().path(RUNTIME + "-development-target");
        addresses.putIfAbsent(function.name(), target.stringValue("localhost:9443"));
      }
    }
    return addresses;
  }

  /** The kind's XRD and its Compositions. */
  public Stream<Document> documentsFor(ApiKind kind) {
    return Stream.concat(
        xrds().stream()
            .filter(one -> new Xrd(one.root()).type().kind().groupKind().equals(kind.groupKind())),
        compositions().stream()
            .filter(
                one ->
                    new Composition(one.root()).composes().groupKind().equals(kind.groupKind())));
  }

  public boolean isEmpty() {
    return xrds().isEmpty() && compositions().isEmpty();
  }

  public Optional<Xrd> xrdOf(ApiKind kind) {
    return xrds().stream()
        .map(document -> new Xrd(document.root()))
        .filter(xrd -> xrd.type().kind().groupKind().equals(kind.groupKind()))
        .findFirst();
  }

  /**
   * Empty if the object is no XR. One that has only a Composition may hold anything, and its scope
   * is as written.
   */
  public Optional<KindSchema> kindOf(JsonNode object) {
    ApiKind kind = ApiKind.of(object);
    if (compositions().stream()
            .anyMatch(document -> new Composition(document.root()).composes().equals(kind))
        && xrdOf(kind).isEmpty()) {
      var type =
          new ResourceType(
              kind, Plural.of(kind.kind()), object.at("/metadata/namespace").isString());
      return Optional.of(new KindSchema(type, Kinds.ANYTHING));
    }
    return Optional.ofNullable(defined.get(kind));
  }

  /** A legacy XR has fields that only Crossplane knows, so it just gets its defaults. */
  Optional<Composite> xr(Document document) {
    return kindOf(document.root())
        .map(
            kind -> {
              ObjectCheck check = ObjectCheck.of(document.root(), kind);
              boolean isLegacy = xrdOf(kind.type().kind()).flatMap(Xrd::legacy).isPresent();
              return new Composite(
                  document,
                  kind,
                  check.stored(),
                  isLegacy ? List.of() : Problem.allIn(document, check.errors()));
            });
  }

  List<ApiKind> declaredKinds() {
    return List.copyOf(defined.keySet());
  }

  List<Problem> problems() {
    return problems;
  }

  private void check(Document document) {
    ApiKind kind = ApiKind.of(document.root());
    ResourceType type = OWN.stream().filter(own -> is(document, own)).findFirst().orElseThrow();
    Optional<KindSchema> schema = CrossplaneKinds.schemaOf(kind);
    if (schema.isEmpty()) {
      String message = "%s is not served as `%s`".formatted(kind.kind(), kind.apiVersion());
      String hint = "write `apiVersion: %s`".formatted(type.kind().apiVersion());
      problems.add(Problem.in(document, Code.UNSERVED_KIND, API_VERSION, message).withHint(hint));
      return;
    }
    List<Diagnostic> errors = ObjectCheck.of(document.root(), schema.get()).errors();
    if (errors.isEmpty() && type.equals(CrossplaneKinds.XRD)) {
      errors = new Xrd(document.root()).mistakes();
    }
    problems.addAll(Problem.allIn(document, errors));
    if (errors.isEmpty()) {
      sound.add(document);
    }
  }

  private List<Document> all(ResourceType type) {
    return sound.stream().filter(document -> is(document, type)).toList();
  }

  private static boolean is(Document document, ResourceType type) {
    return ApiKind.of(document.root()).groupKind().equals(type.kind().groupKind());
  }
}
