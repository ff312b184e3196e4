package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.e2e.Checkout;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The harness's own way to the API server, which passes no proxy. Its requests never overlap a
 * restart, so their outcome is always known.
 */
final class Admin implements AutoCloseable {
  private final Sandbox sandbox;
  private final Upstream upstream;
  private final String token;

  Admin(Sandbox sandbox) {
    JsonNode kubeconfig = Yaml.parse(Checkout.read(sandbox.kubeconfig())).getFirst();
    this.sandbox = sandbox;
    token = kubeconfig.at("/users/0/user/token").asString();
    upstream =
        new Upstream(
            sandbox.server(),
            kubeconfig.at("/clusters/0/cluster/certificate-authority-data").asString());
  }

  Upstream upstream() {
    return upstream;
  }

  synchronized void restartApiServer() {
    sandbox.restartApiServer();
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
        .filter(
            item ->
                kind == Kind.DEFINITION || Key.NAMESPACES.contains(Key.of(kind, item).namespace()))
        .collect(Collectors.toMap(item -> Key.of(kind, item), item -> item));
  }

  /** Empty if the name is taken. */
  Optional<JsonNode> create(Key key, JsonNode object) {
    return send("POST", key.kind().path(key.namespace()), object.toString());
  }

  /** A merge patch. Empty if the object has gone, or is not at the version that the patch names. */
  Optional<JsonNode> patch(Key key, JsonNode patch) {
    return send("PATCH", key.path(), patch.toString());
  }

  void delete(Key key, String uid) {
    send("DELETE", key.path(), "{\"preconditions\": {\"uid\": \"%s\"}}".formatted(uid));
  }

  HttpResponse<InputStream> watch(Kind kind, String since) throws IOException {
    return upstream.open(call("GET", kind.path("") + "?watch=true&resourceVersion=" + since, ""));
  }

  private synchronized Optional<JsonNode> send(String method, String uri, String body) {
    Call call = call(method, uri, body);
    var last = new AtomicReference<Answer>();
    // Just after a restart, pooled connections are dead and the server's caches are cold.
    boolean answered =
        Waits.until(
            Waits.PATIENCE,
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
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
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
