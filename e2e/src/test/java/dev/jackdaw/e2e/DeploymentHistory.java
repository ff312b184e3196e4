package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import dev.jackdaw.kube.rest.Listing;
import dev.jackdaw.kube.rest.Watch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** Watches a cluster's Deployments, and keeps each generation that one of them goes through. */
final class DeploymentHistory implements AutoCloseable {
  private static final ListOptions ALL =
      ListOptions.all(
          new ResourceType(new ApiKind("apps", "v1", "Deployment"), "deployments", true));

  private final ApiServer api;
  private final Map<String, List<JsonNode>> generations = new ConcurrentHashMap<>();
  private final Thread thread;
  private volatile RuntimeException failure;

  DeploymentHistory(ApiServer api) {
    this.api = api;
    Listing first = api.list(ALL);
    first.items().forEach(this::see);
    thread = Thread.startVirtualThread(() -> follow(first.resourceVersion()));
  }

  /** Waits until it has seen what is there now, and checks that nothing has been made anew. */
  void catchUp() {
    List<Metadata> live = api.list(ALL).items().stream().map(Metadata::of).toList();
    assertThat(live).hasSize(generations.size());
    for (Metadata now : live) {
      List<JsonNode> seen = generationsOf(now.name());
      assertThat(now.uid()).as(now.name()).isEqualTo(Metadata.of(seen.getFirst()).uid());
      eventually(
          () ->
              assertThat(Metadata.of(seen.getLast()).generation())
                  .as("%s; the watch's failure: %s", now.name(), failure)
                  .isGreaterThanOrEqualTo(now.generation()));
    }
  }

  List<JsonNode> generationsOf(String name) {
    return generations.get(name);
  }

  private void follow(String first) {
    String since = first;
    try {
      while (!Thread.currentThread().isInterrupted()) {
        try (Watch watch = api.watch(ALL, since)) {
          for (var event = watch.next(); event.isPresent(); event = watch.next()) {
            since = Metadata.of(event.get().object()).resourceVersion();
            if (event.get().type() != Watch.Type.BOOKMARK) {
              see(event.get().object());
            }
          }
        }
      }
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  private void see(JsonNode deployment) {
    Metadata metadata = Metadata.of(deployment);
    List<JsonNode> seen =
        generations.computeIfAbsent(metadata.name(), _ -> new CopyOnWriteArrayList<>());
    if (seen.isEmpty() || Metadata.of(seen.getLast()).generation() != metadata.generation()) {
      seen.add(deployment);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
