package dev.jackdaw.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A distant network on loopback. Bytes arrive half a round trip after they were sent, however many
 * are under way, so the relay adds latency and does not limit throughput.
 */
final class DelayRelay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener;
  private final int targetPort;
  private final long delayNanos;

  /** No bytes mean that the sender has closed the connection. */
  @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
  private record Chunk(byte[] bytes, long dueNanos) {}

  DelayRelay(int targetPort, Duration roundTrip) {
    this.targetPort = targetPort;
    this.delayNanos = roundTrip.toNanos() / 2;
    try {
      listener = new ServerSocket(0, 1024, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.ofPlatform().daemon().start(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        var server = new Socket(LOOPBACK, targetPort);
        forward(client, server);
        forward(server, client);
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void forward(Socket from, Socket to) throws IOException {
    to.setTcpNoDelay(true);
    var underWay = new LinkedBlockingQueue<Chunk>();
    Thread.ofPlatform().daemon().start(() -> receive(from, underWay));
    Thread.ofPlatform().daemon().start(() -> deliver(underWay, to));
  }

  private void receive(Socket from, BlockingQueue<Chunk> underWay) {
    byte[] buffer = new byte[1 << 16];
    int length;
    do {
      length = read(from, buffer);
      underWay.add(new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + delayNanos));
    } while (length > 0);
  }

  private static int read(Socket from, byte[] buffer) {
    try {
      return Math.max(0, from.getInputStream().read(buffer));
    } catch (IOException _) {
      return 0; // A reset ends the connection as a close does.
    }
  }

  private static void deliver(BlockingQueue<Chunk> underWay, Socket to) {
    try (to) {
      for (Chunk chunk = underWay.take(); chunk.bytes().length > 0; chunk = underWay.take()) {
        TimeUnit.NANOSECONDS.sleep(chunk.dueNanos() - System.nanoTime());
        to.getOutputStream().write(chunk.bytes());
      }
    } catch (IOException | InterruptedException _) {
      // The receiver has gone, and closing its socket ends the other direction too.
    }
  }

  /** Open connections end when either of their sides does. */
  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
