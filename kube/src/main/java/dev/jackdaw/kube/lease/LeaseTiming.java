package dev.jackdaw.kube.lease;

import java.time.Duration;

/**
 * The pace of an election.
 *
 * @param duration how long the others wait for a silent leader
 * @param renewDeadline how long a leader goes on without a renewal. The gap up to {@code duration}
 *     is the time that its last write has to arrive
 * @param retryPeriod the pause between attempts
 */
public record LeaseTiming(Duration duration, Duration renewDeadline, Duration retryPeriod) {
  public static final LeaseTiming DEFAULTS =
      new LeaseTiming(Duration.ofSeconds(15), Duration.ofSeconds(10), Duration.ofSeconds(2));

  public LeaseTiming {
    if (!retryPeriod.isPositive()
        || retryPeriod.compareTo(renewDeadline) >= 0
        || renewDeadline.compareTo(duration) >= 0) {
      throw new IllegalArgumentException(
          "the lease duration must exceed the renew deadline, which must exceed the retry period,"
              + " which must exceed zero");
    }
  }
}
