package dev.jackdaw.kube.rest;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One cluster's API. Calls block, and are meant for virtual threads. A failure is an {@link
 * ApiException}, once {@link RetryPolicy} has given up.
 */
public final class ApiServer implements AutoCloseable {
  /**
   * The default, {@code Warn}, stores and refuses the same, but parses a patch twice for warnings
   * that nothing reads. An apply refuses an unknown field at every level of validation.
   */
  private static final String NO_WARNINGS = "&fieldValidation=Ignore";

  private static final String MANAGER = "?fieldManager=kro";
  private static final String WRITE_OPTIONS = MANAGER + NO_WARNINGS;
  private static final String METADATA_ONLY =
      "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
  private static final int PAGE_SIZE = 500;

  /** A single CRD can be as large as a whole page of other objects. */
  private static final int CRD_PAGE_SIZE = 20;

  /** Asks discovery for every group's versions and resources in one document. */
  public static final String AGGREGATED_DISCOVERY =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json";

  private final RequestSender sender;
  private final CrdChanges crdChanges;
  private volatile @Nullable String identity;

  private ApiServer(RequestSender sender, CrdChanges crdChanges) {
    this.sender = sender;
    this.crdChanges = crdChanges;
  }

  /**
   * Reads the configuration, and sends nothing yet.
   *
   * @throws ApiException saying what to do, if no cluster is configured
   */
  public static ApiServer connect(Connection connection) {
    return new ApiServer(RequestSender.open(connection), new CrdChanges());
  }

  /**
   * The same connection for calls that cannot wait, such as a Lease renewal. They bypass the
   * in-flight limit and the write gate, and get one attempt. Closing either closes both.
   */
  public ApiServer urgent(Duration timeout) {
    return new ApiServer(sender.urgent(timeout), new CrdChanges());
  }

  /**
   * The same connection for a CLI command, which has no later reconcile to retry for it: an update
   * or delete that meets an outage is sent again. The controller does not use this, because it must
   * know about every failed write that may still be stored.
   */
  public ApiServer repeatingWrites() {
    return new ApiServer(sender.repeatingWrites(), crdChanges);
  }

  /** The same connection, in-flight limit and write gate, impersonating this user. */
  public ApiServer as(String user) {
    if (sender.transport().config().impersonates()) {
      throw new ApiException(
          403,
          "Forbidden",
          "cannot act as %s, since the connection already impersonates another user"
              .formatted(user));
    }
    return new ApiServer(sender.as(user), crdChanges);
  }

  /** How many requests have ended, not counting watches and urgent requests. */
  public long requestsEnded() {
    return sender.limiter().ended();
  }

  /** How many requests have had to wait for their turn, because too many were in flight. */
  public long requestsDelayed() {
    return sender.limiter().delayed();
  }

  /** The namespace that kubectl would use when given none. */
  public String defaultNamespace() {
    return sender.transport().config().namespace();
  }

  /** The name of the kubeconfig's context. Empty if there is none, as in a pod. */
  public String context() {
    return sender.transport().config().context();
  }

  public URI address() {
    return sender.transport().server();
  }

  public void observe(RequestObserver observer) {
    sender.transport().observe(observer);
  }

  /** Code that watches or writes CRDs reports them here, so that informers know when to relist. */
  public CrdChanges crdChanges() {
    return crdChanges;
  }

  /** From now on a write that the gate refuses fails without being sent. */
  public void guardWrites(WriteGate gate) {
    sender.gate().set(gate);
  }

  /** Empty if the object is absent, or its kind is not served at this version. */
  public Optional<ObjectNode> get(ObjectRef ref) {
    return unlessNotFound(() -> sender.read(Request.get(Paths.of(ref))));
  }

  /** A consistent list: it reflects every write that was answered before the call. */
  public Listing list(ListOptions listOptions) {
    List<ObjectNode> items = new ArrayList<>();
    String resourceVersion = list(listOptions, items::add);
    return new Listing(List.copyOf(items), resourceVersion);
  }

  /** The same, holding only a page in memory at a time. Returns the list's resourceVersion. */
  public String list(ListOptions listOptions, Consumer<ObjectNode> each) {
    return list(listOptions, Request.JSON, each);
  }

  /** Lists only metadata, so that no Secret's data is sent. An unserved kind has no items. */
  public void listMetadata(ListOptions listOptions, Consumer<ObjectNode> each) {
    var _ = unlessNotFound(() -> list(listOptions, METADATA_ONLY, each));
  }

  private String list(ListOptions listOptions, String accept, Consumer<ObjectNode> each) {
    ApiKind kind = listOptions.type().kind();
    int limit = kind.kind().equals("CustomResourceDefinition") ? CRD_PAGE_SIZE : PAGE_SIZE;
    String next = "";
    while (true) {
      String path = Paths.of(listOptions) + Paths.parameter("continue", next) + "limit=" + limit;
      ObjectNode page =
          sender.readList(Request.get(path, accept), item -> each.accept(typed(kind, item)));
      next = Json.text(page.at("/metadata/continue"));
      if (next.isEmpty()) {
        return Json.text(page.at("/metadata/resourceVersion"));
      }
    }
  }

  /** Built-in kinds leave these two fields out of a list's items. */
  private static ObjectNode typed(ApiKind kind, JsonNode item) {
    return Json.object()
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.kind())
        .setAll(((ObjectNode) item).remove(List.of("apiVersion", "kind")));
  }

  /** The items of a list. A kind that is not served has none. */
  public List<ObjectNode> listIfServed(ListOptions listOptions) {
    return unlessNotFound(() -> list(listOptions).items()).orElse(List.of());
  }

  /** The same, with none either of a kind that the user may not list, or that has no list. */
  public List<ObjectNode> listIfAllowed(ListOptions listOptions) {
    return ApiException.unless(
            e -> e.isForbidden() || e.code() == 405, () -> listIfServed(listOptions))
        .orElse(List.of());
  }

  /** Opens a watch for the changes after this resourceVersion. */
  public Watch watch(ListOptions listOptions, String resourceVersion) {
    return sender.watch(listOptions, resourceVersion);
  }

  /** Whether discovery shows that the kind does not support this verb, whatever RBAC allows. */
  public boolean lacksVerb(ResourceType type, String verb) {
    return unlessNotFound(() -> sender.read(Request.get(Paths.version(type.kind())))).stream()
        .flatMap(served -> served.path("resources").valueStream())
        .filter(resource -> Json.text(resource.path("name")).equals(type.plural()))
        .anyMatch(resource -> !Json.texts(resource.path("verbs")).contains(verb));
  }

  /**
   * A forced server-side apply. With {@code metadata.resourceVersion: "1"} it can only create the
   * object, and with {@code metadata.uid} it can only update the object with that UID. If such a
   * precondition fails, the result is a conflict.
   */
  public ObjectNode apply(ObjectRef ref, ObjectNode body, String manager) {
    return apply(Paths.of(ref), body, manager, "force=true");
  }

  /** An apply that conflicts if it would change a field of another manager. */
  public ObjectNode applyUnforced(ObjectRef ref, ObjectNode body, String manager) {
    return apply(Paths.of(ref), body, manager, "force=false");
  }

  /** A forced apply of the status. */
  public ObjectNode applyStatus(ObjectRef ref, ObjectNode body, String manager) {
    return apply(Paths.of(ref) + "/status", body, manager, "force=true");
  }

  /** Whether the apply would change a field that another manager owns. It is a dry run. */
  public boolean wouldConflict(ObjectRef ref, ObjectNode body, String manager) {
    try {
      apply(Paths.of(ref), body, manager, "dryRun=All");
      return false;
    } catch (ApiException e) {
      // The server checks for conflicts before it validates the result.
      if (!e.isConflict() && !e.isInvalid()) {
        throw e;
      }
      return e.isConflict();
    }
  }

  /** A dry run that returns what the apply would store. Empty if that would be invalid. */
  public Optional<ObjectNode> dryRunApply(ObjectRef ref, ObjectNode body, String manager) {
    return ApiException.unless(
        ApiException::isInvalid,
        () -> apply(Paths.of(ref), body, manager, "force=true&dryRun=All"));
  }

  /** A dry run that fails unless the forced apply would succeed. */
  public void checkApply(ObjectRef ref, ObjectNode body, String manager) {
    apply(Paths.of(ref), body, manager, "force=true&dryRun=All");
  }

  /** A dry run that fails unless the update would succeed. */
  public void checkUpdate(ObjectRef ref, ObjectNode object) {
    sender.write(Request.json("PUT", Paths.of(ref) + WRITE_OPTIONS + "&dryRun=All", object));
  }

  private ObjectNode apply(String path, ObjectNode body, String manager, String options) {
    String query = "?" + Paths.parameter("fieldManager", manager) + options + NO_WARNINGS;
    return sender.write(Request.apply(path + query, body));
  }

  public ObjectNode create(ResourceType type, ObjectNode object) {
    return post(type, object, NO_WARNINGS);
  }

  /** Fails on a field that the server's schema lacks, where {@link #create} would drop it. */
  public ObjectNode createStrict(ResourceType type, ObjectNode object) {
    return post(type, object, "&fieldValidation=Strict");
  }

  /**
   * A dry run that fails unless the object could be created if its name were free. The server
   * checks the name last, after validation and admission.
   */
  public void dryRunCreate(ResourceType type, ObjectNode object) {
    ApiException.unless(
        e -> e.reason().equals("AlreadyExists"), () -> post(type, object, "&dryRun=All"));
  }

  private ObjectNode post(ResourceType type, ObjectNode object, String options) {
    String collection = Paths.collectionIn(type, ObjectRef.of(type, object).namespace());
    return sender.write(Request.json("POST", collection + MANAGER + options, object));
  }

  public ObjectNode update(ObjectRef ref, ObjectNode object) {
    return sender.write(Request.json("PUT", Paths.of(ref) + WRITE_OPTIONS, object));
  }

  public ObjectNode updateStatus(ObjectRef ref, ObjectNode object) {
    return sender.write(Request.json("PUT", Paths.of(ref) + "/status" + WRITE_OPTIONS, object));
  }

  /** Does what {@link #updateStatus} does, conflicts included, with the verb {@code patch}. */
  public ObjectNode replaceStatusByPatch(ObjectRef ref, ObjectNode object) {
    ArrayNode operations = Json.array();
    for (String path : List.of("/metadata/resourceVersion", "/status")) {
      operations.addObject().put("op", "add").put("path", path).set("value", object.at(path));
    }
    return sender.write(Request.jsonPatch(Paths.of(ref) + "/status" + WRITE_OPTIONS, operations));
  }

  public ObjectNode mergePatch(ObjectRef ref, ObjectNode patch) {
    return sender.write(Request.mergePatch(Paths.of(ref) + WRITE_OPTIONS, patch));
  }

  public ObjectNode mergePatchStatus(ObjectRef ref, ObjectNode patch) {
    return sender.write(Request.mergePatch(Paths.of(ref) + "/status" + WRITE_OPTIONS, patch));
  }

  /**
   * Deletes the object with this UID, and leaves its dependents to the garbage collector. If
   * another object now has the name, the result is a conflict.
   *
   * @return the object if it is still terminating; empty if it is gone or was not found
   */
  public Optional<ObjectNode> delete(ObjectRef ref, String uid) {
    return deleteIf(ref, Json.object().put("uid", uid), false);
  }

  /** The same, but any change to the object since it was read is a conflict too. */
  public Optional<ObjectNode> deleteIfUnchanged(
      ObjectRef ref, Metadata seen, boolean inForeground) {
    return deleteIf(
        ref,
        Json.object().put("uid", seen.uid()).put("resourceVersion", seen.resourceVersion()),
        inForeground);
  }

  private Optional<ObjectNode> deleteIf(
      ObjectRef ref, ObjectNode preconditions, boolean inForeground) {
    ObjectNode options =
        Json.object().put("propagationPolicy", inForeground ? "Foreground" : "Background");
    options.set("preconditions", preconditions);
    return unlessNotFound(() -> sender.write(Request.json("DELETE", Paths.of(ref), options)))
        .filter(ApiServer::isStillTerminating);
  }

  /** Some kinds return the object even when it is gone. A Namespace has no grace period field. */
  private static boolean isStillTerminating(ObjectNode answer) {
    JsonNode metadata = answer.path("metadata");
    return metadata.hasNonNull("deletionTimestamp")
        && (!metadata.path("finalizers").isEmpty()
            || metadata.path("deletionGracePeriodSeconds").asLong(1) > 0);
  }

  /** The user name under which the server knows us. */
  public String identity() {
    String known = identity;
    if (known == null) {
      JsonNode status = review("authentication.k8s.io/v1", "SelfSubjectReview", Json.object());
      known = Json.text(status.at("/userInfo/username"));
      identity = known;
    }
    return known;
  }

  /** Whether we may use this verb. An empty name or namespace in the target means all. */
  public boolean canI(String verb, ObjectRef target) {
    // The server authorizes a request for a Namespace as a request inside that namespace.
    boolean isNamespace = target.type().resource().equals("namespaces");
    ObjectNode review = Json.object();
    review
        .withObject("/spec/resourceAttributes")
        .put("verb", verb)
        .put("group", target.type().kind().group())
        .put("version", target.type().kind().version())
        .put("resource", target.type().plural())
        .put("namespace", isNamespace ? target.name() : target.namespace())
        .put("name", target.name());
    JsonNode status = review("authorization.k8s.io/v1", "SelfSubjectAccessReview", review);
    return status.path("allowed").booleanValue(false);
  }

  /** Asking first avoids a 403, which operators alert on. True if we may not even ask. */
  public boolean mayList(ResourceType type, String namespace) {
    return ApiException.unlessForbidden(
        () -> canI("list", new ObjectRef(type, namespace, "")), _ -> true);
  }

  /** Returns the review's status. A review stores nothing, so it is sent as a read. */
  private JsonNode review(String apiVersion, String kind, ObjectNode review) {
    String path = "apis/%s/%ss".formatted(apiVersion, kind.toLowerCase(Locale.ROOT));
    review.put("apiVersion", apiVersion).put("kind", kind);
    return sender.read(Request.json("POST", path, review)).path("status");
  }

  /** Reads a path that is not an object, such as {@code openapi/v3/api/v1}. Empty for a 404. */
  public Optional<byte[]> document(String path, String accept) {
    return unlessNotFound(() -> sender.readBytes(Request.get(path, accept)));
  }

  private static <T> Optional<T> unlessNotFound(Supplier<T> call) {
    return ApiException.unless(ApiException::isNotFound, call);
  }

  @Override
  public void close() {
    sender.transport().close();
  }
}
