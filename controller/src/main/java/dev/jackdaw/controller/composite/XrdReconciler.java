package dev.jackdaw.controller.composite;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.controller.composite.OrphanDeletions.Cascade;
import dev.jackdaw.controller.queue.ReconcileResult;
import dev.jackdaw.controller.queue.RequeuePolicy;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ArgoCdAnnotations;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.prune.PruneBasis;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.status.HeldCondition;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Makes an XRD a served kind, or takes that kind away again. Only the leader writes. */
record XrdReconciler(
    XrController.Parts parts,
    CachingClient xrds,
    ServedXrs served,
    OrphanDeletions cascades,
    XrMemory memory) {
  private static final Logger LOG = LoggerFactory.getLogger(XrdReconciler.class);
  private static final String ESTABLISHED = "Established";

  /** Empty if it has gone. */
  Optional<ReconcileResult> run(String name) {
    Optional<ObjectNode> stored = xrds.cache().get("", name);
    if (stored.isEmpty()) {
      served.stop(name);
    }
    return stored.map(this::reconcile);
  }

  private ReconcileResult reconcile(ObjectNode stored) {
    var xrd = new Xrd(stored);
    var requeue = new RequeuePolicy(parts.settings().requeueInterval());
    if (xrd.legacy().isPresent()) {
      report(stored, Condition.unmet(ESTABLISHED, "Unsupported", xrd.legacy().get().describe()));
      return ReconcileResult.ON_EVENT;
    }
    Condition found;
    try {
      Optional<ObjectNode> crd = crd(xrd);
      crd.ifPresent(one -> detach(stored, one));
      if (Metadata.of(stored).isTerminating()) {
        return withdraw(stored, crd.filter(one -> owns(stored, one)));
      }
      found = establish(stored, crd);
    } catch (ApiException e) {
      found = Condition.unmet(ESTABLISHED, "ReconcileError", requeue.explainUnlessConflict(e));
    }
    report(xrds.cache().get("", xrd.name()).orElse(stored), found);
    return requeue.next();
  }

  private Condition establish(ObjectNode stored, Optional<ObjectNode> crd) {
    var xrd = new Xrd(stored);
    if (!xrd.mistakes().isEmpty()) {
      return Condition.unmet(
          ESTABLISHED,
          "InvalidDefinition",
          xrd.mistakes().stream().map(Diagnostic::describe).collect(joining("; ")));
    }
    if (crd.isPresent() && !owns(stored, crd.get())) {
      return Condition.unmet(
          ESTABLISHED,
          "ReconcileError",
          "the CRD %s exists, and this XRD does not control it".formatted(xrd.name()));
    }
    // First, so that an edit which the server refuses stops no XR.
    boolean isServed = crd.filter(found -> serve(xrd, found)).isPresent();
    if (parts.share().leads()) {
      if (!Metadata.of(stored).finalizers().contains(Xrd.FINALIZER)) {
        xrds.patch(stored, Finalizer.adding(stored, Xrd.FINALIZER));
      }
      write(xrd.crd(), crd);
    }
    return isServed
        ? Condition.met(ESTABLISHED, "WatchingCompositeResource", "")
        : Condition.unknown(ESTABLISHED, "Establishing", "waiting for its CRD");
  }

  /**
   * Whether the XRD owns the CRD with its name. The category, unlike an owner reference, survives a
   * restore.
   */
  private static boolean owns(ObjectNode xrd, ObjectNode crd) {
    return Owners.controls(xrd, crd)
        || (Metadata.of(crd).controllerUid().isEmpty() && new StoredCrd(crd).isComposite());
  }

  /** By Crossplane's owner reference, a foreground deletion of the XRD would take every XR. */
  private void detach(ObjectNode xrd, ObjectNode crd) {
    if (parts.share().leads() && Owners.controls(xrd, crd)) {
      ObjectNode patch = Owners.removing(Metadata.of(xrd).uid(), crd);
      if (!Metadata.of(crd).labels().isEmpty()) {
        // Without an owner, Argo CD could prune it before the next write, which may never come.
        ArgoCdAnnotations.guard(Metadata.of(crd), patch.withObject("/metadata/annotations"));
      }
      parts.api().mergePatch(ObjectRef.of(Crds.TYPE, crd), patch);
    }
  }

  private boolean serve(Xrd xrd, ObjectNode crd) {
    boolean isUsable =
        new StoredCrd(crd).isEstablished()
            && Crds.kinds(crd).stream().anyMatch(kind -> kind.type().equals(xrd.type()));
    if (isUsable) {
      served.serve(xrd, Metadata.of(crd).uid());
    }
    return isUsable;
  }

  private void write(ObjectNode wanted, Optional<ObjectNode> crd) {
    if (crd.isPresent() && receipt(wanted, crd.get()).equals(memory.applied)) {
      return;
    }
    ObjectNode guarded = wanted.deepCopy();
    // Only this very CRD, or else only if there is none.
    guarded
        .withObjectProperty("metadata")
        .put(
            crd.isPresent() ? "uid" : "resourceVersion",
            crd.map(live -> Metadata.of(live).uid()).orElse("1"));
    ObjectNode stored =
        parts.api().apply(ObjectRef.of(Crds.TYPE, wanted), guarded, XrController.SOURCE);
    parts.api().crdChanges().observe(stored);
    memory.applied = receipt(wanted, stored);
  }

  private static Optional<Digest> receipt(ObjectNode wanted, ObjectNode crd) {
    Metadata live = Metadata.of(crd);
    return Optional.of(Digest.of(Json.array().add(wanted).add(live.uid()).add(live.generation())));
  }

  /** Its XRs go first, then their CRD, and then the XRD itself. */
  private ReconcileResult withdraw(ObjectNode stored, Optional<ObjectNode> cached) {
    var xrd = new Xrd(stored);
    boolean isServed = cached.filter(found -> serve(xrd, found)).isPresent();
    if (!parts.share().leads() || !Metadata.of(stored).finalizers().contains(Xrd.FINALIZER)) {
      return ReconcileResult.ON_EVENT;
    }
    Cascade cascade = cascades.of(xrds.type(), stored);
    if (cascade == Cascade.ORPHAN) {
      letGo(stored);
      return ReconcileResult.ON_EVENT;
    }
    Optional<ObjectNode> crd =
        parts.api().list(ListOptions.all(Crds.TYPE).named(xrd.name())).items().stream()
            .filter(live -> owns(stored, live))
            .findFirst();
    ResourceType type =
        isServed
            ? xrd.type()
            : crd.flatMap(live -> Crds.kinds(live).stream().findFirst())
                .map(KindSchema::type)
                .orElse(xrd.type());
    List<ObjectNode> left = crd.isPresent() ? remaining(type, cascade) : List.of();
    var kept = new ArrayList<String>();
    for (ObjectNode xr : left) {
      if (Metadata.of(xr).isTerminating()) {
        continue;
      }
      if (isKept(xr, cascade)) {
        kept.add(ObjectRef.of(type, xr).toString());
      } else {
        delete(type, xr);
      }
    }
    if (!left.isEmpty()) {
      report(
          stored,
          Condition.unmet(
              ESTABLISHED,
              "TerminatingCompositeResource",
              "waiting for %s of its XRs to go".formatted(left.size())),
          kept.isEmpty() ? held(xrd) : Optional.of(keeping(kept, cascade)));
    } else if (crd.isEmpty()) {
      letGo(stored);
    } else if (!Metadata.of(crd.get()).isTerminating()) {
      delete(Crds.TYPE, crd.get());
    }
    return ReconcileResult.ON_EVENT;
  }

  /**
   * The XRs of every shard. A watch wakes the XRD when one changes or goes, and the server is asked
   * only before something is deleted.
   */
  private List<ObjectNode> remaining(ResourceType type, Cascade cascade) {
    ListOptions all = ListOptions.all(type);
    List<ObjectNode> cached;
    try {
      cached = memory.tracker.read(new InformerKey(all, "", XrController.SOURCE), "").all();
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      cached = List.of();
    }
    boolean onlyWaits =
        !cached.isEmpty()
            && cached.stream()
                .allMatch(xr -> Metadata.of(xr).isTerminating() || isKept(xr, cascade));
    return onlyWaits ? cached : parts.api().listIfServed(all);
  }

  private boolean isKept(ObjectNode xr, Cascade cascade) {
    return cascade == Cascade.UNKNOWN || hasGuardedResources(new Xr(xr));
  }

  private void letGo(ObjectNode stored) {
    xrds.patch(stored, Finalizer.removing(stored, Xrd.FINALIZER));
    served.stop(Metadata.of(stored).name());
  }

  /** Deleting an XRD does not count as a request to delete its XRs' guarded resources. */
  private boolean hasGuardedResources(Xr xr) {
    return PruneBasis.on(xr.metadata()).isPresent()
        || !Holds.on(xr.metadata()).listed().isEmpty()
        || xr.refs().stream()
            .anyMatch(
                ref ->
                    parts.settings().pruneGuard().guards(ref.kind().groupKind(), Optional.empty()));
  }

  private static Condition keeping(List<String> xrs, Cascade cascade) {
    return Condition.met(
        HeldCondition.TYPE,
        "XrsRemain",
        "keeping %s, %s. Delete those XRs to go on, or keep them by deleting the XRD again with --cascade=orphan"
            .formatted(
                Messages.list(xrs),
                cascade == Cascade.UNKNOWN
                    ? "since this controller did not see how the XRD was deleted"
                    : "whose resources may hold data"));
  }

  private void delete(ResourceType type, ObjectNode object) {
    ObjectRef ref = ObjectRef.of(type, object);
    parts.api().delete(ref, Metadata.of(object).uid());
    LOG.atInfo()
        .addKeyValue("object", ref)
        .addKeyValue("cause", "its XRD is deleted")
        .log("Deleted");
  }

  private Optional<ObjectNode> crd(Xrd xrd) {
    var key =
        new InformerKey(ListOptions.all(Crds.TYPE).named(xrd.name()), "", XrController.SOURCE);
    return memory.tracker.read(key, "").get("", xrd.name());
  }

  private Optional<Condition> held(Xrd xrd) {
    return HeldCondition.of(
        new Holds(
            served.holding(xrd.name()).stream()
                .flatMap(xr -> Holds.on(Metadata.of(xr)).pending().stream())
                .toList(),
            0));
  }

  private void report(ObjectNode stored, Condition found) {
    report(stored, found, held(new Xrd(stored)));
  }

  private void report(ObjectNode stored, Condition found, Optional<Condition> held) {
    if (!parts.share().leads()) {
      return;
    }
    ObjectNode status = Json.fieldsOf(stored.path("status"));
    List<Condition> conditions = Stream.concat(Stream.of(found), held.stream()).toList();
    status.set(
        "conditions", XrConditions.mergedWithHolds(stored, conditions, parts.clock().instant()));
    if (found.isMet()) {
      ApiKind kind = new Xrd(stored).type().kind();
      status.set("controllers", Json.fieldsOf(status.path("controllers")).deepCopy());
      status
          .withObject("/controllers/compositeResourceType")
          .put("apiVersion", kind.apiVersion())
          .put("kind", kind.kind());
      // Crossplane writes this even where there are no claims.
      status
          .withObject("/controllers/compositeResourceClaimType")
          .put("apiVersion", "")
          .put("kind", "");
    }
    xrds.writeStatus(stored, status);
  }
}
