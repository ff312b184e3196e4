package dev.jackdaw.controller.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.kube.rest.ApiServer;
import io.prometheus.metrics.core.metrics.Info;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmClassLoadingMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmCompilationMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryPoolAllocationMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmRuntimeInfoMetric;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** The process's one registry of metrics. Names and labels are kro's, so dashboards carry over. */
public final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final AtomicBoolean measuresProcess = new AtomicBoolean();

  public Meters newMeters() {
    return new Meters(registry);
  }

  /** Tells this process's series from those of other programs, which use the same names. */
  public void identify(String userAgent) {
    Info.builder()
        .name("jackdaw_build_info")
        .help("1 on every replica, whether it works or stands by.")
        .labelNames("version")
        .register(registry)
        .addLabelValues(userAgent.substring(userAgent.indexOf('/') + 1));
  }

  public void measureRequests(ApiServer server) {
    server.observe(new RequestMetrics(newMeters()));
  }

  public void measureLeadership(String lease, BooleanSupplier isLeader) {
    Meters meters = newMeters();
    meters.sampled(
        "leader_election_master_status",
        "1 while this process holds the Lease, and 0 on a standby.",
        gauge -> gauge.call(isLeader.getAsBoolean() ? 1 : 0, lease),
        "name");
  }

  /** Serves {@code /metrics}, with the JVM's and the process's own added. */
  public Endpoint serve(InetSocketAddress address) throws IOException {
    if (!measuresProcess.getAndSet(true)) {
      measureProcess();
    }
    return new Endpoint(address, Map.of("/metrics", this::scrape));
  }

  /** Not JvmMetrics, whose metrics of native memory load all of JMX and the flight recorder. */
  private void measureProcess() {
    JvmBufferPoolMetrics.builder().register(registry);
    JvmClassLoadingMetrics.builder().register(registry);
    JvmCompilationMetrics.builder().register(registry);
    JvmGarbageCollectorMetrics.builder().register(registry);
    JvmMemoryMetrics.builder().register(registry);
    JvmMemoryPoolAllocationMetrics.builder().register(registry);
    JvmRuntimeInfoMetric.builder().register(registry);
    JvmThreadsMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
  }

  private Endpoint.Page scrape() {
    var writer = PrometheusTextFormatWriter.create();
    var text = new ByteArrayOutputStream();
    try {
      writer.write(text, registry.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Endpoint.Page(200, writer.getContentType(), text.toString(UTF_8));
  }
}
