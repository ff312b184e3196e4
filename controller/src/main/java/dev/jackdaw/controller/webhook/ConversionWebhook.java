package dev.jackdaw.controller.webhook;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.controller.telemetry.Metrics;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The conversion webhook of one process. It listens while any CRD needs it, whether or not the
 * process leads. Only a leader writes: it keeps the CA, and keeps the CRDs pointed at the webhook.
 */
public final class ConversionWebhook implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConversionWebhook.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /**
   * @param poll how often the certificates are read again
   * @param linger how long the webhook listens after its last use, for API servers that lag
   */
  record Timing(Duration poll, Duration linger, Rotation.Timing rotation) {
    static final Timing DEFAULTS =
        new Timing(Duration.ofSeconds(10), Duration.ofMinutes(1), Rotation.Timing.DEFAULTS);
  }

  private final ApiServer api;
  private final Timing timing;
  private final Optional<WebhookSettings.Listener> listener;
  private final Optional<CertificateSource> certificates;
  private final Semaphore changes = new Semaphore(0);
  private final Converters converters;
  private final WebhookMetrics metrics;
  private final Thread keeper = Thread.ofPlatform().daemon().name("webhook").unstarted(this::run);

  private volatile Optional<Offer> offer = Optional.empty();
  private volatile boolean leads;
  private volatile boolean closed;
  private Instant neededUntil = Instant.MIN;

  private ConversionWebhook(
      ApiServer api, WebhookSettings settings, Metrics registry, Timing timing) {
    this.api = api;
    this.timing = timing;
    // Requests that wait for a conversion can fill the in-flight limit, so our reads go around it.
    ApiServer reader = api.urgent(Duration.ofSeconds(20));
    listener = settings.listener();
    certificates = listener.map(at -> sourceOf(settings, at.route().host(), reader, api));
    converters = new Converters(reader, changes::release);
    metrics =
        new WebhookMetrics(
            registry.newMeters(), () -> converters.crds().size(), () -> offer.map(Offer::expiry));
  }

  /** Returns at once, and opens no port until a CRD needs the webhook. */
  public static ConversionWebhook start(ApiServer api, WebhookSettings settings, Metrics metrics) {
    return start(api, settings, metrics, Timing.DEFAULTS);
  }

  static ConversionWebhook start(
      ApiServer api, WebhookSettings settings, Metrics metrics, Timing timing) {
    var webhook = new ConversionWebhook(api, settings, metrics, timing);
    webhook.keeper.start();
    return webhook;
  }

  private static CertificateSource sourceOf(
      WebhookSettings settings, String host, ApiServer reader, ApiServer writer) {
    if (settings.certificates().isPresent()) {
      return new MountedCertificate(settings.certificates().get(), host);
    }
    String namespace = settings.secretNamespace().orElseGet(writer::defaultNamespace);
    return new CaSecret(reader, writer, namespace, settings.secret(), host);
  }

  /** Waits until the CRDs have been listed. */
  public void awaitSynced() {
    converters.awaitUsable();
  }

  public void setLeading(boolean isLeading) {
    leads = isLeading;
    changes.release();
  }

  /**
   * The CRD as it should be written. If it needs the webhook, it points at it, and the webhook is
   * listening by then.
   *
   * @param live the CRD as it is stored, or an empty object
   * @throws WebhookUnavailable if the CRD needs the webhook, which cannot be offered
   */
  public ObjectNode configure(ObjectNode object, ObjectNode live) {
    var crd = new WebhookCrd(object);
    if (!crd.needsWebhook()) {
      return crd.detached();
    }
    converters.awaitUsable();
    synchronized (this) {
      neededUntil = Instant.now().plus(timing.linger());
      return offer.orElseGet(this::refresh).appliedTo(crd, new WebhookCrd(live).bundle());
    }
  }

  private void run() {
    Optional<String> fault = Optional.empty();
    while (!closed) {
      Optional<String> before = fault;
      try {
        reconcile();
        fault = Optional.empty();
      } catch (RuntimeException e) {
        boolean isExpected = e instanceof WebhookUnavailable || e instanceof ApiException;
        fault = Optional.of(isExpected ? String.valueOf(e.getMessage()) : e.toString());
      }
      if (fault.isPresent() && !fault.equals(before) && !closed) {
        LOG.atWarn()
            .addKeyValue("error", fault.get())
            .log(
                offer.isPresent()
                    ? "The conversion webhook is serving, but cannot be kept up to date"
                    : "A CRD needs the conversion webhook, which cannot be offered");
      }
      try {
        var _ =
            changes.tryAcquire(
                (fault.isPresent() ? RETRY : timing.poll()).toMillis(), MILLISECONDS);
        changes.drainPermits();
      } catch (InterruptedException _) {
        return;
      }
    }
  }

  private synchronized void reconcile() {
    List<WebhookCrd> crds = converters.crds();
    if (!crds.isEmpty()) {
      neededUntil = Instant.now().plus(timing.linger());
    } else if (Instant.now().isAfter(neededUntil)) {
      stopListening();
      return;
    }
    try {
      var _ = refresh();
    } finally {
      // Even if the certificates could not be read again, those in hand may still be good.
      offer.filter(_ -> leads).ifPresent(current -> publish(current, crds));
    }
  }

  private Offer refresh() {
    if (listener.isEmpty() || certificates.isEmpty()) {
      throw new WebhookUnavailable(
          "the controller does not know how the API server can reach it; start it with"
              + " --webhook-url=https://HOST:PORT, or with --webhook-service in a pod");
    }
    if (closed) {
      throw new WebhookUnavailable("the controller is stopping");
    }
    List<ServingCertificate> offered = certificates.get().load(leads);
    Set<List<X509Certificate>> bundles =
        converters.crds().stream().map(WebhookCrd::bundle).collect(toSet());
    Offer next;
    if (offer.isPresent()) {
      next = offer.get().rotate(offered, bundles);
    } else {
      Rotation rotation = Rotation.start(timing.rotation(), offered, bundles, Instant.now());
      next = Offer.open(listener.get(), rotation, new ConversionHandler(converters, metrics));
      LOG.atInfo().addKeyValue("port", next.server().port()).log("Serving conversions");
    }
    offer = Optional.of(next);
    return next;
  }

  /** One CRD that cannot be written does not keep the others from being written. */
  private void publish(Offer current, List<WebhookCrd> crds) {
    Optional<ApiException> failure = Optional.empty();
    for (WebhookCrd crd : crds) {
      ObjectNode next = current.appliedTo(crd, crd.bundle());
      try {
        if (!Json.same(next, crd.object())) {
          api.update(new ObjectRef(Crds.TYPE, "", crd.name()), next);
        }
      } catch (ApiException e) {
        // After a conflict or a deletion, the watch brings the news.
        failure = e.isConflict() || e.isNotFound() ? failure : Optional.of(e);
      }
    }
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private synchronized void stopListening() {
    offer.ifPresent(current -> current.server().close());
    offer = Optional.empty();
  }

  @Override
  public void close() {
    closed = true;
    keeper.interrupt();
    Uninterruptibles.joinUninterruptibly(keeper);
    stopListening();
    converters.close();
    metrics.close();
  }
}
