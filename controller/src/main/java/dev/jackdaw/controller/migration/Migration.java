package dev.jackdaw.controller.migration;

import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites every instance of one kind, on a thread of its own, until it has reached them all. It
 * records nothing: after a crash it starts again, and the API server stores no write that changes
 * nothing.
 */
final class Migration implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Migration.class);

  /** API servers take a moment to follow an edit of a CRD, and until then store the old version. */
  private static final Duration SETTLING = Duration.ofSeconds(5);

  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(1);
  private static final int TRIES = 5;
  private static final String MANAGED_FIELDS = "managedFields";
  private static final String OWN_MANAGER = "kro";

  /**
   * How far it has got.
   *
   * @param total empty until the instances have been listed
   * @param fault why an instance, or the list, has yet to be tried again
   */
  record Progress(int rewritten, OptionalInt total, Optional<String> fault, boolean isComplete) {}

  private final ApiServer api;
  private final ResourceType type;
  private final Converter converter;
  private final Runnable wake;
  private final Set<ObjectRef> remaining = new LinkedHashSet<>();
  private final Thread thread;
  private volatile Progress progress =
      new Progress(0, OptionalInt.empty(), Optional.empty(), false);
  private volatile boolean isClosed;
  private OptionalInt total = OptionalInt.empty();

  Migration(ApiServer api, ResourceType type, Converter converter, Runnable wake) {
    this.api = api;
    this.type = type;
    this.converter = converter;
    this.wake = wake;
    thread = Thread.ofVirtual().name("migration").unstarted(this::run);
  }

  void start() {
    thread.start();
  }

  Progress progress() {
    return progress;
  }

  Converter converter() {
    return converter;
  }

  @Override
  public void close() {
    isClosed = true;
    thread.interrupt();
  }

  private void run() {
    var retries = new RetryDelays();
    Duration pause = SETTLING;
    while (!isClosed && !progress.isComplete()) {
      try {
        Thread.sleep(pause);
        round();
      } catch (InterruptedException _) {
        return;
      } catch (RuntimeException e) {
        if (!isClosed && !(e instanceof ApiException)) {
          LOG.error("A migration failed and will be tried again", e);
        }
        report(Optional.of(String.valueOf(e.getMessage())));
      }
      pause = retries.next(progress.rewritten());
    }
  }

  /** An instance that is created after the first list is stored at the hub anyway. */
  private void round() {
    var instances = new LinkedHashSet<ObjectRef>();
    api.list(ListOptions.all(type), instance -> instances.add(ObjectRef.of(type, instance)));
    if (total.isEmpty()) {
      total = OptionalInt.of(instances.size());
      remaining.addAll(instances);
    }
    remaining.retainAll(instances);
    Optional<String> fault = Optional.empty();
    long reportedAt = System.nanoTime();
    for (ObjectRef ref : List.copyOf(remaining)) {
      if (isClosed) {
        return;
      }
      try {
        if (rewrite(ref)) {
          remaining.remove(ref);
        }
      } catch (ApiException e) {
        if (e.isOutage()) {
          throw e;
        }
        fault = fault.or(() -> Optional.of("cannot rewrite %s: %s".formatted(ref, e.getMessage())));
      }
      if (System.nanoTime() - reportedAt > REPORT_INTERVAL.toNanos()) {
        reportedAt = System.nanoTime();
        report(fault.or(progress::fault));
      }
    }
    report(fault);
  }

  /**
   * One write is enough, unless the server credits it with the hub's defaults. False if the
   * instance is not found, which a server that lags behind the CRD also says. The next list tells.
   */
  private boolean rewrite(ObjectRef ref) {
    Optional<ObjectNode> instance = api.get(ref);
    for (int tries = 1; instance.isPresent(); tries++) {
      try {
        ObjectNode written = api.mergePatch(ref, patchFor(instance.get()));
        if (tries == TRIES && namesOtherVersion(written)) {
          throw new ApiException(
              409,
              "Conflict",
              "its managedFields still name a previous version after %s writes".formatted(TRIES));
        }
        if (tries == TRIES || !patchFor(written).path("metadata").has(MANAGED_FIELDS)) {
          return true;
        }
        instance = Optional.of(written);
      } catch (ApiException e) {
        if (tries == TRIES || !(e.isConflict() || e.isNotFound())) {
          throw e;
        }
        instance = api.get(ref);
      }
    }
    return false;
  }

  private boolean namesOtherVersion(ObjectNode instance) {
    return instance
        .path("metadata")
        .path(MANAGED_FIELDS)
        .valueStream()
        .anyMatch(entry -> !ApiKind.of(entry).version().equals(converter.hub()));
  }

  private ObjectNode patchFor(ObjectNode instance) {
    ObjectNode patch = Metadata.of(instance).newPatch();
    ArrayNode entries = converter.managedFieldsAtHub(instance);
    // Owning a default would make a user's apply of another value conflict.
    for (JsonNode entry : entries) {
      if (Json.text(entry.path("manager")).equals(OWN_MANAGER)
          && Json.text(entry.path("operation")).equals("Update")) {
        entry.withObjectProperty("fieldsV1").remove("f:spec");
      }
    }
    if (!entries.isEmpty() && !entries.equals(instance.path("metadata").path(MANAGED_FIELDS))) {
      patch.withObjectProperty("metadata").set(MANAGED_FIELDS, entries);
    }
    return patch;
  }

  private void report(Optional<String> fault) {
    boolean isComplete = total.isPresent() && remaining.isEmpty();
    progress = new Progress(total.orElse(0) - remaining.size(), total, fault, isComplete);
    wake.run();
  }
}
