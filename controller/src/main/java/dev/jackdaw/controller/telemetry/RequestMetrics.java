package dev.jackdaw.controller.telemetry;

import dev.jackdaw.kube.rest.RequestObserver;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.stream.DoubleStream;

/** The {@code rest_client_*} families. */
final class RequestMetrics extends Meters implements RequestObserver {
  private final Counter requests =
      counter(
          "rest_client_requests_total", "Requests to the API server.", "code", "method", "host");
  private final Counter retries =
      counter(
          "rest_client_request_retries_total",
          "Requests repeated after a 429, by their own outcome.",
          "code",
          "method");
  private final Histogram duration =
      doubling("request_duration_seconds", "Time until the answer.", 0.001);
  private final Histogram requestSize =
      doubling("request_size_bytes", "Size of request bodies.", 64);
  private final Histogram responseSize =
      doubling("response_size_bytes", "Size of response bodies, watches aside.", 64);

  RequestMetrics(Meters meters) {
    super(meters);
  }

  @Override
  public void completed(Exchange exchange) {
    String method = exchange.method();
    String code = exchange.code() == 0 ? "<error>" : String.valueOf(exchange.code());
    requests.labelValues(code, method, exchange.host()).inc();
    if (exchange.isRetry()) {
      retries.labelValues(code, method).inc();
    }
    duration.labelValues(method).observe(Unit.nanosToSeconds(exchange.took().toNanos()));
    requestSize.labelValues(method).observe(exchange.requestBytes());
    if (exchange.responseBytes() > 0) {
      responseSize.labelValues(method).observe(exchange.responseBytes());
    }
  }

  /** A histogram by verb, whose bounds double from the first. */
  private Histogram doubling(String name, String help, double firstBound) {
    double[] bounds = DoubleStream.iterate(firstBound, bound -> 2 * bound).limit(16).toArray();
    return histogram("rest_client_" + name, help, bounds, "verb");
  }
}
