package dev.jackdaw.kube.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.MapMaker;
import dev.jackdaw.kube.connect.ClientConfig;
import dev.jackdaw.kube.connect.ConfigException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Authenticated HTTP to one server: each call is one attempt. */
final class Transport implements AutoCloseable {
  /** Reads a response's body and closes it, unless the response is a stream. */
  interface BodyReader {
    byte[] read(Response response) throws IOException;
  }

  /** A response, with the part of its body that a {@link BodyReader} has read. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Reply(Call call, Response response, byte[] body) {}

  private final OkHttpClient client;

  /**
   * Requests run here, because interrupting a caller inside a write would close a shared socket.
   */
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  /** OkHttp forgets a call once its response has begun, so {@link #close} needs this record. */
  private final Set<Call> streams = Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private final BoundedPages pages = new BoundedPages();
  private final URI server;
  private final HttpUrl root;
  private final ClientConfig config;
  private volatile RequestObserver observer = _ -> {};

  private Transport(ClientConfig config, String userAgent) {
    this.config = config;
    client = config.httpClient(userAgent).build();
    server = config.server();
    root = HttpUrl.get(server.toString());
  }

  static Transport open(Connection connection) {
    try {
      ClientConfig config =
          ClientConfig.load(
              connection.kubeconfig(), connection.context(), connection.environment());
      return new Transport(config, connection.userAgent());
    } catch (ConfigException e) {
      throw new ApiException(0, "BadKubeconfig", e.getMessage());
    }
  }

  ClientConfig config() {
    return config;
  }

  URI server() {
    return server;
  }

  void observe(RequestObserver observer) {
    this.observer = observer;
  }

  Reply send(Request request, Duration timeout, boolean isRetry) {
    return pages.fetch(
        request, (sent, reader) -> exchange(sent, newCall(sent), timeout, isRetry, reader));
  }

  /** Leaves the body of a successful response unread. The timeout covers only its headers. */
  Reply stream(Request request, Duration timeout) {
    Call call = newCall(request);
    streams.add(call);
    BodyReader errorOnly =
        response -> response.isSuccessful() ? new byte[0] : response.body().bytes();
    return exchange(request, call, timeout, false, errorOnly);
  }

  private Call newCall(Request request) {
    try {
      // Resolving spares parsing the host again. The dot keeps any path on this server.
      HttpUrl url = Objects.requireNonNull(root.resolve("./" + request.path()));
      var http = new okhttp3.Request.Builder().url(url);
      http.header("Accept", request.accept());
      if (!request.user().isEmpty()) {
        http.header("Impersonate-User", request.user());
      }
      if (!request.body().isEmpty()) {
        http.header("Content-Type", request.contentType());
        http.method(request.method(), RequestBody.create(request.body().getBytes(UTF_8)));
      }
      return client.newCall(http.build());
    } catch (IllegalArgumentException e) { // A user's name that a header cannot hold.
      throw broken(e);
    }
  }

  private Reply exchange(
      Request request, Call call, Duration timeout, boolean isRetry, BodyReader reader) {
    long start = System.nanoTime();
    int code = 0;
    int received = 0;
    try {
      Reply reply = await(call, reader, timeout);
      code = reply.response().code();
      received = reply.body().length;
      return reply;
    } finally {
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      int sent = request.body().getBytes(UTF_8).length;
      String host = String.valueOf(server.getAuthority());
      observer.completed(
          new RequestObserver.Exchange(
              request.method(), host, code, isRetry, took, sent, received));
    }
  }

  private Reply await(Call call, BodyReader reader, Duration timeout) {
    try {
      var reply = CompletableFuture.supplyAsync(() -> execute(call, reader), threads);
      CompletableFuture<Reply> inTime = reply.copy();
      Alarm overdue = Alarm.after(timeout, () -> inTime.cancel(false));
      try {
        return inTime.get();
      } catch (CancellationException | InterruptedException e) {
        call.cancel();
        var _ = reply.thenAccept(late -> late.response().close());
        throw e;
      } finally {
        overdue.stop();
      }
    } catch (ExecutionException | RejectedExecutionException e) { // Rejected once we are closed.
      throw broken(e);
    } catch (CancellationException e) {
      throw ApiException.noAnswer(
          "no answer from %s within %d ms".formatted(server, timeout.toMillis()), e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static Reply execute(Call call, BodyReader reader) {
    try {
      Response response = call.execute();
      return new Reply(call, response, reader.read(response));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ApiException broken(Throwable cause) {
    Throwable root = Throwables.getRootCause(cause);
    String why = Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return ApiException.noAnswer("no answer from %s: %s".formatted(server, why), cause);
  }

  static ApiException interrupted(Exception cause) {
    Thread.currentThread().interrupt();
    return ApiException.noAnswer("interrupted while waiting for the API server", cause);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    client.dispatcher().cancelAll();
    streams.forEach(Call::cancel);
    client.connectionPool().evictAll();
  }
}
