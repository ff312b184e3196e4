package dev.jackdaw.gate.judge;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.authoring.workspace.Instance;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.plan.Plan;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out all that an instance puts in a cluster, through any instances inside it. */
final class InstanceFootprint {
  /**
   * An object, or the sketch of those that a resource makes once it has what it waits for.
   *
   * @param resource the ids that lead to it, joined by dots; empty for the object in the file
   * @param orphan the nearest {@code Orphan} among it and the instances that it is inside
   * @param holdsData whether data may go when it does
   * @param request its spec as written, and what is known of the values that the spec waits for
   * @param origin what decides it
   */
  record Part(
      String resource,
      Address address,
      JsonNode manifest,
      Optional<ObjectRef.Identity> orphan,
      boolean holdsData,
      Children children,
      List<JsonNode> request,
      Origin origin) {
    boolean isPinned() {
      return children == Children.PINNED;
    }

    /** Whether it makes objects that are not among the parts. */
    boolean isOpaque() {
      return children != Children.KNOWN;
    }

    boolean asksForTheSameAs(Part other) {
      return Json.same(Json.array().addAll(request), Json.array().addAll(other.request));
    }

    private Part with(JsonNode manifest, boolean holdsData, Children children) {
      return new Part(resource, address, manifest, orphan, holdsData, children, request, origin);
    }

    ObjectRef ref() {
      return address.ref();
    }

    boolean isChild() {
      return !resource.isEmpty();
    }

    /** The namespace that it is in or, for a Namespace, that it is. */
    String namespace() {
      return ref().identity().kind().equals(GroupKind.NAMESPACE) ? ref().name() : ref().namespace();
    }

    boolean hasUnknownNamespace() {
      return isChild() && namespace().contains("${");
    }

    /** For example {@code PersistentVolumeClaim (resource db.data)}. A name may hold a secret. */
    String describe() {
      return resource.isEmpty()
          ? "the object itself"
          : "%s (resource %s)".formatted(ref().type().kind().kind(), resource);
    }
  }

  /** A definition is trusted, whereas a Graph is written by the author of the change. */
  enum Origin {
    FILE,
    DEFINITION,
    GRAPH,
    /** It is someone else's object, of which a Graph sets some fields. */
    PATCH,
    /** A Graph may make or patch it, depending on objects that the gate has not been shown. */
    UNOBSERVED
  }

  /** Whether the objects that a part makes, if any, can be worked out. */
  enum Children {
    KNOWN,
    UNKNOWN,
    PINNED
  }

  /**
   * Two parts with the same address are the same stored object.
   *
   * @param ref in which an expression that has no value yet stands as its source
   * @param basis the other values whose change may put a new object in its place
   */
  record Address(ObjectRef ref, List<JsonNode> basis) {
    boolean isSameAs(Address other) {
      return ref.identity().equals(other.ref.identity())
          && Json.same(Json.array().addAll(basis), Json.array().addAll(other.basis));
    }
  }

  private final Map<GroupKind, Api> apis;
  private final Map<GroupKind, Api> newerApis;
  private final Catalog kinds;
  private final ComposingKinds composing;
  private final ChangeSet changeSet;

  InstanceFootprint(Workspace workspace, ChangeSet changeSet) {
    apis = workspace.apisByKind();
    newerApis = changeSet.newer().apisByKind();
    kinds = workspace.kinds();
    composing = new ComposingKinds(workspace);
    this.changeSet = changeSet;
  }

  /** The footprint of an object that cannot be rendered: an invalid instance, or no instance. */
  List<Part> ofManifest(ObjectRef ref, JsonNode object, boolean isInstance) {
    Children children =
        isInstance || composing.contains(ref.type().kind()) ? Children.UNKNOWN : Children.KNOWN;
    boolean holdsData = PruneGuard.DEFAULTS.mayHoldData(ref.identity().kind());
    return List.of(topLevel(ref, object, object).with(object, holdsData, children));
  }

  /** The instance comes first. */
  List<Part> of(Api api, Instance instance) {
    ObjectNode stored = instance.storedIn(changeSet.namespace());
    return withChildren(
        topLevel(ObjectRef.of(api.type(), stored), stored, instance.document().root()), 0);
  }

  private static Part topLevel(ObjectRef ref, JsonNode stored, JsonNode written) {
    return new Part(
        "",
        new Address(ref, List.of()),
        stored,
        Optional.empty(),
        false,
        Children.KNOWN,
        List.of(specOf(written)),
        Origin.FILE);
  }

  private static JsonNode specOf(JsonNode object) {
    return object.hasNonNull("spec") ? object.path("spec") : Json.object();
  }

  private List<Part> withChildren(Part part, int depth) {
    Api api = apis.get(part.ref().identity().kind());
    if (api == null && Graphs.isKind(part.ref().identity().kind())) {
      api = part.isOpaque() ? null : Graphs.compile(part.manifest(), kinds).orElse(null);
      if (api == null) {
        return List.of(part.with(part.manifest(), true, Children.UNKNOWN));
      }
    }
    if (api == null) {
      return List.of(
          composing.contains(part.ref().type().kind())
              ? part.with(part.manifest(), part.holdsData(), Children.UNKNOWN)
              : part);
    }
    ObjectNode instance = api.defaulted(part.manifest());
    boolean isPinned = changeSet.isPinned(api, instance);
    if (isPinned || depth == ChangeSet.DEEPEST) {
      return List.of(part.with(instance, true, isPinned ? Children.PINNED : Children.UNKNOWN));
    }
    boolean holdsData = part.holdsData() || changeSet.hasHolds(part.ref());
    var parts = new ArrayList<Part>();
    parts.add(part.with(instance, holdsData, part.children()));
    Simulation simulation = changeSet.simulate(api, instance);
    for (Node node : api.writtenResources()) {
      for (Part child : childrenOf(part, node, simulation, staysOrphan(api, node))) {
        parts.addAll(withChildren(child, depth + 1));
      }
    }
    for (Node node : api.graph().nodes()) {
      if (node.form().isPatch()) {
        parts.addAll(patchesOf(part, node, simulation.plan()));
      }
    }
    if (api.isGraphKind()) {
      parts.addAll(unobservedPartsOf(part, simulation));
    }
    return parts;
  }

  /** One for each node that may come out differently in a cluster, even if it is excluded here. */
  private List<Part> unobservedPartsOf(Part graph, Simulation simulation) {
    Plan plan = simulation.plan();
    var reads = new UnobservedReads(simulation, changeSet.observed());
    var parts = new ArrayList<Part>();
    for (Node node : plan.graph().nodes()) {
      if ((node.form().isWritten() || node.form().isPatch())
          && plan.isDecided(node.id())
          && reads.affect(node)) {
        ObjectNode sketch = sketchOf(node, plan, graph.ref().namespace());
        if (reads.affectNamespaceOf(node)) {
          sketch.withObjectProperty("metadata").put("namespace", "${namespace}");
        }
        // The basis keeps it from standing in for an object that the change deletes.
        var address = new Address(ObjectRef.of(node.type(), sketch), List.of(graph.manifest()));
        parts.add(
            new Part(
                resourceOf(graph, node),
                address,
                sketch,
                Optional.empty(),
                false,
                childrenOf(node.type()),
                List.of(specOf(sketch)),
                Origin.UNOBSERVED));
      }
    }
    return parts;
  }

  /** For an object of which only some fields are known. */
  private Children childrenOf(ResourceType type) {
    GroupKind kind = type.kind().groupKind();
    boolean composes =
        type.equals(Node.COMPUTED)
            || apis.containsKey(kind)
            || kind.group().equals(KroKinds.GRAPH.kind().group())
            || composing.contains(type.kind());
    return composes ? Children.UNKNOWN : Children.KNOWN;
  }

  private static String resourceOf(Part parent, Node node) {
    return parent.resource().isEmpty() ? node.id() : parent.resource() + "." + node.id();
  }

  /** What a patch makes of an object that has children of its own cannot be worked out. */
  private List<Part> patchesOf(Part graph, Node node, Plan plan) {
    var manifests = new LinkedHashMap<ObjectRef, JsonNode>();
    plan.patches().stream()
        .filter(step -> step.node().id().equals(node.id()))
        .forEach(step -> manifests.put(step.ref(), step.manifest()));
    if (!plan.outcome(node.id()).isDecided()
        && (manifests.isEmpty() || plan.provisional().contains(node.id()))) {
      ObjectNode sketch = sketchOf(node, plan, graph.ref().namespace());
      manifests.put(ObjectRef.of(node.type(), sketch), sketch);
    }
    var parts = new ArrayList<Part>();
    manifests.forEach(
        (ref, manifest) ->
            parts.add(
                new Part(
                    resourceOf(graph, node),
                    new Address(ref, List.of()),
                    manifest,
                    Optional.empty(),
                    false,
                    childrenOf(ref.type()),
                    Stream.concat(Stream.of(manifest), undecidedSpecInputs(node, plan).stream())
                        .toList(),
                    Origin.PATCH)));
    return parts;
  }

  /**
   * The newer definition may reach the cluster first, and take the policy off the object. It may do
   * so under a new id.
   */
  private boolean staysOrphan(Api api, Node node) {
    if (!isOrphan(node)) {
      return false;
    }
    List<Node> newer = newerApis.getOrDefault(api.groupKind(), api).graph().nodes();
    List<String> ids = api.graph().nodes().stream().map(Node::id).toList();
    boolean keepsId = newer.stream().anyMatch(other -> other.id().equals(node.id()));
    return newer.stream()
        .filter(other -> keepsId ? other.id().equals(node.id()) : !ids.contains(other.id()))
        .filter(other -> other.form().isWritten() && kindOf(other).equals(kindOf(node)))
        .allMatch(InstanceFootprint::isOrphan);
  }

  private static boolean isOrphan(Node node) {
    return node.policies().deletion() == Policies.Deletion.ORPHAN;
  }

  private static GroupKind kindOf(Node node) {
    return node.type().kind().groupKind();
  }

  private List<Part> childrenOf(Part parent, Node node, Simulation simulation, boolean isOrphan) {
    String resource = resourceOf(parent, node);
    boolean isInstance = apis.containsKey(kindOf(node)) || Graphs.isKind(kindOf(node));
    boolean isRendered = simulation.plan().outcome(node.id()).isDecided();
    // A nested instance that can be rendered holds only what its own children do.
    boolean holdsData =
        node.policies().prune().equals(Optional.of(Policies.Prune.CONFIRM))
            || node.hasComputedKind()
            || (PruneGuard.DEFAULTS.mayHoldData(kindOf(node)) && !(isRendered && isInstance));
    List<JsonNode> awaited = isRendered ? List.of() : undecidedSpecInputs(node, simulation.plan());
    BiFunction<Address, JsonNode, Part> child =
        (address, manifest) ->
            new Part(
                resource,
                address,
                manifest,
                isOrphan ? Optional.of(address.ref().identity()) : parent.orphan(),
                holdsData,
                isInstance && !awaited.isEmpty() ? Children.UNKNOWN : Children.KNOWN,
                Stream.concat(Stream.of(specOf(manifest)), awaited.stream()).toList(),
                simulation.plan().graph().isGraphKind() ? Origin.GRAPH : Origin.DEFINITION);
    if (!isRendered) {
      ObjectNode sketch = sketchOf(node, simulation.plan(), parent.ref().namespace());
      var basis = new ArrayList<>(undecidedInputs(node, simulation.plan()));
      basis.addAll(replacedWith(node, sketch));
      return List.of(child.apply(new Address(ObjectRef.of(node.type(), sketch), basis), sketch));
    }
    var children = new ArrayList<Part>();
    for (Step.Apply step : simulation.applied()) {
      if (step.node().id().equals(node.id())) {
        var address = new Address(step.ref(), replacedWith(node, step.manifest()));
        children.add(child.apply(address, step.manifest()));
      }
    }
    return children;
  }

  private static ObjectNode sketchOf(Node node, Plan plan, String namespace) {
    ObjectNode sketch = Json.fieldsOf(plan.sketch(node).deepCopy());
    JsonNode metadata = sketch.path("metadata");
    if (!(metadata instanceof ObjectNode written)) {
      sketch.putObject("metadata").set("name", metadata).set("namespace", metadata);
    } else if (Json.text(written.path("namespace")).isEmpty()) {
      written.put("namespace", namespace);
    }
    return sketch;
  }

  /** Only the API server knows every immutable field, so any may cause a replacement. */
  private static List<JsonNode> replacedWith(Node node, ObjectNode manifest) {
    return node.policies().update() == Policies.Update.RECREATE
        ? List.of(manifest.deepCopy().without("metadata"))
        : List.of();
  }

  /** What is known of the values that will decide which objects a waiting resource makes. */
  private static List<JsonNode> undecidedInputs(Node node, Plan plan) {
    Stream<Expression> naming =
        Stream.of("name", "namespace")
            .flatMap(key -> node.template().entry("metadata").flatMap(m -> m.entry(key)).stream())
            .flatMap(template -> template.computedFields().stream())
            .map(Template.Computed::expression);
    Stream<Expression> open =
        Stream.concat(naming, node.includeWhen().stream())
            .filter(expression -> plan.valueOf(expression).isEmpty());
    return valuesReadBy(
        Stream.concat(open, node.forEach().stream().map(Node.Dimension::items)), plan);
  }

  /** What is known of the values that will decide a waiting resource's spec. */
  private static List<JsonNode> undecidedSpecInputs(Node node, Plan plan) {
    return valuesReadBy(
        node.template().entry("spec").stream()
            .flatMap(template -> template.computedFields().stream())
            .map(Template.Computed::expression)
            .filter(expression -> plan.valueOf(expression).isEmpty()),
        plan);
  }

  private static List<JsonNode> valuesReadBy(Stream<Expression> expressions, Plan plan) {
    return expressions
        .flatMap(
            expression -> expression.term(name -> new Term.Read(name, List.of())).reads().stream())
        .map(read -> valueOf(read, plan))
        .toList();
  }

  private static JsonNode valueOf(Term.Read read, Plan plan) {
    JsonNode value = plan.observed().getOrDefault(read.variable(), Json.NODES.nullNode());
    for (String key : read.path()) {
      if (!value.isObject() || key.equals(Term.ITEM)) {
        break;
      }
      value = value.optional(key).orElse(Json.NODES.nullNode());
    }
    return value;
  }
}
