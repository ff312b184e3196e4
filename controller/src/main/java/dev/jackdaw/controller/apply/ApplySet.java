package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.watch.ManagedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Ownership as kro marks it. The marks must be exactly kro's: one more or one fewer would rewrite
 * every child when a cluster changes controller.
 */
public final class ApplySet implements Ownership {
  private static final String MANAGER = "kro.run/applyset";
  private static final String PART_OF = "applyset.kubernetes.io/part-of";
  private static final String INSTANCE_ID = "kro.run/instance-id";
  private static final String INSTANCE_NAME = "kro.run/instance-name";
  private static final String INSTANCE_NAMESPACE = "kro.run/instance-namespace";
  private static final String INSTANCE_GROUP = "kro.run/instance-group";
  private static final String INSTANCE_VERSION = "kro.run/instance-version";
  private static final String INSTANCE_KIND = "kro.run/instance-kind";
  private static final String NODE_ID = "kro.run/node-id";
  private static final String INDEX = "kro.run/collection-index";
  private static final String SIZE = "kro.run/collection-size";
  private static final String WAVE = "internal.kro.run/apply-order";

  private static final List<String> LABELS =
      List.of(
          PART_OF,
          INSTANCE_ID,
          INSTANCE_NAME,
          INSTANCE_NAMESPACE,
          INSTANCE_GROUP,
          INSTANCE_VERSION,
          INSTANCE_KIND,
          NODE_ID,
          INDEX,
          SIZE,
          KroNames.OWNED,
          KroNames.VERSION,
          KroNames.MANAGED_BY);

  private final ObjectRef parent;
  private final String id;
  private final String uid;
  private final String version;
  private final List<String> nodeIds;
  private final Set<GroupKind> nestedKinds;

  /**
   * The ApplySet of an instance.
   *
   * @param version the kro version that a new child is labelled with
   * @param nodeIds those of its graph, by which a shortened label is read back
   * @param nestedKinds those kinds of child that are themselves instances
   */
  public ApplySet(
      ResourceType type,
      JsonNode instance,
      String version,
      List<String> nodeIds,
      Set<GroupKind> nestedKinds) {
    this.parent = ObjectRef.of(type, instance);
    this.id = idOf(parent);
    this.uid = Metadata.of(instance).uid();
    this.version = version;
    this.nodeIds = nodeIds;
    this.nestedKinds = nestedKinds;
  }

  public static String idOf(ObjectRef instance) {
    ApiKind kind = instance.type().kind();
    String identity =
        String.join(".", instance.name(), instance.namespace(), kind.kind(), kind.group());
    return "applyset-" + Digest.base64(identity) + "-v1";
  }

  /** Selects the children of the instance with this UID, whichever release of kro made them. */
  public static String childrenSelector(String uid) {
    return INSTANCE_ID + "=" + uid;
  }

  @Override
  public String fieldManager() {
    return MANAGER;
  }

  @Override
  public String label() {
    return PART_OF;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public ObjectNode mark(Step.Apply step, Optional<ObjectNode> live) {
    ObjectNode marked = Json.object().setAll(step.manifest());
    ObjectNode metadata = (ObjectNode) marked.get("metadata").deepCopy();
    marked.set("metadata", metadata);
    ObjectNode labels = metadata.withObjectProperty("labels");
    ObjectNode annotations = metadata.withObjectProperty("annotations");
    if (nestedKinds.contains(step.ref().type().kind().groupKind())) {
      // A template may copy its instance's metadata. On a nested instance that would overwrite the
      // nested one's own records, and the two would undo each other without end.
      labels.remove(List.of(Inventory.ID, KroNames.DEFINITION_NAME, KroNames.DEFINITION_ID));
      annotations.remove(Inventory.ANNOTATIONS);
    }

    ApiKind kind = parent.type().kind();
    labels
        .put(PART_OF, id)
        .put(KroNames.OWNED, "true")
        .put(
            KroNames.VERSION, live.map(found -> KroNames.versionOf(found, version)).orElse(version))
        .put(KroNames.MANAGED_BY, "kro")
        .put(INSTANCE_ID, uid)
        .put(INSTANCE_NAME, KroNames.labelValue(parent.name()))
        .put(INSTANCE_GROUP, KroNames.labelValue(kind.group()))
        .put(INSTANCE_VERSION, kind.version())
        .put(INSTANCE_KIND, kind.kind())
        .put(NODE_ID, KroNames.labelValue(step.node().id()));
    if (parent.type().namespaced()) {
      labels.put(INSTANCE_NAMESPACE, parent.namespace());
    }
    step.position()
        .ifPresent(
            at ->
                labels.put(INDEX, String.valueOf(at.index())).put(SIZE, String.valueOf(at.size())));
    annotations.put(WAVE, String.valueOf(step.node().wave()));
    return marked;
  }

  @Override
  public ObjectNode unmark() {
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    LABELS.forEach(metadata.putObject("labels")::putNull);
    metadata.putObject("annotations").putNull(WAVE);
    return patch;
  }

  /** Other controllers copy labels, so a label counts only where our field manager wrote it. */
  @Override
  public Claim claimOn(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    JsonNode applied = ManagedFields.appliedBy(MANAGER, live).path("f:metadata").path("f:labels");
    String partOf = metadata.label(PART_OF);
    if (applied.has("f:" + PART_OF)) {
      return partOf.equals(id) ? new Claim.Ours() : new Claim.AnotherOwners(conflict(metadata));
    }
    // Either someone has edited part-of, or kro 0.4 made the object, before there was such a label.
    boolean credible = applied.has("f:" + INSTANCE_ID) || partOf.isEmpty();
    return (credible && metadata.label(INSTANCE_ID).equals(uid))
        ? new Claim.Ours()
        : new Claim.Nobodys();
  }

  private String conflict(Metadata other) {
    return "belongs to a different ApplySet, that of %s \"%s\" (%s); cannot reassign it to %s"
        .formatted(
            other.label(INSTANCE_KIND), other.label(INSTANCE_NAME), other.label(PART_OF), id);
  }

  @Override
  public Member asMember(ResourceType type, ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    String label = metadata.label(NODE_ID);
    String nodeId =
        nodeIds.stream()
            .filter(node -> KroNames.labelValue(node).equals(label))
            .findFirst()
            .orElse(label);
    return new Member(
        ObjectRef.of(type, live),
        ManagedFields.without(live),
        nodeId,
        count(metadata.annotation(WAVE)),
        count(metadata.label(INDEX)));
  }

  private static int count(String text) {
    try {
      return Math.max(0, Integer.parseInt(text));
    } catch (NumberFormatException _) {
      return 0;
    }
  }
}
