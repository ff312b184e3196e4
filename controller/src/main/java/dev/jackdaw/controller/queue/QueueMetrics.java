package dev.jackdaw.controller.queue;

import dev.jackdaw.controller.telemetry.Meters;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;

/** The {@code workqueue_*} families, which all queues share. */
public final class QueueMetrics extends Meters {
  private static final double[] POWERS_OF_TEN = {
    1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1, 10, 100, 1000
  };
  private static final String[] LABELS = {"name", "controller"};

  private final Map<String, WorkQueue<?>> queues = new ConcurrentHashMap<>();
  private final Counter adds = counter("workqueue_adds_total", "Keys added to the queue.", LABELS);
  private final Counter retries =
      counter("workqueue_retries_total", "Reconciles that scheduled a requeue.", LABELS);
  private final Histogram waiting =
      histogram(
          "workqueue_queue_duration_seconds",
          "Time that a key waits in the queue.",
          POWERS_OF_TEN,
          LABELS);
  private final Histogram working =
      histogram(
          "workqueue_work_duration_seconds", "Time that a reconcile takes.", POWERS_OF_TEN, LABELS);

  public QueueMetrics(Meters meters) {
    super(meters);
    sampled(
        "workqueue_depth",
        "Keys waiting in the queue.",
        gauge -> queues.forEach((name, queue) -> gauge.call(queue.depth(), name, name, "")),
        "name",
        "controller",
        "priority");
    sampleRunning(
        "workqueue_unfinished_work_seconds",
        "Total age of the running reconciles.",
        ages -> ages.stream().mapToDouble(Double::doubleValue).sum());
    sampleRunning(
        "workqueue_longest_running_processor_seconds",
        "Age of the oldest running reconcile.",
        ages -> ages.stream().mapToDouble(Double::doubleValue).max().orElse(0));
  }

  /** Measures one queue, under the name that kro gives its counterpart. */
  public Meter meter(String name) {
    return new Meter(name);
  }

  private void sampleRunning(String metric, String help, ToDoubleFunction<List<Double>> summary) {
    sampled(
        metric,
        help,
        gauge ->
            queues.forEach(
                (name, queue) ->
                    gauge.call(summary.applyAsDouble(queue.secondsRunning()), name, name)),
        LABELS);
  }

  /** What a queue reports to. */
  public final class Meter {
    private final String name;

    private Meter(String name) {
      this.name = name;
    }

    void register(WorkQueue<?> queue) {
      queues.put(name, queue);
      adds.initLabelValues(name, name);
      retries.initLabelValues(name, name);
    }

    void added() {
      adds.labelValues(name, name).inc();
    }

    void retried() {
      retries.labelValues(name, name).inc();
    }

    void waitedSince(long nanoTime) {
      waiting.labelValues(name, name).observe(Meters.secondsSince(nanoTime));
    }

    void workedSince(long nanoTime) {
      working.labelValues(name, name).observe(Meters.secondsSince(nanoTime));
    }
  }
}
