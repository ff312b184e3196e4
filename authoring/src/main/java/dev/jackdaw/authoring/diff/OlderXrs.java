package dev.jackdaw.authoring.diff;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes older files to have been applied, and their XRs to have converged. */
record OlderXrs(Composer composer, List<ObjectNode> written, Observed observed)
    implements XrDiff.Side {
  @Override
  public Optional<JsonNode> stored(ResourceType type, String name) {
    List<Document> all =
        type.equals(CrossplaneKinds.XRD)
            ? composer.composites().xrds()
            : composer.composites().compositions();
    return all.stream()
        .map(Document::root)
        .filter(one -> Metadata.of(one).name().equals(name))
        .findFirst();
  }

  @Override
  public List<ObjectNode> list(ResourceType type) {
    return type.equals(CrossplaneKinds.REVISION)
        ? composer.composites().compositions().stream()
            .map(one -> new Composition(one.root()).newRevision(1))
            .toList()
        : written;
  }

  /** Observed objects describe the XRs' own resources, so none of them is in anyone's way. */
  @Override
  public Optional<ObjectNode> get(ObjectRef ref) {
    return Optional.empty();
  }

  @Override
  public Policies.Adoption adoption() {
    return Policies.Adoption.REFUSE;
  }

  @Override
  public ObjectNode edited(ObjectRef ref, ObjectNode stored, ObjectNode next) {
    return next;
  }

  @Override
  public XrDiff.State stateOf(Xr given) {
    CompositionSelection selection = composer.choose(given);
    Xr xr = composer.asComposed(given);
    Map<String, ObjectNode> states = observed.composedBy(xr);
    var objects = new TreeMap<>(states);
    Function<Composed, ObjectNode> live =
        one -> SimulatedObject.of(one.manifest(), states.getOrDefault(one.key(), Json.object()));
    var _ = composer.settle(selection, xr, objects, live, this);
    ControllerRefOwnership ownership = ownershipOf(xr.withUid());
    var resources = new ArrayList<ManagedChild>();
    for (ObjectNode object : objects.values()) {
      // An observed object may name its XR by the real UID, which the files do not have.
      ArrayNode owners = Owners.except(Set.of(Metadata.of(object).controllerUid()), object);
      owners.add(Owners.controlling(ownership.xr().object()));
      ObjectNode owned = object.deepCopy();
      owned.withObjectProperty("metadata").set("ownerReferences", owners);
      boolean isNamespaced = object.at("/metadata/namespace").isString();
      resources.add(ownership.asChild(composer.typeOf(ApiKind.of(object), isNamespaced), owned));
    }
    Xr recorded = selection.selected().map(chosen -> withRecorded(xr, chosen)).orElse(xr);
    return new XrDiff.State(recorded, selection, resources);
  }

  /** The controller records its choices on the XR, and later reconciles go by them. */
  private static Xr withRecorded(Xr xr, Composition chosen) {
    ObjectNode recorded = Json.fieldsOf(xr.machinery());
    recorded.putIfAbsent("compositionRef", Json.object().put("name", chosen.name()));
    recorded.putIfAbsent(
        "compositionRevisionRef",
        Json.object().put("name", Metadata.of(chosen.newRevision(1)).name()));
    return xr.withWipedChoices(recorded);
  }

  @Override
  public boolean isLive() {
    return false;
  }

  @Override
  public List<ObjectNode> find(Query query) {
    return observed.where(query::matches);
  }
}
