package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.Settings;
import dev.jackdaw.controller.apply.ApplySet;
import dev.jackdaw.controller.apply.Children;
import dev.jackdaw.controller.apply.Receipts;
import dev.jackdaw.controller.queue.Next;
import dev.jackdaw.controller.queue.WorkQueue;
import dev.jackdaw.controller.watch.CachedKind;
import dev.jackdaw.controller.watch.SharedWatches;
import dev.jackdaw.controller.watch.Subscriber;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.WatchCache;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Selection;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Watches the instances of every served kind, and gives each a pass when it may need one. */
public final class InstanceController {
  private final ApiServer api;
  private final Discovery discovery;
  private final Clock clock;
  private final Settings settings;
  private final SharedWatches watches;
  private final WorkQueue<ObjectRef> queue;
  private final Map<ResourceType, Serving> serving = new ConcurrentHashMap<>();
  private final Map<ObjectRef, Memory> memories = new ConcurrentHashMap<>();

  private record Serving(ServedKind kind, CachedKind instances, Runnable wakeDefinition) {}

  /** What is carried from one of an instance's passes to the next. */
  private record Memory(Subscriber subscriber, Receipts receipts, StatusEcho statusEcho) {}

  public InstanceController(ApiServer api, Discovery discovery, Clock clock, Settings settings) {
    this.api = api;
    this.discovery = discovery;
    this.clock = clock;
    this.settings = settings;
    this.watches = new SharedWatches(api);
    this.queue =
        new WorkQueue<>(
            "instance",
            settings.instanceWorkers(),
            settings.backoff(),
            ref -> List.of(ref.type(), ref.namespace()),
            this::reconcile);
    queue.start();
  }

  /**
   * Starts serving the kind, or moves its instances to what has changed.
   *
   * @param wakeDefinition called when the watch breaks or recovers, and when an instance of a
   *     draining kind comes or goes
   * @return how many instances there are
   * @throws ApiException if they cannot be watched. That is retried until {@link #stopServing}
   */
  public int serve(ServedKind kind, Runnable wakeDefinition) {
    Serving before = serving.get(kind.type());
    if (before == null || !before.kind().crdUid().equals(kind.crdUid())) {
      stopServing(kind.definitionName());
      before = null;
    }
    CachedKind instances = before == null ? watch(kind.type(), wakeDefinition) : before.instances();
    if (before == null || !before.kind().equals(kind)) {
      Serving replaced = serving.put(kind.type(), new Serving(kind, instances, wakeDefinition));
      if (replaced != null && !replaced.instances().equals(instances)) {
        replaced.instances().cache().close();
      }
      instances.cache().all().forEach(instance -> queue.add(ObjectRef.of(kind.type(), instance)));
    }
    instances.cache().awaitSynced();
    return instances.cache().size();
  }

  /** The revision that the definition's instances are running from. */
  public Optional<ActiveRevision> revisionOf(String definitionUid) {
    return serving.values().stream()
        .filter(served -> served.kind().definitionUid().equals(definitionUid))
        .flatMap(served -> served.kind().revision().stream())
        .findFirst();
  }

  public void stopServing(String definitionName) {
    for (Serving served : List.copyOf(serving.values())) {
      ResourceType type = served.kind().type();
      if (served.kind().definitionName().equals(definitionName) && serving.remove(type, served)) {
        served.instances().cache().close();
        // Each one's last pass finds nothing, and lets go of its watches.
        memories.keySet().stream().filter(ref -> ref.type().equals(type)).forEach(queue::add);
      }
    }
  }

  public void stop(Instant deadline) {
    queue.stop(deadline);
    serving.values().forEach(served -> served.instances().cache().close());
    watches.close();
  }

  private CachedKind watch(ResourceType type, Runnable wakeDefinition) {
    var listener =
        new WatchCache.Listener() {
          // Any change at all: templates can read labels, and a pass that finds nothing to do is
          // free.
          @Override
          public void changed(@Nullable ObjectNode before, @Nullable ObjectNode after) {
            ObjectNode instance = after == null ? before : after;
            if (instance != null) {
              queue.add(ObjectRef.of(type, instance));
            }
          }

          @Override
          public void healthChanged(Optional<ApiException> fault) {
            wakeDefinition.run();
          }
        };
    return new CachedKind(
        api, type, WatchCache.start(api, Selection.all(type), WatchCache.Options.PLAIN, listener));
  }

  private Next reconcile(ObjectRef ref) {
    Serving served = serving.get(ref.type());
    if (served == null) {
      forget(ref);
      return Next.ON_EVENT;
    }
    WatchCache cache = served.instances().cache();
    Optional<InstanceRecord> instance =
        cache
            .get(ref.namespace(), ref.name())
            .map(object -> new InstanceRecord(served.kind(), served.instances(), object));
    Next next = instance.map(this::pass).orElse(Next.ON_EVENT);
    if (instance.map(InstanceRecord::isLetGo).orElse(true)) {
      forget(ref);
    }
    // Read again: the definition may have started draining during the pass.
    if (serving.getOrDefault(ref.type(), served).kind().draining()) {
      served.wakeDefinition().run();
    }
    return next;
  }

  private Next pass(InstanceRecord instance) {
    Memory memory =
        memories.computeIfAbsent(
            instance.ref(),
            ref ->
                new Memory(
                    watches.subscriber(() -> queue.add(ref)), new Receipts(), new StatusEcho()));
    List<String> nodeIds =
        instance.kind().revision().stream()
            .flatMap(revision -> revision.graph().nodes().stream())
            .map(Node::id)
            .toList();
    var ownership =
        new ApplySet(
            instance.ref().type(), instance.object(), instance.version(), nodeIds, this::isServed);
    var children = new Children(api, discovery, memory.subscriber(), memory.receipts(), ownership);
    var status = new StatusWriter(instance, memory.statusEcho(), clock, settings.limits());
    Next next = new InstancePass(instance, children, status, settings).run();
    memory.subscriber().endPass();
    return next;
  }

  private void forget(ObjectRef ref) {
    Memory memory = memories.remove(ref);
    if (memory != null) {
      memory.subscriber().leaveAll();
    }
  }

  private boolean isServed(GroupKind kind) {
    return serving.keySet().stream().anyMatch(type -> type.kind().groupKind().equals(kind));
  }
}
