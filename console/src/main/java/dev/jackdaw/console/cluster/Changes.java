package dev.jackdaw.console.cluster;

import dev.jackdaw.core.schema.ObjectRef;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Wakes the views that an object's change concerns. */
public final class Changes {
  private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();

  /** One view's interest. Any number of changes between two waits count as one. */
  public final class Subscription implements AutoCloseable {
    private final Predicate<ObjectRef.Identity> concerns;
    private final BlockingQueue<Boolean> pending = new ArrayBlockingQueue<>(1);

    private Subscription(Predicate<ObjectRef.Identity> concerns) {
      this.concerns = concerns;
    }

    /** False if nothing changed in that time. */
    public boolean await(Duration limit) throws InterruptedException {
      return pending.poll(limit.toMillis(), TimeUnit.MILLISECONDS) != null;
    }

    private void wake() {
      var _ = pending.offer(true);
    }

    @Override
    public void close() {
      subscriptions.remove(this);
    }
  }

  /** The test runs on the watches' threads. */
  public Subscription subscribe(Predicate<ObjectRef.Identity> concerns) {
    var subscription = new Subscription(concerns);
    subscriptions.add(subscription);
    return subscription;
  }

  void changed(ObjectRef.Identity object) {
    subscriptions.stream().filter(one -> one.concerns.test(object)).forEach(Subscription::wake);
  }

  /** For when changes may have been missed, as before a watch opens. */
  void anythingChanged() {
    subscriptions.forEach(Subscription::wake);
  }
}
