package dev.jackdaw.kube.connect;

import dev.jackdaw.core.proxy.ProxyUrl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.HostnameVerifier;
import okhttp3.CipherSuite;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** Builds the HTTP client for a server: sockets, TLS and any proxy. */
final class HttpClients {
  /** An unanswered ping fails the connection, and with it every watch that it carries. */
  private static final Duration PING_INTERVAL = Duration.ofSeconds(15);

  private static final String PROXY_LOGIN = "Proxy-Authorization";

  private HttpClients() {}

  /** Only connecting has a time limit here, and nothing is sent twice. */
  static OkHttpClient.Builder to(Cluster cluster, Tls tls) {
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .retryOnConnectionFailure(false)
            .followSslRedirects(false)
            .addNetworkInterceptor(HttpClients::withoutFollowUp)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .pingInterval(PING_INTERVAL)
            .proxy(Proxy.NO_PROXY)
            .socketFactory(new TcpSockets(() -> new Socket(Proxy.NO_PROXY)))
            .sslSocketFactory(tls.latest(), tls.latest().trust())
            .connectionSpecs(List.of(chaChaFirst(), ConnectionSpec.CLEARTEXT));
    HostnameVerifier usual = client.build().hostnameVerifier();
    client.hostnameVerifier(
        (host, session) -> cluster.isInsecure() || usual.verify(cluster.nameOf(host), session));
    cluster.proxy().ifPresent(proxy -> route(client, proxy, cluster));
    return client;
  }

  /** Stops OkHttp from sending follow-up requests that its settings cannot disable. */
  private static Response withoutFollowUp(Interceptor.Chain chain) throws IOException {
    String method = chain.request().method();
    Response response = chain.proceed(chain.request());
    // OkHttp would follow the redirect with a GET, whose 200 would look like a successful write.
    if (response.isRedirect() && !method.equals("GET")) {
      response.close();
      throw new ProtocolException(
          "a %s was redirected (%d), and only reads follow redirects: use the final address"
              .formatted(method, response.code()));
    }
    // On a 503 with Retry-After: 0, OkHttp would resend at once and hide the first failure.
    String wait = response.header("Retry-After");
    return response.code() == 503 && wait != null && wait.matches("0+")
        ? response.newBuilder().header("Retry-After", "1").build()
        : response;
  }

  private static void route(OkHttpClient.Builder client, ProxyUrl proxy, Cluster cluster) {
    if (proxy.scheme() == ProxyUrl.Scheme.SOCKS5) {
      client.socketFactory(new TcpSockets(() -> new SocksSocket(proxy)));
      client.dns(SocksSocket.UNRESOLVED);
      return;
    }
    client.proxy(
        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
    if (proxy.scheme() == ProxyUrl.Scheme.HTTPS) {
      // kubectl too checks the proxy against the cluster's authorities.
      var toProxy = new TlsSockets(cluster, cluster.authorities(), Optional.empty());
      client.socketFactory(new TcpSockets(toProxy::createSocket));
    }
    proxy
        .authorization()
        .ifPresent(
            login ->
                client.proxyAuthenticator(
                    (_, challenge) ->
                        challenge.request().header(PROXY_LOGIN) == null && isOfProxy(challenge)
                            ? challenge.request().newBuilder().header(PROXY_LOGIN, login).build()
                            : null));
  }

  /** A 407 from inside a tunnel comes from the server, which must not learn the proxy's login. */
  private static boolean isOfProxy(Response challenge) {
    return challenge.request().method().equals("CONNECT") || !challenge.request().isHttps();
  }

  /**
   * The JVM's C1 compiler does not use AES instructions, and ChaCha20 is much faster without them.
   * Go's TLS, which the API server uses, follows the client's preference between the two.
   */
  private static ConnectionSpec chaChaFirst() {
    return new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
        .cipherSuites(
            Objects.requireNonNull(ConnectionSpec.MODERN_TLS.cipherSuites()).stream()
                .sorted(Comparator.comparing(suite -> !suite.javaName().contains("CHACHA20")))
                .toArray(CipherSuite[]::new))
        .build();
  }
}
