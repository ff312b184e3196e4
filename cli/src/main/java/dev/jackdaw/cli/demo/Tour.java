package dev.jackdaw.cli.demo;

import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Hold;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The demo's scenes. Each acts through kubectl, and ticks off only what it then sees happen. */
record Tour(DemoDisplay display, LocalCluster cluster) {
  private static final String PLATFORM = "platform.example.com/v1alpha1";
  private static final String CHILD = "hello-nginx";
  private static final ObjectRef DEFINITION = new ObjectRef(KroKinds.DEFINITION, "", "nginx-app");
  private static final ObjectRef INSTANCE = ref(PLATFORM, "NginxApp", "hello");
  private static final ObjectRef DEPLOYMENT = ref("apps/v1", "Deployment", CHILD);
  private static final ObjectRef SERVICE = ref("v1", "Service", CHILD);
  private static final ObjectRef INGRESS = ref("networking.k8s.io/v1", "Ingress", CHILD);
  private static final ObjectRef STORE_DEFINITION = new ObjectRef(KroKinds.DEFINITION, "", "store");
  private static final ObjectRef STORE = ref(PLATFORM, "Store", "orders");
  private static final ObjectRef CLAIM = ref("v1", "PersistentVolumeClaim", "orders-data");

  void defineTheApi() {
    display.scene("1. A platform engineer defines an API");
    apply("definition.yaml");
    see(
        "Its expressions type-check, and NginxApp is a new kind",
        DEFINITION,
        LocalCluster::isReady);
    List<String> order = Json.texts(read(DEFINITION).at("/status/topologicalOrder"));
    display.aside("  The order, inferred from references: " + String.join(" → ", order));
  }

  void createAnInstance() {
    display.scene("2. A developer asks for one");
    display.aside(Example.NGINX_APP.file("instance.yaml").indent(2));
    apply("instance.yaml");
    see("The Deployment is created", DEPLOYMENT, JsonNode::isObject);
    see(
        "2 of 2 replicas are available",
        DEPLOYMENT,
        it -> count(it, "/status/availableReplicas") == 2);
    see("The Service, which waited for that, is created", SERVICE, JsonNode::isObject);
    see("NginxApp hello is Ready", INSTANCE, LocalCluster::isReady);
  }

  void editByHand() {
    display.scene("3. Someone edits the Deployment by hand");
    long before = Metadata.of(read(DEPLOYMENT)).generation();
    kubectl("scale", "deployment", CHILD, "--replicas=5");
    // One generation for the edit, and one for the repair.
    see(
        "The edit is undone: back from 5 replicas to 2",
        DEPLOYMENT,
        it -> Metadata.of(it).generation() >= before + 2 && count(it, "/spec/replicas") == 2);
  }

  void switchTheIngressOn() {
    display.scene("4. The developer switches the Ingress on");
    String patch = "spec: {ingress: {enabled: true}}";
    kubectl("patch", "nginxapp", "hello", "--type=merge", "-p", patch);
    see("The Ingress is created", INGRESS, JsonNode::isObject);
    see(
        "hello is Ready, and reports its URL",
        INSTANCE,
        it -> LocalCluster.isReady(it) && it.path("status").has("url"));
    display.output(kubectl("get", "nginxapps"));
  }

  void makeABadEdit() {
    display.scene("5. A typo in a definition would delete a volume");
    String definition = Example.TOUR.file("store.yaml");
    display.apply("-  # Store, an API with a PersistentVolumeClaim", definition, cluster.sandbox());
    see("Store is a new kind", STORE_DEFINITION, LocalCluster::isReady);
    display.apply("-  # the Store orders", Example.TOUR.file("orders.yaml"), cluster.sandbox());
    see("The claim orders-data is created", CLAIM, JsonNode::isObject);
    String uid = Metadata.of(read(CLAIM)).uid();
    see("Store orders is Ready", STORE, LocalCluster::isReady);

    display.apply(
        "-  # the claim's name, misspelt as orders-dtaa",
        definition.replace("-data", "-dtaa"),
        cluster.sandbox());
    see("The deletion of orders-data waits for approval", STORE, it -> holdsOn(it).contains(uid));
    display.jackdaw(cluster.sandbox(), "prune", "list");

    display.apply("-  # the name, corrected", definition, cluster.sandbox());
    see(
        "orders-data is no longer due to be deleted",
        STORE,
        it -> !holdsOn(it).isEmpty() && !holdsOn(it).contains(uid));
    see(
        "It is the same claim as before, with its data",
        CLAIM,
        it -> Metadata.of(it).uid().equals(uid) && !Metadata.of(it).isTerminating());
    display.jackdaw(cluster.sandbox(), "prune", "approve", "store", "--yes");
    see(
        "Only the claim that the typo created is approved for deletion",
        STORE,
        it -> holdsOn(it).isEmpty());
  }

  private static List<String> holdsOn(JsonNode instance) {
    return Holds.on(Metadata.of(instance)).pending().stream().map(Hold::uid).toList();
  }

  void deleteTheInstance() {
    display.scene("6. The developer deletes hello, and its objects are deleted in reverse order");
    kubectl("delete", "nginxapp", "hello", "--wait=false");
    for (ObjectRef ref : List.of(INGRESS, SERVICE, DEPLOYMENT, INSTANCE)) {
      see("The " + ref.type().kind().kind() + " is gone", ref, JsonNode::isMissingNode);
    }
  }

  void handOver() {
    cluster.handOver(
        display,
        List.of(
            "kubectl get nginxapps,deployments,services,ingresses",
            "kubectl explain nginxapp.spec",
            "kubectl patch nginxapp hello --type=merge -p 'spec: {replicas: 4}'",
            "kubectl delete service " + CHILD + " && kubectl get services",
            "kubectl delete nginxapp hello"));
  }

  private void see(String outcome, ObjectRef ref, Predicate<JsonNode> condition) {
    display.await(
        outcome, () -> condition.test(read(ref)), () -> ref + ": " + read(ref).path("status"));
  }

  /** Returns a missing node if the object does not exist. */
  private JsonNode read(ObjectRef ref) {
    return cluster.api().get(ref).map(JsonNode.class::cast).orElse(MissingNode.getInstance());
  }

  private void apply(String file) {
    display.apply(Example.NGINX_APP, file, cluster.sandbox());
  }

  private String kubectl(String... arguments) {
    return display.kubectl(cluster.sandbox(), arguments);
  }

  private static int count(JsonNode object, String pointer) {
    return object.at(pointer).asInt(0);
  }

  private static ObjectRef ref(String apiVersion, String kind, String name) {
    var type = new ResourceType(ApiKind.of(apiVersion, kind), Plural.of(kind), true);
    return new ObjectRef(type, "default", name);
  }
}
