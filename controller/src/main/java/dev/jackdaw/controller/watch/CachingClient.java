package dev.jackdaw.controller.watch;

import dev.jackdaw.core.child.Finalizer;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.schema.KroNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Writes objects of one kind, and stores each response in the cache for the next reconcile. */
public record CachingClient(
    ApiServer api, ResourceType type, Informer cache, StatusVerb statusVerb) {
  public CachingClient(ApiServer api, ResourceType type, Informer cache) {
    this(api, type, cache, new StatusVerb());
  }

  /** Starts a cache of every object of the type. */
  public static CachingClient watching(
      ApiServer api, ResourceType type, Informer.Options options, Informer.Listener listener) {
    return new CachingClient(
        api, type, Informer.start(api, ListOptions.all(type), options, listener));
  }

  /** For a writer whose writes must not be taken for those of the object's own reconcile. */
  public CachingClient unannounced() {
    return new CachingClient(api, type, cache.unannounced(), statusVerb);
  }

  public ObjectNode create(ObjectNode object) {
    return writeThrough(api.create(type, object));
  }

  public ObjectNode createStrict(ObjectNode object) {
    return writeThrough(api.createStrict(type, object));
  }

  public ObjectNode update(ObjectNode object) {
    return writeThrough(api.update(ObjectRef.of(type, object), object));
  }

  public ObjectNode patch(ObjectNode object, ObjectNode mergePatch) {
    return writeThrough(api.mergePatch(ObjectRef.of(type, object), mergePatch));
  }

  /** Sets or removes annotations, with no request if they are so already. */
  public ObjectNode annotate(ObjectNode object, Map<String, Optional<String>> wanted) {
    Metadata metadata = Metadata.of(object);
    ObjectNode patch = metadata.newPatch();
    wanted.forEach(
        (key, value) -> {
          if (!value.equals(metadata.annotations().path(key).stringValueOpt())) {
            patch.withObject("/metadata/annotations").put(key, value.orElse(null));
          }
        });
    return patch.equals(metadata.newPatch()) ? object : patch(object, patch);
  }

  /** Applies only this metadata. The UID precondition keeps a deleted object from coming back. */
  public ObjectNode applyMetadata(ObjectNode object, ObjectNode metadata, String manager) {
    ObjectRef ref = ObjectRef.of(type, object);
    ObjectNode body = ref.named(Json.object().set("metadata", metadata));
    body.withObjectProperty("metadata").put("uid", Metadata.of(object).uid());
    return writeThrough(api.apply(ref, body, manager));
  }

  /** Replaces the status, unless it is the same. Conflicts if the object has changed since. */
  public ObjectNode writeStatus(ObjectNode object, ObjectNode status) {
    if (Json.same(object.path("status"), status)) {
      return object;
    }
    ObjectNode body = Json.object().setAll(object).set("status", status);
    if (Nesting.faultIn(body).isPresent()) {
      // The object is too deep to send back whole, and the server reads only the status anyway.
      body.retain("apiVersion", "kind", "metadata")
          .putObject("status")
          .setAll(status)
          .removeIf(field -> Nesting.exceeds(field, Nesting.LIMIT - 2));
    }
    return writeThrough(statusVerb.write(api, ObjectRef.of(type, object), body));
  }

  public void delete(ObjectNode object) {
    ObjectRef ref = ObjectRef.of(type, object);
    String uid = Metadata.of(object).uid();
    api.delete(ref, uid).ifPresentOrElse(cache::wrote, () -> cache.gone(ref, uid));
  }

  /** Lets a terminating object go. */
  public void removeFinalizer(ObjectNode object) {
    if (Finalizer.isOn(object)) {
      removeFinalizer(object, KroNames.FINALIZER);
    }
  }

  public void removeFinalizer(ObjectNode object, String finalizer) {
    ObjectRef ref = ObjectRef.of(type, object);
    ObjectNode stored = api.mergePatch(ref, Finalizer.removing(object, finalizer));
    if (Metadata.of(object).finalizers().size() == 1) {
      cache.gone(ref, Metadata.of(object).uid());
    } else {
      cache.wrote(stored);
    }
  }

  private ObjectNode writeThrough(ObjectNode stored) {
    cache.wrote(stored);
    return ManagedFields.without(stored);
  }
}
