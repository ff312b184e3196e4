package dev.jackdaw.e2e;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.Stream;

/** Reads a console's views as its page does. */
final class ConsoleEvents {
  private ConsoleEvents() {}

  /** The first event of a view, from the console that printed this link. */
  static String first(URI link, String view) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(link.resolve("/api/" + view))
            .header("Authorization", link.getFragment().replace("/?token=", "Bearer "))
            .build();
    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        Stream<String> lines = client.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      return lines.findFirst().orElseThrow();
    }
  }
}
