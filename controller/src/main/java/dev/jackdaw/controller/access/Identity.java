package dev.jackdaw.controller.access;

import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;

/**
 * Whom one instance acts as. The caches are filled with the controller's own rights, so whatever is
 * read from them is asked for here first. A refusal is an {@link ApiException} with code 403.
 */
public sealed interface Identity permits Identity.Own, ImpersonatedIdentity {
  /** Makes requests as this identity. */
  ApiServer api();

  /** Fails unless the identity can be used, going by what was true a few seconds ago. */
  void confirm();

  /** The same, going by what is true now. */
  void confirmAfresh();

  boolean mayGet(ObjectRef ref);

  void requireGet(ObjectRef ref);

  /** An empty namespace means all. */
  void requireList(ResourceType type, String namespace);

  /** The controller's own identity, which may read everything in its caches. */
  record Own(ApiServer api) implements Identity {
    @Override
    public void confirm() {}

    @Override
    public void confirmAfresh() {}

    @Override
    public boolean mayGet(ObjectRef ref) {
      return true;
    }

    @Override
    public void requireGet(ObjectRef ref) {}

    @Override
    public void requireList(ResourceType type, String namespace) {}
  }
}
