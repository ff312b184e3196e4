package dev.jackdaw.controller.graph;

import static dev.jackdaw.core.child.GraphInventory.APPLIED_AS;

import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.core.child.AcceptedSpec;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.GraphInventory;
import dev.jackdaw.core.child.PatchManagers;
import dev.jackdaw.core.definition.AccountFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A Graph as it is stored, kept current through one reconcile's writes to it. */
final class GraphClient {
  private final CachingClient graphs;
  private final GraphMemory memory;
  private final ObjectRef ref;
  private ObjectNode object;

  /** What the next write of the status is to hold, apart from conditions. */
  private final ObjectNode pending;

  private GraphInventory inventory;
  private boolean finalizerRemoved;

  GraphClient(CachingClient graphs, GraphMemory memory, ObjectNode object) {
    this.graphs = graphs;
    this.memory = memory;
    this.object = object;
    ref = ObjectRef.of(KroKinds.GRAPH, object);
    pending = Json.fieldsOf(object.path("status"));
    if (GraphInventory.isCopied(object)) {
      pending.remove(APPLIED_AS);
    }
    inventory = GraphInventory.on(object);
  }

  ObjectRef ref() {
    return ref;
  }

  ObjectNode object() {
    return object;
  }

  Metadata metadata() {
    return Metadata.of(object);
  }

  static boolean hasFinalizer(JsonNode graph) {
    return Metadata.of(graph).finalizers().contains(KroNames.GRAPH_FINALIZER);
  }

  /** The user name of one of the service accounts in the Graph's namespace. */
  String userOf(String account) {
    return "system:serviceaccount:%s:%s".formatted(ref.namespace(), account);
  }

  Optional<String> appliedAccount() {
    return Optional.of(Json.text(pending.path(APPLIED_AS)))
        .filter(user -> user.startsWith(userOf("")))
        .map(user -> user.substring(userOf("").length()))
        .filter(AccountFields::isName);
  }

  PatchManagers patchManagers() {
    if (metadata().annotations().has(PatchManagers.ANNOTATION) || memory.patchManagers.isEmpty()) {
      memory.patchManagers = Optional.of(PatchManagers.of(object));
    }
    return memory.patchManagers.orElseThrow();
  }

  /** Adds the finalizer and, if the Graph patches, the record of its managers, in one write. */
  void claim(boolean patches) {
    ObjectNode patch =
        hasFinalizer(object)
            ? metadata().newPatch()
            : Finalizer.adding(object, KroNames.GRAPH_FINALIZER);
    String managers = patchManagers().toAnnotation(object);
    if (patches && !managers.equals(metadata().annotation(PatchManagers.ANNOTATION))) {
      patch.withObject("/metadata/annotations").put(PatchManagers.ANNOTATION, managers);
    }
    if (!patch.equals(metadata().newPatch())) {
      object = graphs.patch(object, patch);
    }
  }

  /** Sets or removes annotations, with no request if they are so already. */
  void annotate(Map<String, Optional<String>> wanted) {
    object = graphs.annotate(object, wanted);
  }

  GraphInventory inventory() {
    return inventory;
  }

  /** It is stored with the next write of the status. */
  void noteInventory(GraphInventory next) {
    inventory = next;
  }

  void noteAppliedAs(String account) {
    pending.put(APPLIED_AS, userOf(account));
  }

  /** Stored before any of the spec is applied, so that a fallback never goes back past it. */
  void noteAccepted() {
    pending.remove(AcceptedSpec.FIELD);
    if (memory.acceptedSpecDroppedAt != metadata().generation()) {
      AcceptedSpec.recordOf(object).ifPresent(record -> pending.put(AcceptedSpec.FIELD, record));
    }
  }

  /** Why this inventory could not be stored, if it could not. */
  Optional<String> excessOf(GraphInventory next) {
    return next.excessOn(Json.fieldsOf(object).set("status", pending));
  }

  /** Stores an inventory that covers the coming writes, unless the stored one does. */
  void recordBeforeWriting(GraphInventory wider) {
    boolean isCovered =
        wider.objects().size() == inventory.objects().size()
            && wider.contributions().equals(inventory.contributions())
            && pending
                .path(AcceptedSpec.FIELD)
                .equals(object.path("status").path(AcceptedSpec.FIELD));
    if (!isCovered) {
      writeStatus(statusWith(wider));
      inventory = wider;
    }
  }

  /** The whole status, with the inventory as it has been noted. */
  ObjectNode statusWith(ArrayNode conditions) {
    return statusWith(inventory).set("conditions", conditions);
  }

  private ObjectNode statusWith(GraphInventory listed) {
    ObjectNode status = Json.fieldsOf(pending);
    listed.writeTo(status);
    return status;
  }

  void writeStatus(ObjectNode status) {
    object = graphs.writeStatus(object, status);
    if (status.has(AcceptedSpec.FIELD) && !object.path("status").has(AcceptedSpec.FIELD)) {
      memory.acceptedSpecDroppedAt = metadata().generation();
      pending.remove(AcceptedSpec.FIELD);
    }
  }

  void removeFinalizer() {
    graphs.removeFinalizer(object, KroNames.GRAPH_FINALIZER);
    finalizerRemoved = true;
  }

  boolean isFinalizerRemoved() {
    return finalizerRemoved;
  }
}
