package dev.jackdaw.controller.access;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;

/** A service account, which the controller impersonates for an instance or a Graph. */
record ImpersonatedIdentity(
    ApiServer controller, ObjectRef account, AccessReviewCache reviews, String owner)
    implements Identity {
  static final ResourceType TYPE =
      new ResourceType(ApiKind.of("v1", "ServiceAccount"), "serviceaccounts", true);

  private record Right(ObjectRef account, String verb, ObjectRef target) {}

  @Override
  public ApiServer api() {
    if (account.namespace().isEmpty()) {
      throw refusal(
          "a cluster-scoped instance has no namespace to find ServiceAccount %s in: set serviceAccountNamespace on its definition"
              .formatted(account.name()));
    }
    if (user().equals(controller.identity())) {
      throw refusal(account + " is the controller's own, which no %s may act as".formatted(owner));
    }
    return controller.as(user());
  }

  @Override
  public void confirm() {
    var _ = api();
    if (!reviews.isAllowed(account, this::exists)) {
      throw refusal(account + ", which this %s acts as, does not exist".formatted(owner));
    }
  }

  @Override
  public void confirmAfresh() {
    reviews.forget(account);
    confirm();
  }

  @Override
  public boolean mayGet(ObjectRef ref) {
    // One answer for the whole namespace, or for all of them, usually does for a whole collection.
    boolean isElsewhere =
        !ref.namespace().isEmpty() && !ref.namespace().equals(account.namespace());
    return (isElsewhere && may("get", new ObjectRef(ref.type(), "", "")))
        || may("get", new ObjectRef(ref.type(), ref.namespace(), ""))
        || may("get", ref);
  }

  @Override
  public void requireGet(ObjectRef ref) {
    if (!mayGet(ref)) {
      throw denial("get", ref);
    }
  }

  @Override
  public void requireList(ResourceType type, String namespace) {
    var all = new ObjectRef(type, namespace, "");
    if (!may("list", all)) {
      throw denial("list", all);
    }
  }

  private boolean may(String verb, ObjectRef target) {
    return reviews.isAllowed(new Right(account, verb, target), () -> api().canI(verb, target));
  }

  /**
   * The API server impersonates even an account that has been deleted. Where we may not look, its
   * bindings are left to decide.
   */
  private boolean exists() {
    return ApiException.unlessForbidden(() -> controller.get(account).isPresent(), _ -> true);
  }

  private String user() {
    return "system:serviceaccount:%s:%s".formatted(account.namespace(), account.name());
  }

  private ApiException denial(String verb, ObjectRef target) {
    return refusal(
        "forbidden: User \"%s\" cannot %s resource \"%s\"%s %s"
            .formatted(
                user(),
                verb,
                target.type().resource(),
                target.name().isEmpty() ? "" : " named \"%s\"".formatted(target.name()),
                target.namespace().isEmpty()
                    ? "at the cluster scope"
                    : "in the namespace \"%s\"".formatted(target.namespace())));
  }

  private static ApiException refusal(String message) {
    return new ApiException(403, "Forbidden", message);
  }
}
