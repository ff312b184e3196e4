package dev.jackdaw.controller.webhook;

import dev.jackdaw.controller.telemetry.Meters;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** The conversion webhook's metrics. */
final class WebhookMetrics extends Meters {
  private static final double[] SECONDS = {.001, .0025, .005, .01, .025, .1, .25, 1, 2.5, 10, 30};

  private final Counter requests =
      counter("jackdaw_conversion_requests_total", "Requests to the conversion webhook.", "result");
  private final Counter objects =
      counter("jackdaw_conversion_objects_total", "Objects that the webhook has converted.");
  private final Histogram duration =
      histogram(
          "jackdaw_conversion_duration_seconds",
          "The time from a conversion's request to the end of its answer.",
          SECONDS);

  WebhookMetrics(Meters whole, IntSupplier crds, Supplier<Optional<Instant>> expiry) {
    super(whole);
    List.of("success", "refused", "error").forEach(requests::initLabelValues);
    sampled(
        "jackdaw_conversion_webhook_crds",
        "CRDs that need the conversion webhook.",
        gauge -> gauge.call(crds.getAsInt()));
    sampled(
        "jackdaw_conversion_certificate_expiry_timestamp_seconds",
        "When the certificate that the webhook serves expires, or 0 while it is not listening.",
        gauge -> gauge.call(expiry.get().map(Instant::getEpochSecond).orElse(0L).doubleValue()));
  }

  void converted(int count, long startedAt) {
    requests.labelValues("success").inc();
    objects.inc(count);
    duration.observe(secondsSince(startedAt));
  }

  void failed(int status) {
    requests.labelValues(status < 500 ? "refused" : "error").inc();
  }
}
