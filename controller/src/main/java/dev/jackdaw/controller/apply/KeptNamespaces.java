package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.NamespaceRetention;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Owners;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.ListOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Keeps a Namespace from going with its owner while it holds an object that must be kept. */
public final class KeptNamespaces {
  public static final ResourceType TYPE =
      new ResourceType(ApiKind.of("v1", "Namespace"), "namespaces", false);

  private KeptNamespaces() {}

  /**
   * Tells the XR or instance that made a Namespace that an XR is about to release something there.
   * That owner's search would miss the object if its kind could no longer be listed.
   */
  public static void keepFromItsOwner(ApiServer api, ObjectRef released) {
    note(
        api,
        released,
        namespace ->
            namespace.annotations().has(Xr.KEY)
                || namespace.annotations().has(ApplySetLabels.WAVE));
  }

  /**
   * The same for an instance's child, in an XR's Namespace. A Namespace that still has its owner
   * reference may belong to a running Crossplane, which ignores the annotation, or to an XR that
   * this controller has yet to reconcile.
   */
  public static void keepFromItsXr(ApiServer api, ObjectRef released) {
    // A controller that may not patch a Namespace cannot be the one that composes it.
    note(
        api,
        released,
        namespace ->
            namespace.annotations().has(Owners.ANNOTATION)
                || (namespace.annotations().has(Xr.KEY)
                    && api.canI("patch", new ObjectRef(TYPE, "", namespace.name()))));
  }

  private static void note(ApiServer api, ObjectRef released, Predicate<Metadata> isConcerned) {
    if (!released.type().namespaced()) {
      return;
    }
    // A controller that may not list Namespaces has made none.
    for (ObjectNode found : api.listIfAllowed(ListOptions.all(TYPE).named(released.namespace()))) {
      Metadata namespace = Metadata.of(found);
      if (!namespace.annotations().has(NamespaceRetention.HOLDS_RELEASED)
          && isConcerned.test(namespace)) {
        ObjectNode patch = namespace.newPatch();
        patch
            .withObject("/metadata/annotations")
            .put(NamespaceRetention.HOLDS_RELEASED, released.toString());
        api.mergePatch(ObjectRef.of(TYPE, found), patch);
      }
    }
  }

  /**
   * Deletes a child, but releases a Namespace with something kept in it. That is looked for last,
   * once the owners inside have released theirs. False if the child is still terminating.
   *
   * @param childKinds the kinds that any definition makes, among which an Orphan is likely
   */
  public static boolean deleteUnlessKept(
      ManagedChild child,
      String cause,
      List<ManagedChild> leaving,
      ResourceManager resources,
      Supplier<Set<ResourceType>> childKinds) {
    Optional<String> reason = reasonToKeep(child, resources, childKinds);
    reason.ifPresent(why -> resources.release(child.asOrphan(), leaving, why));
    return reason.isPresent() || resources.delete(child, cause);
  }

  private static Optional<String> reasonToKeep(
      ManagedChild child, ResourceManager resources, Supplier<Set<ResourceType>> childKinds) {
    Metadata metadata = child.metadata();
    if (!child.isNamespace()) {
      return Optional.empty();
    }
    return NamespaceRetention.reasonToKeep(
        metadata, () -> resources.reader().keptIn(metadata.name(), childKinds.get()));
  }
}
