package dev.jackdaw.gate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.jackdaw.core.diagnostic.Messages;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.SecretValues;
import dev.jackdaw.core.proxy.ProxyEnvironment;
import dev.jackdaw.core.proxy.ProxyUrl;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Posts JSON to a model's server, within its limits and with its retries. No message has the key in
 * it.
 */
final class ModelClient implements AutoCloseable {
  private static final int TRIES = 3;
  private static final Duration FIRST_WAIT = Duration.ofMillis(500);
  private static final Duration LONGEST_ASKED_WAIT = Duration.ofSeconds(60);
  private static final int LARGEST_ANSWER = 1 << 20;
  private static final int BYTES_PER_TOKEN = 3;

  private static final RetryPolicy<HttpResponse<String>> RETRIES =
      RetryPolicy.<HttpResponse<String>>builder()
          .handle(TimeoutException.class, ExecutionException.class)
          .handleResultIf(ModelClient::isTransient)
          .withMaxAttempts(TRIES)
          .withDelayFn(ModelClient::waitAfter)
          .build();

  static {
    // Otherwise the JDK's client withholds a proxy's login from a request for a tunnel.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  private final String prefix;
  private final String base;
  private final String key;
  private final boolean isHosted;
  private final Limits limits;
  private final RequestLimiter limiter;
  private final ProxyEnvironment proxies;
  private Optional<HttpClient> client = Optional.empty();

  /** Once one request has used up its tries, the requests that are still queued fail at once. */
  private volatile Optional<NoAnswer> broken = Optional.empty();

  record Limits(Duration timeout, int concurrency, double requestsPerSecond) {
    static Limits of(JsonNode settings, double seconds, int concurrency) {
      return new Limits(
          Duration.ofMillis((long) (settings.path("timeoutSeconds").asDouble(seconds) * 1000)),
          settings.path("concurrency").asInt(concurrency),
          settings.path("requestsPerSecond").asDouble(20));
    }
  }

  /** It reads the variables {@code <prefix>_BASE_URL} and {@code <prefix>_API_KEY}. */
  ModelClient(String prefix, String hosted, Map<String, String> environment, Limits limits) {
    String given = environment.getOrDefault(prefix + "_BASE_URL", "").strip();
    this.prefix = prefix;
    this.limits = limits;
    isHosted = given.isEmpty();
    base = (isHosted ? hosted : given).replaceFirst("/+$", "");
    key = environment.getOrDefault(prefix + "_API_KEY", "").strip();
    limiter = new RequestLimiter(limits.requestsPerSecond());
    proxies = new ProxyEnvironment(environment);
  }

  JsonNode post(String path, ObjectNode body) {
    HttpRequest request = request(path, body.toString());
    if (broken.isPresent()) {
      throw broken.get();
    }
    HttpResponse<String> response = sendWithRetries(request);
    if (response.statusCode() != 200) {
      String why = "it answered %s: %s".formatted(response.statusCode(), detailIn(response.body()));
      throw isTransient(response) ? giveUp(why) : NoAnswer.failure(why);
    }
    return parse(response.body()).orElseThrow(() -> NoAnswer.nonsense("its answer is not JSON"));
  }

  Limits limits() {
    return limits;
  }

  /** Masks the key in text from the server, and shortens the text. */
  String quote(String text) {
    return Messages.shortened(key.isEmpty() ? text : text.replace(key, SecretValues.MASK), 300);
  }

  @Override
  public synchronized void close() {
    client.ifPresent(HttpClient::shutdownNow);
  }

  private HttpResponse<String> sendWithRetries(HttpRequest request) {
    try {
      return Failsafe.with(RETRIES).get(() -> send(request));
    } catch (FailsafeException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw giveUp(
            "it did not answer within %s s".formatted(limits.timeout().toMillis() / 1000.0));
      }
      if (e.getCause() instanceof ExecutionException failed) {
        String cause = quote(String.valueOf(failed.getCause()));
        throw giveUp("the call to %s failed: %s".formatted(quote(base), cause));
      }
      Thread.currentThread().interrupt();
      throw NoAnswer.failure("the call was interrupted");
    }
  }

  private NoAnswer giveUp(String why) {
    NoAnswer failure = NoAnswer.failure("%s, after %s tries".formatted(why, TRIES));
    broken = Optional.of(failure);
    return failure;
  }

  private static boolean isTransient(HttpResponse<?> response) {
    int status = response.statusCode();
    return status == 408 || status == 429 || status >= 500;
  }

  /**
   * Failsafe's own jitter is not used, because it would shorten a wait that the server asked for.
   */
  private static Duration waitAfter(ExecutionContext<HttpResponse<String>> tries) {
    long longest = FIRST_WAIT.toMillis() << (tries.getAttemptCount() - 1);
    return Optional.ofNullable(tries.getLastResult())
        .flatMap(response -> waitAskedBy(response.headers()))
        .orElse(Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest * 3 / 4, longest)));
  }

  /** A request's own timeout ends with the headers, and this covers the body too. */
  private HttpResponse<String> send(HttpRequest request)
      throws InterruptedException, ExecutionException, TimeoutException {
    HttpClient http = client(request.uri());
    limiter.awaitTurn(
        (int) request.bodyPublisher().orElseThrow().contentLength() / BYTES_PER_TOKEN);
    Future<HttpResponse<String>> pending =
        http.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofString(UTF_8), LARGEST_ANSWER));
    try {
      return pending.get(limits.timeout().toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      pending.cancel(true);
    }
  }

  private synchronized HttpClient client(URI address) {
    if (client.isEmpty()) {
      HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
      proxyFor(address)
          .map(proxy -> InetSocketAddress.createUnresolved(proxy.host(), proxy.port()))
          .ifPresent(proxy -> builder.proxy(ProxySelector.of(proxy)));
      client = Optional.of(builder.build());
    }
    return client.orElseThrow();
  }

  private Optional<ProxyUrl> proxyFor(URI address) {
    boolean isHttps = "https".equalsIgnoreCase(address.getScheme());
    int port = address.getPort() >= 0 ? address.getPort() : isHttps ? 443 : 80;
    Optional<ProxyUrl> proxy;
    try {
      proxy = proxies.proxyFor(isHttps, String.valueOf(address.getHost()), port);
    } catch (IllegalArgumentException e) {
      throw NoAnswer.failure(String.valueOf(e.getMessage()));
    }
    if (proxy.isPresent() && proxy.get().scheme() != ProxyUrl.Scheme.HTTP) {
      throw NoAnswer.failure(
          "the proxy %s cannot be used for a model: give an http:// proxy, or list %s in NO_PROXY"
              .formatted(proxy.get(), address.getHost()));
    }
    return proxy;
  }

  private HttpRequest request(String path, String body) {
    if (base.isEmpty() || (isHosted && key.isEmpty())) {
      throw NoAnswer.failure(
          "%s_%s is not set".formatted(prefix, base.isEmpty() ? "BASE_URL" : "API_KEY"));
    }
    if (!key.matches("[!-~]*")) {
      throw NoAnswer.failure(
          prefix + "_API_KEY contains a space, or a character that is not printable ASCII");
    }
    try {
      URI address = URI.create(base + path);
      HttpRequest.Builder request =
          HttpRequest.newBuilder(address)
              .header("Content-Type", "application/json")
              .header("Accept", "application/json");
      if (address.getUserInfo() != null
          || (!key.isEmpty()
              && !"https".equalsIgnoreCase(address.getScheme())
              && !ProxyEnvironment.isLoopback(String.valueOf(address.getHost())))) {
        throw NoAnswer.failure(
            "put the key in %s_API_KEY and not in the URL, and use https unless the server is on this machine"
                .formatted(prefix));
      }
      if (!key.isEmpty()) {
        request.header("Authorization", "Bearer " + key);
      }
      proxyFor(address)
          .flatMap(ProxyUrl::authorization)
          .ifPresent(login -> request.header("Proxy-Authorization", login));
      return request.POST(HttpRequest.BodyPublishers.ofString(body)).build();
    } catch (IllegalArgumentException _) {
      throw NoAnswer.failure(prefix + "_BASE_URL is not an http or https address");
    }
  }

  private String detailIn(String body) {
    return quote(
        parse(body)
            .map(json -> json.findPath("message").stringValue(json.toString()))
            .orElse(body));
  }

  private static Optional<JsonNode> parse(String body) {
    try {
      return Optional.of(Json.parse(body));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  private static Optional<Duration> waitAskedBy(HttpHeaders headers) {
    return headers
        .firstValue("retry-after-ms")
        .flatMap(text -> millis(text, 1))
        .or(
            () ->
                headers
                    .firstValue("retry-after")
                    .flatMap(text -> millis(text, 1000).or(() -> until(text))))
        .filter(wait -> wait.compareTo(LONGEST_ASKED_WAIT) <= 0);
  }

  private static Optional<Duration> millis(String text, int unit) {
    return Optional.of(text)
        .filter(number -> number.matches("[0-9]+(\\.[0-9]+)?"))
        .map(number -> Duration.ofMillis((long) (Double.parseDouble(number) * unit)));
  }

  private static Optional<Duration> until(String date) {
    try {
      Duration left =
          Duration.between(
              Instant.now(), ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME));
      return Optional.of(left.isNegative() ? Duration.ZERO : left);
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }
}
