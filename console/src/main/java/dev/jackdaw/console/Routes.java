package dev.jackdaw.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.jackdaw.console.view.View;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Answers the page's requests. It serves fixed files and fixed views, and forwards nothing. */
record Routes(RequestGuard guard, Map<String, Function<Query, View>> views, ViewStream stream)
    implements HttpHandler {
  private static final String TEXT = "text/plain; charset=utf-8";

  private static final Map<String, String> ON_EVERY_RESPONSE =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'; trusted-types lit-html",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer",
          "X-Content-Type-Options",
          "nosniff",
          "Cache-Control",
          "no-store");

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      ON_EVERY_RESPONSE.forEach(exchange.getResponseHeaders()::set);
      String path = String.valueOf(exchange.getRequestURI().getRawPath());
      Function<Query, View> view = views.get(path);
      Optional<RequestGuard.Rejection> rejection =
          guard.check(exchange.getRequestMethod(), exchange.getRequestHeaders(), view != null);
      if (rejection.isPresent()) {
        reply(exchange, rejection.get().status(), TEXT, rejection.get().reason());
      } else if (view != null) {
        follow(exchange, view);
      } else if (Assets.at(path).orElse(null) instanceof Assets.Asset(var type, var text)) {
        reply(exchange, 200, type, text);
      } else {
        reply(exchange, 404, TEXT, "There is no such page.");
      }
    } catch (InterruptedException _) {
      // The console is closing.
    }
  }

  private void follow(HttpExchange exchange, Function<Query, View> open)
      throws IOException, InterruptedException {
    View view;
    try {
      view = open.apply(Query.parse(exchange.getRequestURI().getRawQuery()));
    } catch (IllegalArgumentException e) {
      reply(exchange, 400, TEXT, String.valueOf(e.getMessage()));
      return;
    }
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    stream.send(view, exchange.getResponseBody());
  }

  private static void reply(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(StandardCharsets.UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
