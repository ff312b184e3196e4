package dev.jackdaw.inspect.live;

import com.google.common.graph.Traverser;
import dev.jackdaw.authoring.diff.SecretFlow;
import dev.jackdaw.authoring.lint.SecretInputs;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.child.ApplySet;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.HashedLabel;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Follows secret values between a cluster's definitions, whether or not their instances exist. */
final class SecretFlows {
  private final LiveDefinitions definitions;
  private final IdentityHashMap<Api, SecretFlow> flows = new IdentityHashMap<>();

  SecretFlows(LiveDefinitions definitions) {
    this.definitions = definitions;
  }

  SecretFlow of(Api api) {
    if (!flows.containsKey(api)) {
      List<List<String>> inputs =
          api.isGraphKind() ? List.of() : SecretInputs.of(api, definitions.discovery, below(api));
      // A definition may make instances of itself, and then finds this first answer.
      flows.put(api, new SecretFlow(api.graph(), inputs, _ -> List.of()));
      flows.put(api, new SecretFlow(api.graph(), inputs, this::nestedIn));
    }
    return flows.get(api);
  }

  /**
   * Whether any instance above this one may pass it a secret value. An unreadable one may.
   *
   * @param feeds whether a parent, which is given nothing secret itself, may give its child a value
   *     that its graph does not account for
   */
  boolean isFedFromAbove(ObjectRef ref, JsonNode instance, Feeds feeds) {
    return isFedFromAbove(ref, instance, feeds, new HashSet<>());
  }

  interface Feeds {
    boolean test(ObjectRef ref, ObjectNode parent, ObjectRef.Identity child);
  }

  private boolean isFedFromAbove(ObjectRef own, JsonNode instance, Feeds feeds, Set<String> seen) {
    Metadata child = Metadata.of(instance);
    if (!seen.add(child.uid())
        || UntracedValues.isComposed(instance)
        || definitions.revisions().isFedSecret(instance)) {
      return true;
    }
    List<Api> parents =
        definitions.kinds().stream()
            .filter(kind -> ApplySet.hasParentOfKind(child, kind))
            .flatMap(kind -> definitions.revisions().inUse(kind).stream())
            .toList();
    String resource = HashedLabel.RESOURCE.on(child);
    if (parents.isEmpty()) {
      return !resource.isEmpty(); // Its parent's definition has gone.
    }
    ObjectRef ref = parentOf(child, parents.getFirst());
    return parents.stream().anyMatch(parent -> of(parent).passesOn(resource))
        || ApiException.unless(e -> !e.isOutage(), () -> definitions.server.get(ref))
            .flatMap(found -> found)
            .map(
                parent ->
                    isFedFromAbove(ref, parent, feeds, seen)
                        || feeds.test(ref, parent, own.identity()))
            .orElse(true);
  }

  private static ObjectRef parentOf(Metadata child, Api api) {
    return new ObjectRef(
        api.type(),
        child.label(ApplySetLabels.INSTANCE_NAMESPACE),
        HashedLabel.INSTANCE_NAME.on(child));
  }

  private List<SecretFlow> nestedIn(Node node) {
    return definitions.revisions().inUse(kindOf(node)).stream().map(this::of).toList();
  }

  private List<Api> below(Api api) {
    Traverser<GroupKind> kinds =
        Traverser.forGraph(
            kind ->
                definitions.revisions().inUse(kind).stream()
                    .flatMap(one -> kindsMadeBy(one).stream())
                    .toList());
    var apis = new ArrayList<Api>();
    kinds
        .breadthFirst(kindsMadeBy(api))
        .forEach(kind -> apis.addAll(definitions.revisions().inUse(kind)));
    return apis;
  }

  private static List<GroupKind> kindsMadeBy(Api api) {
    return api.writtenResources().stream().map(SecretFlows::kindOf).toList();
  }

  private static GroupKind kindOf(Node node) {
    return node.type().kind().groupKind();
  }
}
