package dev.jackdaw.kube.cache;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.CrdChanges;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.Watch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** The loop that keeps a store current: list, watch, and start again however that ends. */
final class Reflector implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);

  /** No event announces a new permission or kind, so a 403 or 404 is retried this often. */
  private static final Duration REFUSED_PAUSE = Duration.ofSeconds(2);

  private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final long LONGEST_BACKOFF_MILLIS = 5_000;

  /** A watch that ends sooner counts as a failure, so that it is not reopened in a tight loop. */
  private static final Duration SHORTEST_HEALTHY_WATCH = Duration.ofSeconds(1);

  /**
   * The server switches to an edited CRD's schema shortly after the write. At least this much later
   * it ends the watches that use the old schema, which is the only sign that it has switched.
   */
  private static final Duration SOONEST_SWITCH = Duration.ofSeconds(1);

  /** How long to wait for that sign. A watch that opened just after the switch never gets one. */
  private static final Duration SWITCH_TIMEOUT = Duration.ofSeconds(3);

  /** A slow server may end those watches up to two minutes after it has switched. */
  private static final Duration LATEST_SWITCH = Duration.ofMinutes(3);

  private final ApiServer server;
  private final CrdChanges crds;
  private final ListOptions listOptions;
  private final ListOptions watchOptions;
  private final Informer.Options options;
  private final Informer.Listener listener;
  private final Store store;
  private final Health health;

  /** Where the next watch starts; empty when a list has to come first. */
  private String resumeFrom = "";

  /** Whether the kind has turned out to have no watch, as those of metrics do not. */
  private boolean isPolling;

  private long backoffMillis = FIRST_BACKOFF_MILLIS;

  Reflector(
      ApiServer server,
      ListOptions listOptions,
      ListOptions watchOptions,
      Informer.Options options,
      Informer.Listener listener,
      Store store,
      Health health) {
    this.server = server;
    this.crds = server.crdChanges();
    this.listOptions = listOptions;
    this.watchOptions = watchOptions;
    this.options = options;
    this.listener = listener;
    this.store = store;
    this.health = health;
  }

  @Override
  public void run() {
    try {
      while (!health.isClosed()) {
        Thread.sleep(attempt());
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  /** Lists if needed, runs one watch to its end, and returns the pause before the next attempt. */
  private Duration attempt() throws InterruptedException {
    try {
      if (isPolling || resumeFrom.isEmpty() || health.isOutdated()) {
        list();
      }
      return isPolling ? polled() : watchOrStartPolling();
    } catch (ApiException e) {
      return pauseAfter(e);
    } catch (RuntimeException | StackOverflowError e) {
      logBug(e);
      resumeFrom = "";
      report(Optional.of(new ApiException(0, "InternalError", "the watch failed: " + e)));
      return backOff();
    }
  }

  private Duration watchOrStartPolling() {
    try {
      return watch();
    } catch (ApiException e) {
      // The server authorizes first, so a kind that cannot be watched often gives 403, not 405.
      isPolling =
          options.mayPoll()
              && (e.code() == 405 || e.isForbidden())
              && server.lacksVerb(listOptions.type(), "watch");
      if (!isPolling) {
        throw e;
      }
      return polled();
    }
  }

  private Duration polled() {
    report(Optional.empty());
    backoffMillis = FIRST_BACKOFF_MILLIS;
    return POLL_INTERVAL;
  }

  private Duration pauseAfter(ApiException fault) {
    // Keep the resourceVersion through an outage or a 403, because a relist is expensive.
    if (!fault.isOutage() && !fault.isForbidden()) {
      resumeFrom = "";
    }
    // A server answers 429 for a moment while it fills its own cache, as after a CRD's change.
    boolean routine =
        fault.code() == 410 || (fault.code() == 429 && backoffMillis < LONGEST_BACKOFF_MILLIS);
    if (!routine) {
      report(Optional.of(fault));
    }
    Duration pause = fault.isForbidden() || fault.isNotFound() ? REFUSED_PAUSE : backOff();
    // A 429 with a reason comes from a filling watch cache, not from overload. It asks for a whole
    // second but needs far less, and every new definition would wait for that.
    boolean filling = routine && !fault.reason().isEmpty();
    return filling ? pause : fault.atLeastRetryAfter(pause);
  }

  private Duration backOff() {
    long millis = ThreadLocalRandom.current().nextLong(backoffMillis / 2, backoffMillis);
    backoffMillis = Math.min(2 * backoffMillis, LONGEST_BACKOFF_MILLIS);
    return Duration.ofMillis(millis);
  }

  private void list() throws InterruptedException {
    long edits = awaitSwitch();
    store.listBegins();
    Map<String, Entry> listed = new HashMap<>();
    resumeFrom =
        server.list(
            listOptions,
            object -> {
              if (options.keeps().test(object)) {
                var entry = new Entry(object, options);
                listed.put(entry.key, entry);
              }
            });
    List<Store.Change> changes = store.listed(listed, Entry.version(resumeFrom));
    health.listed(edits);
    announce(changes, listener::changedOnRelist);
    health.takeDeferred().forEach(Runnable::run);
  }

  /** Gives the server time to switch to the CRD's latest schema, and returns the edit count. */
  private long awaitSwitch() throws InterruptedException {
    long edits;
    do {
      edits = crds.edits(listOptions.type());
      Thread.sleep(SOONEST_SWITCH.minus(crds.sinceEdit(listOptions.type()).orElse(SOONEST_SWITCH)));
    } while (edits != crds.edits(listOptions.type()));
    return edits;
  }

  private Duration watch() {
    try (Watch watch = server.watch(watchOptions, resumeFrom)) {
      long opened = System.nanoTime();
      Runnable giveUp = () -> watch.endAfter(SWITCH_TIMEOUT);
      crds.addListener(listOptions.type(), giveUp);
      try {
        if (health.isOutdated()) {
          giveUp.run();
        }
        report(Optional.empty());
        for (var event = watch.next(); event.isPresent(); event = watch.next()) {
          if (health.isOutdated()) {
            inspectWithoutStoring(event.get());
          } else {
            announce(take(event.get()), listener);
          }
        }
      } finally {
        crds.removeListener(listOptions.type(), giveUp);
        if (mayHaveUsedAnOldSchema()) {
          resumeFrom = "";
        }
        if (System.nanoTime() - opened > SHORTEST_HEALTHY_WATCH.toNanos()) {
          backoffMillis = FIRST_BACKOFF_MILLIS;
        }
      }
      // Relist at once after a CRD edit, so that fewer short-lived states are missed.
      return health.isOutdated() ? Duration.ZERO : backOff();
    }
  }

  /**
   * The old schema may have pruned the object, so it is not stored. The filter still sees it, since
   * the next list would miss a short-lived state such as the {@code orphan} finalizer.
   */
  private void inspectWithoutStoring(Watch.Event event) {
    if (event.type() == Watch.Type.ADDED || event.type() == Watch.Type.MODIFIED) {
      var _ = options.keeps().test(event.object());
    }
  }

  /** Whether the server may have ended the last watch because it switched schemas. */
  private boolean mayHaveUsedAnOldSchema() {
    return crds.knownFor(listOptions.type())
        .filter(known -> known.compareTo(LATEST_SWITCH) < 0)
        .isPresent();
  }

  private List<Store.Change> take(Watch.Event event) {
    resumeFrom = Json.text(event.object().at("/metadata/resourceVersion"));
    if (event.type() == Watch.Type.BOOKMARK) {
      return store.bookmarked(Entry.version(resumeFrom));
    }
    if (event.type() == Watch.Type.DELETED) {
      store.deletionObserved(Json.text(event.object().at("/metadata/uid")));
    }
    boolean present = event.type() != Watch.Type.DELETED && options.keeps().test(event.object());
    return store.observed(
        Entry.keyOf(event.object()),
        present ? new Entry(event.object(), options) : null,
        Entry.version(resumeFrom));
  }

  private void announce(List<Store.Change> changes, Informer.Listener to) {
    for (Store.Change change : changes) {
      notifyListener(() -> to.changed(tree(change.before()), tree(change.after())));
    }
  }

  private void report(Optional<ApiException> fault) {
    if (health.report(fault)) {
      fault.ifPresent(
          cause ->
              LOG.atWarn()
                  .addKeyValue("resource", listOptions.type().resource())
                  .addKeyValue("error", cause.getMessage())
                  .log("A watch failed and will be tried again"));
      notifyListener(() -> listener.healthChanged(fault));
    }
  }

  /** Catches exceptions, so that one failed call does not make the listener miss later changes. */
  private void notifyListener(Runnable call) {
    try {
      if (!health.isClosed()) {
        call.run();
      }
    } catch (RuntimeException e) {
      logBug(e);
    }
  }

  private void logBug(Throwable bug) {
    if (health.isClosed()) {
      return; // The client may have been closed under us.
    }
    LOG.atError()
        .addKeyValue("resource", listOptions.type().resource())
        .setCause(bug)
        .log("Could not handle a change");
  }

  private static @Nullable ObjectNode tree(@Nullable Entry entry) {
    return entry == null ? null : entry.tree();
  }
}
