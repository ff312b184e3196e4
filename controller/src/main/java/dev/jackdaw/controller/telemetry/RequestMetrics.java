package dev.jackdaw.controller.telemetry;

import dev.jackdaw.kube.rest.RequestObserver;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Unit;

/** The {@code rest_client_*} families. */
final class RequestMetrics implements RequestObserver {
  private final Counter requests;
  private final Counter retries;
  private final Histogram duration;
  private final Histogram requestSize;
  private final Histogram responseSize;

  RequestMetrics(PrometheusRegistry registry) {
    requests =
        counter("requests_total", "Requests to the API server.")
            .labelNames("code", "method", "host")
            .register(registry);
    retries =
        counter("request_retries_total", "Requests repeated after a 429, by their own outcome.")
            .labelNames("code", "method")
            .register(registry);
    duration =
        histogram("request_duration_seconds", "Time until the answer.", 0.001).register(registry);
    requestSize = histogram("request_size_bytes", "Size of request bodies.", 64).register(registry);
    responseSize =
        histogram("response_size_bytes", "Size of response bodies, watches aside.", 64)
            .register(registry);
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

  private static Counter.Builder counter(String name, String help) {
    return Counter.builder().name("rest_client_" + name).help(help).withoutExemplars();
  }

  private static Histogram.Builder histogram(String name, String help, double firstBucket) {
    return Histogram.builder()
        .name("rest_client_" + name)
        .help(help)
        .labelNames("verb")
        .classicOnly()
        .classicExponentialUpperBounds(firstBucket, 2, 16)
        .withoutExemplars();
  }
}
