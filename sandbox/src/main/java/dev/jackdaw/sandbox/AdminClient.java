package dev.jackdaw.sandbox;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** The few requests that the sandbox makes of its own API server. */
final class AdminClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final URI server;
  private final String token;
  private final HttpClient http;

  AdminClient(URI server, Credentials credentials) {
    this.server = server;
    token = credentials.ownToken();
    http = ServerTls.client(ServerTls.of(credentials.serverCertificate(), Optional.empty()));
  }

  URI server() {
    return server;
  }

  boolean answers(String path) {
    try {
      HttpRequest request = request(path).timeout(TIMEOUT).build();
      return http.send(request, BodyHandlers.discarding()).statusCode() == 200;
    } catch (IOException _) {
      return false;
    } catch (InterruptedException e) {
      throw SandboxException.interrupted(e);
    }
  }

  /** A missing node unless the server answers with success. */
  JsonNode read(String path) {
    try {
      HttpResponse<String> response =
          http.send(request(path).timeout(TIMEOUT).build(), BodyHandlers.ofString());
      return response.statusCode() == 200
          ? JsonMapper.shared().readTree(response.body())
          : MissingNode.getInstance();
    } catch (IOException _) {
      return MissingNode.getInstance();
    } catch (InterruptedException e) {
      throw SandboxException.interrupted(e);
    }
  }

  /** The lines of a response, as they arrive. */
  Stream<String> lines(String path) throws IOException, InterruptedException {
    HttpResponse<Stream<String>> response =
        http.send(request(path).build(), BodyHandlers.ofLines());
    if (response.statusCode() != 200) {
      response.body().close();
      throw new IOException("GET " + path + " gave " + response.statusCode());
    }
    return response.body();
  }

  /** Sends a strategic merge patch, and returns the HTTP status. */
  int patch(String path, String body) throws IOException, InterruptedException {
    HttpRequest request =
        request(path)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/strategic-merge-patch+json")
            .method("PATCH", BodyPublishers.ofString(body))
            .build();
    return http.send(request, BodyHandlers.discarding()).statusCode();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(server.resolve(path))
        .header("Authorization", "Bearer " + token)
        .header("User-Agent", "sandbox");
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
