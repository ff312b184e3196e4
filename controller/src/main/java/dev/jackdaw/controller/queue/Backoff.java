package dev.jackdaw.controller.queue;

import java.time.Duration;

/** A wait that doubles with each failure in a row, up to a ceiling. */
public record Backoff(Duration first, Duration longest) {
  public Duration after(int failures) {
    Duration wait = first.multipliedBy(1L << Math.min(failures - 1, 24));
    return wait.compareTo(longest) < 0 ? wait : longest;
  }
}
