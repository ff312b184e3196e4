package dev.jackdaw.kube.rest;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import okio.AsyncTimeout;

/**
 * A timer that is usually stopped before it rings. The JDK's timers wake their thread whenever one
 * is set or stopped, which costs two context switches for each request. Okio wakes its thread only
 * for a timer that is due before all the others.
 */
final class Alarm extends AsyncTimeout {
  private final Runnable action;

  private Alarm(Runnable action) {
    this.action = action;
  }

  /** The action runs on a thread that all timers share, so it must not block. */
  static Alarm after(Duration delay, Runnable action) {
    var alarm = new Alarm(action);
    alarm.timeout(Math.max(1, delay.toNanos()), NANOSECONDS); // To Okio, zero means never.
    alarm.enter();
    return alarm;
  }

  /** Returns whether that was in time to keep the action from running. */
  boolean stop() {
    return !exit();
  }

  @Override
  protected void timedOut() {
    action.run();
  }
}
