package dev.jackdaw.controller.telemetry;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Makes a set of metrics, such as one running controller's, and withdraws them when closed. A
 * subclass declares a part of the set as its fields.
 */
public class Meters implements AutoCloseable {
  private static final double[] SECONDS = {
    .01, .05, .1, .25, .5, 1, 2.5, 5, 10, 15, 20, 25, 30, 45, 60, 120
  };

  private final PrometheusRegistry registry;
  private final List<Collector> made;

  Meters(PrometheusRegistry registry) {
    this.registry = registry;
    made = new CopyOnWriteArrayList<>();
  }

  /** Adds its metrics to {@code whole}, which withdraws them with its own. */
  protected Meters(Meters whole) {
    registry = whole.registry;
    made = whole.made;
  }

  /** The commonest of kro's three spellings of a kind in a label. */
  public static String gvr(ResourceType type) {
    ApiKind kind = type.kind();
    return "%s/%s, Resource=%s".formatted(kind.group(), kind.version(), type.plural());
  }

  public static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  public Counter counter(String name, String help, String... labels) {
    return register(
        Counter.builder().name(name).help(help).labelNames(labels).withoutExemplars().build());
  }

  /** A gauge that is read when it is scraped. */
  public void sampled(
      String name, String help, Consumer<GaugeWithCallback.Callback> read, String... labels) {
    register(
        GaugeWithCallback.builder()
            .name(name)
            .help(help)
            .labelNames(labels)
            .callback(read)
            .build());
  }

  /** Durations, in the buckets that kro uses for most of its own. */
  public Histogram seconds(String name, String help, String... labels) {
    return histogram(name, help, SECONDS, labels);
  }

  public Histogram histogram(String name, String help, double[] bounds, String... labels) {
    return register(
        Histogram.builder()
            .name(name)
            .help(help)
            .labelNames(labels)
            .classicOnly()
            .classicUpperBounds(bounds)
            .withoutExemplars()
            .build());
  }

  @Override
  public void close() {
    made.forEach(registry::unregister);
  }

  private <T extends Collector> T register(T metric) {
    registry.register(metric);
    made.add(metric);
    return metric;
  }
}
