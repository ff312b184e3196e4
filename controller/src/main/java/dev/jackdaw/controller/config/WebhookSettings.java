package dev.jackdaw.controller.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * How the conversion webhook is offered.
 *
 * @param listener empty if it cannot be offered
 * @param secret the name of the Secret that holds its CA
 * @param secretNamespace empty for the namespace of the pod, or of the kubeconfig's context
 * @param certificates a folder of mounted certificates, which take the place of the Secret
 */
public record WebhookSettings(
    Optional<Listener> listener,
    String secret,
    Optional<String> secretNamespace,
    Optional<Path> certificates) {
  public static final String DEFAULT_SECRET = "jackdaw-webhook-ca";

  /** Where the webhook listens, and how the API server gets there. */
  public record Listener(InetSocketAddress address, Route route) {}

  /** How the API server reaches the webhook. */
  public sealed interface Route {
    /** The name or address that the certificate must be valid for. */
    String host();
  }

  public record Service(String namespace, String name, int port) implements Route {
    @Override
    public String host() {
      return name + "." + namespace + ".svc";
    }
  }

  /** The port 0 stands for the one that the listener is given. */
  public record Url(URI url) implements Route {
    public static Url of(InetSocketAddress address) {
      String host = address.getHostString();
      String bracketed = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
      return new Url(URI.create("https://" + bracketed + ":" + address.getPort()));
    }

    @Override
    public String host() {
      return String.valueOf(url.getHost()).replaceAll("[\\[\\]]", "");
    }
  }

  /** For an API server on this machine. */
  public static WebhookSettings onLoopback() {
    String host = InetAddress.getLoopbackAddress().getHostAddress();
    var address = new InetSocketAddress(host, 0);
    return new WebhookSettings(
        Optional.of(new Listener(address, Url.of(address))),
        DEFAULT_SECRET,
        Optional.empty(),
        Optional.empty());
  }
}
