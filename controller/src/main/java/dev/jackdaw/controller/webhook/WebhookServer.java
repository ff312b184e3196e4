package dev.jackdaw.controller.webhook;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.jackdaw.kube.connect.TlsKeyPair;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.Comparator;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/** An HTTPS listener with a limit on the number of its requests, and on the time of each. */
final class WebhookServer implements AutoCloseable {
  private static final int MOST_REQUESTS = 512;

  /** An API server waits for 30 seconds. */
  private static final int DEADLINE_SECONDS = 35;

  /** Platform threads, since the reconciles that occupy the carrier threads wait for these. */
  private static final ThreadFactory THREADS =
      Thread.ofPlatform().daemon().name("webhook").factory();

  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(0, MOST_REQUESTS, 30, SECONDS, new SynchronousQueue<>(), THREADS);
  private final ScheduledThreadPoolExecutor deadlines = new ScheduledThreadPoolExecutor(1, THREADS);
  private final RotatingKeyManager keys;
  private final HttpsServer server;

  WebhookServer(InetSocketAddress address, TlsKeyPair certificate, HttpHandler handler)
      throws IOException {
    keys = new RotatingKeyManager(certificate);
    deadlines.setRemoveOnCancelPolicy(true);
    var tls = new ChaChaFirst(contextWith(keys));
    server = HttpsServer.create(address, MOST_REQUESTS, "/", handler);
    server.setHttpsConfigurator(tls);
    server.setExecutor(exchange -> workers.execute(() -> runWithDeadline(exchange)));
    server.start();
  }

  /** The C1 compiler does not use AES instructions, and ChaCha20 is much faster without them. */
  private static final class ChaChaFirst extends HttpsConfigurator {
    ChaChaFirst(SSLContext context) {
      super(context);
    }

    @Override
    public void configure(HttpsParameters connection) {
      SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
      parameters.setUseCipherSuitesOrder(true);
      parameters.setCipherSuites(
          Stream.of(parameters.getCipherSuites())
              .sorted(Comparator.comparing(suite -> !suite.contains("CHACHA20")))
              .toArray(String[]::new));
      connection.setSSLParameters(parameters);
    }
  }

  private static SSLContext contextWith(KeyManager keys) throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {keys}, new TrustManager[0], null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** It covers the handshake and the headers too. The interrupt closes the connection. */
  private void runWithDeadline(Runnable exchange) {
    var task = new FutureTask<>(exchange, true);
    Future<?> deadline = deadlines.schedule(() -> task.cancel(true), DEADLINE_SECONDS, SECONDS);
    task.run();
    deadline.cancel(false);
  }

  /** For new connections. Those that are open stay open. */
  void present(TlsKeyPair certificate) {
    keys.present(certificate);
  }

  int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(1);
    workers.shutdownNow();
    deadlines.shutdownNow();
  }
}
