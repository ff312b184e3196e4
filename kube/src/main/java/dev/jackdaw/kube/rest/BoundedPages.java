package dev.jackdaw.kube.rest;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Response;
import okio.BufferedSource;

/**
 * Bounds the memory that list pages use. The server limits a page by its number of objects, and 500
 * large ones can fill the heap. So a page that turns out too large is dropped and requested again
 * with a lower limit. The caller just sees a shorter page, which the API allows anyway.
 */
final class BoundedPages {
  /** Pages of up to this many bytes need no permit. */
  private static final long SMALL = 512 << 10;

  private static final long LARGEST = 2 << 20;
  private static final int LARGE_AT_ONCE = 2;
  private static final int SHRINK_FACTOR = 6;
  private static final Pattern PAGE =
      Pattern.compile("(.*?[?&])(continue=[^&]*&)?limit=(\\d{1,9})");

  private final Semaphore largePermits = new Semaphore(LARGE_AT_ONCE, true);

  /** The lowered limit of each list that needs one, by the path prefix that its pages share. */
  private final Cache<String, Integer> limits = CacheBuilder.newBuilder().maximumSize(1000).build();

  /** Sends a request through {@code send}: once, unless it asks for a page that is too large. */
  Transport.Reply fetch(
      Request request, BiFunction<Request, Transport.BodyReader, Transport.Reply> send) {
    Matcher path = PAGE.matcher(request.path());
    if (!request.method().equals("GET") || !path.matches()) {
      return send.apply(request, response -> response.body().bytes());
    }
    String list = request.path().substring(0, path.end(1));
    int asked = Integer.parseInt(request.path().substring(path.start(3)));
    Integer lowered = limits.getIfPresent(list);
    int limit = Math.min(asked, Objects.requireNonNullElse(lowered, asked));
    try (var permit = new Permit()) {
      if (lowered != null) {
        permit.await();
      }
      while (true) {
        // A single object cannot be split, so a limit of 1 accepts any size. That also ends the
        // loop if the server ignores the limit.
        var collector = new Collector(permit, limit == 1 ? Long.MAX_VALUE : LARGEST);
        String page = request.path().substring(0, path.start(3)) + limit;
        Transport.Reply reply =
            send.apply(Request.get(page, request.accept()).as(request.user()), collector);
        if (!collector.hasGivenUp) {
          remember(list, collector.length < LARGEST / 4 ? 2 * limit : limit, asked);
          return reply;
        }
        if (permit.isHeld()) {
          limit = Math.max(1, limit / SHRINK_FACTOR);
        }
        permit.await();
      }
    }
  }

  private void remember(String list, int limit, int asked) {
    if (limit < asked) {
      limits.put(list, limit);
    } else {
      limits.invalidate(list);
    }
  }

  /** A permit to receive a large page. Nobody waits for one while holding a half-read response. */
  private final class Permit implements AutoCloseable {
    private boolean isHeld;
    private boolean isClosed;

    synchronized boolean isHeld() {
      return isHeld;
    }

    synchronized boolean tryToTake() {
      isHeld =
          isHeld || (!isClosed && !largePermits.hasQueuedThreads() && largePermits.tryAcquire());
      return isHeld;
    }

    synchronized void await() {
      try {
        if (!isHeld) {
          largePermits.acquire();
          isHeld = true;
        }
      } catch (InterruptedException e) {
        throw Transport.interrupted(e);
      }
    }

    @Override
    public synchronized void close() {
      if (isHeld) {
        largePermits.release();
      }
      isHeld = false;
      isClosed = true;
    }
  }

  /** Collects one response body, and gives up if it grows too large. */
  private static final class Collector implements Transport.BodyReader {
    private final Permit permit;
    private final long largest;
    private long length;
    private boolean hasGivenUp;

    Collector(Permit permit, long largest) {
      this.permit = permit;
      this.largest = largest;
    }

    @Override
    public byte[] read(Response response) throws IOException {
      try (BufferedSource source = response.body().source()) {
        hasGivenUp = source.request(SMALL) && (!permit.tryToTake() || source.request(largest));
        byte[] page = hasGivenUp ? new byte[0] : source.readByteArray();
        length = page.length;
        return page;
      }
    }
  }
}
