package dev.jackdaw.kube.rest;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import okhttp3.Call;
import okhttp3.Response;
import okio.BufferedSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One open watch. One thread reads and closes it, and data is fetched only as fast as it reads. */
public final class Watch implements AutoCloseable {
  /** What a watch reports. A bookmark's object holds only a resourceVersion. */
  public record Event(Type type, ObjectNode object) {}

  public enum Type {
    ADDED,
    MODIFIED,
    DELETED,
    BOOKMARK
  }

  private static final int SHORTEST_LIFE_SECONDS = 300;

  private final Call call;
  private final Response response;

  Watch(
      Transport transport,
      String user,
      ListOptions listOptions,
      String resourceVersion,
      Duration timeout) {
    // We ask the server to end the watch after a time, so a watch that outlives that time is dead,
    // even if a proxy answers our pings. Jitter keeps watches from ending together.
    int life = SHORTEST_LIFE_SECONDS + ThreadLocalRandom.current().nextInt(SHORTEST_LIFE_SECONDS);

    String path =
        Paths.of(listOptions)
            + Paths.parameter("resourceVersion", resourceVersion)
            + "watch=true&allowWatchBookmarks=true&timeoutSeconds="
            + life;
    Transport.Reply reply = transport.stream(Request.get(path).as(user), timeout);
    if (!reply.response().isSuccessful()) {
      throw ApiException.ofResponse(reply.response(), reply.body());
    }
    call = reply.call();
    response = reply.response();
    response.body().source().timeout().deadline(timeout.plusSeconds(life).toNanos(), NANOSECONDS);
  }

  /**
   * Waits for the next event. Empty once the stream has ended or broken: watch again from the last
   * version seen.
   *
   * @throws ApiException for an error event, such as 410 when the version has expired
   */
  public Optional<Event> next() {
    return nextLine().map(Json::parse).map(Watch::event);
  }

  private static Event event(JsonNode event) {
    String type = Json.text(event.path("type"));
    if (type.equals("ERROR")) {
      throw ApiException.ofStatus(event.path("object"));
    }
    return new Event(Type.valueOf(type), (ObjectNode) event.path("object"));
  }

  /** Ends the stream after this long, unless the server does so first. Safe from any thread. */
  public void endAfter(Duration delay) {
    CompletableFuture.delayedExecutor(delay.toNanos(), NANOSECONDS).execute(call::cancel);
  }

  private Optional<byte[]> nextLine() {
    BufferedSource body = response.body().source();
    try {
      long end = body.indexOf((byte) '\n');
      return end < 0 ? Optional.empty() : Optional.of(body.readByteArray(end + 1));
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw Transport.interrupted(e);
      }
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    // Cancel first, or closing would write to the shared socket from a thread that may be
    // interrupted.
    call.cancel();
    response.close();
  }
}
