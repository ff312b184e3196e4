package dev.jackdaw.controller.composite;

import dev.jackdaw.controller.watch.InformerKey;
import dev.jackdaw.controller.watch.WatchTracker;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.pipeline.CannotCompose;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Finds the objects that functions require. Each query is then watched, and wakes its XR. */
record ClusterSupply(Discovery discovery, WatchTracker tracker)
    implements PipelineEnvironment.Supply {
  @Override
  public List<ObjectNode> find(PipelineEnvironment.Query query) {
    ResourceType type =
        discovery
            .addressOf(query.kind())
            .orElseThrow(
                () ->
                    new CannotCompose(
                        "it requires the kind %s, which is not served".formatted(query.kind())));
    return query
        .namespaceFor(type)
        .map(namespace -> ListOptions.all(type).inNamespace(namespace))
        .map(options -> options.namedOrLabelled(query.name(), query.labelSelector()))
        .map(options -> tracker.read(new InformerKey(options, "", XrController.SOURCE), "").all())
        .orElse(List.of());
  }
}
