package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.controller.Controller;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.OwnCrds;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A namespace whose controller runs only when it is asked to, and then until it has finished. The
 * API server is not the shared one, since that may have a controller of its own.
 */
final class SteppedCluster implements AutoCloseable {
  private static final int MOST_ROUNDS = 12;

  /** Kubernetes takes these off by itself, a moment after a deletion. */
  private static final Set<String> PASSING_FINALIZERS =
      Set.of("kubernetes.io/pvc-protection", "foregroundDeletion");

  private static final class Server {
    static final Sandbox SANDBOX = Sandbox.start();

    static {
      SANDBOX.install(OwnCrds.yaml());
    }
  }

  private final Settings settings;
  private final String namespace = sandbox().newNamespace("contract");
  private final ApiServer admin = ApiServer.connect(Connection.to(kubeconfig()));
  private final Set<GroupKind> observed = new LinkedHashSet<>();
  private final Set<GroupKind> reconciled = new LinkedHashSet<>();
  private final Map<GroupKind, ResourceType> types = new HashMap<>();
  private final Map<String, ObjectNode> lastApplied = new ConcurrentHashMap<>();

  SteppedCluster(Settings settings) {
    this.settings = settings;
  }

  static Sandbox sandbox() {
    return Server.SANDBOX;
  }

  Path kubeconfig() {
    return sandbox().kubeconfig();
  }

  String namespace() {
    return namespace;
  }

  static String keyOf(JsonNode object) {
    return Json.text(object.path("kind")) + " " + Metadata.of(object).name();
  }

  /** Includes a kind among the {@link #objects}. Those that a definition names are there anyway. */
  void observe(GroupKind kind) {
    observed.add(kind);
  }

  /** The same, for a kind whose conditions the controller writes. */
  void observeReconciled(GroupKind kind) {
    observed.add(kind);
    reconciled.add(kind);
  }

  /** The objects of the observed kinds, by {@link #keyOf}. */
  Map<String, ObjectNode> objects() {
    var objects = new TreeMap<String, ObjectNode>();
    for (GroupKind kind : observed) {
      for (ResourceType type : typeOf(kind).filter(ResourceType::namespaced).stream().toList()) {
        admin
            .listIfServed(ListOptions.all(type).inNamespace(namespace))
            .forEach(object -> objects.put(keyOf(object), object));
      }
    }
    return objects;
  }

  /** A missing node if there is no such object. */
  JsonNode get(String key) {
    return admin.get(refOf(key)).map(JsonNode.class::cast).orElse(Json.NODES.missingNode());
  }

  /** Creates an object as someone else would, while the controller is stopped. */
  void create(String manifest) {
    var object = (ObjectNode) Yaml.parse(manifest).getFirst();
    learnKindsOf(object);
    ObjectRef ref = refOf(keyOf(object));
    admin.create(ref.type(), placed(object, ref));
  }

  void patch(String key, String mergePatch) {
    admin.mergePatch(refOf(key), (ObjectNode) Yaml.parse(mergePatch).getFirst());
  }

  void patchStatus(String key, String status) {
    admin.mergePatchStatus(refOf(key), Json.object().set("status", Yaml.parse(status).getFirst()));
  }

  void delete(String key) {
    admin.delete(refOf(key), Metadata.of(get(key)).uid());
    lastApplied.remove(key);
    eventually(() -> assertThat(isPassing(get(key))).as("%s is going", key).isFalse());
  }

  /** Returns the keys of the objects that the API server rejected. */
  Set<String> applyAndSettle(List<ObjectNode> documents) {
    documents.forEach(this::learnKindsOf);
    Set<String> rejected = ConcurrentHashMap.newKeySet();
    var pending = new ArrayList<>(documents);
    for (int round = 0; ; round++) {
      List<ObjectNode> served =
          pending.stream().filter(one -> typeOf(ApiKind.of(one).groupKind()).isPresent()).toList();
      inParallel(served, object -> apply(object, rejected));
      pending.removeAll(served);
      if (pending.isEmpty()) {
        break;
      }
      assertThat(round).as("rounds until these are served: %s", pending).isLessThan(MOST_ROUNDS);
      runController();
    }
    settle();
    return rejected;
  }

  /**
   * A controller that has just started reads consistent lists. So if it reconciles every instance
   * and changes nothing, there is nothing left for it to do. The first run does not count, because
   * it may issue a revision.
   */
  private void settle() {
    Map<String, JsonNode> last = runController();
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Map<String, JsonNode> next = runController();
      if (next.equals(last)) {
        return;
      }
      last = next;
    }
    throw new AssertionError("the controller is still writing in " + namespace);
  }

  /** A reconcile writes its status last, so a repaired status shows that a whole one has run. */
  private Map<String, JsonNode> runController() {
    inParallel(
        objects().values().stream().filter(this::isReconciled).toList(), this::outdateStatus);
    var last = new AtomicReference<Map<String, JsonNode>>(Map.of());
    try (ApiServer api = ApiServer.connect(Connection.to(kubeconfig()));
        Controller _ = Controller.start(api, settings)) {
      eventually(
          () -> {
            assertThat(admin.listIfServed(ListOptions.all(KroKinds.DEFINITION)))
                .allMatch(SteppedCluster::isUpToDate, "is reconciled");
            for (GroupKind kind : reconciled) {
              for (ResourceType type : typeOf(kind).stream().toList()) {
                assertThat(admin.listIfServed(ListOptions.all(type).inNamespace(namespace)))
                    .allMatch(SteppedCluster::isUpToDate, "is reconciled");
              }
            }
            Map<String, ObjectNode> objects = objects();
            assertThat(objects.values()).noneMatch(SteppedCluster::isPassing);
            // This proves nothing, but it saves rounds.
            Map<String, JsonNode> now = statesOf(objects);
            assertThat(now.equals(last.getAndSet(now))).as("the objects are at rest").isTrue();
          });
    }
    eventually(() -> assertThat(objects().values()).noneMatch(SteppedCluster::isPassing));
    return statesOf(objects());
  }

  /** Without what each run rewrites: an instance's status, and the times of applies. */
  private Map<String, JsonNode> statesOf(Map<String, ObjectNode> objects) {
    var states = new HashMap<String, JsonNode>();
    objects.forEach(
        (key, object) -> {
          ObjectNode state = object.deepCopy();
          state.withObjectProperty("metadata").remove(List.of("resourceVersion", "managedFields"));
          states.put(key, isReconciled(object) ? state.without("status") : state);
        });
    return states;
  }

  private void outdateStatus(ObjectNode instance) {
    JsonNode conditions = instance.at("/status/conditions").deepCopy();
    if (!conditions.isEmpty()) {
      ((ObjectNode) summaryIn(conditions)).put("observedGeneration", 0);
      admin.mergePatchStatus(
          refOf(keyOf(instance)),
          Json.object().set("status", Json.object().set("conditions", conditions)));
    }
  }

  private static boolean isUpToDate(JsonNode object) {
    return summaryIn(object.at("/status/conditions")).path("observedGeneration").asLong(0)
        == Metadata.of(object).generation();
  }

  private static JsonNode summaryIn(JsonNode conditions) {
    return conditions
        .valueStream()
        .filter(one -> Json.text(one.path("type")).equals("Ready"))
        .findFirst()
        .orElse(conditions.path(0));
  }

  private static boolean isPassing(JsonNode object) {
    Metadata metadata = Metadata.of(object);
    return metadata.isTerminating()
        && metadata.finalizers().stream().anyMatch(PASSING_FINALIZERS::contains);
  }

  private boolean isReconciled(JsonNode object) {
    return reconciled.contains(ApiKind.of(object).groupKind());
  }

  private void apply(ObjectNode object, Set<String> rejected) {
    String key = keyOf(object);
    if (object.equals(lastApplied.get(key))) {
      return;
    }
    try {
      admin.apply(refOf(key), placed(object, refOf(key)), "kubectl");
      lastApplied.put(key, object);
    } catch (ApiException e) {
      if (!e.isInvalid()) {
        throw e;
      }
      rejected.add(key);
    }
  }

  private static ObjectNode placed(ObjectNode object, ObjectRef ref) {
    ObjectNode copy = object.deepCopy();
    if (ref.type().namespaced()) {
      copy.withObjectProperty("metadata").put("namespace", ref.namespace());
    }
    return copy;
  }

  private void learnKindsOf(ObjectNode object) {
    observe(ApiKind.of(object).groupKind());
    if (ApiKind.of(object).equals(KroKinds.GRAPH.kind())) {
      observeReconciled(KroKinds.GRAPH.kind().groupKind());
      object.findValues("template").forEach(one -> observe(ApiKind.of(one).groupKind()));
    } else if (ApiKind.of(object).equals(KroKinds.DEFINITION.kind())) {
      JsonNode schema = object.at("/spec/schema");
      observeReconciled(
          new GroupKind(schema.path("group").asString("kro.run"), Json.text(schema.path("kind"))));
      for (JsonNode resource : object.at("/spec/resources")) {
        resource.optional("template").ifPresent(one -> observe(ApiKind.of(one).groupKind()));
      }
    }
  }

  private ObjectRef refOf(String key) {
    String[] words = key.split(" ", 2);
    ResourceType type =
        observed.stream()
            .filter(kind -> kind.kind().equals(words[0]))
            .findFirst()
            .flatMap(this::typeOf)
            .orElseThrow(() -> new AssertionError("the kind of %s is not known".formatted(key)));
    return new ObjectRef(type, type.namespaced() ? namespace : "", words[1]);
  }

  private synchronized Optional<ResourceType> typeOf(GroupKind kind) {
    return Optional.ofNullable(
        types.computeIfAbsent(kind, _ -> new Discovery(admin).resolve(kind).orElse(null)));
  }

  private static <T> void inParallel(Collection<T> items, Consumer<T> action) {
    items.stream()
        .gather(
            Gatherers.mapConcurrent(
                32,
                item -> {
                  action.accept(item);
                  return item;
                }))
        .forEach(_ -> {});
  }

  /** Removes the definitions, so that later runs of the controller have only their own. */
  @Override
  public void close() {
    for (ResourceType type : List.of(KroKinds.DEFINITION, KroKinds.REVISION)) {
      for (ObjectNode object : admin.listIfServed(ListOptions.all(type))) {
        ObjectRef ref = ObjectRef.of(type, object);
        try {
          admin.mergePatch(ref, Json.object().set("metadata", Json.object().putNull("finalizers")));
          admin.delete(ref, Metadata.of(object).uid());
        } catch (ApiException e) {
          // The garbage collector may have been quicker.
          if (!e.isNotFound()) {
            throw e;
          }
        }
      }
    }
    admin.close();
  }
}
