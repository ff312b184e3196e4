package dev.jackdaw.cli.controller;

import com.google.common.net.InetAddresses;
import dev.jackdaw.cli.support.CannotProceed;
import dev.jackdaw.cli.support.GoFlags;
import dev.jackdaw.controller.config.WebhookSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The flags of the conversion webhook. With none of them, it never opens a port. */
final class WebhookFlags {
  private static final int HTTPS_PORT = 443;
  private static final int POD_PORT = 9443;
  private static final String LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
  private static final Pattern SERVICE =
      Pattern.compile("(%s)/(%s)(?::([1-9]\\d{0,4}))?".formatted(LABEL, LABEL));
  private static final Pattern SECRET =
      Pattern.compile("(?:(%s)/)?([a-z0-9][a-z0-9.-]{0,252})".formatted(LABEL));

  @Option(
      names = "--webhook-url",
      paramLabel = "URL",
      description =
          "Tells the API server to reach the conversion webhook at https://HOST:PORT. Use it for a controller outside the cluster.")
  String url = "";

  @Option(
      names = "--webhook-service",
      paramLabel = "SERVICE",
      description =
          "Tells the API server to reach the conversion webhook through the Service NAMESPACE/NAME[:PORT]. The port is 443 unless you give one.")
  String service = "";

  @Option(
      names = "--webhook-bind-address",
      paramLabel = "ADDRESS",
      description =
          "Serves conversions at this address, while a version of a kind needs them. Use 0 to turn them off. The default is the port of --webhook-url, or :9443 with --webhook-service.")
  String address = "";

  @Option(
      names = "--webhook-ca-secret",
      paramLabel = "SECRET",
      description =
          "Keeps the conversion webhook's CA in the Secret [NAMESPACE/]NAME. The default is ${DEFAULT-VALUE}, in the namespace of the pod or of the kubeconfig context.")
  String secret = WebhookSettings.DEFAULT_SECRET;

  @Option(
      names = "--webhook-cert-dir",
      paramLabel = "DIR",
      description =
          "Serves conversions with tls.crt, tls.key and ca.crt from this folder, and makes no CA.")
  String certificates = "";

  WebhookSettings settings(Path workingDirectory) {
    Matcher named = SECRET.matcher(secret);
    if (!named.matches()) {
      throw malformed("--webhook-ca-secret", "NAME or NAMESPACE/NAME", secret);
    }
    return new WebhookSettings(
        listener(),
        String.valueOf(named.group(2)),
        Optional.ofNullable(named.group(1)),
        Optional.of(certificates).filter(given -> !given.isEmpty()).map(workingDirectory::resolve));
  }

  private Optional<WebhookSettings.Listener> listener() {
    Optional<WebhookSettings.Route> route = route();
    if (address.isEmpty()) {
      return route.map(given -> new WebhookSettings.Listener(addressFor(given), given));
    }
    return GoFlags.address("--webhook-bind-address", address)
        .map(bound -> new WebhookSettings.Listener(bound, route.orElseGet(() -> urlOf(bound))));
  }

  private Optional<WebhookSettings.Route> route() {
    if (!url.isEmpty() && !service.isEmpty()) {
      throw new CannotProceed("give either --webhook-url or --webhook-service, not both");
    }
    if (!url.isEmpty()) {
      return Optional.of(parseUrl());
    }
    return service.isEmpty() ? Optional.empty() : Optional.of(parseService());
  }

  private WebhookSettings.Url parseUrl() {
    try {
      var parsed = new URI(url.replaceFirst("/$", ""));
      int port = parsed.getPort();
      String plain = "https://" + parsed.getHost() + (port < 0 ? "" : ":" + port);
      if (parsed.toString().equals(plain) && port != 0 && port <= 65_535) {
        return new WebhookSettings.Url(parsed);
      }
    } catch (URISyntaxException _) {
      // Reported below.
    }
    throw malformed("--webhook-url", "https://HOST:PORT", url);
  }

  private WebhookSettings.Service parseService() {
    Matcher parts = SERVICE.matcher(service);
    if (parts.matches()) {
      int port = Optional.ofNullable(parts.group(3)).map(Integer::parseInt).orElse(HTTPS_PORT);
      if (port <= 65_535) {
        return new WebhookSettings.Service(
            String.valueOf(parts.group(1)), String.valueOf(parts.group(2)), port);
      }
    }
    throw malformed("--webhook-service", "NAMESPACE/NAME or NAMESPACE/NAME:PORT", service);
  }

  /** An API server that calls a loopback address needs no listener that others could reach. */
  private static InetSocketAddress addressFor(WebhookSettings.Route route) {
    if (!(route instanceof WebhookSettings.Url(URI given))) {
      return new InetSocketAddress(POD_PORT);
    }
    String host = route.host();
    int port = given.getPort() < 0 ? HTTPS_PORT : given.getPort();
    boolean isLoopback =
        host.equalsIgnoreCase("localhost")
            || (InetAddresses.isInetAddress(host)
                && InetAddresses.forString(host).isLoopbackAddress());
    return isLoopback ? new InetSocketAddress(host, port) : new InetSocketAddress(port);
  }

  private static WebhookSettings.Url urlOf(InetSocketAddress bound) {
    InetAddress host = bound.getAddress();
    if (host == null || host.isAnyLocalAddress()) {
      throw new CannotProceed(
          "--webhook-bind-address does not say where the API server can reach the webhook: add --webhook-url or --webhook-service");
    }
    return WebhookSettings.Url.of(bound);
  }

  private static CannotProceed malformed(String flag, String form, String given) {
    return new CannotProceed("%s must be %s, not '%s'".formatted(flag, form, given));
  }
}
