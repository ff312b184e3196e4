package dev.jackdaw.controller.apply;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.controller.queue.WriteThrottle;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Slows the writes to a child that never comes to rest: one whose fields another controller keeps
 * resetting, or one that has to be created again and again. Its siblings are not slowed.
 */
public final class ChildPacing {
  static final WriteThrottle.Pace PACE = new WriteThrottle.Pace(5, Duration.ofSeconds(30));
  private static final int MOST_FIELDS_NAMED = 5;

  private final WriteThrottle throttle;
  private final RepairResponseCache responses;
  private final Map<ObjectRef.Identity, Update> updates = new ConcurrentHashMap<>();
  private final Set<String> announced = ConcurrentHashMap.newKeySet();

  /**
   * What a reconcile supplies for reporting a conflict.
   *
   * @param read gets an object with all its field managers, which the cache does not keep
   */
  public record Reporter(
      String ourManager, Function<ObjectRef, Optional<ObjectNode>> read, Consumer<String> warn) {}

  /** A child's last update. Its response is cached only if the next update may be throttled. */
  private record Update(Digest manifest) {}

  /** Identifies a create by position, since the name may be what keeps changing. */
  private record Creation(String resource, int position) {}

  public ChildPacing(WriteThrottle throttle, RepairResponseCache responses) {
    this.responses = responses;
    this.throttle = throttle;
  }

  public WritePacer forReconcile(Reporter reporter) {
    updates.keySet().removeIf(child -> !throttle.remembers(child));
    if (updates.isEmpty()) {
      announced.clear();
    }
    return (spec, existing, write) ->
        existing.isPresent() ? update(spec, existing.get(), write, reporter) : create(spec, write);
  }

  private StepResult create(ChildSpec spec, Supplier<StepResult> write) {
    var creation = new Creation(spec.resourceId(), spec.index());
    if (throttle.mustWait(creation)) {
      return new StepResult.Deferred(new Cause.Throttled());
    }
    StepResult result = write.get();
    throttle.wrote(creation, PACE);
    return result;
  }

  private StepResult update(
      ChildSpec spec, ObjectNode live, Supplier<StepResult> write, Reporter reporter) {
    ObjectRef.Identity child = spec.ref().identity();
    Metadata seen = Metadata.of(live);
    Optional<ObjectNode> written =
        Optional.ofNullable(updates.get(child))
            .flatMap(last -> isOfSameManifest(last, spec) ? responses.get(last) : Optional.empty())
            .filter(response -> Metadata.of(response).uid().equals(seen.uid()));
    if (written.isPresent() && !seen.isTerminating() && throttle.mustWait(child)) {
      var drift =
          new Drift(
              spec.manifest(),
              written.get(),
              ManagedFields.without(live),
              spec.policies().ignored());
      if (!drift.paths().isEmpty() && announced.add(spec.resourceId())) {
        reporter.warn().accept(describe(spec, drift, reporter));
      }
      // Dependents must not follow the other controller's values, which might even prune them.
      return new StepResult.Observed(List.of(drift.repaired()));
    }
    StepResult result = write.get();
    if (result instanceof StepResult.Observed(var stored)
        && !Metadata.of(stored.getFirst()).resourceVersion().equals(seen.resourceVersion())) {
      count(spec, stored.getFirst());
    }
    return result;
  }

  /** Only a repeat of the same manifest is a repair. Any other update passes on a real change. */
  private void count(ChildSpec spec, ObjectNode response) {
    ObjectRef.Identity child = spec.ref().identity();
    Update last = updates.get(child);
    if (last == null || !isOfSameManifest(last, spec)) {
      throttle.forget(child);
    }
    if (last != null) {
      responses.forget(last);
    }
    var update = new Update(Digest.of(spec.manifest()));
    updates.put(child, update);
    if (throttle.wrote(child, PACE)) {
      responses.put(update, response);
    }
  }

  private static boolean isOfSameManifest(Update update, ChildSpec spec) {
    return update.manifest().equals(Digest.of(spec.manifest()));
  }

  private static String describe(ChildSpec spec, Drift drift, Reporter reporter) {
    return ("%s keeps changing %s of %s, so the repairs are slowed. To leave a field to it, list"
            + " the field in ignoreFields of the resource \"%s\"")
        .formatted(
            drift
                .conflictingManager(managedFields(spec.ref(), reporter), reporter.ourManager())
                .map("The field manager \"%s\""::formatted)
                .orElse("Another client"),
            drift.paths().stream()
                .limit(MOST_FIELDS_NAMED)
                .map(FieldPath::toString)
                .collect(joining(", ")),
            spec.ref(),
            spec.resourceId());
  }

  private static JsonNode managedFields(ObjectRef ref, Reporter reporter) {
    try {
      return reporter.read().apply(ref).orElseGet(Json::object).at("/metadata/managedFields");
    } catch (ApiException _) {
      return Json.array(); // The warning is still of use without a name.
    }
  }
}
