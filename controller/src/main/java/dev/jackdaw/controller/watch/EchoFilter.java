package dev.jackdaw.controller.watch;

import dev.jackdaw.core.document.Metadata;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Keeps a reconcile's own writes from starting another reconcile. A cache reports no event for a
 * write whose response it has seen, but a busy server often sends the event first. So events are
 * held until the reconcile ends, and dropped if one of its writes returned the same version.
 */
public final class EchoFilter {
  private final Runnable wake;
  private @Nullable Held held;

  /** Another cache of the same object has not stored the response, so its event counts. */
  private record Version(Object cache, String uid, String resourceVersion) {
    static Version of(Object cache, JsonNode object) {
      Metadata metadata = Metadata.of(object);
      return new Version(cache, metadata.uid(), metadata.resourceVersion());
    }
  }

  private record Held(Set<Version> reported, Set<Version> written) {}

  EchoFilter(Runnable wake) {
    this.wake = wake;
  }

  /** Runs a reconcile. Outside of one, every event wakes at once. */
  public <T> T during(Supplier<T> reconcile) {
    var own = new Held(new HashSet<>(), new HashSet<>());
    hold(own);
    try {
      return reconcile.get();
    } finally {
      hold(null);
      if (!own.written().containsAll(own.reported())) {
        wake.run();
      }
    }
  }

  private synchronized void hold(@Nullable Held events) {
    held = events;
  }

  /** The watch of the cache with this key has reported a new version of the object. */
  public void changed(Object cache, JsonNode object) {
    synchronized (this) {
      if (held != null) {
        held.reported().add(Version.of(cache, object));
        return;
      }
    }
    wake.run();
  }

  /** The cache with this key has been given the response to a write. */
  public synchronized void wrote(Object cache, JsonNode response) {
    if (held != null) {
      held.written().add(Version.of(cache, response));
    }
  }
}
