package dev.jackdaw.console;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.console.cluster.Changes;
import dev.jackdaw.console.cluster.InstanceIndex;
import dev.jackdaw.console.view.View;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.inspect.Refusal;
import dev.jackdaw.kube.rest.ApiException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Sends a view as server-sent events: once, and then again whenever it differs. */
record ViewStream(Changes changes, InstanceIndex index, Cluster cluster) {
  /** Lets a burst of changes pass as one. */
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(150);

  /** For what no watch announces, and to notice that the page has gone. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /** The context is empty if the connection has none. */
  record Cluster(String context, String server) {}

  enum Trouble {
    NOT_FOUND,
    FORBIDDEN,
    DISCONNECTED,
    FAILED
  }

  record Problem(Trouble trouble, String message) {}

  /** It has either a view or a problem. */
  record Frame(Cluster cluster, Optional<Record> view, Optional<Problem> problem) {}

  /** Ends only when the page has gone, or the thread is interrupted. */
  void send(View view, OutputStream out) throws IOException, InterruptedException {
    try (Changes.Subscription subscription = changes.subscribe(view::concerns)) {
      String sent = "";
      while (true) {
        String frame = Json.mapper().writeValueAsString(frameOf(view));
        String event = frame.equals(sent) ? ":\n\n" : "data: " + frame + "\n\n";
        out.write(event.getBytes(StandardCharsets.UTF_8));
        out.flush();
        sent = frame;
        Thread.sleep(SHORTEST_PAUSE);
        var _ = subscription.await(LONGEST_PAUSE);
      }
    }
  }

  private Frame frameOf(View view) {
    try {
      return index
          .outage()
          .map(this::problem)
          .orElseGet(() -> new Frame(cluster, Optional.of(view.render()), Optional.empty()));
    } catch (Refusal e) {
      return problem(Trouble.NOT_FOUND, String.valueOf(e.getMessage()));
    } catch (ApiException e) {
      return problem(e);
    } catch (RuntimeException | StackOverflowError e) {
      LoggerFactory.getLogger(ViewStream.class).error("Could not render a view", e);
      return problem(Trouble.FAILED, "this is a bug in Jackdaw, whose terminal has the details");
    }
  }

  private Frame problem(ApiException e) {
    if (e.isForbidden()) {
      return problem(Trouble.FORBIDDEN, e.getMessage());
    }
    if (e.isUnauthorized()) {
      return problem(
          Trouble.FAILED,
          "the cluster rejects your credentials, which may have expired: " + e.getMessage());
    }
    boolean isOutage = e.isOutage() || e.outcomeUnknown();
    return problem(isOutage ? Trouble.DISCONNECTED : Trouble.FAILED, e.getMessage());
  }

  private Frame problem(Trouble trouble, String message) {
    return new Frame(
        cluster, Optional.empty(), Optional.of(new Problem(trouble, Printable.of(message))));
  }
}
