package dev.jackdaw.core.plan;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.DeletionAnnotation;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The annotations by which Argo CD leaves an instance's children alone, and shows them in its
 * application. An owner reference would show them too, but Argo CD deletes in the foreground, so
 * the garbage collector would take them all at once, {@code Orphan} ones included.
 */
public final class ArgoCdAnnotations {
  /** On an instance. Children get it too, which is how a nested instance passes it on. */
  public static final String SHOW = "jackdaw.dev/show-in-argocd";

  /** On a child that Argo CD must not delete. A nested instance passes it on to its own. */
  public static final String PROTECT = "jackdaw.dev/protect-from-argocd";

  /** The labels that the controller puts on an instance, by which Argo CD tracks nothing. */
  private static final Pattern OWN_LABEL =
      Pattern.compile("(kro\\.run|applyset\\.kubernetes\\.io)/.*|app\\.kubernetes\\.io/managed-by");

  private static final String ARGO = "argocd.argoproj.io/";
  private static final List<String> TRACKING =
      List.of(ARGO + "tracking-id", ARGO + "installation-id");
  private static final String SYNC_OPTIONS = ARGO + "sync-options";
  private static final String COMPARE_OPTIONS = ARGO + "compare-options";
  private static final String IGNORE_HEALTH = ARGO + "ignore-healthcheck";

  private ArgoCdAnnotations() {}

  public static boolean isOn(Metadata object) {
    return object.annotation(SHOW).equals("true");
  }

  /**
   * What to take off an object that is released. The guards stay, since a tracking label from its
   * template would otherwise get it pruned.
   */
  public static List<String> toRelease(Metadata child) {
    if (isOn(child)) {
      return Stream.concat(TRACKING.stream(), Stream.of(SHOW, IGNORE_HEALTH)).toList();
    }
    return isProtected(child) ? TRACKING : List.of();
  }

  /**
   * Keeps Argo CD from deleting a child that has to stay, if its template copies something by which
   * Argo CD may track the instance. Only an addition brings this about, so the children of any
   * other definition stay as kro makes them.
   */
  static void protect(Metadata instance, Graph graph, Node node, ObjectNode metadata) {
    boolean isAnnotated = DeletionAnnotation.keeps(new Metadata(metadata));
    if ((isProtected(instance) || isAnnotated || mustStay(node, graph))
        && mayBeTracked(new Metadata(metadata), instance)) {
      guard(ownAnnotations(metadata).put(PROTECT, "true"));
    }
  }

  /**
   * Protects an object that keeps what it was created with, and so may have a tracking id that its
   * template has since dropped. Options that others have set on it stay.
   *
   * @param metadata that of the update, which gets the annotations
   */
  public static void protectExisting(
      Policies policies, Metadata rendered, Metadata live, ObjectNode metadata) {
    boolean isTracked = live.annotations().has(TRACKING.getFirst()) && !isOn(live);
    if (isProtected(rendered) || (isKept(policies) && isTracked)) {
      guard(live, ownAnnotations(metadata).put(PROTECT, "true"));
    }
  }

  public static boolean isProtected(Metadata object) {
    return object.annotation(PROTECT).equals("true");
  }

  /** A Namespace or a CRD would take a sibling with it. */
  private static boolean mustStay(Node node, Graph graph) {
    GroupKind kind = node.type().kind().groupKind();
    return (kind.equals(GroupKind.NAMESPACE) || kind.equals(Crds.KIND.groupKind()))
        ? graph.nodes().stream().anyMatch(other -> isKept(other.policies()) || mayBeKept(other))
        : isKept(node.policies());
  }

  /** A whole map that is computed does not count, since most such maps are only copies. */
  private static boolean mayBeKept(Node node) {
    return DeletionAnnotation.computedIn(node)
        .filter(field -> field.path().equals(DeletionAnnotation.PATH))
        .isPresent();
  }

  private static boolean isKept(Policies policies) {
    return policies.deletion() == Policies.Deletion.ORPHAN
        || policies.prune().equals(Optional.of(Policies.Prune.CONFIRM));
  }

  /** Argo CD can be set to track by any label, so each one shared with the instance counts. */
  public static boolean mayBeTracked(Metadata child, Metadata instance) {
    return child.annotations().has(TRACKING.getFirst())
        || child
            .labels()
            .propertyStream()
            .anyMatch(
                label ->
                    label.getValue().equals(instance.labels().path(label.getKey()))
                        && !OWN_LABEL.matcher(label.getKey()).matches());
  }

  /** Annotates a manifest's {@code metadata}, if the instance asks and the template allows. */
  static void show(Metadata instance, Node node, ObjectNode metadata) {
    if (!isOn(instance) || new Metadata(metadata).annotation(SHOW).equals("false")) {
      return;
    }
    ObjectNode annotations = ownAnnotations(metadata).put(SHOW, "true");
    guard(annotations);
    // The instance's health already covers its children, through their readyWhen.
    annotations.putIfAbsent(IGNORE_HEALTH, Json.NODES.stringNode("true"));
    if (node.policies().ignored().stream().anyMatch(ArgoCdAnnotations::isArgos)) {
      return; // The id could arrive without its guards, or outlast them.
    }
    for (String key : TRACKING) {
      JsonNode value = instance.annotations().path(key);
      if (value.isString()) {
        annotations.putIfAbsent(key, value);
      }
    }
  }

  /** Copies the template's map before it is edited, since items and reconciles share it. */
  private static ObjectNode ownAnnotations(ObjectNode metadata) {
    ObjectNode annotations = Json.fieldsOf(metadata.path("annotations"));
    metadata.set("annotations", annotations);
    return annotations;
  }

  /**
   * Argo CD prunes an object that has its tracking label. One whose tracking id names another is
   * not pruned, but is deleted with the application.
   */
  public static void guard(ObjectNode annotations) {
    addOptions(annotations, SYNC_OPTIONS, Set.of("Prune", "Delete"), "Prune=false,Delete=false");
    addOptions(annotations, COMPARE_OPTIONS, Set.of("IgnoreExtraneous"), "IgnoreExtraneous");
  }

  /** The same in the annotations of a write to this object, whose other options stay. */
  public static void guard(Metadata object, ObjectNode annotations) {
    Stream.of(SYNC_OPTIONS, COMPARE_OPTIONS)
        .forEach(key -> annotations.put(key, object.annotation(key)));
    guard(annotations);
  }

  /** Argo CD goes by the first value of an option, so the template's own have to make way. */
  private static void addOptions(
      ObjectNode annotations, String key, Set<String> names, String options) {
    Stream<String> others =
        Stream.of(Json.text(annotations.path(key)).split(","))
            .map(String::strip)
            .filter(option -> !option.isEmpty() && !names.contains(option.split("=", 2)[0]));
    annotations.put(key, Stream.concat(others, Stream.of(options)).collect(joining(",")));
  }

  private static boolean isArgos(FieldPattern ignored) {
    return ignored.steps().getFirst().equals(new FieldPattern.Key("metadata"))
        && ignored.steps().getLast() instanceof FieldPattern.Key(var name)
        && name.startsWith(ARGO);
  }
}
