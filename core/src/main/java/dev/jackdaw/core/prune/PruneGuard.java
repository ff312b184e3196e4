package dev.jackdaw.core.prune;

import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which objects are guarded. A guarded object is deleted only if an edit of its instance's
 * spec requests that, or with approval.
 *
 * @param byDefault the policy of a resource that has no {@code prunePolicy}
 * @param moreStatelessGroups further API groups whose objects hold no data
 * @param confirming the ids of resources whose children are guarded, whatever their revision says
 */
public record PruneGuard(
    Policies.Prune byDefault, Set<String> moreStatelessGroups, Set<String> confirming) {
  public static final PruneGuard DEFAULTS = new PruneGuard(Policies.Prune.CONFIRM, Set.of());

  /**
   * Records a {@code prunePolicy} on a child, so that it still applies once the resource is
   * removed.
   */
  public static final String ANNOTATION = "jackdaw.dev/prune-policy";

  private static final Set<GroupKind> BUILT_IN_WITH_DATA =
      Set.of(
          ApiKind.SECRET.groupKind(),
          GroupKind.NAMESPACE,
          new GroupKind("", "PersistentVolumeClaim"),
          new GroupKind("", "PersistentVolume"),
          new GroupKind("apps", "StatefulSet"),
          new GroupKind("apiextensions.k8s.io", "CustomResourceDefinition"));

  /**
   * Listed by name, since custom resources such as VolumeSnapshot also have groups under k8s.io.
   */
  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "",
          "admissionregistration.k8s.io",
          "apiregistration.k8s.io",
          "apps",
          "autoscaling",
          "batch",
          "certificates.k8s.io",
          "coordination.k8s.io",
          "discovery.k8s.io",
          "events.k8s.io",
          "flowcontrol.apiserver.k8s.io",
          "networking.k8s.io",
          "node.k8s.io",
          "policy",
          "rbac.authorization.k8s.io",
          "resource.k8s.io",
          "scheduling.k8s.io",
          "storage.k8s.io");

  private static final Set<String> STATELESS_GROUPS =
      Set.of(
          "gateway.networking.k8s.io",
          "monitoring.coreos.com",
          "networking.istio.io",
          "security.istio.io",
          "telemetry.istio.io",
          "extensions.istio.io",
          "kyverno.io",
          "policies.kyverno.io",
          "constraints.gatekeeper.sh",
          "mutations.gatekeeper.sh");

  /** These run StatefulSets, unlike the monitors and rules of the same group. */
  private static final Set<GroupKind> STATEFUL_EXCEPTIONS =
      Set.of(
          new GroupKind("monitoring.coreos.com", "Prometheus"),
          new GroupKind("monitoring.coreos.com", "PrometheusAgent"),
          new GroupKind("monitoring.coreos.com", "Alertmanager"),
          new GroupKind("monitoring.coreos.com", "ThanosRuler"));

  public PruneGuard {
    moreStatelessGroups = Set.copyOf(moreStatelessGroups);
  }

  public PruneGuard(Policies.Prune byDefault, Set<String> moreStatelessGroups) {
    this(byDefault, moreStatelessGroups, Set.of());
  }

  public PruneGuard alsoConfirming(Set<String> resources) {
    return new PruneGuard(byDefault, moreStatelessGroups, resources);
  }

  /** Whether an object of this kind may hold data that its template cannot recreate. */
  public boolean mayHoldData(GroupKind kind) {
    if (BUILT_IN_WITH_DATA.contains(kind)) {
      return true;
    }
    return !BUILT_IN_GROUPS.contains(kind.group())
        && !moreStatelessGroups.contains(kind.group())
        && (!STATELESS_GROUPS.contains(kind.group()) || STATEFUL_EXCEPTIONS.contains(kind));
  }

  /** A resource's own policy applies whatever its kind. */
  public boolean guards(GroupKind kind, Optional<Policies.Prune> own) {
    return own.map(policy -> policy == Policies.Prune.CONFIRM)
        .orElseGet(() -> byDefault == Policies.Prune.CONFIRM && mayHoldData(kind));
  }

  public boolean guards(Node node) {
    return node.form().isWritten()
        && guards(node.type().kind().groupKind(), node.policies().prune());
  }

  /**
   * Uses the policy of the child's resource, if that resource has one and still renders this kind.
   * Otherwise uses the policy that was recorded on the child. A computed kind may or may not be the
   * child's, so its node can only add the guard.
   */
  public boolean guards(ManagedChild child, Optional<Node> resource) {
    GroupKind kind = child.ref().identity().kind();
    Optional<Policies.Prune> own =
        resource
            .filter(
                node ->
                    node.hasComputedKind()
                        ? node.policies().prune().equals(Optional.of(Policies.Prune.CONFIRM))
                        : node.type().kind().groupKind().equals(kind))
            .flatMap(node -> node.policies().prune())
            .or(() -> recordedOn(child.metadata()));
    return confirming.stream().anyMatch(child::isOf) || guards(kind, own);
  }

  /** The policy that was recorded on a child. An invalid value counts as Confirm, to be safe. */
  public static Optional<Policies.Prune> recordedOn(Metadata child) {
    if (!child.annotations().has(ANNOTATION)) {
      return Optional.empty();
    }
    boolean automatic = child.annotation(ANNOTATION).equals(Policies.Prune.AUTOMATIC.toString());
    return Optional.of(automatic ? Policies.Prune.AUTOMATIC : Policies.Prune.CONFIRM);
  }
}
