package dev.jackdaw.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A load balancer on loopback in front of a sandbox's API server, which can be made to answer in
 * the server's place. It adds no credentials.
 */
public final class Gateway implements AutoCloseable {
  private static final Set<String> PER_HOP =
      Set.of("host", "connection", "content-length", "accept-encoding", "transfer-encoding");

  /** A request as it arrived. The target is the path with its query, decoded. */
  public record Call(String method, String target, String body, long nanoTime) {
    public boolean isWatch() {
      return target.contains("watch=true");
    }

    public boolean isWrite() {
      return !method.equals("GET");
    }
  }

  /** What becomes of a request. */
  public sealed interface Action {
    Action FORWARD = new Forward();

    record Forward() implements Action {}

    /** The gateway answers by itself. */
    record Reply(int code, String body, Map<String, String> headers) implements Action {
      public Reply(int code, String body) {
        this(code, body, Map.of());
      }
    }

    /** The server gets the request, but the client gets this. */
    record Replace(Reply reply) implements Action {}

    /** The server's answer begins, and nothing of its body arrives. */
    record Stall() implements Action {}

    /** The connection is closed with no answer. */
    record HangUp() implements Action {}
  }

  private final Sandbox sandbox;
  private final HttpClient upstream;
  private final HttpsServer listener;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final Map<Call, Long> bytesRelayed = new ConcurrentHashMap<>();
  private final Set<InputStream> watches = ConcurrentHashMap.newKeySet();
  private volatile Function<Call, Action> rule = _ -> Action.FORWARD;
  private volatile boolean dropsHeaders;

  public Gateway(Sandbox sandbox) {
    this.sandbox = sandbox;
    upstream = ServerTls.client(sandbox.serverTls());
    try {
      listener =
          HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    listener.setHttpsConfigurator(new HttpsConfigurator(sandbox.serverTls()));
    listener.setExecutor(threads);
    listener.createContext("/", this::serve);
    listener.start();
  }

  /** A copy of one of the sandbox's kubeconfigs that leads through the gateway. */
  public Path kubeconfig(Path direct) {
    return sandbox.kubeconfigVia(direct, listener.getAddress().getPort());
  }

  /** Replaces the earlier rule. */
  public void decide(Function<Call, Action> rule) {
    this.rule = rule;
  }

  /** Does this to the next request that matches, and forwards all others. */
  public void once(Predicate<Call> matches, Action action) {
    var pending = new AtomicBoolean(true);
    decide(call -> matches.test(call) && pending.getAndSet(false) ? action : Action.FORWARD);
  }

  public void forwardAll() {
    decide(_ -> Action.FORWARD);
  }

  /** From now on, passes on none of the server's headers but the content type. */
  public void dropHeaders() {
    dropsHeaders = true;
  }

  /** The requests so far that match, oldest first. */
  public List<Call> calls(Predicate<Call> matches) {
    return calls.stream().filter(matches).toList();
  }

  /** The size so far of the server's answers to the requests that match, uncompressed. */
  public long bytesAnswered(Predicate<Call> matches) {
    return calls(matches).stream().mapToLong(call -> bytesRelayed.getOrDefault(call, 0L)).sum();
  }

  /** Ends every watch that is open, as a reload of a load balancer does. */
  public void endWatches() {
    for (InputStream watch : watches) {
      try {
        watch.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    String target = uri.getPath() + (uri.getQuery() == null ? "" : "?" + uri.getQuery());
    long arrival = System.nanoTime();
    byte[] body = exchange.getRequestBody().readAllBytes();
    var call = new Call(exchange.getRequestMethod(), target, new String(body, UTF_8), arrival);
    Action action = rule.apply(call);
    calls.add(call);
    try (exchange) {
      switch (action) {
        case Action.Forward() -> relay(call, forward(exchange, body), exchange, true);
        case Action.Stall() -> relay(call, forward(exchange, body), exchange, false);
        case Action.Reply reply -> answer(exchange, reply);
        case Action.Replace(var reply) -> {
          forward(exchange, body).body().close();
          answer(exchange, reply);
        }
        case Action.HangUp() -> {}
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private HttpResponse<InputStream> forward(HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(sandbox.server() + exchange.getRequestURI().toString()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    for (var header : exchange.getRequestHeaders().entrySet()) {
      if (isEndToEnd(header.getKey())) {
        header.getValue().forEach(value -> request.header(header.getKey(), value));
      }
    }
    return upstream.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
  }

  private void relay(
      Call call, HttpResponse<InputStream> response, HttpExchange exchange, boolean withBody)
      throws IOException {
    for (var header : response.headers().map().entrySet()) {
      String name = header.getKey();
      if (dropsHeaders ? name.equalsIgnoreCase("Content-Type") : isEndToEnd(name)) {
        exchange.getResponseHeaders().put(name, header.getValue());
      }
    }
    InputStream from = response.body();
    if (call.isWatch()) {
      watches.add(from);
    }
    try (from) {
      exchange.sendResponseHeaders(response.statusCode(), 0);
      exchange.getResponseBody().flush();
      byte[] buffer = new byte[16_384];
      for (int n = from.read(buffer); n >= 0; n = from.read(buffer)) {
        bytesRelayed.merge(call, (long) n, Long::sum);
        exchange.getResponseBody().write(buffer, 0, withBody ? n : 0);
        exchange.getResponseBody().flush();
      }
    } finally {
      watches.remove(from);
    }
  }

  private static void answer(HttpExchange exchange, Action.Reply reply) throws IOException {
    reply.headers().forEach(exchange.getResponseHeaders()::set);
    byte[] body = reply.body().getBytes(UTF_8);
    exchange.sendResponseHeaders(reply.code(), body.length);
    exchange.getResponseBody().write(body);
  }

  private static boolean isEndToEnd(String header) {
    return !PER_HOP.contains(header.toLowerCase(Locale.ROOT));
  }

  @Override
  public void close() {
    upstream.shutdownNow();
    listener.stop(0);
    threads.shutdownNow();
  }
}
