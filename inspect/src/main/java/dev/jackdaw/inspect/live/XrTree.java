package dev.jackdaw.inspect.live;

import static java.util.function.Predicate.not;

import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Condition;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.status.HeldCondition;
import dev.jackdaw.core.status.StoredConditions;
import dev.jackdaw.crossplane.model.ControllerRefOwnership;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.ResourceList;
import dev.jackdaw.crossplane.pipeline.XrConditions;
import dev.jackdaw.inspect.live.TreeRow.State;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Draws an XR from its references and conditions. No function is called.
 *
 * @param hidesMessages whether to leave out those that may quote what a function has read
 */
record XrTree(ApiServer server, Discovery discovery, RowFactory rows, boolean hidesMessages) {
  /** Draws one object, which may be an instance or an XR in turn. */
  interface RowFactory {
    TreeRow of(String key, ObjectRef ref, ObjectNode object, State state, List<String> details);
  }

  TreeRow of(String id, ObjectRef ref, ObjectNode object) {
    var xr = new Xr(object);
    var conditions = new StoredConditions(object, Instant.EPOCH);
    Optional<Condition> ready = conditions.get(StoredConditions.READY);
    Optional<Condition> unsynced = conditions.get(XrConditions.SYNCED).filter(Condition::isUnmet);
    var details = new ArrayList<String>();
    Optional<String> revision = xr.machinery().at("/compositionRevisionRef/name").stringValueOpt();
    revision.map("runs the revision "::concat).ifPresent(details::add);
    // No function runs before a revision is selected.
    boolean hides = hidesMessages && revision.isPresent();
    Stream.of(unsynced, ready.filter(Condition::isUnmet), conditions.get(HeldCondition.TYPE))
        .flatMap(Optional::stream)
        .map(one -> hides && !isEnginesOwn(one) ? describe(one) : one.message())
        .filter(not(String::isEmpty))
        .forEach(details::add);
    if (conditions.where(_ -> true).isEmpty()) {
      details.add(
          "no engine has reported on it: is Crossplane running, or the controller with --enable-crossplane?");
    }
    List<TreeRow> children =
        xr.composed(discovery::addressOf).stream()
            .map(child -> composed(xr, child, ready))
            .sorted(Comparator.comparing(TreeRow::resource))
            .toList();
    return TreeRow.of(id, ref, stateOf(xr), details, children);
  }

  static State stateOf(Xr xr) {
    var conditions = new StoredConditions(xr.object(), Instant.EPOCH);
    if (xr.metadata().isTerminating()) {
      return State.DELETING;
    }
    if (conditions.get(XrConditions.SYNCED).filter(Condition::isUnmet).isPresent()) {
      return xr.isPaused() ? State.BLOCKED : State.FAILED;
    }
    return conditions.get(StoredConditions.READY).filter(Condition::isMet).isPresent()
        ? State.READY
        : State.WAITING;
  }

  private TreeRow composed(Xr xr, ObjectRef ref, Optional<Condition> xrReady) {
    Optional<ObjectNode> found;
    try {
      found = server.get(ref).map(ManagedFields::without);
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      return leaf(ref, State.UNKNOWN, new Cause.Unreadable(e.getMessage()).text());
    }
    if (found.isEmpty()) {
      return leaf(ref, State.WAITING, "it does not exist yet");
    }
    if (!ControllerRefOwnership.forReading(xr, Policies.Adoption.REFUSE).mayObserve(found.get())) {
      return leaf(ref, State.FAILED, "it exists, and this XR does not control it");
    }
    String key = Metadata.of(found.get()).annotation(Xr.KEY);
    var own = new StoredConditions(found.get(), Instant.EPOCH);
    var details = new ArrayList<String>();
    for (String type : List.of(XrConditions.SYNCED, StoredConditions.READY)) {
      own.get(type).filter(not(Condition::isMet)).map(this::describe).ifPresent(details::add);
    }
    // Only the functions know what makes a resource ready, so the XR's verdict comes first.
    boolean isReady =
        xrReady.filter(Condition::isMet).isPresent()
            || xrReady
                .flatMap(verdict -> ResourceList.UNREADY.includes(verdict.message(), key))
                .map(isListed -> !isListed)
                .orElseGet(
                    () -> own.get(StoredConditions.READY).filter(Condition::isMet).isPresent());
    return rows.of(key, ref, found.get(), isReady ? State.READY : State.WAITING, details);
  }

  private static TreeRow leaf(ObjectRef ref, State state, String detail) {
    return TreeRow.leaf("", ref, state, List.of(detail));
  }

  private static boolean isEnginesOwn(Condition condition) {
    return condition.type().equals(HeldCondition.TYPE)
        || condition.message().equals(XrConditions.PAUSED.message())
        || Stream.of(ResourceList.values()).anyMatch(list -> list.isWrittenIn(condition.message()));
  }

  private String describe(Condition condition) {
    String why =
        hidesMessages || condition.message().isEmpty() ? condition.reason() : condition.message();
    return "%s is %s: %s".formatted(condition.type(), condition.status(), why);
  }
}
