package dev.jackdaw.controller.composite;

import static java.util.stream.Collectors.toSet;

import dev.jackdaw.controller.apply.KeptNamespaces;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes the owner reference off every composed Namespace. An XR's reconcile does that only for
 * those in its references, and only while its XRD is served. The leader finds the rest with one
 * watch.
 */
record NamespaceDetacher(
    XrController.Parts parts, CachingClient xrds, WatchTracker tracker, BooleanSupplier isAlone) {
  /** Its key in the queue, which stands for every Namespace. */
  static final ObjectRef ALL = new ObjectRef(KeptNamespaces.TYPE, "", "composed");

  private static final Logger LOG = LoggerFactory.getLogger(NamespaceDetacher.class);

  /** Not by label, since Crossplane takes that off before it deletes an object. */
  private static final InformerKey WATCH =
      new InformerKey(ListOptions.all(KeptNamespaces.TYPE), "", XrController.SOURCE);

  /** Nothing tells of a new permission. */
  private static final Duration PERMISSION_CHECK = Duration.ofMinutes(5);

  ReconcileResult run() {
    Set<GroupKind> owning =
        xrds.cache().all().stream()
            .map(Xrd::new)
            .filter(Xrd::mayOwnNamespaces)
            .map(xrd -> xrd.type().kind().groupKind())
            .collect(toSet());
    if (owning.isEmpty() || !parts.share().leads()) {
      return ReconcileResult.ON_EVENT;
    }
    if (!tracker.holds(WATCH) && !mayWatch()) {
      LOG.warn(
          "A composed Namespace that has left its XR's references cannot be protected from the garbage collector: let the controller list, watch and patch Namespaces, as `jackdaw rbac` does");
      return ReconcileResult.after(PERMISSION_CHECK);
    }
    var requeue = new RequeuePolicy(parts.settings().requeueInterval());
    Informer namespaces = tracker.read(WATCH, "");
    for (ObjectNode namespace : namespaces.all()) {
      try {
        Optional<Xr> owner = ownerOf(namespace, owning);
        if (owner.isEmpty()) {
          continue;
        }
        // Crossplane may have started during the list, or during the earlier patches.
        if (!isAlone.getAsBoolean()) {
          return ReconcileResult.BACK_OFF;
        }
        namespaces.wrote(detach(namespace, owner.get()));
      } catch (ApiException e) {
        if (e.isConflict()) {
          continue; // The change, which is often its XR's own repair, brings us back.
        }
        LOG.atWarn()
            .addKeyValue("object", ObjectRef.of(KeptNamespaces.TYPE, namespace))
            .addKeyValue("error", requeue.explain(e.redacted()))
            .log("A composed Namespace could not be protected from the garbage collector");
      }
    }
    return requeue.next();
  }

  private boolean mayWatch() {
    var every = new ObjectRef(KeptNamespaces.TYPE, "", "");
    return parts.api().mayList(KeptNamespaces.TYPE, "")
        && ApiException.unlessForbidden(() -> parts.api().canI("watch", every), _ -> true);
  }

  /** The XR that the Namespace has a controller reference to. */
  private Optional<Xr> ownerOf(ObjectNode namespace, Set<GroupKind> owning) {
    Metadata metadata = Metadata.of(namespace);
    if (metadata.isTerminating() || !metadata.annotations().has(Xr.KEY)) {
      return Optional.empty();
    }
    return namespace
        .at("/metadata/ownerReferences")
        .valueStream()
        .filter(owner -> owning.contains(ApiKind.of(owner).groupKind()))
        .flatMap(owner -> xrOf(owner).stream())
        .filter(xr -> Owners.controls(xr.object(), namespace))
        .findFirst();
  }

  /** The version in the reference may no longer be served. */
  private Optional<Xr> xrOf(JsonNode owner) {
    return parts
        .discovery()
        .resolve(ApiKind.of(owner).groupKind())
        .flatMap(type -> parts.api().get(new ObjectRef(type, "", Json.text(owner.path("name")))))
        .map(Xr::new);
  }

  private ObjectNode detach(ObjectNode namespace, Xr xr) {
    ObjectNode patch =
        ControllerRefOwnership.forReading(xr, parts.settings().adoption()).detaching(namespace);
    return parts.api().mergePatch(ObjectRef.of(KeptNamespaces.TYPE, namespace), patch);
  }
}
