package dev.jackdaw.console;

import com.sun.net.httpserver.HttpServer;
import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.console.cluster.ChangeFeeds;
import dev.jackdaw.console.cluster.Changes;
import dev.jackdaw.console.cluster.InstanceIndex;
import dev.jackdaw.console.view.Address;
import dev.jackdaw.console.view.Commands;
import dev.jackdaw.console.view.DefinitionList;
import dev.jackdaw.console.view.DefinitionView;
import dev.jackdaw.console.view.GraphLayout;
import dev.jackdaw.console.view.InstanceList;
import dev.jackdaw.console.view.InstanceViews;
import dev.jackdaw.console.view.View;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A running console. It reads the cluster with the rights of one connection, and writes nothing.
 */
public final class Console implements AutoCloseable {
  private static final int TOKEN_BYTES = 32;

  private final HttpServer http;
  private final String token = newToken();
  private final Changes changes = new Changes();
  private final InstanceIndex index;
  private final ChangeFeeds feeds;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  /**
   * How to serve.
   *
   * @param port 0 for any that is free
   * @param namespace the one to show to a user who may not list them all
   * @param kubeconfig the file that copied commands must name, if it is not the default
   */
  public record Options(int port, String namespace, Optional<Path> kubeconfig, Limits limits) {}

  /** Throws if the port cannot be used. It does not wait for the cluster. */
  public Console(ApiServer server, Options options) throws IOException {
    http =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), options.port()), 0);
    index = new InstanceIndex(server, changes, options.namespace());
    feeds = new ChangeFeeds(server, changes, index);
    var cluster =
        new ViewStream.Cluster(
            Printable.of(server.context()), String.valueOf(server.address().getHost()));
    http.createContext(
        "/",
        new Routes(
            new RequestGuard(http.getAddress().getPort(), token),
            views(server, options),
            new ViewStream(changes, index, cluster)));
    http.setExecutor(threads);
    http.start();
  }

  /** Reads the lists in the background, so that they are there when the page opens. */
  public void readAhead() {
    threads.execute(
        () -> {
          try {
            index.load();
            GraphLayout.warmUp();
          } catch (ApiException | InterruptedException _) {
            // The page will say what is wrong, or the console is closing.
          }
        });
  }

  /** The token is in the fragment, which a browser sends to no server. */
  public URI link() {
    return URI.create(
        "http://127.0.0.1:%s/#/?token=%s".formatted(http.getAddress().getPort(), token));
  }

  private Map<String, Function<Query, View>> views(ApiServer server, Options options) {
    // The context is always named, since the user may have switched to another by now.
    var commands =
        new Commands(
            Stream.concat(
                    options.kubeconfig().stream().map(file -> "--kubeconfig=" + file),
                    Stream.of(server.context())
                        .filter(name -> !name.isEmpty())
                        .map("--context="::concat))
                .toList());
    var instances = new InstanceViews(server, index, feeds, commands, options.limits());
    return Map.of(
        "/api/instances",
        query -> {
          String namespace = query.namespace();
          var filter =
              new InstanceList.Filter(
                  query.get("search"), query.get("kind"), query.get("state"), query.page());
          return () -> InstanceList.of(index.read(namespace), filter);
        },
        "/api/instance",
        query ->
            instances.open(
                new Address(query.required("kind"), query.namespace(), query.required("name")),
                query.get("resource"),
                query.get("item")),
        "/api/definitions",
        query -> {
          String namespace = query.namespace();
          return () -> DefinitionList.of(index.read(namespace));
        },
        "/api/definition",
        query -> {
          String namespace = query.namespace();
          return new DefinitionView(
              server, commands, () -> index.read(namespace), query.required("name"));
        });
  }

  private static String newToken() {
    byte[] random = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    http.stop(0);
    feeds.close();
    index.close();
  }
}
