package dev.jackdaw.controller.definition;

import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.Informer;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The cluster's kinds. A custom kind's schema is taken from its CRD, since the published OpenAPI
 * follows a CRD only after a delay, and nothing says when.
 *
 * @param crds indexed by {@link StoredCrd#kind()}
 */
public record ClusterCatalog(ApiServer api, Discovery discovery, Informer crds) implements Catalog {

  @Override
  public Optional<KindSchema> find(ApiKind kind) {
    Optional<StoredCrd> known = establishedCrd(kind.groupKind());
    if (known.isEmpty()) {
      return discovery.find(kind);
    }
    return known
        .filter(StoredCrd::isGenerated)
        .map(StoredCrd::object)
        .or(() -> read(known.get().metadata().name()))
        .stream()
        .flatMap(crd -> Crds.kinds(crd).stream())
        .filter(served -> served.type().kind().equals(kind))
        .findFirst();
  }

  @Override
  public List<ApiKind> kinds() {
    return discovery.kinds();
  }

  /** Tells the kind's caches of an edit to its CRD that the watch of CRDs has yet to show. */
  void catchUp(ResourceType type) {
    read(type.resource());
  }

  /** Whether objects of the kind are instances or XRs, and so have children of their own. */
  public boolean isOwner(GroupKind kind) {
    return isGenerated(kind) || isComposite(kind);
  }

  boolean isGenerated(GroupKind kind) {
    return establishedCrd(kind).filter(StoredCrd::isGenerated).isPresent();
  }

  private boolean isComposite(GroupKind kind) {
    return establishedCrd(kind).filter(StoredCrd::isComposite).isPresent();
  }

  /** Changes whenever the kind's CRD comes, goes or is edited, or its built-in schema changes. */
  public String stamp(GroupKind kind) {
    return establishedCrd(kind)
        .map(crd -> crd.metadata().uid() + "/" + crd.metadata().generation())
        .orElseGet(() -> discovery.stamp(kind.group()));
  }

  /** Whether {@link #find} may still give a kind whose CRD has just gone. */
  public boolean mayBeStale(GroupKind kind) {
    return establishedCrd(kind).isEmpty() && discovery.isSettling(kind.group());
  }

  private Optional<ObjectNode> read(String crdName) {
    Optional<ObjectNode> crd = api.get(new ObjectRef(Crds.TYPE, "", crdName));
    crd.ifPresent(api.crdChanges()::observe);
    return crd;
  }

  private Optional<StoredCrd> establishedCrd(GroupKind kind) {
    return crds.indexed(kind.toString()).stream()
        .map(StoredCrd::new)
        .filter(StoredCrd::isEstablished)
        .findFirst();
  }
}
