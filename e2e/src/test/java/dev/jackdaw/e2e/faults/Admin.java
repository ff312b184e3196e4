package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The harness's own way to the API server, which passes no proxy. Its requests never overlap a
 * restart of that or of etcd, so their outcome is always known.
 */
final class Admin implements AutoCloseable {
  private final Sandbox sandbox;
  private final Upstream upstream;
  private final String token;
  private final String authority;
  private final ReadWriteLock restarts = new ReentrantReadWriteLock();

  Admin(Sandbox sandbox) {
    JsonNode kubeconfig = Yaml.parse(Checkout.read(sandbox.kubeconfig())).getFirst();
    this.sandbox = sandbox;
    token = kubeconfig.at("/users/0/user/token").asString();
    authority = kubeconfig.at("/clusters/0/cluster/certificate-authority-data").asString();
    upstream = upstreamTo(sandbox.server());
  }

  Upstream upstreamTo(URI server) {
    return new Upstream(server, authority);
  }

  Upstream upstream() {
    return upstream;
  }

  void restart(Consumer<Sandbox> restart) {
    restarts.writeLock().lock();
    try {
      restart.accept(sandbox);
    } finally {
      restarts.writeLock().unlock();
    }
  }

  Optional<JsonNode> get(Key key) {
    return send("GET", key.path(), "");
  }

  /** A consistent list. Empty if the kind is not served. */
  Optional<JsonNode> list(Kind kind) {
    return send("GET", kind.path(""), "");
  }

  /** The objects of these kinds, less those in namespaces that the harness does not use. */
  Map<Key, JsonNode> objects(List<Kind> kinds) {
    var objects = new TreeMap<Key, JsonNode>();
    kinds.forEach(kind -> list(kind).ifPresent(list -> objects.putAll(itemsOf(kind, list))));
    return objects;
  }

  static Map<Key, JsonNode> itemsOf(Kind kind, JsonNode list) {
    return list.path("items")
        .valueStream()
        // The items of a built-in kind's list do not say what they are.
        .<JsonNode>map(
            item ->
                ((ObjectNode) item).put("apiVersion", kind.apiVersion()).put("kind", kind.title))
        .filter(item -> isOfInterest(Key.of(kind, item)))
        .collect(Collectors.toMap(item -> Key.of(kind, item), item -> item));
  }

  static boolean isOfInterest(Key key) {
    return key.namespace().isEmpty() || Key.NAMESPACES.contains(key.namespace());
  }

  /** A dry run. */
  Optional<JsonNode> tryCreating(Key key, JsonNode object) {
    return send("POST", key.kind().path(key.namespace()) + "?dryRun=All", object.toString());
  }

  /** Empty if the name is taken. */
  Optional<JsonNode> create(Key key, JsonNode object) {
    return send("POST", key.kind().path(key.namespace()), object.toString());
  }

  /** A merge patch. Empty if the object has gone, or is not at the version that the patch names. */
  Optional<JsonNode> patch(Key key, JsonNode patch) {
    return send("PATCH", key.path(), patch.toString());
  }

  void patchStatus(Key key, JsonNode patch) {
    send("PATCH", key.path() + "/status", patch.toString());
  }

  Optional<JsonNode> replace(Key key, JsonNode object) {
    return send("PUT", key.path(), object.toString());
  }

  void delete(Key key, String uid) {
    send(
        "DELETE",
        key.path(),
        "{\"propagationPolicy\": \"Background\", \"preconditions\": {\"uid\": \"%s\"}}"
            .formatted(uid));
  }

  HttpResponse<InputStream> watch(Kind kind, String since) throws IOException {
    return upstream.open(call("GET", kind.path("") + "?watch=true&resourceVersion=" + since, ""));
  }

  /** A server-side apply that takes every field that it sets. */
  Optional<JsonNode> apply(String path, JsonNode object, String manager) {
    return send("PATCH", path + "?force=true&fieldManager=" + manager, object.toString());
  }

  Optional<JsonNode> send(String method, String uri, String body) {
    restarts.readLock().lock();
    try {
      return send(call(method, uri, body));
    } finally {
      restarts.readLock().unlock();
    }
  }

  private Optional<JsonNode> send(Call call) {
    var last = new AtomicReference<Answer>();
    // Just after a restart, pooled connections are dead and the server's caches are cold.
    boolean answered =
        Waits.patiently(
            () -> {
              try {
                last.set(upstream.send(call));
                return last.get().code() != 429 && last.get().code() < 500;
              } catch (IOException _) {
                return false;
              }
            });
    Answer answer = last.get();
    if (answered && answer.isSuccess()) {
      return Optional.of(answer.json());
    } else if (answered && (answer.code() == 404 || answer.code() == 409)) {
      return Optional.empty();
    }
    throw new IllegalStateException(
        "%s failed: %s".formatted(call, answer == null ? "no answer" : answer.body()));
  }

  private Call call(String method, String uri, String body) {
    String patch =
        uri.contains("force=true")
            ? "application/apply-patch+yaml"
            : "application/merge-patch+json";
    String type = method.equals("PATCH") ? patch : "application/json";
    return new Call(
        method,
        uri,
        Map.of("authorization", "Bearer " + token, "content-type", type, "user-agent", "someone"),
        body);
  }

  @Override
  public void close() {
    upstream.close();
  }
}
