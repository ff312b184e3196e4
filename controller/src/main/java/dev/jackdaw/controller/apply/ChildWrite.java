package dev.jackdaw.controller.apply;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.graph.Policies.Deletion;
import dev.jackdaw.core.graph.Policies.Update;
import dev.jackdaw.core.plan.Result;
import dev.jackdaw.core.plan.Step;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides what one manifest and the object under its name call for, as the node's policies have it.
 * If the object turns out not to be as given, the write fails with a conflict.
 */
record ChildWrite(Step.Apply step, Ownership ownership, Receipts receipts, Requests requests) {
  private static final String INHERITED = "jackdaw.dev/inherited-";

  Result over(Optional<ObjectNode> existing) {
    if (existing.isEmpty()) {
      return create();
    }
    ObjectNode live = existing.get();
    boolean ours = receipts.isOurs(ref(), live, ownership);
    if (!ours && ownership.claimOn(live) instanceof Ownership.Claim.AnotherOwners(var why)) {
      return new Result.Refused(ref() + " " + why);
    }
    if (!ours && !ownership.mayAdopt(live, policies())) {
      return new Result.Refused(refusal(live));
    }
    if (Metadata.of(live).isTerminating()) {
      return new Result.Terminating(ref());
    }
    if (!ours) {
      return Children.observed(adopt(live));
    }
    try {
      return Children.observed(change(live, false));
    } catch (ApiException e) {
      // What was recorded as Orphan is never deleted, whatever the node says now.
      boolean replaceable =
          policies().update() == Update.RECREATE
              && ownership.asMember(ref().type(), live).deletion() == Deletion.DELETE;
      // Only the template's own change is a reason. Someone else's, such as a volume that was
      // expanded, cannot be undone by an update either, but must not cost the object.
      if (!replaceable
          || !e.blamesAField()
          || requests.wouldOverrule(marked(ignoredIn(live).update(step.manifest()), live))) {
        throw e;
      }
      return replace(live);
    }
  }

  private Result create() {
    return Children.observed(requests.create(ownership.mark(step, Optional.empty())));
  }

  /** Only as it was seen: its consent may be withdrawn, or another instance be there first. */
  private ObjectNode adopt(ObjectNode live) {
    ObjectNode adopted = change(withInheritanceKept(live), true);
    return ownership
        .afterAdoption(adopted)
        .map(patch -> requests.patch(adopted, patch))
        .orElse(adopted);
  }

  /**
   * All instances share a field manager, so our apply would remove what an earlier instance set and
   * our template does not.
   */
  private ObjectNode withInheritanceKept(ObjectNode live) {
    ObjectNode inherited =
        ownership.inheritedIn(live, new AppliedFields(ownership.fieldManager(), live).values());
    return inherited.isEmpty()
        ? live
        : requests.applyAs(INHERITED + Metadata.of(live).resourceVersion(), named(inherited), live);
  }

  private ObjectNode change(ObjectNode live, boolean onlyAsSeen) {
    if (policies().update() == Update.CREATE_ONLY) {
      return remark(live);
    }
    IgnoredFields ignored = ignoredIn(live);
    ObjectNode resting = marked(ignored.resting(step.manifest()), live);
    if (!onlyAsSeen && receipts.isUpToDate(ref(), resting, live, ownership.fieldManager())) {
      return live;
    }
    ObjectNode latest = live;
    for (IgnoredFields.HandOver handOver : ignored.handOvers()) {
      latest = requests.applyAs(handOver.manager(), named(handOver.fields()), latest);
    }
    // An update that lands late must not put our marks back on an object that has been released.
    boolean releasable = policies().deletion() == Deletion.ORPHAN;
    return requests.update(
        marked(ignored.update(step.manifest()), live),
        latest,
        onlyAsSeen || releasable || ignored.dependsOnLiveValues());
  }

  /** A create-only object still needs true marks, since its deletion goes by them. */
  private ObjectNode remark(ObjectNode live) {
    ObjectNode asItIs = asItIs(live);
    ObjectNode manifest = marked(asItIs, live);
    boolean same =
        List.of("/metadata/labels", "/metadata/annotations").stream()
            .allMatch(marks -> manifest.at(marks).equals(asItIs.at(marks)));
    if (!same) {
      return requests.update(manifest, live, true);
    }
    receipts.recognise(ref(), manifest, live, ownership.fieldManager());
    return live;
  }

  /**
   * An update that is invalid, of a manifest that is valid for a new object, has changed something
   * immutable. Kinds word that in too many ways to go by the message.
   */
  private Result replace(ObjectNode live) {
    ObjectNode successor = marked(ignoredIn(live).successor(step.manifest()), live);
    requests.rehearseCreate(successor);
    return requests.delete(live, false)
        ? Children.observed(requests.create(successor))
        : new Result.Terminating(ref());
  }

  private String refusal(ObjectNode live) {
    ObjectNode adopted =
        policies().update() == Update.CREATE_ONLY
            ? asItIs(live)
            : ignoredIn(live).update(step.manifest());
    return "%s %s, so it is left untouched. %s. Adopting it would overwrite %s"
        .formatted(
            ref(),
            Children.STRANGER,
            ownership.howToConsent(live),
            new Overwrites(marked(adopted, live), live).describe());
  }

  private IgnoredFields ignoredIn(ObjectNode live) {
    return IgnoredFields.of(policies().ignored(), live, ownership.fieldManager());
  }

  private ObjectNode asItIs(ObjectNode live) {
    return named(new AppliedFields(ownership.fieldManager(), live).values());
  }

  private ObjectNode named(ObjectNode fields) {
    ObjectNode manifest =
        Json.object(
                Map.of(
                    "apiVersion",
                    ref().type().kind().apiVersion(),
                    "kind",
                    ref().type().kind().kind()))
            .setAll(fields.deepCopy());
    ObjectNode metadata = manifest.withObjectProperty("metadata").put("name", ref().name());
    if (ref().type().namespaced()) {
      metadata.put("namespace", ref().namespace());
    }
    return manifest;
  }

  private ObjectNode marked(ObjectNode manifest, ObjectNode live) {
    return ownership.mark(
        new Step.Apply(step.node(), ref(), manifest, step.position()), Optional.of(live));
  }

  private ObjectRef ref() {
    return step.ref();
  }

  private Policies policies() {
    return step.node().policies();
  }
}
