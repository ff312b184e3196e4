package dev.jackdaw.kube.cache;

import com.google.common.collect.Lists;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cache of the selected objects, kept current by a watch and by the responses to our own writes.
 * Reads make no request, and return fresh trees. While the watch is broken, they return the last
 * known state.
 *
 * <p>Editing the kind's CRD makes the cache outdated until it has relisted. So call {@link
 * #awaitUsable} or {@link #deferIfOutdated} before acting on an object.
 */
public final class Informer implements AutoCloseable {
  /**
   * What is kept of each object.
   *
   * @param reduce transforms each object on arrival, and may modify it
   * @param indexKey the reduced object's key for {@link #indexed}; empty to leave it unindexed
   * @param keeps filters objects on arrival; a rejected one counts as not selected. It is also
   *     called for objects that arrive while the cache is outdated
   * @param mayPoll whether a kind that cannot be watched is listed every few seconds instead. That
   *     is too slow for a caller that relies on seeing its own writes
   * @param largeObjects if present, bounds the memory of large objects. Reading one may then cost a
   *     request, and the listener gets only its metadata, without annotations
   */
  public record Options(
      UnaryOperator<ObjectNode> reduce,
      Function<ObjectNode, String> indexKey,
      Predicate<ObjectNode> keeps,
      boolean mayPoll,
      Optional<LargeObjects> largeObjects) {
    /** Drops managedFields, and has no index. */
    public static final Options PLAIN = new Options(Options::withoutManagedFields, _ -> "");

    public Options(UnaryOperator<ObjectNode> reduce, Function<ObjectNode, String> indexKey) {
      this(reduce, indexKey, _ -> true, false, Optional.empty());
    }

    public Options keeping(Predicate<ObjectNode> test) {
      return new Options(reduce, indexKey, test, mayPoll, largeObjects);
    }

    public Options within(LargeObjects budget) {
      return new Options(reduce, indexKey, keeps, mayPoll, Optional.of(budget));
    }

    private static ObjectNode withoutManagedFields(ObjectNode object) {
      object.withObjectProperty("metadata").remove("managedFields");
      return object;
    }
  }

  /**
   * Called in order on the cache's own thread, outside its locks and after it is updated. Events
   * wait for the call, so it should only queue work.
   */
  public interface Listener {
    /** {@code before} is null for a new object, and {@code after} for one that has gone. */
    void changed(@Nullable ObjectNode before, @Nullable ObjectNode after);

    /** A change found by a list. The object may have been in other states in between. */
    default void changedOnRelist(@Nullable ObjectNode before, @Nullable ObjectNode after) {
      changed(before, after);
    }

    /** The response to a write. Unlike the other methods, it is called on the writer's thread. */
    default void wrote(ObjectNode response) {}

    /** The cache has synced for the first time, has broken, or has recovered. */
    default void healthChanged(Optional<ApiException> fault) {}
  }

  /** Is told of each read before the objects are parsed, and may refuse it by throwing. */
  public interface Reader {
    Reader UNCOUNTED = _ -> {};

    void beforeReading(Map<String, Long> footprintsByUid);

    /** Is told the size of what a {@link #projected} read keeps of one object. */
    default void take(long footprint) {}
  }

  private final Store store;
  private final EntryDecoder decoder;
  private final Health health;
  private final Thread thread;
  private final Listener listener;

  private Informer(
      Store store, EntryDecoder decoder, Health health, Thread thread, Listener listener) {
    this.listener = listener;
    this.store = store;
    this.decoder = decoder;
    this.health = health;
    this.thread = thread;
  }

  /** A view of the same cache that reports every read to this reader. */
  public Informer readBy(Reader reader) {
    return reader.equals(Reader.UNCOUNTED)
        ? this
        : new Informer(store, decoder.readBy(reader), health, thread, listener);
  }

  /** A view of the same cache that parses one object at a time, and keeps only this part of it. */
  public Informer projected(UnaryOperator<ObjectNode> part) {
    return new Informer(store, decoder.projected(part), health, thread, listener);
  }

  /** A view of the same cache that does not tell the listener what is given to {@link #wrote}. */
  public Informer unannounced() {
    return new Informer(store, decoder, health, thread, (_, _) -> {});
  }

  /** Returns at once. The informer retries after every failure until it is closed. */
  public static Informer start(
      ApiServer server, ListOptions listOptions, Options options, Listener listener) {
    return start(server, listOptions, listOptions, options, listener);
  }

  /** The watch may select more than the list. Such an object is cached from its next change. */
  public static Informer start(
      ApiServer server,
      ListOptions listOptions,
      ListOptions watchOptions,
      Options options,
      Listener listener) {
    ResourceType type = listOptions.type();
    var store = new Store();
    var health = new Health(() -> server.crdChanges().edits(type));
    var reflector =
        new Reflector(server, listOptions, watchOptions, options, listener, store, health);
    var decoder = new EntryDecoder(server, type, options, Reader.UNCOUNTED, Optional.empty());
    Thread thread = Thread.ofVirtual().name("watch " + type.resource()).start(reflector);
    return new Informer(store, decoder, health, thread, listener);
  }

  /**
   * Waits until a list under the kind's current schema has arrived, and the first watch is open.
   *
   * @throws ApiException at once, if the latest attempt failed
   */
  public void awaitSynced() {
    health.await();
  }

  /**
   * Whether the first list ends within this time. The time counts from the informer's start, so
   * that a list which hangs delays only its first callers.
   */
  public boolean awaitFirstList(Duration limit) {
    return health.awaitFirstList(limit);
  }

  /** Like {@link #awaitSynced}, but a cache that has synced stays usable during an outage. */
  public void awaitUsable() {
    if (!health.isOnlyInterrupted()) {
      health.await();
    }
  }

  /**
   * Whether the CRD has changed since the objects were listed. If so, {@code retry} runs after the
   * next list or when the cache closes, and should only queue work.
   */
  public boolean deferIfOutdated(Runnable retry) {
    return health.deferIfOutdated(retry);
  }

  /** Why the latest attempt failed, if it did. */
  public Optional<ApiException> fault() {
    return health.fault();
  }

  /** The namespace is empty at cluster scope. */
  public Optional<ObjectNode> get(String namespace, String name) {
    return decoder.of(store.get(Entry.key(namespace, name)).stream().toList()).stream().findFirst();
  }

  /** The objects with this index key, in the order of {@link #all}. */
  public List<ObjectNode> indexed(String key) {
    return decoder.of(store.indexed(key));
  }

  /**
   * Ordered by namespace and name, as the server lists them. Unless the cache bounds its large
   * objects, the list parses each object on access, so iterating holds only one at a time.
   */
  public List<ObjectNode> all() {
    return decoder.options().largeObjects().isPresent()
        ? decoder.of(store.all())
        : Lists.transform(store.all(), Entry::tree);
  }

  /** The string at this pointer in each object, or an empty one. Cheaper than {@link #all}. */
  public Stream<String> texts(JsonPointer place) {
    return store.all().stream().map(entry -> entry.text(place));
  }

  public int size() {
    return store.size();
  }

  /**
   * Stores the response to a write, unless a newer version is known. No older event will replace
   * it, and the write's watch event is reported as a change only if it came first.
   */
  public void wrote(ObjectNode response) {
    long version = Entry.version(Metadata.of(response).resourceVersion());
    if (store.isNews(Entry.keyOf(response), version)) {
      store.wrote(new Entry(response.deepCopy(), decoder.options()));
    }
    listener.wrote(response);
  }

  /**
   * Drops an object that a request found deleted, without telling the listener. No older event
   * brings it back.
   */
  public void gone(ObjectRef ref, String uid) {
    store.gone(Entry.key(ref.namespace(), ref.name()), uid);
  }

  @Override
  public void close() {
    health.close();
    thread.interrupt();
    health.takeDeferred().forEach(Runnable::run);
  }
}
