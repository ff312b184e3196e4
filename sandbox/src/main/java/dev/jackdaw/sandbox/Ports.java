package dev.jackdaw.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for programs that listen on them only later, or again after a restart. */
public final class Ports {
  // Below the ports that the system hands out, so that it gives ours to no one in the meantime.
  private static final int FIRST = 20_000;
  private static final int END = 30_000;
  private static final int ATTEMPTS = 200;
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  /** Holding the UDP port of the same number keeps other JVMs from choosing the TCP port. */
  private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

  private Ports() {}

  /** A free TCP port, which no other call returns for as long as this JVM runs. */
  public static synchronized int reserve() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      try {
        // The claim comes first, since a probe could keep the port's owner from listening.
        CLAIMS.add(new DatagramSocket(port, LOOPBACK));
        new ServerSocket(port, 1, LOOPBACK).close();
        return port;
      } catch (BindException _) {
        // It is taken.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    throw new SandboxException("No port from %d to %d is free.".formatted(FIRST, END - 1));
  }
}
