package dev.jackdaw.kube;

import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A network between a client and the sandbox's real API server, which a test can cut or delay. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final ApiServer client;
  private volatile boolean isCut;
  private volatile CompletableFuture<Void> answersFlow = CompletableFuture.completedFuture(null);

  public Relay() throws IOException {
    String direct = Files.readString(Fixtures.SANDBOX.kubeconfig());
    Path kubeconfig = Files.createTempFile(Fixtures.SANDBOX.folder(), "relayed", "");
    Files.writeString(
        kubeconfig,
        direct.replace(
            Fixtures.SANDBOX.server().toString(), "https://127.0.0.1:" + listener.getLocalPort()));
    client = ApiServer.connect(Connection.to(kubeconfig));
    Thread.startVirtualThread(this::accept);
  }

  public ApiServer client() {
    return client;
  }

  /** Drops every connection, and each new one. */
  public void cut() throws IOException {
    isCut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  /** Requests still arrive, but their answers are held back. */
  public void holdAnswers() {
    answersFlow = new CompletableFuture<>();
  }

  public void mend() {
    isCut = false;
    answersFlow.complete(null);
  }

  private void accept() {
    URI server = Fixtures.SANDBOX.server();
    try {
      while (true) {
        Socket near = listener.accept();
        sockets.add(near);
        if (isCut) {
          near.close();
          continue;
        }
        var far = new Socket(server.getHost(), server.getPort());
        Thread.startVirtualThread(() -> copy(near, far, () -> {}));
        Thread.startVirtualThread(() -> copy(far, near, () -> answersFlow.join()));
      }
    } catch (IOException _) {
      // Closed.
    }
  }

  private static void copy(Socket from, Socket to, Runnable beforeWriting) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[16_384];
      for (int n = from.getInputStream().read(buffer);
          n >= 0;
          n = from.getInputStream().read(buffer)) {
        beforeWriting.run();
        to.getOutputStream().write(buffer, 0, n);
      }
    } catch (IOException _) {
      // Cut.
    }
  }

  @Override
  public void close() throws IOException {
    mend();
    client.close();
    listener.close();
    cut();
  }
}
