package dev.jackdaw.controller.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.kube.rest.ApiException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Answers the webhook's HTTP requests. */
final class ConversionHandler implements HttpHandler {
  private static final Logger LOG = LoggerFactory.getLogger(ConversionHandler.class);

  /** For the requests and responses in progress, together. */
  private static final long DISK = 2L << 30;

  private final Converters converters;
  private final WebhookMetrics metrics;
  private final ConversionReviews reviews = new ConversionReviews();
  private final AtomicLong diskLeft = new AtomicLong(DISK);

  ConversionHandler(Converters converters, WebhookMetrics metrics) {
    this.converters = converters;
    this.metrics = metrics;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        convert(exchange);
      } catch (RefusedReview e) {
        fail(exchange, e.status, String.valueOf(e.getMessage()));
      } catch (ApiException _) {
        fail(exchange, 503, "the webhook cannot read the CRD");
      } catch (IOException | RuntimeException e) {
        LOG.atWarn()
            .addKeyValue("path", exchange.getRequestURI().getRawPath())
            .addKeyValue("error", e.toString())
            .log("A conversion failed");
        fail(exchange, 500, "the conversion failed; see the log of Jackdaw's controller");
      } catch (InterruptedException _) {
        metrics.failed(504);
        Thread.currentThread().interrupt();
      }
    }
  }

  private void convert(HttpExchange exchange) throws IOException, InterruptedException {
    long start = System.nanoTime();
    if (!exchange.getRequestMethod().equals("POST")) {
      throw new RefusedReview(405, "the webhook takes only a POST");
    }
    Converter converter =
        converters
            .at(String.valueOf(exchange.getRequestURI().getRawPath()))
            .orElseThrow(() -> new RefusedReview(404, "no CRD has conversions at this path"));
    // The network is used only before and after converting, so a slow client holds up no other.
    try (var request = new Spool(diskLeft);
        var response = new Spool(diskLeft)) {
      exchange.getRequestBody().transferTo(request);
      int count =
          reviews.answer(request, (object, wanted) -> convert(converter, object, wanted), response);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, response.size());
      response.read().transferTo(exchange.getResponseBody());
      exchange.getResponseBody().flush();
      metrics.converted(count, start);
    }
  }

  private static ObjectNode convert(Converter converter, ObjectNode object, String apiVersion) {
    String version = apiVersion.substring(apiVersion.lastIndexOf('/') + 1);
    if (!converter.knows(version) || !converter.knows(ApiKind.of(object).version())) {
      throw new RefusedReview(
          400, "the request names a version that the definition did not declare");
    }
    return converter.convert(object, version);
  }

  private void fail(HttpExchange exchange, int status, String why) throws IOException {
    metrics.failed(status);
    byte[] body = why.getBytes(UTF_8);
    boolean isHead = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    exchange.sendResponseHeaders(status, isHead ? -1 : body.length);
    if (!isHead) {
      exchange.getResponseBody().write(body);
    }
  }
}
