package dev.jackdaw.controller.composite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.jackdaw.controller.watch.CachingClient;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.Approvals;
import dev.jackdaw.core.prune.Holds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The kinds of XR that are being watched, by their XRDs' names. */
final class ServedXrs implements AutoCloseable {
  private static final String HOLDING = "holding";

  private final ApiServer api;
  private final ShardAssignment share;
  private final OrphanDeletions cascades;
  private final Consumer<ObjectRef> wake;
  private final Map<String, Served> byXrd = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private record Served(Xrd xrd, String crdUid, CachingClient xrs) {}

  /** An XR as it is cached, and how it was deleted if it was. */
  record Found(Xrd xrd, CachingClient xrs, ObjectNode object, OrphanDeletions.Cascade cascade) {}

  ServedXrs(
      ApiServer api, ShardAssignment share, OrphanDeletions cascades, Consumer<ObjectRef> wake) {
    this.cascades = cascades;
    this.api = api;
    this.share = share;
    this.wake = wake;
  }

  /**
   * Throws an {@link ApiException} if they cannot be watched, which is then tried again until
   * {@link #stop}.
   */
  void serve(Xrd xrd, String crdUid) {
    Optional<Served> before =
        Optional.ofNullable(byXrd.get(xrd.name()))
            .filter(old -> old.crdUid.equals(crdUid) && old.xrd.type().equals(xrd.type()));
    if (before.isEmpty()) {
      stop(xrd.name());
    }
    var served =
        new Served(xrd, crdUid, before.map(Served::xrs).orElseGet(() -> watch(xrd.type())));
    byXrd.put(xrd.name(), served);
    if (closed) {
      close(); // A reconcile can outlive its controller, and nothing else would end this watch.
    }
    if (before.isEmpty()
        || !before.get().xrd.spec().equals(xrd.spec())
        || !approvalsOn(before.get().xrd).equals(approvalsOn(xrd))) {
      wake(served, _ -> true);
    }
    served.xrs.cache().awaitUsable();
  }

  void stop(String xrd) {
    Served served = byXrd.remove(xrd);
    if (served != null) {
      served.xrs.cache().close();
      wake(served, _ -> true); // Each XR's last reconcile closes its watches.
    }
  }

  /** Whether the XR was read by a schema that has changed. If so, it is woken when that is over. */
  boolean deferIfOutdated(ObjectRef ref) {
    Served served = byXrd.get(ref.type().resource());
    return served != null && served.xrs.cache().deferIfOutdated(() -> wake.accept(ref));
  }

  Optional<Found> find(ObjectRef ref) {
    Served served = byXrd.get(ref.type().resource());
    if (served == null || !served.xrs.type().equals(ref.type())) {
      return Optional.empty();
    }
    return served
        .xrs
        .cache()
        .get(ref.namespace(), ref.name())
        .filter(this::isInShare)
        .map(object -> new Found(served.xrd, served.xrs, object, cascades.of(ref.type(), object)));
  }

  /** The XRs of the kind, in any shard, that have a record of held deletions. */
  List<ObjectNode> holding(String xrd) {
    Served served = byXrd.get(xrd);
    return served == null ? List.of() : served.xrs.cache().indexed(HOLDING);
  }

  /** The deletions that this replica's XRs hold, by their XRD's name. */
  Map<String, List<Holds>> holds() {
    return Maps.toMap(
        byXrd.keySet(),
        xrd ->
            holding(xrd).stream()
                .filter(this::isInShare)
                .map(xr -> Holds.on(Metadata.of(xr)))
                .toList());
  }

  /** Called after an XR's reconcile, since the cache raises no event for our own writes. */
  void noteOwnWrites(ObjectRef ref, Found before) {
    if (!heldBy(before.object).equals(find(ref).map(now -> heldBy(now.object)).orElse(""))) {
      holdsChanged(ref.type());
    }
  }

  /** Those that use the Composition, have yet to choose one, or are made to use it. */
  void wakeUsersOf(String composition) {
    for (Served served : byXrd.values()) {
      boolean isEnforced =
          Json.text(served.xrd.spec().at("/enforcedCompositionRef/name")).equals(composition);
      wake(
          served,
          xr ->
              isEnforced
                  || xr.compositionName().isEmpty()
                  || xr.compositionName().equals(composition));
    }
  }

  @Override
  public void close() {
    closed = true;
    byXrd.values().forEach(served -> served.xrs.cache().close());
  }

  private void wake(Served served, Predicate<Xr> isConcerned) {
    served.xrs.cache().all().stream()
        .filter(object -> isConcerned.test(new Xr(object)))
        .forEach(object -> wake.accept(ObjectRef.of(served.xrs.type(), object)));
  }

  private CachingClient watch(ResourceType type) {
    // The leader reports every shard's holds on the XRD.
    Informer.Options options =
        new Informer.Options(
                Informer.Options.PLAIN.reduce(), xr -> heldBy(xr).isEmpty() ? "" : HOLDING)
            .keeping(
                xr -> {
                  if (!isInShare(xr)) {
                    return !heldBy(xr).isEmpty();
                  }
                  cascades.noteOrphaning(type, xr);
                  return true;
                });
    return CachingClient.watching(
        api,
        type,
        options,
        cascades.noting(
            type,
            (before, after) -> {
              wake.accept(ObjectRef.of(type, requireNonNull(after == null ? before : after)));
              if (!heldBy(before).equals(heldBy(after))) {
                holdsChanged(type);
              }
            }));
  }

  private void holdsChanged(ResourceType type) {
    wake.accept(new ObjectRef(CrossplaneKinds.XRD, "", type.resource()));
  }

  private static String heldBy(@Nullable ObjectNode xr) {
    return xr == null ? "" : Metadata.of(xr).annotation(Holds.ANNOTATION);
  }

  private boolean isInShare(ObjectNode xr) {
    return share.covers(Metadata.of(xr).uid());
  }

  private static Approvals approvalsOn(Xrd xrd) {
    return Approvals.on(Metadata.of(xrd.object()));
  }
}
