package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.atLength;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps editing instances through one version, by replacement, patch and apply in turn. No one else
 * writes its fields, so before each write it checks that its last one is still there.
 */
final class VersionClient implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(400);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

  /** A field of the spec, the instances in which it is edited, and its value at the nth edit. */
  record Field(String path, List<String> instances, IntFunction<JsonNode> value) {}

  private final ApiServer api;
  private final ResourceType type;
  private final Map<String, Edits> byInstance = new HashMap<>();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
  private volatile boolean closed;
  private volatile String lastFailure = "none";

  /** The edits of one instance. A write that failed may have been stored, and is sent again. */
  private static final class Edits {
    final JsonPointer path;
    final List<JsonNode> sent = new ArrayList<>();
    final List<JsonNode> possible = new ArrayList<>();

    Edits(String path) {
      this.path = JsonPointer.compile(path);
    }

    void check(String name, JsonNode spec) {
      if (possible.isEmpty()) {
        possible.add(spec.at(path));
      }
      assertThat(possible).as("%s of %s", path, name).contains(spec.at(path));
    }

    void set(ObjectNode spec, JsonNode value) {
      spec.withObject(path.head()).set(path.last().getMatchingProperty(), value);
    }
  }

  VersionClient(ApiServer api, ResourceType type) {
    this.api = api;
    this.type = type;
  }

  static ObjectRef ref(ResourceType type, String name) {
    return new ObjectRef(type, "default", name);
  }

  void start(Field... fields) {
    writing = CompletableFuture.runAsync(() -> keepWriting(fields), Thread::startVirtualThread);
  }

  /** Waits until each field has been written in each of the three ways once more. */
  void awaitWrites() {
    int target = acknowledged.get() + 6;
    atLength(
        () ->
            assertThat(writing.isDone() || acknowledged.get() >= target)
                .as("the client of %s writes; last failure: %s", type.kind(), lastFailure)
                .isTrue());
    writing.getNow(null);
  }

  /** Once closed: checks its field in a spec, and copies the value to another spec. */
  void checkAndCopy(String name, JsonNode spec, ObjectNode target) {
    Edits edits = byInstance.get(name);
    if (edits != null && !edits.sent.isEmpty()) {
      edits.check(name, spec);
      edits.set(target, spec.at(edits.path));
    }
  }

  /** Once closed: the values that it has sent, in order. */
  List<JsonNode> sentTo(String name) {
    return byInstance.get(name).sent;
  }

  private void keepWriting(Field... fields) {
    while (!closed) {
      int turn = acknowledged.get();
      long start = System.nanoTime();
      try {
        write(fields[turn % fields.length], turn / fields.length);
        acknowledged.incrementAndGet();
      } catch (ApiException e) {
        lastFailure = e.getMessage();
      }
      try {
        // Each write makes work for others, so a slow machine gets fewer of them.
        Duration taken = Duration.ofNanos(System.nanoTime() - start);
        Thread.sleep(Comparators.min(PAUSE.plus(taken), LONGEST_PAUSE));
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private void write(Field field, int n) {
    // The stride spreads even a few writes over the whole list.
    String name = field.instances().get(n * 37 % field.instances().size());
    ObjectRef ref = ref(type, name);
    ObjectNode instance =
        api.get(ref).orElseThrow(() -> new ApiException(404, "NotFound", ref + " is not served"));
    Edits edits = byInstance.computeIfAbsent(name, _ -> new Edits(field.path()));
    edits.check(name, instance.path("spec"));

    JsonNode value = field.value().apply(n);
    edits.sent.add(value);
    edits.possible.add(value);
    ObjectNode body = n % 3 == 0 ? instance : ref.named(Json.object());
    edits.set(body.withObjectProperty("spec"), value);
    switch (n % 3) {
      case 0 -> api.update(ref, body);
      case 1 -> api.mergePatch(ref, body);
      default -> api.apply(ref, body, "client-of-" + type.kind().version());
    }
    edits.possible.retainAll(List.of(value));
  }

  @Override
  public void close() {
    closed = true;
    writing.join();
  }
}
