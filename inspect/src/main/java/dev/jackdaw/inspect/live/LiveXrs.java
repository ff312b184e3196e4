package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.diff.XrDiff;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment.Query;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's XRs, and what they have composed. */
record LiveXrs(
    ApiServer server, Discovery discovery, LiveCluster cluster, Policies.Adoption adoption)
    implements XrDiff.Side {
  @Override
  public Optional<JsonNode> stored(ResourceType type, String name) {
    return server.get(new ObjectRef(type, "", name)).map(JsonNode.class::cast);
  }

  @Override
  public List<ObjectNode> list(ResourceType type) {
    if (type.kind().group().equals(CrossplaneKinds.XRD.kind().group())) {
      return cluster.instances(type);
    }
    // Discovery prefers the highest version, which need not be the one that is composed.
    return stored(CrossplaneKinds.XRD, type.resource())
        .flatMap(xrd -> discovery.addressOf(new Xrd(xrd).type().kind()))
        .map(cluster::instancesAs)
        .orElseGet(() -> cluster.instances(type));
  }

  @Override
  public ObjectNode edited(ObjectRef ref, ObjectNode stored, ObjectNode written) {
    return (ObjectNode) Trees.reapply(stored, cluster.lastWritten(ref), written);
  }

  @Override
  public Optional<ObjectNode> get(ObjectRef ref) {
    return cluster.get(ref);
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public XrDiff.State stateOf(Xr xr) {
    ControllerRefOwnership ownership = ownershipOf(xr);
    var resources = new ArrayList<ManagedChild>();
    for (ObjectRef ref : xr.composed(discovery::addressOf)) {
      get(ref)
          .filter(ownership::mayObserve)
          .ifPresent(live -> resources.add(ownership.asChild(ref.type(), live)));
    }
    CompositionSelection running =
        xr.machinery()
            .at("/compositionRevisionRef/name")
            .stringValueOpt()
            .flatMap(name -> cluster.get(new ObjectRef(CrossplaneKinds.REVISION, "", name)))
            .<CompositionSelection>map(
                revision -> new CompositionSelection.Made(new Composition(revision)))
            .orElse(new CompositionSelection.None("it has no revision"));
    return new XrDiff.State(xr, running, resources);
  }

  @Override
  public List<ObjectNode> find(Query query) {
    Optional<ResourceType> type = discovery.addressOf(query.kind());
    Optional<String> namespace = type.flatMap(query::namespaceFor);
    if (namespace.isEmpty()) {
      return List.of();
    }
    ListOptions wanted =
        ListOptions.all(type.orElseThrow())
            .inNamespace(namespace.get())
            .namedOrLabelled(query.name(), query.labelSelector());
    return server.list(wanted).items().stream().map(ManagedFields::without).toList();
  }
}
