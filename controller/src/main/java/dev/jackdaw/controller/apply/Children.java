package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.watch.ManagedFields;
import dev.jackdaw.controller.watch.Source;
import dev.jackdaw.controller.watch.Subscriber;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Member;
import dev.jackdaw.core.plan.Result;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.kube.cache.WatchCache;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Selection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The only way to an owner's children. It writes nothing that is unchanged, and nothing that is not
 * the owner's: every request carries a precondition, so a stale cache can cost a retry but never a
 * stranger's object.
 */
public final class Children {
  private static final Logger LOG = LoggerFactory.getLogger(Children.class);

  // No stored object has this version. An apply that demands it creates an absent object and
  // conflicts with an existing one: "create only", in one request and with no race.
  private static final String CREATE_ONLY = "1";

  private final ApiServer api;
  private final Discovery discovery;
  private final Subscriber subscriber;
  private final Receipts receipts;
  private final Ownership ownership;
  private final References references;

  public Children(
      ApiServer api,
      Discovery discovery,
      Subscriber subscriber,
      Receipts receipts,
      Ownership ownership) {
    this.api = api;
    this.discovery = discovery;
    this.subscriber = subscriber;
    this.receipts = receipts;
    this.ownership = ownership;
    this.references = new References(subscriber, ownership.fieldManager());
  }

  public References references() {
    return references;
  }

  /**
   * Starts following the kind, without which none of it is written.
   *
   * @throws ApiException if it cannot be listed and watched
   */
  public void watch(ResourceType type) {
    cache(type);
  }

  public Result apply(Step.Apply step) {
    ObjectRef ref = step.ref();
    WatchCache cache = cache(ref.type());
    Optional<ObjectNode> known = cache.get(ref.namespace(), ref.name());
    if (known.map(live -> !isOurs(ref, live)).orElseGet(() -> references.follows(ref))) {
      known = references.follow(ref);
    }
    try {
      return write(step, known, cache);
    } catch (ApiException e) {
      if (!e.isConflict()) {
        throw e;
      }
    }
    Optional<ObjectNode> actual = api.get(ref);
    known
        .map(stale -> Metadata.of(stale).uid())
        .filter(uid -> !actual.map(live -> Metadata.of(live).uid().equals(uid)).orElse(false))
        .ifPresent(uid -> cache.gone(ref, uid));
    // A stranger has none of our labels, so only a watch of its own can tell us when it goes.
    if (actual.isPresent() && !isOurs(ref, actual.get()) && references.follow(ref).isEmpty()) {
      subscriber.wake();
    }
    return write(step, actual, cache);
  }

  /** The child as it is, with nothing written. */
  public Optional<Result> observe(ObjectRef ref) {
    return cache(ref.type())
        .get(ref.namespace(), ref.name())
        .filter(live -> isOurs(ref, live))
        .map(Children::observed);
  }

  private Result write(Step.Apply step, Optional<ObjectNode> existing, WatchCache cache) {
    ObjectRef ref = step.ref();
    ObjectNode manifest = ownership.mark(step, existing);
    if (existing.isEmpty()) {
      return observed(create(ref, manifest, cache));
    }
    ObjectNode live = existing.get();
    if (!isOurs(ref, live)) {
      return new Result.Refused(whyNotOurs(ref, live));
    }
    if (Metadata.of(live).isTerminating()) {
      return new Result.Terminating(ref);
    }
    if (receipts.isUpToDate(ref, manifest, live, ownership.fieldManager())) {
      return observed(live);
    }
    return observed(send(ref, manifest, "uid", Metadata.of(live).uid(), cache));
  }

  private ObjectNode create(ObjectRef ref, ObjectNode manifest, WatchCache cache) {
    try {
      return send(ref, manifest, "resourceVersion", CREATE_ONLY, cache);
    } catch (ApiException e) {
      // Create-only is how Kubernetes behaves, not what it promises. Where a server refuses it,
      // for which it has no code of its own, the best that is left is to look first.
      if (e.isConflict()
          || !e.getMessage().contains("resourceVersion")
          || api.get(ref).isPresent()) {
        throw e;
      }
      return send(ref, manifest, "resourceVersion", "", cache);
    }
  }

  private ObjectNode send(
      ObjectRef ref, ObjectNode manifest, String precondition, String value, WatchCache cache) {
    ObjectNode body = Json.object().setAll(manifest);
    body.putObject("metadata")
        .setAll((ObjectNode) manifest.get("metadata"))
        .put(precondition, value);
    try {
      ObjectNode stored = api.apply(ref, body, ownership.fieldManager());
      cache.wrote(stored);
      receipts.record(ref, manifest, stored, ownership.fieldManager());
      LOG.atDebug().addKeyValue("object", ref).log("Applied");
      return stored;
    } catch (ApiException e) {
      if (e.outcomeUnknown()) {
        receipts.doubt(ref);
      }
      throw e;
    }
  }

  /** The owner's objects of one kind, in any namespace. None if it is no longer served. */
  public List<Member> members(GroupKind kind) {
    confirmDoubtfulWrites(kind);
    var seen = new HashSet<String>();
    return versionsOf(kind).stream()
        .flatMap(type -> ours(type, cache(type).indexed(ownership.id())).stream())
        .filter(member -> seen.add(Metadata.of(member.object()).uid()))
        .toList();
  }

  /** The owner's objects among those that the API server has for this selection now. */
  public List<Member> search(Selection selection) {
    return ours(selection.type(), api.list(selection).items());
  }

  /** Asks for the member's deletion, and says whether it is gone already. */
  public boolean delete(Member member) {
    ObjectRef ref = member.ref();
    Metadata metadata = Metadata.of(member.object());
    if (metadata.isTerminating()) {
      return false;
    }
    WatchCache cache = cache(ref.type());
    Optional<ObjectNode> lingering = api.delete(ref, metadata.uid());
    LOG.atDebug().addKeyValue("object", ref).log("Deleted");
    lingering.ifPresentOrElse(
        cache::wrote,
        () -> {
          cache.gone(ref, metadata.uid());
          receipts.forget(ref);
        });
    return lingering.isEmpty();
  }

  /** Leaves the member in place, no longer the owner's. */
  public void release(Member member) {
    ObjectNode patch = ownership.unmark();
    patch
        .withObjectProperty("metadata")
        .put("resourceVersion", Metadata.of(member.object()).resourceVersion());
    receipts.forget(member.ref());
    cache(member.ref().type()).wrote(api.mergePatch(member.ref(), patch));
    LOG.atInfo().addKeyValue("object", member.ref()).log("Released");
  }

  /** Drops what is remembered of any object but these. */
  public void rememberOnly(Set<ObjectRef.Identity> children) {
    receipts.keepOnly(children);
  }

  private void confirmDoubtfulWrites(GroupKind kind) {
    for (ObjectRef ref : receipts.inDoubt()) {
      if (ref.identity().kind().equals(kind)) {
        api.get(ref)
            .filter(live -> isOurs(ref, live))
            .ifPresent(live -> cache(ref.type()).wrote(live));
        receipts.settle(ref);
      }
    }
  }

  /** Prefers the caches that our writes went through, since any other may not show them yet. */
  private List<ResourceType> versionsOf(GroupKind kind) {
    List<Source> held =
        subscriber.servedSources().stream()
            .filter(source -> source.topicLabel().equals(ownership.label()))
            .filter(source -> source.selection().type().kind().groupKind().equals(kind))
            .toList();
    if (held.isEmpty()) {
      return discovery.resolve(kind).stream().toList();
    }
    List<Source> current = held.stream().filter(subscriber::hasReadThisPass).toList();
    return (current.isEmpty() ? held : current)
        .stream().map(source -> source.selection().type()).toList();
  }

  private List<Member> ours(ResourceType type, List<ObjectNode> objects) {
    return objects.stream()
        .filter(live -> isOurs(ObjectRef.of(type, live), live))
        .map(live -> ownership.asMember(type, live))
        .toList();
  }

  private boolean isOurs(ObjectRef ref, ObjectNode live) {
    return switch (ownership.claimOn(live)) {
      case Ownership.Claim.Ours _ -> true;
      case Ownership.Claim.AnotherOwners _ -> false;
      case Ownership.Claim.Nobodys _ -> receipts.wrote(ref, live);
    };
  }

  private String whyNotOurs(ObjectRef ref, ObjectNode live) {
    return ownership.claimOn(live) instanceof Ownership.Claim.AnotherOwners(var explanation)
        ? ref + " " + explanation
        : ref
            + " already exists and was not made by this instance, so it is left untouched;"
            + " remove it or choose another name";
  }

  private WatchCache cache(ResourceType type) {
    String label = ownership.label();
    var source = new Source(Selection.all(type).labelled(label), label, ownership.fieldManager());
    return subscriber.read(source, ownership.id());
  }

  private static Result observed(ObjectNode object) {
    return new Result.Observed(List.of(ManagedFields.without(object)));
  }
}
