package dev.jackdaw.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;

/**
 * One replica's only way to the API server, on a loopback port. It adds no credentials, and leaves
 * what happens to each request and event to an {@link Injector}.
 */
final class Proxy implements AutoCloseable {
  private final Replica replica;
  private final Injector injector;
  private final Upstream upstream;
  private final Traffic traffic;
  private final History history;
  private final ServerSocket listener;
  private volatile boolean cutOff;
  private volatile boolean servesInstances;

  Proxy(Replica replica, Injector injector, Rig rig) {
    this.replica = replica;
    this.injector = injector;
    upstream = rig.admin().upstream();
    traffic = rig.traffic();
    history = rig.history();
    try {
      listener = new ServerSocket(0, 256, InetAddress.ofLiteral("127.0.0.1"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String start() {
    Thread.startVirtualThread(this::accept);
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /**
   * While it is cut off, requests, answers and events wait here, and go on when it no longer is.
   */
  void setCutOff(boolean cutOff) {
    this.cutOff = cutOff;
  }

  /** Only a leader watches instances. */
  boolean servesInstances() {
    return servesInstances;
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        Thread.startVirtualThread(() -> serve(socket));
      }
    } catch (IOException _) {
      // Closed.
    }
  }

  private void serve(Socket socket) {
    try (var wire = new Wire(socket)) {
      while (true) {
        Call call = wire.read();
        HttpResponse<InputStream> watch = null;
        try (var _ = traffic.begin(call)) {
          if (injector.intercept(replica, call, wire)) {
            continue;
          } else if (call.isWatch()) {
            awaitLink();
            watch = upstream.open(call);
          } else {
            wire.answer(forward(call));
          }
        }
        if (watch != null) {
          relay(call, watch, wire);
        }
      }
    } catch (IOException | Waits.Stopped _) {
      // One side has gone, or a fault has ended the connection. Closing it tells the other.
    } catch (RuntimeException e) {
      history.broke(e);
    }
  }

  Answer forward(Call call) throws IOException {
    boolean late = cutOff;
    awaitLink();
    Answer answer = upstream.send(injector.tamperWith(call));
    if (call.subject() != Call.Subject.LEASE) {
      history.add(replica, "%s -> %d%s".formatted(call, answer.code(), late ? ", late" : ""));
      if (late && call.isWrite()) {
        history.count("writes delivered after a takeover");
      }
    }
    awaitLink();
    return answer;
  }

  private void relay(Call call, HttpResponse<InputStream> watch, Wire wire) throws IOException {
    try (var events = new BufferedReader(new InputStreamReader(watch.body(), UTF_8))) {
      if (watch.statusCode() != 200) {
        wire.answer(Answer.of(watch, events.readAllAsString()));
        return;
      }
      servesInstances |= call.subject() == Call.Subject.INSTANCE;
      wire.beginStream();
      Thread relaying = Thread.currentThread();
      Thread.startVirtualThread(
          () -> {
            wire.awaitHangUp();
            relaying.interrupt();
          });
      for (String event = events.readLine(); event != null; event = events.readLine()) {
        awaitLink();
        injector.deliver(replica, call, event, wire);
      }
      wire.chunk("");
      throw new EOFException("A stream is the last thing on its connection.");
    }
  }

  private void awaitLink() {
    while (cutOff) {
      Waits.pause(10);
    }
  }

  /** Refuses new connections. A request that has been read still goes on, as in a network. */
  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
