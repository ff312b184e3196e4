package dev.jackdaw.controller.access;

import dev.jackdaw.core.revision.Account;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.Optional;

/** Gives each instance its identity. Instances that share one share what is known of its rights. */
public final class Identities {
  private final ApiServer api;
  private final AccessReviewCache reviews = new AccessReviewCache(System::nanoTime);

  public Identities(ApiServer api) {
    this.api = api;
  }

  public Identity of(ObjectRef instance, Optional<Account> account) {
    if (account.isEmpty()) {
      return new Identity.Own(api);
    }
    String namespace =
        instance.type().namespaced() ? instance.namespace() : account.get().namespace();
    return new ImpersonatedIdentity(
        api,
        new ObjectRef(ImpersonatedIdentity.TYPE, namespace, account.get().name()),
        reviews,
        "instance");
  }

  /** A Graph always acts as an account of its own namespace. */
  public Identity ofGraph(ObjectRef graph, String account) {
    return new ImpersonatedIdentity(
        api,
        new ObjectRef(ImpersonatedIdentity.TYPE, graph.namespace(), account),
        reviews,
        "Graph");
  }
}
