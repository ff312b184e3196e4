package dev.jackdaw.core.child;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.plan.Candidate;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Planner;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a Graph's status lists: the objects that it owns, in the order of their nodes, and the
 * objects that it has patched. An entry is written before its apply, and dropped once there is
 * nothing left to remove.
 */
public record GraphInventory(List<Entry> objects, List<Contribution> contributions) {
  public static final GraphInventory EMPTY = new GraphInventory(List.of(), List.of());

  /** The field of the status that names the user who applied what is listed. */
  public static final String APPLIED_AS = "appliedServiceAccount";

  /** etcd takes 1.5 MiB. The rest is room for conditions and held deletions. */
  private static final long LARGEST_GRAPH = 1_350_000;

  private static final long UID_SIZE = 45;

  /** One owned object. Its {@code uid} is empty until its apply has been answered. */
  public record Entry(String nodeId, ApiKind kind, String namespace, String name, String uid) {
    public static Entry of(String nodeId, ObjectRef ref, String uid) {
      return new Entry(nodeId, ref.type().kind(), ref.namespace(), ref.name(), uid);
    }

    public ObjectRef.Identity identity() {
      return new ObjectRef.Identity(kind.groupKind(), namespace, name);
    }

    private static Entry from(JsonNode json) {
      return new Entry(
          GraphMarks.nodeIdOf(Json.text(json.path("nodeID"))),
          ApiKind.of(json),
          Json.text(json.path("namespace")),
          Json.text(json.path("name")),
          Json.text(json.path("uid")));
    }

    private ObjectNode toJson() {
      return Json.object()
          .put("nodeID", GraphMarks.pathOf(nodeId))
          .put("apiVersion", kind.apiVersion())
          .put("kind", kind.kind())
          .put("namespace", namespace)
          .put("name", name)
          .put("uid", uid)
          .removeIf(Json::isZero);
    }
  }

  /** Empty if the status is a copy, since what it lists is then another Graph's. */
  public static GraphInventory on(JsonNode graph) {
    if (isCopied(graph)) {
      return EMPTY;
    }
    return new GraphInventory(
        graph.at("/status/managedResources").valueStream().map(Entry::from).toList(),
        graph.at("/status/contributions").valueStream().map(Contribution::from).toList());
  }

  /** Whether the status was written in another namespace, as after a restore under a new name. */
  public static boolean isCopied(JsonNode graph) {
    String user = Json.text(graph.path("status").path(APPLIED_AS));
    String namespace = Json.text(graph.at("/metadata/namespace"));
    return !user.isEmpty() && !user.startsWith("system:serviceaccount:%s:".formatted(namespace));
  }

  /** Why the Graph could not be stored with this inventory, if it could not. */
  public Optional<String> excessOn(JsonNode graph) {
    if (Math.max(objects.size(), contributions.size()) > Planner.MAX_GRAPH_OBJECTS) {
      return Optional.of(
          "the Graph's status would list more than the limit of %s objects, counting those that are yet to be pruned"
              .formatted(Planner.MAX_GRAPH_OBJECTS));
    }
    ObjectNode lists = Json.object();
    writeTo(lists);
    // The server's record of the spec's fields is about as large as the spec.
    long size =
        2 * sizeOf(graph.path("spec"))
            + sizeOf(graph.path("metadata"))
            + sizeOf(lists)
            + Json.text(graph.path("status").path(AcceptedSpec.FIELD)).length()
            + UID_SIZE * objects.stream().filter(entry -> entry.uid().isEmpty()).count();
    return size > LARGEST_GRAPH
        ? Optional.of(
            "the Graph would be too large to store once its status listed these objects: split it into several")
        : Optional.empty();
  }

  private static long sizeOf(JsonNode value) {
    return Json.mapper().writeValueAsBytes(value).length;
  }

  public void writeTo(ObjectNode status) {
    status.putArray("managedResources").addAll(objects.stream().map(Entry::toJson).toList());
    status
        .putArray("contributions")
        .addAll(contributions.stream().map(Contribution::toJson).toList());
    Stream.of("managedResources", "contributions")
        .filter(key -> status.path(key).isEmpty())
        .forEach(status::remove);
  }

  /** With an entry for each of these steps that writes and has none yet. */
  public GraphInventory covering(List<Step> steps, PatchManagers managers) {
    var owned = new LinkedHashMap<ObjectRef.Identity, Entry>();
    var patched = new LinkedHashMap<Object, Contribution>();
    objects.forEach(entry -> owned.put(entry.identity(), entry));
    contributions.forEach(one -> patched.put(one.key(), one));
    for (Step step : steps) {
      if (step instanceof Step.Apply apply) {
        owned.putIfAbsent(apply.ref().identity(), Entry.of(apply.node().id(), apply.ref(), ""));
      } else if (step instanceof Step.Patch patch) {
        Contribution contribution = managers.contributionOf(patch);
        patched.put(contribution.key(), contribution);
      }
    }
    return new GraphInventory(List.copyOf(owned.values()), List.copyOf(patched.values()));
  }

  /** With these entries in place of any for the same objects. */
  public GraphInventory with(Collection<Entry> entries) {
    var owned = new LinkedHashMap<ObjectRef.Identity, Entry>();
    Stream.concat(objects.stream(), entries.stream())
        .forEach(entry -> owned.put(entry.identity(), entry));
    return new GraphInventory(List.copyOf(owned.values()), contributions);
  }

  public GraphInventory keeping(Predicate<Entry> stays) {
    return new GraphInventory(objects.stream().filter(stays).toList(), contributions);
  }

  public GraphInventory without(Set<Contribution> released) {
    return new GraphInventory(
        objects, contributions.stream().filter(one -> !released.contains(one)).toList());
  }

  /** Nothing depends on a node that has left the graph, so its objects come last, and go first. */
  public GraphInventory inOrderOf(Graph graph) {
    var positions = new HashMap<String, Integer>();
    graph.nodes().forEach(node -> positions.put(node.id(), positions.size()));
    Comparator<Entry> byNode =
        Comparator.comparing(entry -> positions.getOrDefault(entry.nodeId(), Integer.MAX_VALUE));
    return new GraphInventory(objects.stream().sorted(byNode).toList(), contributions);
  }

  /** The wave of each object when the Graph is deleted: the list backwards, one node at a time. */
  public Map<ObjectRef.Identity, Integer> deletionWaves() {
    var waves = new HashMap<ObjectRef.Identity, Integer>();
    int wave = 0;
    for (int i = 0; i < objects.size(); i++) {
      wave += i > 0 && objects.get(i).nodeId().equals(objects.get(i - 1).nodeId()) ? 0 : 1;
      waves.put(objects.get(i).identity(), wave);
    }
    return waves;
  }

  /**
   * The patches to release: those that no node renders, unless their node may yet do so. If their
   * node has left the graph, they also stay while one that may be its successor cannot patch.
   */
  public List<Contribution> retiredBy(Plan plan, PatchManagers managers) {
    Set<Object> wanted =
        plan.patches().stream()
            .map(patch -> managers.contributionOf(patch).key())
            .collect(Collectors.toSet());
    var nodeIds = new HashMap<String, String>();
    plan.graph().nodes().stream()
        .filter(node -> node.form().isPatch())
        .forEach(node -> nodeIds.put(managers.of(node.id()), node.id()));
    List<Candidate> candidates = Candidate.in(plan, node -> node.form().isPatch());
    Set<ObjectRef.Identity> refused =
        plan.patches().stream()
            .filter(patch -> plan.outcome(patch.node().id()) instanceof Outcome.Failed)
            .map(patch -> patch.ref().identity())
            .collect(Collectors.toSet());
    Predicate<Contribution> isSurelyUnwanted =
        one -> {
          String nodeId = nodeIds.get(one.fieldManager());
          return nodeId != null
              ? plan.hasKnownNames(nodeId)
              : !refused.contains(one.target())
                  && candidates.stream().noneMatch(candidate -> candidate.mayBe(one.target()));
        };
    return contributions.stream()
        .filter(one -> !wanted.contains(one.key()) && isSurelyUnwanted.test(one))
        .toList();
  }
}
