package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries objects from one sandbox to another as if they had never moved. Unlike a restore, it
 * keeps status, managedFields and generations, and replaces each old UID wherever it appears. Only
 * {@code resourceVersion} and {@code creationTimestamp} differ.
 */
final class StoredObjects implements AutoCloseable {
  /** Owners come first, or the garbage collector would delete what they own. */
  static final String OF_GRAPHS =
      "crds,resourcegraphdefinitions,graphrevisions,databases,stores,queues,"
          + "configmaps,secrets,persistentvolumeclaims,jobs";

  static final String OF_CROSSPLANE =
      "crds,xrds,compositions,compositionrevisions,bundles,configmaps,secrets";

  private final Sandbox sandbox;
  private final String kinds;
  private final ApiServer api;
  private final Discovery discovery;
  private final Map<String, String> newUids = new HashMap<>();

  StoredObjects(Sandbox sandbox) {
    this(sandbox, OF_GRAPHS);
  }

  StoredObjects(Sandbox sandbox, String kinds) {
    this.kinds = kinds;
    this.sandbox = sandbox;
    api = ApiServer.connect(Connection.to(sandbox.kubeconfig()));
    discovery = new Discovery(api);
  }

  /** Those in the namespace, and those that have none. */
  List<JsonNode> list(String namespace) {
    String list =
        sandbox.kubectl("get", kinds, "-n", namespace, "--show-managed-fields", "-ojson").orThrow();
    return Json.parse(list).path("items").valueStream().toList();
  }

  /** Writes one object a line. */
  void save(String namespace, Path file) throws IOException {
    Files.writeString(
        file,
        list(namespace).stream()
            .sorted(Comparator.comparing(one -> !mayOwnOrDeclareTheRest(one)))
            .map(one -> one + "\n")
            .collect(joining()));
  }

  /** An XRD may own its CRD. */
  private static boolean mayOwnOrDeclareTheRest(JsonNode object) {
    return Json.text(object.path("kind")).equals("CompositeResourceDefinition")
        || (ApiKind.of(object).equals(Crds.KIND) && Metadata.of(object).controllerUid().isEmpty());
  }

  static List<JsonNode> savedIn(Path file) {
    return Checkout.read(file).lines().map(Json::parse).toList();
  }

  /** Stores the saved objects, and fails unless each then reads as it was saved. */
  void load(List<JsonNode> saved) {
    saved.forEach(this::create);
    saved.forEach(object -> complete(withNewUids(object)));
    for (JsonNode object : saved) {
      assertThat(comparable(api.get(refOf(object)).orElseThrow()))
          .isEqualTo(comparable(withNewUids(object)));
    }
  }

  private void create(JsonNode saved) {
    ObjectRef ref = refOf(saved);
    long generation = Metadata.of(saved).generation();
    ObjectNode body = atGeneration(1, withNewUids(saved));
    body.withObjectProperty("metadata").remove(List.of("uid", "resourceVersion", "managedFields"));
    if (ref.type().kind().kind().equals("Job")) {
      // The server makes these from the Job's own UID.
      body.withObjectProperty("spec").remove("selector");
      body.withObject("/spec/template/metadata").remove("labels");
    }
    String uid = Metadata.of(api.create(ref.type(), body)).uid();
    String oldUid = Metadata.of(saved).uid();
    newUids.put(oldUid, uid);
    newUids.put(base64(oldUid), base64(uid));
    for (long next = 2; next <= generation; next++) {
      api.mergePatch(ref, Json.object().set("spec", atGeneration(next, saved).get("spec")));
    }
  }

  /** Only an edit raises a generation, so each earlier one gets a spec of its own. */
  private static ObjectNode atGeneration(long generation, JsonNode saved) {
    var object = (ObjectNode) saved.deepCopy();
    if (generation < Metadata.of(saved).generation()) {
      if (object.at("/spec/resources") instanceof ArrayNode resources) {
        resources.addObject().put("id", "generation" + generation).putObject("template");
      } else if (object.at("/spec/pipeline/0") instanceof ObjectNode step) {
        step.put("step", "generation" + generation);
      } else {
        object.withObjectProperty("spec").put("note", "generation " + generation);
      }
    }
    return object;
  }

  /** Adds what a create cannot: UIDs that were not known yet, the status, and managedFields. */
  private void complete(ObjectNode wanted) {
    ObjectRef ref = refOf(wanted);
    ObjectNode marks = Json.object();
    marks.set("metadata", wanted.withObjectProperty("metadata").deepCopy());
    marks.withObjectProperty("metadata").retain("labels", "annotations");
    // Cleared first, since the server ignores a change to nothing but their times.
    marks.withObjectProperty("metadata").putArray("managedFields").addObject();
    ObjectNode stored = api.mergePatch(ref, marks);
    if (wanted.has("status") && !ref.type().equals(Crds.TYPE)) {
      api.updateStatus(ref, stored.set("status", wanted.get("status")));
    }
    ObjectNode managers = Json.object();
    managers.putObject("metadata").set("managedFields", wanted.at("/metadata/managedFields"));
    api.mergePatch(ref, managers);
  }

  private ObjectNode withNewUids(JsonNode object) {
    String text = object.toString();
    for (Map.Entry<String, String> uid : newUids.entrySet()) {
      text = text.replace(uid.getKey(), uid.getValue());
    }
    return (ObjectNode) Json.parse(text);
  }

  private static ObjectNode comparable(ObjectNode object) {
    object.withObjectProperty("metadata").remove(List.of("resourceVersion", "creationTimestamp"));
    if (ApiKind.of(object).equals(Crds.KIND)) {
      object.remove("status"); // The server's own.
    }
    return object;
  }

  private ObjectRef refOf(JsonNode object) {
    ApiKind kind = ApiKind.of(object);
    eventually(() -> assertThat(discovery.addressOf(kind)).as("%s, served", kind).isPresent());
    return ObjectRef.of(discovery.addressOf(kind).orElseThrow(), object);
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Override
  public void close() {
    api.close();
  }
}
