package dev.jackdaw.controller.apply;

import dev.jackdaw.controller.queue.WriteThrottle;
import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.child.Contribution;
import dev.jackdaw.core.child.Digest;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.IndirectEdit;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sets and releases the fields that a Graph contributes to objects of other owners. Each write
 * carries the object's UID, so that none creates it. No response goes into the watch's cache, which
 * would hide the change from the others who read that object.
 *
 * @param isOwnerKind whether objects of a kind have children of their own
 */
public record PatchWriter(
    ResourceManager resources,
    PatchCache cache,
    WriteThrottle throttle,
    Predicate<GroupKind> isOwnerKind) {
  private static final Logger LOG = LoggerFactory.getLogger(PatchWriter.class);
  private static final int ATTEMPTS = 4;

  public boolean hasTarget(Step.Patch step) {
    return resources.references().follow(step.ref()).isPresent();
  }

  public StepResult apply(Step.Patch step, Contribution contribution) {
    Optional<ObjectNode> target = resources.references().follow(step.ref());
    if (target.isEmpty()) {
      return new StepResult.Observed(List.of());
    }
    ObjectNode live = target.get();
    ApplyCache written = cache.of(contribution);
    String manager = contribution.fieldManager();
    var done = new StepResult.Observed(List.of(ManagedFields.without(live)));
    if (written.isUpToDate(step.ref(), step.manifest(), contribution.recordIn(live), manager)) {
      cache.conflicts().remove(contribution);
      return done;
    }
    Digest manifest = Digest.of(step.manifest());
    String version = Metadata.of(live).resourceVersion();
    PatchCache.Conflict known = cache.conflicts().get(contribution);
    if (known != null
        && known.manifest().equals(manifest)
        && known.resourceVersion().equals(version)) {
      return new StepResult.Deferred(new Cause.FieldConflict(step.ref(), known.detail()));
    }
    // Another controller may keep undoing the patch, so a repeat of it is slowed.
    Object repeat = List.of(contribution, manifest);
    if (throttle.mustWait(repeat)) {
      return done;
    }
    try {
      ObjectNode stored = sendAtVersion(step.ref(), step.manifest(), contribution, live);
      written.record(step.ref(), step.manifest(), contribution.recordIn(stored), manager);
      cache.conflicts().remove(contribution);
      throttle.wrote(repeat, ChildPacing.PACE);
      return done;
    } catch (ApiException refusal) {
      ApiException e = step.node().holdsSecret() ? refusal.redacted() : refusal;
      if (!e.isFieldConflict()) {
        throw e;
      }
      cache
          .conflicts()
          .put(contribution, new PatchCache.Conflict(manifest, version, e.getMessage()));
      return new StepResult.Deferred(new Cause.FieldConflict(step.ref(), e.getMessage()));
    }
  }

  /**
   * If a retired patch is all that another one conflicts with, sets the new values under the
   * retired manager. The successor can then share the fields, which a release would leave unset
   * meanwhile.
   *
   * @return whether the release has to wait for the successor's next attempt
   */
  public boolean handOver(Contribution retired, Step.Patch next, Contribution successor) {
    PatchCache.Conflict conflict = cache.conflicts().get(successor);
    if (conflict == null || retired.isOfStatus()) {
      return false;
    }
    ObjectNode live = resources.references().follow(next.ref()).orElse(null);
    if (live == null || !retired.isOn(live)) {
      return false;
    }
    // The conflict outlasts a handover if a webhook rewrites the values.
    if (cache
        .of(retired)
        .isUpToDate(next.ref(), next.manifest(), retired.recordIn(live), retired.fieldManager())) {
      return !conflict.resourceVersion().equals(Metadata.of(live).resourceVersion());
    }
    try {
      return apply(next, retired) instanceof StepResult.Observed;
    } catch (ApiException e) {
      throw e.redacted();
    }
  }

  /**
   * Removes the fields, unless another manager has them too. An object that has gone needs nothing.
   */
  public void release(Contribution contribution) {
    Optional<ObjectRef> served =
        resources
            .reader()
            .servedType(contribution.kind().groupKind())
            .map(type -> new ObjectRef(type, contribution.namespace(), contribution.name()));
    Optional<ObjectNode> found = served.flatMap(resources.identity().api()::get);
    if (served.isEmpty() || found.isEmpty()) {
      return;
    }
    ObjectRef ref = served.get();
    try {
      ObjectNode live = settled(ref, contribution, found.get());
      if (!contribution.isOn(live)) {
        return;
      }
      send(ref, ref.named(Json.object()), contribution, live);
    } catch (ApiException e) {
      // A refusal may quote the fields, and no record says whether they came from a Secret.
      throw e.redacted();
    }
    LOG.atInfo().addKeyValue("object", ref).log("Released a patch");
  }

  /**
   * The object, once no earlier write can still set the fields. A write that may yet be stored is
   * repeated, since only one of the two can succeed.
   */
  private ObjectNode settled(ObjectRef ref, Contribution contribution, ObjectNode live) {
    PatchCache.Unanswered earlier = cache.unanswered().get(contribution);
    if (earlier == null || !earlier.resourceVersion().equals(Metadata.of(live).resourceVersion())) {
      return live;
    }
    try {
      return sendAtVersion(ref, earlier.manifest(), contribution, live);
    } catch (ApiException e) {
      if (e.isFieldConflict() || e.isInvalid()) {
        return live; // The earlier write is refused likewise.
      }
      throw e;
    }
  }

  /**
   * Names the object's version, so that a write which is held up cannot set the fields after their
   * release. The last attempt names none, or an object that keeps changing could never be patched.
   */
  private ObjectNode sendAtVersion(
      ObjectRef ref, ObjectNode manifest, Contribution contribution, ObjectNode cached) {
    ObjectNode live = cached;
    for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
      String version = Metadata.of(live).resourceVersion();
      ObjectNode body = manifest.deepCopy();
      body.withObjectProperty("metadata").put("resourceVersion", version);
      try {
        ObjectNode stored = send(ref, body, contribution, live);
        cache.unanswered().remove(contribution);
        return stored;
      } catch (ApiException e) {
        if (e.outcomeUnknown()) {
          cache.unanswered().put(contribution, new PatchCache.Unanswered(manifest, version));
        }
        if (!e.isConflict() || e.isFieldConflict()) {
          throw e;
        }
        live = resources.identity().api().get(ref).orElseThrow(() -> e);
      }
    }
    return send(ref, manifest, contribution, live);
  }

  private ObjectNode send(
      ObjectRef ref, ObjectNode manifest, Contribution contribution, ObjectNode live) {
    ApiServer api = resources.identity().api();
    String manager = contribution.fieldManager();
    ObjectNode body = manifest.deepCopy();
    body.withObjectProperty("metadata").put("uid", Metadata.of(live).uid());
    if (contribution.isOfStatus()) {
      return api.applyStatus(ref, body, manager);
    }
    if (isOwnerKind.test(ref.identity().kind())
        && !IndirectEdit.leavesSpecAsItIs(
            manifest, live, new AppliedFields(manager, contribution.recordIn(live)).values())) {
      // The note names the next generation, so neither write may follow a change that we have not
      // seen.
      Metadata seen = Metadata.of(live);
      Optional<ObjectNode> note = WriteGuard.Edit.INDIRECT.noteFor(seen);
      note.ifPresent(
          patch ->
              patch.withObjectProperty("metadata").put("resourceVersion", seen.resourceVersion()));
      ObjectNode noted = note.map(patch -> api.mergePatch(ref, patch)).orElse(live);
      body.withObjectProperty("metadata")
          .put("resourceVersion", Metadata.of(noted).resourceVersion());
    }
    return api.applyUnforced(ref, body, manager);
  }
}
