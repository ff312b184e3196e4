package dev.jackdaw.authoring.render;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.crossplane.model.Xr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Live state that was supplied in files. An object with no namespace is in every one. */
public final class Observed implements ExistingObjects {
  private static final List<FieldPath> ADDRESS =
      List.of(FieldPath.of("apiVersion"), FieldPath.of("kind"), FieldPath.of("metadata", "name"));

  private final Map<ObjectRef.Identity, Document> documents = new LinkedHashMap<>();
  private final Set<ObjectRef.Identity> used = ConcurrentHashMap.newKeySet();
  private final List<Problem> problems = new ArrayList<>();

  public Observed(Inputs inputs) {
    problems.addAll(inputs.problems());
    inputs.documents().forEach(this::add);
  }

  public List<Problem> problems() {
    return List.copyOf(problems);
  }

  public boolean isEmpty() {
    return documents.isEmpty();
  }

  /** Names the objects that nothing has looked up, since they may be misnamed. */
  public Optional<String> unusedRemark() {
    List<String> unused =
        documents.keySet().stream()
            .filter(object -> !used.contains(object))
            .map(object -> object.kind().kind() + " " + object.name())
            .toList();
    return unused.isEmpty()
        ? Optional.empty()
        : Optional.of("observed, but neither rendered nor referred to: " + Words.some(unused, 5));
  }

  @Override
  public Optional<ObjectNode> get(ObjectRef ref) {
    var anywhere = new ObjectRef.Identity(ref.identity().kind(), "", ref.name());
    return Stream.of(ref.identity(), anywhere)
        .filter(documents::containsKey)
        .findFirst()
        .map(found -> use(found, at(ref, found)));
  }

  @Override
  public List<ObjectNode> select(Step.Select step) {
    ResourceType type = step.node().type();
    var found = new TreeMap<String, ObjectNode>();
    for (ObjectRef.Identity object : documents.keySet()) {
      var ref =
          new ObjectRef(
              type,
              object.namespace().isEmpty() ? step.namespace() : object.namespace(),
              object.name());
      if (object.kind().equals(type.kind().groupKind()) && step.matches(at(ref, object))) {
        found.put(ref.qualifiedName(), use(object, at(ref, object)));
      }
    }
    return List.copyOf(found.values());
  }

  /** The instance with what only its live object has, such as its UID. The file's values win. */
  public ObjectNode completed(ResourceType type, ObjectNode instance) {
    return get(ObjectRef.of(type, instance))
        .map(live -> (ObjectNode) Trees.patch(Json.object().setAll(live).without("spec"), instance))
        .orElse(instance);
  }

  public List<ObjectNode> where(Predicate<JsonNode> isWanted) {
    return documents.entrySet().stream()
        .filter(entry -> isWanted.test(entry.getValue().root()))
        .map(entry -> use(entry.getKey(), SimulatedObject.of((ObjectNode) entry.getValue().root())))
        .toList();
  }

  /** By their keys. An object that names no XR counts for every XR. */
  public Map<String, ObjectNode> composedBy(Xr xr) {
    var found = new TreeMap<String, ObjectNode>();
    for (ObjectNode object : where(one -> mayBelongTo(xr, Metadata.of(one)))) {
      found.putIfAbsent(Metadata.of(object).annotation(Xr.KEY), object);
    }
    return found;
  }

  private static boolean mayBelongTo(Xr xr, Metadata object) {
    String namespace = object.json().path("namespace").stringValue(xr.namespace());
    return object.annotations().has(Xr.KEY)
        && object.labels().path(Xr.LABEL).stringValue(xr.root()).equals(xr.root())
        && (xr.namespace().isEmpty() || namespace.equals(xr.namespace()));
  }

  private ObjectNode use(ObjectRef.Identity object, ObjectNode content) {
    used.add(object);
    return content;
  }

  private ObjectNode at(ObjectRef ref, ObjectRef.Identity object) {
    JsonNode written = Objects.requireNonNull(documents.get(object)).root();
    return SimulatedObject.of((ObjectNode) Trees.patch(written, SimulatedObject.named(ref)));
  }

  private void add(Document document) {
    JsonNode object = document.root();
    Optional<FieldPath> missing =
        ADDRESS.stream().filter(path -> Json.text(path.in(object)).isEmpty()).findFirst();
    if (missing.isPresent()) {
      String message =
          "an observed object needs `%s`, to say which object it is".formatted(missing.get());
      problems.add(
          Problem.in(
              document, new Diagnostic(Code.MISSING_FIELD, new Place.Key(missing.get()), message)));
      return;
    }
    var identity =
        new ObjectRef.Identity(
            ApiKind.of(object).groupKind(),
            Json.text(object.at("/metadata/namespace")),
            Metadata.of(object).name());
    Document first = documents.putIfAbsent(identity, document);
    if (first != null && !first.root().equals(object)) {
      var error =
          new Diagnostic(
              Code.INVALID_VALUE,
              new Place.Value(ADDRESS.getLast()),
              "this object is observed twice, in different states");
      problems.add(Problem.in(document, error.withHint("the first is at " + first)));
    }
  }
}
