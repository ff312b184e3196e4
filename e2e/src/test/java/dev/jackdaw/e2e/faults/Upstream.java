package dev.jackdaw.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** HTTP to the sandbox's API server, by a client that shares nothing with the controller's. */
final class Upstream implements AutoCloseable {
  private static final Set<String> PER_HOP =
      Set.of("host", "connection", "content-length", "accept-encoding");

  private final URI server;
  private final HttpClient http;

  Upstream(URI server, String certificateAuthorityData) {
    this.server = server;
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .sslContext(trusting(Base64.getDecoder().decode(certificateAuthorityData)))
            .build();
  }

  Answer send(Call call) throws IOException {
    HttpResponse<String> response = exchange(call, BodyHandlers.ofString(UTF_8));
    return Answer.of(response, response.body());
  }

  HttpResponse<InputStream> open(Call watch) throws IOException {
    return exchange(watch, BodyHandlers.ofInputStream());
  }

  private <T> HttpResponse<T> exchange(Call call, BodyHandler<T> body) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + call.uri()))
            .method(call.method(), BodyPublishers.ofString(call.body()));
    call.headers().entrySet().stream()
        .filter(header -> !PER_HOP.contains(header.getKey()))
        .forEach(header -> request.header(header.getKey(), header.getValue()));
    try {
      return http.send(request.build(), body);
    } catch (InterruptedException e) {
      throw new Waits.Stopped(e);
    }
  }

  private static SSLContext trusting(byte[] pem) {
    try {
      KeyStore authorities = KeyStore.getInstance("PKCS12");
      authorities.load(null, null);
      var reader = CertificateFactory.getInstance("X.509");
      for (var authority : reader.generateCertificates(new ByteArrayInputStream(pem))) {
        authorities.setCertificateEntry(String.valueOf(authorities.size()), authority);
      }
      var managers = TrustManagerFactory.getInstance("PKIX");
      managers.init(authorities);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, managers.getTrustManagers(), null);
      return tls;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("The sandbox's certificate is unreadable.", e);
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
