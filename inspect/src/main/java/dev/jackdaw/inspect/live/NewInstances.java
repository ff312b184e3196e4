package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.PastRuns;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Finds out which instances the controller refuses because their definition has been deleted. */
record NewInstances(LiveDefinitions definitions) {
  boolean areRefused(GroupKind kind) {
    return definitions
        .definitionOf(kind)
        .map(Metadata::of)
        .filter(Metadata::isTerminating)
        .isPresent();
  }

  boolean isRefused(Api api, ObjectNode instance) {
    return areRefused(api.groupKind())
        && PastRuns.looksNew(instance)
        && !hasChildren(api, instance);
  }

  private boolean hasChildren(Api api, ObjectNode instance) {
    ObjectRef ref = ObjectRef.of(api.type(), instance);
    List<Node> nodes = api.graph().nodes();
    ApplySet owner =
        ApplySet.forTools(
            api.type(), instance, nodes, Policies.Adoption.REFUSE, _ -> Optional.empty());
    return nodes.stream()
        .filter(node -> node.form().isWritten() && !node.awaitsKind())
        .map(Node::type)
        .distinct()
        .flatMap(
            type ->
                labelled(owner, type, ref.namespace()).stream()
                    .filter(live -> owner.owns(live, false) || owner.isReclaimable(live))
                    .map(live -> owner.asChild(type, live)))
        .anyMatch(child -> PastRuns.couldHaveMade(child, ref, nodes));
  }

  /** In all namespaces, or in as much as the user may list. */
  private List<ObjectNode> labelled(ApplySet owner, ResourceType type, String home) {
    ListOptions all = ListOptions.all(type).labelled(ApplySetLabels.PART_OF + "=" + owner.id());
    return ApiException.unlessForbidden(
        () -> definitions.server.listIfServed(all),
        _ ->
            type.namespaced()
                ? definitions.server.listIfAllowed(all.inNamespace(home))
                : List.of());
  }
}
