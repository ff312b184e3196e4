package dev.jackdaw.controller.instance;

import dev.jackdaw.controller.instance.WarningSchedule.Due;
import dev.jackdaw.controller.telemetry.Events;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.InstanceWarning;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records the warnings of instances as Events. It has a thread of its own, so that no reconcile
 * waits for an Event or fails with one.
 */
final class WarningRecorder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarningRecorder.class);

  /** Limits the rate, however many instances fail at once. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final Events events;
  private final Clock clock;
  private final WarningSchedule schedule;
  private final Thread thread = Thread.ofVirtual().name("warnings").unstarted(this::run);
  private final boolean isOn;
  private volatile boolean isClosed;
  private boolean hasLoggedFailure;

  /** With no {@code waitDelay}, it records nothing. */
  WarningRecorder(Events events, Clock clock, Optional<Duration> waitDelay) {
    this.events = events;
    this.clock = clock;
    isOn = waitDelay.isPresent();
    schedule = new WarningSchedule(waitDelay.orElse(Duration.ZERO));
  }

  void start() {
    thread.start();
  }

  synchronized void note(ObjectRef ref, Metadata instance, Optional<InstanceWarning> warning) {
    if (isOn
        && schedule.note(ref, instance.uid(), instance.generation(), warning, clock.instant())) {
      notifyAll();
    }
  }

  synchronized void forget(ObjectRef ref) {
    schedule.forget(ref);
  }

  @Override
  public void close() {
    isClosed = true;
    thread.interrupt();
  }

  private void run() {
    try {
      while (!isClosed) {
        send(awaitDue());
        Thread.sleep(PAUSE);
      }
    } catch (InterruptedException _) {
      // The controller is stopping.
    }
  }

  private synchronized Due awaitDue() throws InterruptedException {
    while (true) {
      Optional<Due> due = schedule.take(clock.instant());
      if (due.isPresent()) {
        return due.get();
      }
      Duration idle =
          schedule
              .nextDue()
              .map(at -> Duration.between(clock.instant(), at))
              .orElse(WarningSchedule.REFRESH);
      TimeUnit.MILLISECONDS.timedWait(this, idle.toMillis() + 1);
    }
  }

  private void send(Due due) {
    var event = new Events.Event(true, due.warning().reason(), due.warning().message());
    String source = StatusRecorder.sourceOf(due.instance());
    try {
      int count = events.sendOrRefresh(due.instance(), due.uid(), source, event, due.count());
      synchronized (this) {
        schedule.recorded(due, count);
      }
    } catch (ApiException e) {
      if (e.isOutage() || e.outcomeUnknown()) {
        synchronized (this) {
          schedule.retry(due);
        }
      }
      // Without the permission, every Event fails in the same way.
      (hasLoggedFailure || isClosed ? LOG.atDebug() : LOG.atWarn())
          .addKeyValue("object", due.instance())
          .addKeyValue("error", e.getMessage())
          .log("An Event was not recorded");
      hasLoggedFailure = true;
    } catch (RuntimeException e) {
      (isClosed ? LOG.atDebug() : LOG.atError())
          .addKeyValue("object", due.instance())
          .setCause(e)
          .log("An Event was not recorded because of a bug in Jackdaw");
    }
  }
}
