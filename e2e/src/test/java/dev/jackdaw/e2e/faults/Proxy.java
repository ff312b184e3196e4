package dev.jackdaw.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Metadata;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One replica's only way to the API server, on a loopback port. It adds no credentials, and leaves
 * what happens to each request and event to an {@link Injector}.
 */
final class Proxy implements AutoCloseable {
  private final Replica replica;
  private final Injector injector;
  private final Traffic traffic;
  private final History history;
  private final ServerSocket listener;
  private final Rig rig;
  private final Set<Wire> watches = ConcurrentHashMap.newKeySet();
  private volatile boolean readsFromSecond;
  private volatile boolean cutOff;
  private volatile boolean servesInstances;

  Proxy(Replica replica, Injector injector, Rig rig) {
    this.replica = replica;
    this.injector = injector;
    this.rig = rig;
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

  /**
   * Ends every watch, and sends reads and new watches to the second API server.
   *
   * @param expire whether the watches end with a 410, which calls for new lists
   */
  void readFromSecondServer(boolean expire) {
    readsFromSecond = true;
    watches.forEach(wire -> wire.abort(expire ? Answer.EXPIRY_EVENT : ""));
  }

  /** Watches that are open stay where they are. */
  void readFromFirstServer() {
    readsFromSecond = false;
  }

  private Upstream upstreamFor(Call call) {
    return readsFromSecond && !call.isWrite() && call.subject() != Call.Subject.LEASE
        ? rig.secondServer().upstream()
        : rig.admin().upstream();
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
            watch = upstreamFor(call).open(call);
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
    return forward(call, cutOff);
  }

  /** Passes on a request whose sender has given up on it. */
  void forwardLate(Call call) throws IOException {
    forward(call, true);
  }

  private Answer forward(Call original, boolean late) throws IOException {
    awaitLink();
    Call call = injector.tamperWith(original);
    checkAccount(call);
    Answer answer = upstreamFor(call).send(call);
    if (call.subject() != Call.Subject.LEASE) {
      history.add(replica, "%s -> %d%s".formatted(call, answer.code(), late ? ", late" : ""));
      if (late && call.isWrite()) {
        history.count("writes delivered late");
      }
      if ((late || !replica.isWell()) && answer.isSuccess() && call.mayAddChild()) {
        rig.ledger().note(Ledger.Fact.STORED_LATE, Metadata.of(answer.json()).uid());
      }
    }
    awaitLink();
    return answer;
  }

  /**
   * The children of blogs, stores and Graphs are written as their service account, or not at all.
   */
  private void checkAccount(Call call) {
    boolean needsAccount =
        call.isWrite()
            && call.subject() == Call.Subject.CHILD
            && call.key()
                .filter(key -> key.name().matches("(blog|store|graph)[0-9]+-.*|board"))
                .isPresent();
    if (needsAccount
        && !call.headers().getOrDefault("impersonate-user", "").endsWith(":deployer")) {
      history.breach(new Violation(Violation.Rule.USES_ACCOUNTS, call.toString()));
    }
  }

  private void relay(Call call, HttpResponse<InputStream> watch, Wire wire) throws IOException {
    try (var events = new BufferedReader(new InputStreamReader(watch.body(), UTF_8))) {
      if (watch.statusCode() != 200) {
        wire.answer(Answer.of(watch, events.readAllAsString()));
        return;
      }
      servesInstances |= call.subject() == Call.Subject.INSTANCE;
      wire.beginStream();
      watches.add(wire);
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
    } finally {
      watches.remove(wire);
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
