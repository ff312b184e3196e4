package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.access.Identity;
import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The writes to one child. Each carries a precondition, so that a stale cache can cost a retry but
 * never overwrite an unowned object. Each response is fed back to the cache.
 *
 * @param holdsSecret whether the server's refusals must not be quoted
 */
record GuardedWriter(
    ObjectRef ref,
    boolean holdsSecret,
    String manager,
    Identity identity,
    Informer cache,
    ApplyCache applyCache) {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedWriter.class);
  private static final String UID = "uid";
  private static final String VERSION = "resourceVersion";

  // No stored object has this version. An apply that demands it creates an absent object and
  // conflicts with an existing one: "create only", in one request and with no race.
  private static final String CREATE_ONLY = "1";

  ObjectNode create(ObjectNode manifest) {
    return call(api -> apply(api, manifest, Map.of(VERSION, CREATE_ONLY)));
  }

  Optional<ObjectNode> dryRunUpdate(ObjectNode manifest) {
    return call(api -> api.dryRunApply(ref, manifest, manager));
  }

  /** Whether an apply would leave this version of the object, and our fields in it, as they are. */
  boolean wouldChangeNothing(ObjectNode manifest, ObjectNode live) {
    return ApiException.unless(
            refusal -> !refusal.isConflict() && !refusal.isOutage() && !refusal.outcomeUnknown(),
            () -> dryRunUpdate(with(manifest, asSeen(live))))
        .flatMap(result -> result)
        .filter(result -> Json.same(ManagedFields.without(result), ManagedFields.without(live)))
        .map(result -> ManagedFields.appliedBy(manager, result))
        .equals(Optional.of(ManagedFields.appliedBy(manager, live)));
  }

  boolean wouldOverrule(ObjectNode manifest) {
    return call(api -> api.wouldConflict(ref, manifest, manager));
  }

  void dryRunCreate(ObjectNode manifest) {
    call(
        api -> {
          api.dryRunCreate(ref.type(), manifest);
          return manifest;
        });
  }

  /** Changes this very object and, if {@code onlyAsSeen}, this very version of it. */
  ObjectNode update(ObjectNode manifest, ObjectNode live, boolean onlyAsSeen) {
    Map<String, String> preconditions =
        onlyAsSeen ? asSeen(live) : Map.of(UID, Metadata.of(live).uid());
    return call(api -> apply(api, manifest, preconditions));
  }

  ObjectNode applyAs(String otherManager, ObjectNode manifest, ObjectNode live) {
    return noted(call(api -> api.apply(ref, with(manifest, asSeen(live)), otherManager)));
  }

  ObjectNode patch(ObjectNode live, ObjectNode mergePatch) {
    return noted(call(api -> api.mergePatch(ref, with(mergePatch, asSeen(live)))));
  }

  /**
   * The tool that restored the object manages all its fields, so a field that the template drops
   * would never be removed, and each update would conflict with that tool. Its entry in
   * managedFields is replaced by one of ours that owns only the label. If we took over all its
   * fields, our next apply would remove values that others had set.
   */
  ObjectNode takeOverFromRestorer(ObjectNode live, String label) {
    ObjectNode patch = Json.object();
    ArrayNode entries = patch.withArray("/metadata/managedFields");
    // The cache keeps no entry but ours.
    call(api -> api.get(ref)).stream()
        .flatMap(whole -> whole.at("/metadata/managedFields").valueStream())
        .filter(entry -> !entry.at("/fieldsV1/f:metadata/f:labels").has("f:" + label))
        .forEach(entries::add);
    if (Nesting.mayBeCut(patch)) {
      throw new ApiException(
          400,
          "BadRequest",
          "%s cannot be taken over, since its managedFields are nested past the limit of %s levels"
              .formatted(ref, Nesting.LIMIT));
    }
    entries
        .addObject()
        .put("manager", manager)
        .put("operation", "Apply")
        .put("apiVersion", ref.type().kind().apiVersion())
        .put("fieldsType", "FieldsV1")
        .withObject("/fieldsV1/f:metadata/f:labels")
        .putObject("f:" + label);
    try {
      return patch(live, patch);
    } catch (ApiException e) {
      applyCache.failed(ref, e); // It may be ours now, before any cache shows that.
      throw e;
    }
  }

  /** Tries again after a conflict, since other controllers write to a new object at once. */
  ObjectNode removeFinalizer(ObjectNode live, String finalizer) {
    try {
      return patch(live, Finalizer.removing(live, finalizer));
    } catch (ApiException e) {
      if (!e.isConflict()) {
        throw e;
      }
      ObjectNode now =
          call(api -> api.get(ref))
              .filter(found -> Metadata.of(found).uid().equals(Metadata.of(live).uid()))
              .orElseThrow(() -> e);
      return patch(now, Finalizer.removing(now, finalizer));
    }
  }

  /** Leaves the object in place, and removes our ownership metadata with the patch. */
  void release(ObjectNode live, ObjectNode disowning, String cause) {
    applyCache.forget(ref);
    patch(live, disowning);
    log("Released", cause);
  }

  /** Asks for the object's deletion, logs that as {@code event}, and says whether it is gone. */
  boolean delete(ObjectNode live, boolean inForeground, String event, String cause) {
    String uid = Metadata.of(live).uid();
    Optional<ObjectNode> lingering =
        call(api -> deleteIfStillOurs(api, Metadata.of(live), inForeground));
    log(event, cause);
    lingering.ifPresentOrElse(
        cache::wrote,
        () -> {
          cache.gone(ref, uid);
          applyCache.forget(ref);
        });
    return lingering.isEmpty();
  }

  /**
   * A deletion that lands late must not take an object that has since been released or made {@code
   * Orphan}. Other changes, such as to its status, only cost another attempt.
   */
  private Optional<ObjectNode> deleteIfStillOurs(
      ApiServer api, Metadata seen, boolean inForeground) {
    try {
      return api.deleteIfUnchanged(ref, seen, inForeground);
    } catch (ApiException e) {
      if (!e.isConflict()) {
        throw e;
      }
      return api.get(ref)
          .map(Metadata::of)
          .flatMap(
              now -> {
                if (!now.uid().equals(seen.uid())
                    || !now.labels().equals(seen.labels())
                    || !now.annotations().equals(seen.annotations())) {
                  throw e;
                }
                return api.deleteIfUnchanged(ref, now, inForeground);
              });
    }
  }

  private ObjectNode apply(ApiServer api, ObjectNode manifest, Map<String, String> preconditions) {
    try {
      ObjectNode stored = noted(api.apply(ref, with(manifest, preconditions), manager));
      applyCache.record(ref, manifest, stored, manager);
      applyCache.confirm(ref);
      LOG.atDebug().addKeyValue("object", ref).log("Applied");
      return stored;
    } catch (ApiException e) {
      applyCache.failed(ref, e);
      throw e;
    }
  }

  private void log(String event, String cause) {
    LOG.atInfo().addKeyValue("object", ref).addKeyValue("cause", cause).log(event);
  }

  private <T> T call(Function<ApiServer, T> request) {
    ApiServer api = identity.api();
    try {
      return request.apply(api);
    } catch (ApiException e) {
      throw holdsSecret ? e.redacted() : e;
    }
  }

  private ObjectNode noted(ObjectNode stored) {
    cache.wrote(stored);
    return stored;
  }

  private static Map<String, String> asSeen(ObjectNode live) {
    Metadata metadata = Metadata.of(live);
    return Map.of(UID, metadata.uid(), VERSION, metadata.resourceVersion());
  }

  private static ObjectNode with(ObjectNode manifest, Map<String, String> preconditions) {
    ObjectNode body = Json.object().setAll(manifest);
    ObjectNode metadata =
        body.putObject("metadata").setAll(Json.fieldsOf(manifest.path("metadata")));
    preconditions.forEach(metadata::put);
    return body;
  }
}
