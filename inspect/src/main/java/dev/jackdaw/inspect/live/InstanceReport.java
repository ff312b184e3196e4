package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.diff.ObjectRedactor;
import dev.jackdaw.authoring.diff.SecretFlow;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.Xr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An instance's tree, with its graph and its objects. It gives out no Secret's value. */
public final class InstanceReport {
  private static final FieldPath SPEC = FieldPath.of("spec");
  private static final FieldPath NAME = FieldPath.of("metadata", "name");
  private static final FieldPath MESSAGES = FieldPath.of("status", "conditions", "message");

  private final TreeRow tree;
  private final ObjectRef.Identity root;
  private final Evidence evidence;
  private final Map<ObjectRef.Identity, SecretFlow> flows = new HashMap<>();
  private final Map<String, List<FieldPath>> placesByResource = new HashMap<>();
  private final ObjectRedactor redactor;

  /** How much of an object can be shown. */
  public enum Exposure {
    /** Nothing in it is computed from a Secret. */
    PLAIN,
    /** Some fields may be, so what others say about the object may quote a Secret too. */
    HOLDS_SECRET,
    /** No graph tells where its values come from, so any of them may be a Secret's. */
    UNTRACED
  }

  /** A live object as it may be shown. */
  public record Redacted(JsonNode object, Exposure exposure) {}

  InstanceReport(TreeRow tree, Evidence evidence, SecretFlows followed) {
    this.tree = tree;
    this.evidence = evidence;
    ObjectRef ref = tree.object().orElseThrow();
    root = ref.identity();
    evidence.plans().forEach((owner, planned) -> flows.put(owner, followed.of(planned.api())));
    redactor = new ObjectRedactor(knownValues().notIn(ref.qualifiedName()));
  }

  /** Its text is as {@code explain} prints it. Pass that through {@link #mask}. */
  public TreeRow tree() {
    return tree;
  }

  /** The revision that the instance runs. Empty for an XR, and if it could not be planned. */
  public Optional<Api> api() {
    return Optional.ofNullable(evidence.plans().get(root)).map(Evidence.Planned::api);
  }

  /** Whether the object is an instance, a Graph or an XR, with a tree of its own. */
  public boolean isOwner(ObjectRef ref) {
    return evidence.owners().containsKey(ref.identity());
  }

  public boolean isXr() {
    return evidence.xrs().contains(root);
  }

  /** An XR that is only referred to has no tree here. */
  private boolean isXr(ObjectRef.Identity identity, ObjectNode object) {
    return evidence.xrs().contains(identity) || new Xr(object).machinery().isObject();
  }

  /** What names the instance to {@code jackdaw prune}, apart from its namespace. */
  public List<String> pruneArguments() {
    return ownerAt(root).pruneArguments();
  }

  /** Empty if the object does not exist, or was not read. */
  public Optional<String> uidOf(ObjectRef ref) {
    return Optional.ofNullable(evidence.objects().get(ref.identity()))
        .map(object -> Metadata.of(object).uid());
  }

  /** Masks the values of every Secret in the tree. */
  public String mask(String text) {
    return redactor.mask(text);
  }

  /** Whether the names of the resource's objects may be computed from a Secret's value. */
  public boolean hasSecretName(String resource) {
    return inTemplate(resource).stream().flatMap(List::stream).anyMatch(NAME::startsWith);
  }

  /** The instance itself. */
  public Redacted instance() {
    ObjectNode object = Objects.requireNonNull(evidence.objects().get(root));
    Optional<List<FieldPath>> places = placesInOwner(root, object);
    return places.isPresent()
        ? new Redacted(
            redactor.mask(object, places.get(), isXr()),
            isXr() || evidence.quoting().contains(root) ? Exposure.HOLDS_SECRET : Exposure.PLAIN)
        : untraced(root, object);
  }

  /**
   * One of the instance's objects. Empty if it does not exist, or was not read.
   *
   * @param resource the one that wants it. Without one, an earlier graph may have rendered it
   */
  public Optional<Redacted> child(Optional<String> resource, ObjectRef ref) {
    return Optional.ofNullable(evidence.objects().get(ref.identity()))
        .map(object -> child(resource.orElse(""), ref, object));
  }

  private Redacted child(String resource, ObjectRef ref, ObjectNode object) {
    Optional<List<FieldPath>> rendered =
        evidence.cleanChildren().contains(ref.identity()) && inTemplate(resource).isEmpty()
            ? Optional.of(List.of())
            : traced(resource);
    Optional<List<FieldPath>> own =
        isOwner(ref) ? placesInOwner(ref.identity(), object) : Optional.of(List.of());
    if (rendered.isEmpty() || own.isEmpty()) {
      return untraced(ref.identity(), object);
    }
    boolean holdsSecret =
        !rendered.get().isEmpty() || ref.type().isSecret() || isXr(ref.identity(), object);
    List<FieldPath> places =
        Stream.concat(rendered.get().stream(), own.get().stream())
            .collect(Collectors.toCollection(ArrayList::new));
    places.addAll(writtenByFunctions(ref.identity(), object));
    return new Redacted(
        redactor.mask(object, places, holdsSecret),
        holdsSecret || evidence.quoting().contains(ref.identity())
            ? Exposure.HOLDS_SECRET
            : Exposure.PLAIN);
  }

  private Redacted untraced(ObjectRef.Identity identity, ObjectNode object) {
    var places = new ArrayList<>(ObjectRedactor.everyPlaceIn(object));
    places.addAll(writtenByFunctions(identity, object));
    if (evidence.plans().containsKey(identity)) {
      placesInOwner(identity, object).ifPresent(places::addAll);
    }
    return new Redacted(redactor.mask(object, places, true), Exposure.UNTRACED);
  }

  private List<FieldPath> writtenByFunctions(ObjectRef.Identity identity, ObjectNode object) {
    return isXr(identity, object) ? ObjectRedactor.everyPlaceInStatus(object) : List.of();
  }

  /** Empty for an XR, and unless a known graph accounts for the resource's objects. */
  private Optional<List<FieldPath>> traced(String resource) {
    return Optional.ofNullable(evidence.plans().get(root))
        .filter(planned -> !planned.untraced().fills(resource))
        .flatMap(_ -> inTemplate(resource));
  }

  private Optional<List<FieldPath>> inTemplate(String resource) {
    boolean isFedSecret = ownerAt(root).isFedSecret();
    return Optional.ofNullable(evidence.plans().get(root))
        .map(Evidence.Planned::plan)
        .filter(plan -> plan.node(resource).isPresent())
        .map(
            plan ->
                placesByResource.computeIfAbsent(
                    resource, id -> placesInChild(plan, id, isFedSecret)));
  }

  private List<FieldPath> placesInChild(Plan plan, String id, boolean isFedSecret) {
    var places = new ArrayList<>(ObjectRedactor.placesInChild(plan, id, isFedSecret));
    places.addAll(Objects.requireNonNull(flows.get(root)).placesIn(plan.node(id).orElseThrow()));
    return places;
  }

  private Optional<SecretFlow> flowOf(ObjectRef.Identity owner) {
    return Optional.ofNullable(flows.get(owner));
  }

  private Optional<List<FieldPath>> placesInOwner(ObjectRef.Identity owner, ObjectNode object) {
    boolean isFedSecret = ownerAt(owner).isFedSecret();
    var places = new ArrayList<>(flowOf(owner).map(SecretFlow::placesInInstance).orElse(List.of()));
    if (isFedSecret) {
      places.addAll(ObjectRedactor.everyPlaceIn(object));
    }
    places.addAll(writtenByFunctions(owner, object));
    if (evidence.quoting().contains(owner)) {
      places.add(MESSAGES);
    }
    Evidence.Planned planned = evidence.plans().get(owner);
    if (planned != null) {
      places.addAll(planned.untraced().inStatus());
      places.addAll(ObjectRedactor.placesInStatus(planned.plan().graph(), isFedSecret));
    } else if (!evidence.xrs().contains(owner)
        && !Graphs.isKind(owner.kind())
        && !evidence.clean().contains(owner)) {
      return Optional.empty();
    }
    return Optional.of(places);
  }

  private Evidence.Owner ownerAt(ObjectRef.Identity identity) {
    return Objects.requireNonNull(evidence.owners().get(identity));
  }

  /**
   * The inputs count too, since the user may be unable to read the Secret that they go into. So
   * does a spec that a parent may have filled from a Secret, which is outside this tree.
   */
  private SecretValues knownValues() {
    var secrets = new ArrayList<JsonNode>();
    evidence
        .objects()
        .forEach(
            (identity, object) -> {
              ObjectRedactor.secretsIn(object).forEach(at -> secrets.add(at.in(object)));
              List<FieldPath> inputs =
                  identity.equals(root) && ownerAt(root).isFedSecret()
                      ? List.of(SPEC)
                      : flowOf(identity).map(SecretFlow::inputs).orElse(List.of());
              List<JsonNode> texts =
                  inputs.stream().flatMap(input -> textsIn(input.in(object))).toList();
              secrets.add(Json.object().set("stringData", Json.array().addAll(texts)));
            });
    return SecretValues.of(secrets);
  }

  private static Stream<JsonNode> textsIn(JsonNode value) {
    return value.isString()
        ? Stream.of(value)
        : value.valueStream().flatMap(InstanceReport::textsIn);
  }
}
