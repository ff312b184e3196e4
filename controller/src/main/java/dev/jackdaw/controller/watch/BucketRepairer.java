package dev.jackdaw.controller.watch;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.RecordAnnotations;
import dev.jackdaw.core.schema.Buckets;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.lease.ShardAssignment;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hands an object back to its own replica when a wrong label puts it in one of this replica's
 * buckets. It removes the label, so that every replica sees the object and the owner labels it
 * again. This is the only write that a replica makes outside its shards.
 */
public final class BucketRepairer {
  private static final Logger LOG = LoggerFactory.getLogger(BucketRepairer.class);

  /** Lets an owner that saw the change repair it first, and slows a fight over the label. */
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private static final Duration RETRY = Duration.ofMinutes(1);

  private final ApiServer api;
  private final ShardAssignment assignment;
  private final ScheduledThreadPoolExecutor worker =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofVirtual().name("buckets").factory(), new ThreadPoolExecutor.DiscardPolicy());

  /** For each scheduled repair, a patch that applies only to the version that was last seen. */
  private final Map<Mislabelled, ObjectNode> patches = new ConcurrentHashMap<>();

  private record Mislabelled(ObjectRef ref, String label, String ownerId) {}

  BucketRepairer(ApiServer api, ShardAssignment assignment) {
    this.api = api;
    this.assignment = assignment;
  }

  /** Takes every version of every object that a watch shows, with the id that sets its bucket. */
  public void notice(ResourceType type, JsonNode object, String label, String ownerId) {
    Metadata metadata = Metadata.of(object);
    if (assignment.withholds(metadata.label(label), ownerId)) {
      var found = new Mislabelled(ObjectRef.of(type, object), label, ownerId);
      if (patches.put(found, metadata.newPatch()) == null) {
        schedule(found, PAUSE);
      }
    }
  }

  void close() {
    worker.shutdownNow();
  }

  private void schedule(Mislabelled object, Duration delay) {
    var _ = worker.schedule(() -> repair(object), delay.toMillis(), MILLISECONDS);
  }

  private void repair(Mislabelled object) {
    ObjectNode patch = requireNonNull(patches.remove(object));
    patch.withObject("/metadata/labels").putNull(object.label());
    try {
      Metadata stored = Metadata.of(api.mergePatch(object.ref(), patch));
      if (assignment.withholds(stored.label(object.label()), object.ownerId())) {
        retry(object, stored.newPatch(), "a webhook put the label back");
        if (object.label().equals(Buckets.INSTANCE_LABEL)) {
          touch(object.ref(), stored);
        }
      }
    } catch (ApiException e) {
      // After a conflict, the watch shows the newer version if that needs a repair too.
      if (!e.isConflict() && !e.isNotFound()) {
        retry(object, patch, e.getMessage());
      }
    }
  }

  private void retry(Mislabelled object, ObjectNode patch, String why) {
    LOG.atWarn()
        .addKeyValue("object", object.ref())
        .addKeyValue("label", object.label())
        .addKeyValue("error", why)
        .log("Could not remove a label that names the wrong bucket");
    if (patches.putIfAbsent(object, patch) == null) {
      schedule(object, RETRY);
    }
  }

  /** Watches of instances are not narrowed, so any change brings an instance to its replica. */
  private void touch(ObjectRef instance, Metadata stored) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("uid", stored.uid());
    patch
        .withObject("/metadata/annotations")
        .put(RecordAnnotations.MISLABELLED_AT, Instant.now().toString());
    api.mergePatch(instance, patch);
  }
}
