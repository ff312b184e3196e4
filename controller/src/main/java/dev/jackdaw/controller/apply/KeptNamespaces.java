package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.NamespaceRetention;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a Namespace from going with its owner while it holds an object that must be kept. */
public final class KeptNamespaces {
  public static final ResourceType TYPE =
      new ResourceType(ApiKind.of("v1", "Namespace"), "namespaces", false);

  private KeptNamespaces() {}

  /** Empty unless an XR or an instance has made it. */
  public static Optional<ObjectNode> madeByAnOwner(ApiServer api, String name) {
    try {
      return api.list(ListOptions.all(TYPE).named(name)).items().stream()
          .filter(
              namespace ->
                  Metadata.of(namespace).annotations().has(Xr.KEY)
                      || Metadata.of(namespace).annotations().has(ApplySetLabels.WAVE))
          .findFirst();
    } catch (ApiException e) {
      // A controller that may not list Namespaces has made none.
      if (!e.isForbidden()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** False if no XR controls it. The answer goes to no cache, so that the XR's watch wakes it. */
  public static boolean detachFromItsXr(ApiServer api, ObjectNode namespace) {
    Optional<JsonNode> controller =
        namespace
            .at("/metadata/ownerReferences")
            .valueStream()
            .filter(owner -> owner.path("controller").booleanValue(false))
            .findFirst();
    if (controller.isEmpty() || !Metadata.of(namespace).annotations().has(Xr.KEY)) {
      return false;
    }
    api.mergePatch(
        ObjectRef.of(TYPE, namespace),
        ControllerRefOwnership.detaching(namespace, controller.get()));
    return true;
  }

  /**
   * Tells a Namespace's owner that an XR is about to release something there. That owner could not
   * find the object by looking, since an XR may compose any kind.
   */
  public static void keepFromItsOwner(ApiServer api, ObjectRef released) {
    Optional<ObjectNode> found = madeByAnOwner(api, released.namespace());
    if (found.isEmpty() || detachFromItsXr(api, found.get())) {
      return;
    }
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", Metadata.of(found.get()).resourceVersion());
    patch
        .withObject("/metadata/annotations")
        .put(NamespaceRetention.HOLDS_RELEASED, released.toString());
    api.mergePatch(ObjectRef.of(TYPE, found.get()), patch);
  }

  /** Why the child must be released and not deleted, if it is a Namespace with something kept. */
  public static Optional<String> reasonToKeep(
      ManagedChild child, ResourceManager resources, Supplier<Set<ResourceType>> childKinds) {
    Metadata metadata = child.metadata();
    if (!child.isNamespace()) {
      return Optional.empty();
    }
    // A kind that cannot be listed must not hide an Orphan of another kind.
    var failures = new ArrayList<ApiException>();
    Optional<String> reason =
        NamespaceRetention.reasonToKeep(
            metadata,
            childKinds,
            type -> {
              try {
                return resources.reader().allIn(metadata.name(), type);
              } catch (ApiException e) {
                failures.add(e);
                return List.of();
              }
            });
    if (reason.isEmpty() && !failures.isEmpty()) {
      throw failures.getFirst();
    }
    return reason;
  }
}
