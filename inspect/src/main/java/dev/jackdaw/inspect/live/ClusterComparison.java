package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.diff.Diff;
import dev.jackdaw.authoring.diff.Differ;
import dev.jackdaw.authoring.diff.XrDiff;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.child.NamespaceRetention;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.prune.PruneGuard;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.discovery.NamespaceSearch;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Compares files with a cluster. Applying files deletes nothing that they leave out. */
public final class ClusterComparison {

  private final LiveDefinitions definitions;
  private final LiveCluster.Scope scope;

  public ClusterComparison(ApiServer server, LiveCluster.Scope scope) {

    this.scope = scope;
    definitions = new LiveDefinitions(server, new Discovery(server));
  }

  /** What the cluster serves, for loading the files. */
  public Catalog kinds() {
    return definitions.discovery;
  }

  /** Adds the cluster's definitions that use an edited spec as a type, and so change too. */
  public Inputs withImporters(Inputs files) {
    return new Importers(definitions).addTo(files);
  }

  /** Such a problem is no mistake in the files, and {@link #diff} shows it as a change. */
  public static boolean isOfImporter(Problem problem) {
    return problem.at().file().equals(Importers.SOURCE);
  }

  /** The kinds whose instances may be in the files without their definition. */
  public Set<GroupKind> definedKinds() {
    return definitions.kinds();
  }

  /**
   * XRs are left out unless there is a way to run their functions.
   *
   * @param refusedUpdates the children whose update a dry run has shown to be impossible
   */
  public Diff diff(
      Workspace files,
      Optional<Composer> composer,
      PruneGuard guard,
      Set<ObjectRef.Identity> refusedUpdates,
      Differ.Progress progress) {
    ApiServer server = definitions.server;
    String home = scope.namespace().isEmpty() ? server.defaultNamespace() : scope.namespace();
    var cluster = new LiveCluster(definitions, scope, refusedUpdates);
    var after =
        new Differ.After(
            files.apis(),
            List.of(),
            inScope(files.instancesIn(home)),
            inScope(files.graphsIn(home)),
            files.options().crdComparison());
    Diff diff = new Differ(cluster, after, files.kinds(), scope.limits(), guard).diff(progress);
    diff = diff.and(new Importers(definitions).diff(files));
    if (composer.isPresent()) {
      var xrs = new LiveXrs(server, definitions.discovery, cluster, scope.adoption());
      List<ObjectNode> written = inScope(files.xrsIn(home));
      diff = diff.and(XrDiff.of(xrs, composer.get(), xrTypes(files), written, guard));
    }
    return diff.keepingNamespaces(
        (namespace, ignored) ->
            cluster.get(namespace).flatMap(live -> reasonToKeep(Metadata.of(live), ignored)));
  }

  private Optional<String> reasonToKeep(Metadata namespace, Set<ObjectRef.Identity> ignored) {
    Predicate<ObjectNode> keeps =
        object ->
            NamespaceRetention.keepsItsNamespace(object)
                && !ignored.contains(
                    new ObjectRef.Identity(
                        ApiKind.of(object).groupKind(),
                        namespace.name(),
                        Metadata.of(object).name()));
    var search =
        new NamespaceSearch(definitions.server, definitions.discovery, namespace.name(), keeps);
    return NamespaceRetention.reasonToKeep(
        namespace,
        () ->
            search.find(
                definitions
                    .childTypes()
                    .filter(ResourceType::namespaced)
                    .collect(Collectors.toSet())));
  }

  private List<ObjectNode> inScope(List<ObjectNode> objects) {
    String only = scope.namespace();
    return only.isEmpty()
        ? objects
        : objects.stream()
            .filter(one -> Set.of("", only).contains(Json.text(one.at("/metadata/namespace"))))
            .toList();
  }

  private static List<ResourceType> xrTypes(Workspace workspace) {
    Stream<ApiKind> composed =
        workspace.composites().compositions().stream()
            .map(document -> new Composition(document.root()).composes());
    return Stream.concat(composed, workspace.xrs().stream().map(xr -> xr.kind().type().kind()))
        .map(kind -> workspace.composites().xrdOf(kind).map(xrd -> xrd.type().kind()).orElse(kind))
        .distinct()
        .flatMap(kind -> workspace.kinds().find(kind).stream())
        .map(KindSchema::type)
        .toList();
  }
}
