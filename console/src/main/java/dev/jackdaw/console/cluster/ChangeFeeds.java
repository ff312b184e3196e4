package dev.jackdaw.console.cluster;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.inspect.live.LiveEvents;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.Watch;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Announces changes to the children and Events of the instances that are open. Views share one
 * watch for each kind and namespace. It lists nothing and keeps nothing, so it costs the same
 * however many objects there are.
 */
public final class ChangeFeeds implements AutoCloseable {
  /** A watch ends when no view has asked for it in this time. */
  private static final Duration LEASE = Duration.ofMinutes(1);

  private static final Duration BETWEEN_WATCHES = Duration.ofMillis(250);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(3);

  private final ApiServer server;
  private final Changes changes;
  private final InstanceIndex index;
  private final Map<ListOptions, Instant> lastWanted = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  public ChangeFeeds(ApiServer server, Changes changes, InstanceIndex index) {
    this.server = server;
    this.changes = changes;
    this.index = index;
  }

  /** Call it again within a minute, for as long as the changes are wanted. */
  public void follow(ResourceType type, String namespace) {
    ListOptions objects = ListOptions.all(type).inNamespace(namespace);
    if (!index.watches(objects) && lastWanted.put(objects, Instant.now()) == null) {
      threads.execute(() -> run(objects));
    }
  }

  /** Wakes the views of this object, as a change to it would. */
  public void lookAgain(ObjectRef object) {
    changes.changed(object.identity());
  }

  private void run(ListOptions objects) {
    String version = "";
    try {
      while (renew(objects)) {
        try {
          version = watch(objects, version.isEmpty() ? begin(objects) : version);
          Thread.sleep(BETWEEN_WATCHES);
        } catch (ApiException e) {
          // The views say what cannot be read, and look again by themselves now and then.
          version = "";
          Thread.sleep(e.isForbidden() ? LEASE : AFTER_FAILURE);
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private boolean renew(ListOptions objects) {
    Instant oldest = Instant.now().minus(LEASE);
    return lastWanted.computeIfPresent(objects, (_, at) -> at.isAfter(oldest) ? at : null) != null;
  }

  /** A list that can match nothing gives the present resourceVersion. */
  private String begin(ListOptions objects) {
    String version = server.list(objects.named("-"), _ -> {});
    changes.anythingChanged();
    return version;
  }

  /** Returns the version to go on from. */
  private String watch(ListOptions objects, String from) {
    String version = from;
    try (Watch watch = server.watch(objects, from)) {
      watch.endAfter(LEASE);
      for (var event = watch.next(); event.isPresent(); event = watch.next()) {
        ObjectNode object = event.get().object();
        version = Metadata.of(object).resourceVersion();
        if (event.get().type() != Watch.Type.BOOKMARK) {
          changes.changed(
              objects.type().equals(LiveEvents.TYPE)
                  ? LiveEvents.subjectOf(object)
                  : ObjectRef.of(objects.type(), object).identity());
        }
      }
    }
    return version;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
