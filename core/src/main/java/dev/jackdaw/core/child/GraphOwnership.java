package dev.jackdaw.core.child;

import static dev.jackdaw.core.child.ApplySetLabels.ADOPTABLE;
import static dev.jackdaw.core.child.ApplySetLabels.DELETION_POLICY;
import static dev.jackdaw.core.child.ApplySetLabels.PART_OF;
import static dev.jackdaw.core.child.ApplySetLabels.RELEASED_BY;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.plan.ArgoCdAnnotations;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Says which objects belong to a Graph. kro goes by a field manager that is made from the Graph's
 * UID. We use the same manager, and add a label made from the Graph's name, by which its objects
 * are watched and are still known after a restore.
 */
public final class GraphOwnership implements Ownership {
  private static final String MANAGERS = "kro-graphengine.tmpl.";

  private final String id;
  private final String uid;
  private final String manager;
  private final Set<String> listedUids;
  private final List<Node> nodes;
  private final Policies.Adoption defaultAdoption;

  /** {@code nodes} are those of its compiled graph, or none if it has none. */
  public GraphOwnership(JsonNode graph, List<Node> nodes, Policies.Adoption defaultAdoption) {
    this.id = idOf(ObjectRef.of(KroKinds.GRAPH, graph));
    this.uid = Metadata.of(graph).uid();
    this.manager = MANAGERS + hash(uid, 12);
    this.listedUids =
        GraphInventory.on(graph).objects().stream()
            .map(GraphInventory.Entry::uid)
            .filter(listed -> !listed.isEmpty())
            .collect(Collectors.toSet());
    this.nodes = nodes;
    this.defaultAdoption = defaultAdoption;
  }

  /** The value of {@link GraphMarks#OWNER} on the Graph's objects. */
  public static String idOf(ObjectRef graph) {
    return "graph-" + hash(graph.qualifiedName(), 40);
  }

  static String hash(String text, int hexDigits) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, hexDigits);
  }

  /** Whether some Graph applied the object and has not released it. */
  static boolean wasAppliedByAGraph(ObjectNode live) {
    return !markers(live, GraphMarks.NODE_ID).isEmpty();
  }

  /** The managers of Graphs that have applied this label. Other controllers may have copied it. */
  private static List<String> markers(ObjectNode live, String label) {
    return live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> entry.at("/fieldsV1/f:metadata/f:labels").has("f:" + label))
        .map(entry -> Json.text(entry.path("manager")))
        .filter(name -> name.startsWith(MANAGERS))
        .toList();
  }

  @Override
  public String fieldManager() {
    return manager;
  }

  @Override
  public String managers() {
    return MANAGERS;
  }

  @Override
  public String label() {
    return GraphMarks.OWNER;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String noun() {
    return "Graph";
  }

  @Override
  public ObjectNode withOwnership(ChildSpec spec, Optional<ObjectNode> live) {
    ObjectNode marked = Json.object().setAll(spec.manifest());
    ObjectNode metadata = (ObjectNode) marked.get("metadata").deepCopy();
    marked.set("metadata", metadata);
    // A template may copy marks from an object that it reads, but may not set them.
    ObjectNode labels = metadata.withObjectProperty("labels").remove(GraphMarks.LABELS);
    ObjectNode annotations =
        metadata
            .withObjectProperty("annotations")
            .remove(List.of(DELETION_POLICY, RELEASED_BY, PruneGuard.ANNOTATION));
    labels
        .put(GraphMarks.OWNER, id)
        .put(GraphMarks.NODE_ID, KroNames.labelValue(spec.resourceId()));
    spec.position()
        .ifPresent(
            at ->
                labels
                    .put(GraphMarks.INDEX, String.valueOf(at.index()))
                    .put(GraphMarks.SIZE, String.valueOf(at.size()))
                    .put(GraphMarks.GRAPH_UID, uid));
    annotations
        .put(GraphMarks.NODE_PATH, GraphMarks.pathOf(spec.resourceId()))
        .put(GraphMarks.ORDER, String.valueOf(spec.wave()));
    spec.policies()
        .prune()
        .ifPresent(policy -> annotations.put(PruneGuard.ANNOTATION, policy.toString()));
    ApplySetLabels.recordDeletionPolicy(spec, metadata);
    return marked;
  }

  @Override
  public ObjectNode disownPatch(ManagedChild child, List<ManagedChild> leaving) {
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    GraphMarks.LABELS.forEach(metadata.putObject("labels")::putNull);
    ObjectNode annotations =
        metadata
            .putObject("annotations")
            .putNull(DELETION_POLICY)
            .putNull(DeletionAnnotation.KEY)
            .putNull(ADOPTABLE)
            .putNull(PruneGuard.ANNOTATION);
    GraphMarks.ANNOTATIONS.forEach(annotations::putNull);
    ArgoCdAnnotations.toRelease(child.metadata()).forEach(annotations::putNull);
    if (child.isOrphan()) {
      annotations.put(RELEASED_BY, releaseNote(child.object()));
    }
    ApplySetLabels.dropOwners(child, uid, leaving, metadata);
    return patch;
  }

  private String releaseNote(ObjectNode object) {
    return id + "/" + Metadata.of(object).uid();
  }

  /** No other owner shares our field manager. */
  @Override
  public ObjectNode inheritedIn(ObjectNode live, ObjectNode applied) {
    return Json.object();
  }

  @Override
  public boolean mayHoldSecret(ManagedChild child) {
    return child.mayHoldSecret(nodes);
  }

  @Override
  public Claim claimOn(ObjectNode live) {
    if (ApplySet.wasApplied(live)) {
      return new Claim.OwnedByOther("belongs to an instance");
    }
    // An adoption leaves the earlier manager in place, so the last to set our label decides.
    List<String> labellers = markers(live, GraphMarks.OWNER);
    List<String> appliers = labellers.isEmpty() ? markers(live, GraphMarks.NODE_ID) : labellers;
    if (appliers.contains(manager) || isListedByKro(Metadata.of(live))) {
      return new Claim.Owned();
    }
    return appliers.isEmpty() || isFromEarlierUid(live)
        ? new Claim.Unowned()
        : new Claim.OwnedByOther(
            "belongs to another Graph. If that Graph is gone, annotate the object with %s=true to adopt it"
                .formatted(ADOPTABLE));
  }

  /** An object that has been released may still be listed, but has lost its node's label. */
  private boolean isListedByKro(Metadata object) {
    return listedUids.contains(object.uid())
        && object.labels().has(GraphMarks.NODE_ID)
        && !object.labels().has(GraphMarks.OWNER);
  }

  /** Whether a Graph of the same namespace and name applied it, as before a restore. */
  public boolean isFromEarlierUid(ObjectNode live) {
    List<String> labellers = markers(live, GraphMarks.OWNER);
    return Metadata.of(live).label(GraphMarks.OWNER).equals(id)
        && !labellers.isEmpty()
        && !labellers.contains(manager);
  }

  /** A backup that is made with kubectl has no managedFields. */
  @Override
  public boolean isReclaimable(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    // An instance that the Graph made may have copied the label to a child of its own.
    return metadata.label(GraphMarks.OWNER).equals(id)
        && claimOn(live) instanceof Claim.Unowned
        && (!metadata.labels().has(PART_OF) || isFromEarlierUid(live));
  }

  /** Nothing on an object says whether its Graph still exists, so the annotation has to. */
  @Override
  public boolean isAdoptableCopy(ObjectNode live) {
    return isAnnotatedAdoptable(live) && !ApplySet.wasApplied(live);
  }

  @Override
  public boolean mayAdopt(ObjectNode live, Policies policies) {
    return isAnnotatedAdoptable(live)
        || Metadata.of(live).annotation(RELEASED_BY).equals(releaseNote(live))
        || (policies.adoption().orElse(defaultAdoption) == Policies.Adoption.ADOPT
            && !namesAnotherOwner(live));
  }

  private static boolean isAnnotatedAdoptable(ObjectNode live) {
    return Metadata.of(live).annotation(ADOPTABLE).equals("true");
  }

  private static boolean namesAnotherOwner(ObjectNode live) {
    JsonNode labels = Metadata.of(live).labels();
    return labels.has(PART_OF) || labels.has(GraphMarks.OWNER);
  }

  @Override
  public String howToAdopt(ObjectNode live) {
    return "Remove it, or to let the Graph adopt it, annotate it with %s=true".formatted(ADOPTABLE)
        + (namesAnotherOwner(live)
            ? " (its labels name another owner, so adoptionPolicy is not enough)"
            : " or give the node adoptionPolicy: Adopt");
  }

  /**
   * The adoptable annotation goes, or two Graphs could take the object from each other for ever.
   */
  @Override
  public Optional<ObjectNode> afterAdoption(ObjectNode adopted) {
    ObjectNode patch = Json.object();
    Stream.of(ADOPTABLE, RELEASED_BY)
        .filter(Metadata.of(adopted).annotations()::has)
        .forEach(key -> patch.withObject("/metadata/annotations").putNull(key));
    return patch.isEmpty() ? Optional.empty() : Optional.of(patch);
  }

  @Override
  public ManagedChild asChild(ResourceType type, ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    String path = metadata.annotation(GraphMarks.NODE_PATH);
    return new ManagedChild(
        ObjectRef.of(type, live),
        ManagedFields.without(live),
        path.isEmpty() ? metadata.label(GraphMarks.NODE_ID) : GraphMarks.nodeIdOf(path),
        ApplySet.count(metadata.annotation(GraphMarks.ORDER)),
        ApplySet.count(metadata.label(GraphMarks.INDEX)),
        ApplySet.isMarkedOrphan(metadata) ? Deletion.ORPHAN : Deletion.DELETE);
  }
}
