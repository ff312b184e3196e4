package dev.jackdaw.controller.composite;

import com.google.common.collect.Comparators;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.Durations;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.PipelineEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The annotation by which an XR says how often its functions are called. */
final class PollInterval {
  private static final String ANNOTATION = "crossplane.io/poll-interval";
  private static final Duration SHORTEST = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofDays(365);

  private PollInterval() {}

  /** Empty if there is none. An invalid value causes a warning. */
  static Optional<Duration> of(Xr xr, Consumer<PipelineEvent> events) {
    if (!xr.metadata().annotations().has(ANNOTATION)) {
      return Optional.empty();
    }
    String text = xr.metadata().annotation(ANNOTATION);
    Optional<Duration> interval = parse(text).filter(Duration::isPositive);
    if (interval.isEmpty()) {
      events.accept(
          PipelineEvent.warning(
              "the annotation %s is ignored, since \"%s\" is not a positive duration such as 30s or 1.5m"
                  .formatted(ANNOTATION, Messages.shortened(text, 80))));
    }
    return interval.map(given -> Comparators.min(Comparators.max(given, SHORTEST), LONGEST));
  }

  private static Optional<Duration> parse(String text) {
    try {
      return Optional.of(Durations.parse(text, new Budget(Long.MAX_VALUE)));
    } catch (CelFailure _) {
      return Optional.empty();
    }
  }
}
