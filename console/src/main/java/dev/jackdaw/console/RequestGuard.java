package dev.jackdaw.console;

import com.sun.net.httpserver.Headers;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps out other users of this machine, and other sites in the user's browser.
 *
 * <p>The token travels only in a header that our own script sets. A cookie would be sent to every
 * port of the host, and a query would reach the browser's history.
 */
record RequestGuard(int port, String token) {
  private static final int DEFAULT_PORT = 80;

  record Rejection(int status, String reason) {}

  /** The page's own files need no token, because they say nothing about the cluster. */
  Optional<Rejection> check(String method, Headers headers, boolean needsToken) {
    // A site that has its own name resolve to 127.0.0.1 still sends that name.
    List<String> hosts = headers.getOrDefault("Host", List.of());
    if (hosts.size() != 1 || !isOurs(hosts.getFirst())) {
      return reject(403, "The console answers only at http://127.0.0.1:%s/.".formatted(port));
    }
    if (!headers.getOrDefault("Origin", List.of()).stream()
        .allMatch(("http://" + hosts.getFirst())::equals)) {
      return reject(403, "The console does not answer other sites.");
    }
    if (!method.equals("GET")) {
      return reject(405, "The console is read-only.");
    }
    String given = Objects.requireNonNullElse(headers.getFirst("Authorization"), "");
    if (needsToken
        && !MessageDigest.isEqual(
            given.getBytes(StandardCharsets.UTF_8),
            ("Bearer " + token).getBytes(StandardCharsets.UTF_8))) {
      return reject(401, "Open the link that `jackdaw console` printed.");
    }
    return Optional.empty();
  }

  private boolean isOurs(String host) {
    return Stream.of("127.0.0.1", "localhost")
        .anyMatch(
            name -> host.equals(name + ":" + port) || (port == DEFAULT_PORT && host.equals(name)));
  }

  private static Optional<Rejection> reject(int status, String reason) {
    return Optional.of(new Rejection(status, reason));
  }
}
