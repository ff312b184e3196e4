package dev.jackdaw.cli.live;

import dev.jackdaw.authoring.diff.Before;
import dev.jackdaw.authoring.diff.XrDiff;
import dev.jackdaw.authoring.render.Trees;
import dev.jackdaw.controller.composite.Selections;
import dev.jackdaw.controller.watch.ManagedFields;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Choice;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CrossplaneKinds;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.Surroundings.Query;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's XRs, and what they have composed. */
public final class LiveXrs implements XrDiff.Side {
  private final ApiServer server;
  private final Discovery discovery;
  private final Before cluster;

  public LiveXrs(ApiServer server, Discovery discovery, Before cluster) {
    this.server = server;
    this.discovery = discovery;
    this.cluster = cluster;
  }

  @Override
  public Optional<JsonNode> stored(ResourceType type, String name) {
    return server.get(new ObjectRef(type, "", name)).map(JsonNode.class::cast);
  }

  @Override
  public List<ObjectNode> xrs(ResourceType type) {
    return cluster.instances(type);
  }

  @Override
  public ObjectNode edited(ObjectRef ref, ObjectNode stored, ObjectNode written) {
    ObjectNode next =
        (ObjectNode) Trees.reapply(stored, cluster.lastWritten(ref), written).deepCopy();
    // The engine's own part of the spec outlasts an edit.
    stored.at("/spec/crossplane").forEachEntry(next.withObject("/spec/crossplane")::putIfAbsent);
    return next;
  }

  @Override
  public XrDiff.Standing standingOf(Xr xr) {
    var objects = new TreeMap<String, ObjectNode>();
    Selections.composedBy(xr, discovery).stream()
        .flatMap(ref -> cluster.get(ref).stream())
        .filter(live -> Owners.controls(xr.object(), live))
        .forEach(live -> objects.put(Metadata.of(live).annotation(Xr.KEY), live));
    Choice running =
        xr.machinery()
            .at("/compositionRevisionRef/name")
            .stringValueOpt()
            .flatMap(name -> cluster.get(new ObjectRef(CrossplaneKinds.REVISION, "", name)))
            .<Choice>map(revision -> new Choice.Made(new Composition(revision)))
            .orElse(new Choice.None("it has no revision"));
    return new XrDiff.Standing(xr, running, objects);
  }

  @Override
  public List<ObjectNode> find(Query query) {
    return discovery.typeOf(query.kind()).flatMap(type -> Selections.of(query, type)).stream()
        .flatMap(selection -> server.list(selection).items().stream())
        .map(ManagedFields::without)
        .toList();
  }
}
