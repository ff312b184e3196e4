package dev.jackdaw.kube.rest;

import static dev.jackdaw.kube.rest.RetryPolicy.IDEMPOTENT;
import static dev.jackdaw.kube.rest.RetryPolicy.THROTTLED;
import static dev.jackdaw.kube.rest.RetryPolicy.UNRECEIVED;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.JsonDecoder;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends requests as one user, through the in-flight limit and the write gate, with retries. */
record RequestSender(
    Transport transport,
    InFlightLimiter limiter,
    Duration timeout,
    RetryPolicy reads,
    RetryPolicy writes,
    String user,
    AtomicReference<WriteGate> gate,
    TimedOutWrites timedOut) {
  private static final WriteGate OPEN = Optional::empty;

  /** Just over the server's own timeout, so that its more informative error arrives first. */
  private static final Duration TIMEOUT = Duration.ofSeconds(65);

  static RequestSender open(Connection connection) {
    return of(Transport.open(connection), connection.maxInFlight(), TIMEOUT, IDEMPOTENT, THROTTLED);
  }

  private static RequestSender of(
      Transport transport,
      int maxInFlight,
      Duration timeout,
      RetryPolicy reads,
      RetryPolicy writes) {
    var limiter = new InFlightLimiter(maxInFlight);
    var gate = new AtomicReference<>(OPEN);
    return new RequestSender(
        transport, limiter, timeout, reads, writes, "", gate, new TimedOutWrites());
  }

  RequestSender urgent(Duration timeout) {
    return of(transport, Integer.MAX_VALUE, timeout, UNRECEIVED, UNRECEIVED);
  }

  RequestSender repeatingWrites() {
    return new RequestSender(transport, limiter, timeout, reads, IDEMPOTENT, user, gate, timedOut);
  }

  RequestSender as(String user) {
    return new RequestSender(transport, limiter, timeout, reads, writes, user, gate, timedOut);
  }

  Watch watch(ListOptions listOptions, String resourceVersion) {
    return retrying(
        Paths.of(listOptions),
        UNRECEIVED,
        _ -> new Watch(transport, user, listOptions, resourceVersion, timeout));
  }

  byte[] readBytes(Request request) {
    return send(request, OPEN, reads);
  }

  ObjectNode read(Request request) {
    return parse(readBytes(request));
  }

  /** Hands over a page's items one at a time, and returns the rest of it. */
  ObjectNode readList(Request request, Consumer<JsonNode> each) {
    return parse(readBytes(request), page -> JsonDecoder.decodeList(page, each));
  }

  ObjectNode write(Request request) {
    boolean mayDuplicate = request.method().equals("POST") && writes == IDEMPOTENT;
    WriteGate current = () -> Objects.requireNonNull(gate.get()).refusal();
    return parse(send(request, current, mayDuplicate ? THROTTLED : writes));
  }

  private ObjectNode parse(byte[] answer) {
    return parse(answer, Json::parse);
  }

  private ObjectNode parse(byte[] answer, Function<byte[], JsonNode> decoder) {
    try {
      if (decoder.apply(answer) instanceof ObjectNode object) {
        return object;
      }
    } catch (JacksonException _) {
      // Reported below, without the parser's quotation of what may be a Secret.
    }
    throw ApiException.noAnswer(transport.server() + " did not answer with a JSON object", null);
  }

  private byte[] send(Request request, WriteGate guard, RetryPolicy policy) {
    return retrying(request.path(), policy, retries -> sendOnce(request, guard, retries > 0));
  }

  private <T> T retrying(String path, RetryPolicy policy, IntFunction<T> attempt) {
    long firstFailure = 0;
    for (int retries = 0; ; retries++) {
      try {
        return attempt.apply(retries);
      } catch (ApiException e) {
        long now = System.nanoTime();
        if (retries == 0) {
          firstFailure = now;
        }
        Optional<Duration> pause =
            policy.pauseAfter(e, retries, Duration.ofNanos(now - firstFailure));
        // Check a 404 at once, since absent kinds are routine. A 503 usually clears by itself, so
        // check it only after the retries.
        if (e.isOfUnknownOrigin()
            && (e.code() == 404 || pause.isEmpty())
            && new ServedApis(this::discover).confirm(e.code(), path)) {
          throw e.confirmed();
        }
        sleep(pause.orElseThrow(() -> e.isOfUnknownOrigin() ? e.unconfirmed() : e));
      }
    }
  }

  private JsonNode discover(String root) {
    return parse(sendOnce(Request.get(root, ApiServer.AGGREGATED_DISCOVERY), OPEN, false));
  }

  private static void sleep(Duration pause) {
    try {
      Thread.sleep(pause);
    } catch (InterruptedException e) {
      throw Transport.interrupted(e);
    }
  }

  private byte[] sendOnce(Request request, WriteGate guard, boolean isRetry) {
    try {
      Transport.Reply reply = limiter.run(() -> sendIfAllowed(request, guard, isRetry));
      if (!reply.response().isSuccessful()) {
        throw timedOut.failed(request, ApiException.ofResponse(reply.response(), reply.body()));
      }
      timedOut.succeeded(request);
      return reply.body();
    } catch (InterruptedException e) {
      throw Transport.interrupted(e);
    }
  }

  private Transport.Reply sendIfAllowed(Request request, WriteGate guard, boolean isRetry) {
    Optional<String> refusal = guard.refusal();
    if (refusal.isPresent()) {
      throw new ApiException(0, "WritesStopped", refusal.get());
    }
    return transport.send(request.as(user), timeout, isRetry);
  }
}
