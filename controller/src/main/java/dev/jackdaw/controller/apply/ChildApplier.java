package dev.jackdaw.controller.apply;

import dev.jackdaw.core.child.AppliedFields;
import dev.jackdaw.core.child.ChildDecision;
import dev.jackdaw.core.child.ChildManifests;
import dev.jackdaw.core.child.ChildRules;
import dev.jackdaw.core.child.ChildSpec;
import dev.jackdaw.core.child.ChildState;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.child.EmptiedFields;
import dev.jackdaw.core.child.GeneratedKeys;
import dev.jackdaw.core.child.IgnoredFields;
import dev.jackdaw.core.child.ManagedFields;
import dev.jackdaw.core.child.Ownership;
import dev.jackdaw.core.child.WriteGuard;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.plan.StepResult;
import dev.jackdaw.core.prune.IndirectEdit;
import dev.jackdaw.core.prune.Seed;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ApiException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * Executes what {@link ChildRules} decides for one child. If the object has changed since it was
 * read, a write fails with a conflict and the caller decides again.
 */
record ChildApplier(
    ChildSpec spec,
    Ownership ownership,
    ApplyCache applyCache,
    GuardedWriter writer,
    WriteGuard guard,
    Consumer<ObjectRef> beforeRelease) {
  private static final String INHERITED = "jackdaw.dev/inherited-";
  private static final SecureRandom RANDOM = new SecureRandom();

  StepResult apply(Optional<ObjectNode> existing, CreatedOnce history, boolean frozen) {
    GeneratedKeys filled =
        GeneratedKeys.fill(spec, existing, history, ownership, key -> key.draw(RANDOM));
    var applier =
        new ChildApplier(filled.spec(), ownership, applyCache, writer, guard, beforeRelease);
    var state = new ChildState(existing.map(applier::stateOf), history, frozen);
    ChildDecision decision = filled.decide(state, ownership);
    if (decision instanceof ChildDecision.Create(var manifest)
        && !spec.policies().generated().isEmpty()) {
      // A second write records the new Secret's UID on it, by which a restored copy is known.
      return apply(Optional.of(writer.create(manifest)), history, frozen);
    }
    return applier.execute(decision, existing);
  }

  private StepResult execute(ChildDecision decision, Optional<ObjectNode> existing) {
    return switch (decision) {
      case ChildDecision.Create(var manifest) -> observed(writer.create(manifest));
      case ChildDecision.Completed() -> new StepResult.Completed(spec.manifest());
      case ChildDecision.Wait(var cause) -> new StepResult.Deferred(cause);
      case ChildDecision.Refuse(var cause) -> new StepResult.Refused(cause);
      case ChildDecision.Observe() -> observed(existing.orElseThrow());
      case ChildDecision.Adopt(var inherited) -> adopt(existing.orElseThrow(), inherited);
      case ChildDecision.Reclaim() -> {
        ObjectNode live = writer.takeOverFromRestorer(existing.orElseThrow(), ownership.label());
        yield changeOwned(ChildRules.afterTakeover(manifestsFor(live)), live);
      }
      default -> changeOwned(decision, existing.orElseThrow());
    };
  }

  private StepResult adopt(ObjectNode found, Optional<ObjectNode> inherited) {
    String manager = INHERITED + Metadata.of(found).resourceVersion();
    ObjectNode live = inherited.map(fields -> writer.applyAs(manager, fields, found)).orElse(found);
    ChildDecision decision = ChildRules.afterTakeover(manifestsFor(live));
    return decision instanceof ChildDecision.KeepSeed(var manifest)
        ? keepSeed(manifest, live)
        : observed(tidyAdopted(write(decision, live)));
  }

  private StepResult changeOwned(ChildDecision decision, ObjectNode live) {
    if (decision instanceof ChildDecision.KeepSeed(var manifest)) {
      return keepSeed(manifest, live);
    }
    try {
      ObjectNode stored = write(decision, live);
      return observed(patched(stored, ChildRules.staleSeedRemoval(spec, stored)));
    } catch (ApiException e) {
      if (!e.blamesAField()) {
        throw e;
      }
      return switch (ChildRules.afterRejection(manifestsFor(live), writer::wouldOverrule)
          .orElseThrow(() -> e)) {
        case ChildDecision.Recreate recreate -> recreate(recreate, live, e);
        case ChildDecision relabel -> {
          ObjectNode stored = write(relabel, live);
          // Remembered as up to date, so that the refused update is not sent at every reconcile.
          ObjectNode resting = manifestsFor(stored).resting(ChildRules.rendered(spec));
          applyCache.record(spec.ref(), resting, stored, ownership.fieldManager());
          yield observed(stored);
        }
      };
    }
  }

  private ObjectNode write(ChildDecision decision, ObjectNode live) {
    return switch (decision) {
      case ChildDecision.Update update -> update(update, live);
      case ChildDecision.Relabel(var manifest) -> writer.update(manifest, live, true);
      case ChildDecision.Unchanged(var manifest) -> {
        applyCache.recognise(spec.ref(), manifest, live, ownership.fieldManager());
        yield live;
      }
      default -> throw new IllegalStateException("not an update: " + decision.getClass());
    };
  }

  private ObjectNode update(ChildDecision.Update update, ObjectNode live) {
    WriteGuard.Edit edit = editOf(live);
    ObjectNode latest = noted(edit, live);
    for (IgnoredFields.HandOver handOver : update.handOvers()) {
      latest = writer.applyAs(handOver.manager(), spec.ref().named(handOver.fields()), latest);
    }
    try {
      return writer.update(
          update.manifest(), latest, update.requiresVersion() || edit == WriteGuard.Edit.INDIRECT);
    } catch (ApiException e) {
      ObjectNode patch =
          EmptiedFields.patch(ownership.fieldManager(), update.manifest(), latest, e::blamesTypeOf)
              .orElseThrow(() -> e);
      ObjectNode emptied = writer.patch(latest, patch);
      // The patch was an edit of its own, so the rest may need another note.
      return writer.update(update.manifest(), noted(editOf(emptied), emptied), true);
    }
  }

  private WriteGuard.Edit editOf(ObjectNode live) {
    return guard.editOf(spec, manifest -> keepsSpec(manifest, live));
  }

  /** The note goes first, so that no crash leaves an indirect edit looking like a request. */
  private ObjectNode noted(WriteGuard.Edit edit, ObjectNode live) {
    return patched(live, edit.noteFor(Metadata.of(live)));
  }

  private boolean keepsSpec(ObjectNode manifest, ObjectNode live) {
    ObjectNode resting = manifestsFor(live).resting(manifest);
    // Only the server knows whether a further key in a list item is a default or would be removed.
    return IndirectEdit.leavesSpecAsItIs(resting, live, stateOf(live).applied())
        || (Json.covers(live.path("spec"), resting.path("spec"))
            && writer
                .dryRunUpdate(resting)
                .filter(result -> Json.same(result.path("spec"), live.path("spec")))
                .isPresent());
  }

  private StepResult recreate(
      ChildDecision.Recreate recreate, ObjectNode live, ApiException refusal) {
    // If the manifest is valid for a new object, the update changed something immutable. Kinds
    // word that in too many ways to go by the message.
    writer.dryRunCreate(recreate.manifest());
    ManagedChild old = ownership.asChild(spec.ref().type(), live);
    Predicate<ObjectNode> isAccepted =
        earlier -> writer.dryRunUpdate(manifestsFor(live).update(earlier)).isPresent();
    return switch (guard.replacement(spec, old, recreate.isKnownChange(), isAccepted)) {
      case WriteGuard.Replacement.Wait(var hold) ->
          new StepResult.Deferred(new Cause.ReplacementHeld(spec.ref(), hold.cause()));
      case WriteGuard.Replacement.Release(var cause) -> {
        beforeRelease.accept(spec.ref());
        writer.release(live, ownership.disownPatch(old.asOrphan(), List.of()), cause);
        throw refusal;
      }
      case WriteGuard.Replacement.Proceed(var cause) ->
          writer.delete(live, false, "Deleted to be replaced", cause)
              ? observed(writer.create(recreate.manifest()))
              : new StepResult.Deferred(new Cause.Terminating(spec.ref()));
    };
  }

  /** The next reconcile finds the object among the children, and renders with its seed. */
  private StepResult keepSeed(ObjectNode manifest, ObjectNode live) {
    tidyAdopted(writer.update(manifest, live, true));
    guard.tookSeed();
    return new StepResult.Deferred(new Cause.EarlierUid(spec.ref()));
  }

  private ObjectNode tidyAdopted(ObjectNode adopted) {
    return patched(adopted, ownership.afterAdoption(adopted));
  }

  private ObjectNode patched(ObjectNode live, Optional<ObjectNode> patch) {
    return patch.map(body -> writer.patch(live, body)).orElse(live);
  }

  private static StepResult observed(ObjectNode object) {
    return new StepResult.Observed(List.of(ManagedFields.without(object)));
  }

  private ChildManifests manifestsFor(ObjectNode live) {
    return new ChildManifests(spec, stateOf(live), ownership);
  }

  private ChildState.Live stateOf(ObjectNode live) {
    return new ChildState.Live() {
      @Override
      public ObjectNode object() {
        return live;
      }

      @Override
      public boolean wasWritten() {
        return applyCache.wrote(spec.ref(), live);
      }

      @Override
      public ObjectNode applied() {
        return new AppliedFields(ownership.fieldManager(), live).values();
      }

      @Override
      public boolean isUpToDate(ObjectNode manifest) {
        return applyCache.isUpToDate(spec.ref(), manifest, live, ownership.fieldManager());
      }

      @Override
      public boolean isUpToDateByDryRun(ObjectNode manifest) {
        boolean isUpToDate = writer.wouldChangeNothing(manifest, live);
        if (isUpToDate) {
          applyCache.record(spec.ref(), manifest, live, ownership.fieldManager());
        }
        return isUpToDate;
      }

      @Override
      public Optional<Seed> overlookedSeed() {
        return guard.overlookedSeed(spec, live);
      }
    };
  }
}
