package dev.jackdaw.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Stands in for the kubelet by marking each new pod ready, which makes Deployments available. */
final class PodMarker implements AutoCloseable {
  /** A watch from version 0 begins with an ADDED event for every pod that exists. */
  private static final String PODS = "/api/v1/pods?watch=true&resourceVersion=0";

  private final AdminClient client;
  private final Thread thread;
  private volatile boolean closed;

  PodMarker(AdminClient client) {
    this.client = client;
    thread = Thread.ofVirtual().name("sandbox-pods").start(this::run);
  }

  private void run() {
    try {
      while (!closed) {
        try {
          markPods();
        } catch (IOException | UncheckedIOException _) {
          Thread.sleep(Duration.ofSeconds(1)); // The next watch finds whatever was missed.
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private void markPods() throws IOException, InterruptedException {
    try (Stream<String> lines = client.lines(PODS)) {
      for (Iterator<String> events = lines.iterator(); events.hasNext(); ) {
        JsonNode event = JsonMapper.shared().readTree(events.next());
        if (event.path("type").asString().equals("ADDED")) {
          mark(event.path("object"));
        }
      }
    }
  }

  /** A pod that has any Ready condition is left alone, so that a test can make one unready. */
  private void mark(JsonNode pod) throws IOException, InterruptedException {
    for (JsonNode condition : pod.at("/status/conditions")) {
      if (condition.path("type").asString().equals("Ready")) {
        return;
      }
    }
    String path =
        "/api/v1/namespaces/%s/pods/%s/status"
            .formatted(
                pod.at("/metadata/namespace").asString(), pod.at("/metadata/name").asString());
    int status = client.patch(path, readySince(Instant.now()));
    if (status == 429 || status >= 500) {
      throw new IOException("PATCH " + path + " gave " + status);
    }
  }

  private static String readySince(Instant time) {
    return """
      {"status": {"conditions": [{
        "type": "Ready", "status": "True", "lastTransitionTime": "%s",
        "reason": "Sandbox", "message": "Marked ready by the sandbox. No container is running."}]}}
      """
        .formatted(time.truncatedTo(ChronoUnit.SECONDS));
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    client.close();
  }
}
